"""A start does only what its first screen needs."""

import subprocess
import sys
import threading

from polite_tui.study import Study
from polite_tui.tui import search as search_tab
from polite_tui.tui.main import TABS, tab_class


def test_each_tab_is_listed_under_its_heading():
    assert tuple(tab_class(heading).HEADING for heading in TABS) == TABS


def test_no_other_tab_and_no_dialog_is_imported_at_the_start():
    script = "import sys, polite_tui.cli.corpus, polite_tui.tui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    later = ("tui.dialogs", "tui.groups", "tui.patterns", "tui.search", "tui.style", "tui.evaluate")
    assert "polite_tui.tui.explore.tab" in loaded
    assert not [name for name in loaded if name.removeprefix("polite_tui.").startswith(later)]


async def test_a_first_query_is_answered_before_the_model_may_load(using, recipe, monkeypatch):
    may_scan, may_answer = threading.Event(), threading.Event()
    scan, answer = Study._cues_of, search_tab._answer
    monkeypatch.setattr(Study, "is_cached", lambda _: False)
    monkeypatch.setattr(Study, "_cues_of", lambda *given: may_scan.wait() and scan(*given))
    monkeypatch.setattr(search_tab, "_answer", lambda *given: may_answer.wait() and answer(*given))
    async with using(recipe, wait=False) as user:
        await user.until(lambda: "Examples · " in user.screen_text)
        state = user.app.main.state
        await user.pilot.press("5", "a")
        may_scan.set()
        await user.until(lambda: state.jobs.youngest("scan") == float("inf"))
        await user.pilot.pause()
        assert not state.may_load_model.is_set()
        may_answer.set()
        await user.until(state.may_load_model.is_set)
        assert " hits by " in user.screen_text
