"""The explorer before its first build has finished."""

import threading
from dataclasses import replace

import pytest
from textual import events

from polite_tui.analysis import settings as choices
from polite_tui.analysis.progress import report_progress
from polite_tui.build.embedder import Embedder
from polite_tui.study import Study
from polite_tui.tui.widgets import bars
from tests.support import save_model


@pytest.fixture
def cold(recipe, built, own_cache, monkeypatch, tmp_path):
    monkeypatch.setenv("POLITE_TUI_CACHE", str(tmp_path / "empty"))
    return recipe


def hold(monkeypatch, owner, name):
    gate, real = threading.Event(), getattr(owner, name)

    def held(*given):
        while not gate.wait(0.02):
            report_progress("Embedding", 1, 4)
        return real(*given)

    monkeypatch.setattr(owner, name, held)
    return gate


async def test_all_that_needs_no_encoder_works_while_the_model_downloads(using, cold, monkeypatch):
    monkeypatch.setattr(Embedder, "prepare", lambda *_: threading.Event().wait())
    async with using(cold, wait=False) as user:
        await user.until(lambda: "Examples · please · " in user.screen_text)
        assert user.explore.examples.rows.count > 10
        assert "embedded first" in user.screen_text
        await user.pilot.press("2")
        await user.until(lambda: user.tab.subject)
        assert "alternatives await the build" in user.screen_text
        await user.pilot.press("s")
        await user.until(lambda: user.tab.vectors)
        await user.pilot.press("5", *"map")
        await user.until(lambda: user.tab.subject and user.tab.subject.title == "map")
        assert user.tab.answer.report.search.n


async def test_an_early_tree_says_that_its_evidence_is_waiting(using, cold, monkeypatch):
    gate = hold(monkeypatch, Study, "build")
    async with using(cold, wait=False) as user:
        await user.until(lambda: "IG 0." in user.screen_text or "IG 1." in user.screen_text)
        assert "waiting" in user.screen_text
        assert not {"✗", "q"} & set(user.screen_text.partition("Examples")[0].split())
        await user.pilot.press("t")
        await user.until(lambda: "senses · " in user.screen_text)
        assert "waiting" in user.screen_text
        await user.pilot.press("enter", "j")
        node = user.explore.subject.branch.node.index
        gate.set()
        await user.settle()
        assert "waiting" not in user.screen_text
        assert user.explore.subject.branch.node.index == node > 0


async def test_a_long_wait_offers_the_quick_model(using, cold, monkeypatch, tmp_path):
    small = str(save_model(tmp_path / "small"))
    monkeypatch.setattr(choices.Settings, "model", cold.settings.model)
    monkeypatch.setattr(choices, "QUICK_MODEL", small)
    monkeypatch.setattr(choices, "QUICK_LAYERS", "1")
    gate = hold(monkeypatch, Study, "build")
    async with using(cold, wait=False) as user:
        await user.until(lambda: "ETA" in user.screen_text)
        assert "Q: " not in user.screen_text
        monkeypatch.setattr(bars, "_LONG_WAIT", 0)
        await user.until(lambda: "Q: quicker model" in user.screen_text)
        await user.pilot.press("Q")
        await user.until(lambda: user.app.main.state.recipe.settings.model == small)
        gate.set()
        await user.settle()
        assert user.app.main.state.recipe.settings == replace(cold.settings, model=small, layers="1")
        assert user.app.main.state.is_built


def test_quick_and_a_model_contradict_each_other(run, options):
    assert "not both" in run("build", *options, "--quick", status=2)


@pytest.mark.parametrize(("is_building", "presses"), [(True, 1), (False, 2)])
async def test_quitting_does_not_wait_for_earlier_keys(using, cold, monkeypatch, is_building, presses):
    gate = hold(monkeypatch, Study, "build")
    if not is_building:
        gate.set()
    async with using(cold, wait=False) as user:
        await user.until(lambda: "Examples · please · " in user.screen_text)
        await user.until(lambda: user.app.main.state.is_building == is_building)
        monkeypatch.setattr(user.app, "must_wait", lambda _: True)
        for key in ["down"] * 20 + ["ctrl+q"] * (presses - 1):
            await user.app.on_event(events.Key(key, None))
        assert user.app.return_code is None
        await user.app.on_event(events.Key("ctrl+q", None))
        assert user.app.return_code == 0
