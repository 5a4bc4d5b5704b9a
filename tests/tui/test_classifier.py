import re
import threading
from pathlib import Path

import pytest

from polite_tui.study import Study
from tests.support import IMPOLITE, POLITE


async def test_type_a_sentence_and_jump_to_a_cluster(using):
    async with using() as user:
        pane = user.explore.classifier
        await user.type("cPlease q/1 zzz?")
        assert (pane.result.text, pane.result.words[0].lean) == ("Please q/1 zzz?", "impolite")
        assert "zzzˀ" in user.screen_text
        cluster = pane.result.words[0].cluster
        await user.press("home", "ctrl+g")
        assert user.explore.subject.branch.node.id == cluster
        await user.press("c", "end", "enter", "h", "enter")
        assert "'zzz' does not occur" in user.screen_text


async def test_all_of_a_paste_is_classified_by_each_model(using):
    async with using() as user:
        await user.press("c")
        await user.paste(POLITE.replace("! ", "!\n"))
        assert user.explore.classifier.result.text == POLITE
        assert "gratitude (Thanks)" in user.screen_text
        for name in ("combined", "context", "clusters", "combined"):
            result = user.explore.classifier.result
            assert (result.classifier, result.label) == (name, "polite")
            await user.press("ctrl+t")


async def test_a_blunt_sentence_gets_its_sum_and_a_strange_one_a_warning(using):
    async with using() as user:
        await user.press("c")
        await user.paste(IMPOLITE)
        result = user.explore.classifier.result
        assert f"wording {result.wording:+.2f}, tone {result.tone:+.2f}".replace("-", "−") in user.screen_text
        await user.press("ctrl+u")
        await user.paste("Pouvez-vous vérifier")
        assert "unusual 100% of its words are new" in user.screen_text


async def test_typing_never_waits_and_a_stale_result_never_shows(using, monkeypatch):
    gate, asked, real = threading.Semaphore(0), [], Study.classify_as_given

    def slow(study, texts, *choices):
        asked.extend(texts)
        gate.acquire()
        return real(study, texts, *choices)

    async with using() as user:
        pane = user.explore.classifier
        await user.press("c", "a")
        monkeypatch.setattr(Study, "classify_as_given", slow)
        await user.pilot.press("b")
        await user.until(lambda: asked)
        await user.pilot.press(*"cde")
        assert (pane.field.value, pane.result) == ("abcde", None)
        gate.release()
        await user.until(lambda: len(asked) == 2 and pane.words.result is None)
        assert (asked, pane.result) == (["ab", "abcde"], None)
        gate.release()
        await user.settle()
        assert pane.result.text == "abcde"


async def test_rewording_recall_and_similar_uses(using):
    async with using() as user:
        pane = user.explore.classifier
        await user.press("c")
        await user.paste(POLITE)
        await user.press("ctrl+r", "ctrl+u")
        await user.paste(IMPOLITE)
        assert pane.pinned.text == POLITE
        assert all(part in user.screen_text for part in ("was ", "new", "score −"))
        for width in (140, 80):
            await user.pilot.resize_terminal(width, 24)
            await user.press("end")
            (old,) = (line for line in user.screen_text.splitlines() if "pinned Thanks" in line)
            assert f"{pane.pinned.probabilities['polite']:.0%}" in old
            assert "points" not in old
            assert re.search(r"against the pinned polite −\d+ points, score −", user.screen_text)
        await user.press("up")
        assert pane.field.value == POLITE
        await user.press("down", "home", "ctrl+f")
        assert user.app.screen.found[0][0].text == IMPOLITE
        await user.press("enter")
        assert "Labelled impolite" in user.screen_text


async def test_an_error_in_a_job_shows_and_the_app_goes_on(using, monkeypatch):
    async with using() as user:
        with monkeypatch.context() as patch:
            patch.setattr(Study, "classify_as_given", lambda *_: 1 / 0)
            await user.type("ca")
        assert "ZeroDivisionError" in user.screen_text
        assert "errors.log" in user.explore.classifier.words._message
        assert "Traceback" in Path("data/errors.log").read_text()
        await user.type("b")
        assert user.explore.classifier.result.text == "ab"


async def test_taking_a_rung_rescores_the_sentence(using):
    async with using() as user:
        pane = user.explore.classifier
        await user.type("cKids fix it")
        assert "formal" in user.screen_text
        await user.press("home", "ctrl+o")
        rungs = [word for word, _ in user.app.screen._pane.neighbours]
        await user.press(*["up"] * (rungs.index("kids") - rungs.index("children")), "enter")
        assert pane.result.text == "Children fix it"


async def test_a_long_text_scrolls_and_leaves_the_other_panes_their_room(using):
    async with using(size=(80, 24)) as user:
        await user.press("c")
        await user.paste("First " + "please fix the map " * 15 + "last")
        assert min(user.explore.nodes.rows.size.height, user.explore.examples.rows.size.height) >= 3
        assert ("lastˀ" in user.screen_text, "↑" in user.screen_text) == (True, True)
        await user.press("enter", *["up"] * 9)
        assert ("Firstˀ" in user.screen_text, "↓" in user.screen_text) == (True, True)


@pytest.mark.ready_scorer
async def test_both_verdicts_are_named_and_a_rewrite_is_taken_and_undone(using):
    async with using() as user:
        pane, order = user.explore.classifier, "Send Ada the file by 5."
        await user.press("c")
        await user.paste(order)
        assert re.search(r"this corpus .*polite.* ready scorer .*impolite", user.screen_text)
        offered = [each.text for each in pane.rewrites]
        assert offered[0] == "Could you send Ada the file by 5?"
        assert f"1 {offered[0]}" in user.screen_text
        for text in offered[:2]:
            await user.press("ctrl+s")
            assert pane.field.value == pane.result.text == text
        await user.press("ctrl+z")
        assert pane.field.value == order


@pytest.mark.ready_scorer
async def test_a_slow_rewrite_holds_up_no_verdict(using, monkeypatch):
    started, release = threading.Event(), threading.Event()

    def slow(study, text):
        started.set()
        release.wait(30)
        return []

    monkeypatch.setattr(Study, "rewrite", slow)
    async with using() as user:
        pane = user.explore.classifier
        await user.press("c")
        await user.pilot.press("a")
        await user.until(started.is_set)
        await user.pilot.press("b")
        await user.until(lambda: pane.result and pane.result.text == "ab")
        assert user.app.jobs.is_busy
        release.set()
        await user.settle()
