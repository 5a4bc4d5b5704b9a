from dataclasses import replace
from pathlib import Path

import pytest

from polite_tui.analysis.reading.columns import Reading
from tests.cli.test_turns import COLUMNS, HEADER, THREADS
from tests.support import ROWS, write_csv


@pytest.fixture
def threads(recipe):
    reading = Reading(
        conversation_column="thread", id_column="id", reply_column="answers", speaker_column="speaker"
    )
    return replace(recipe, source=str(write_csv("threads.csv", THREADS, HEADER)), reading=reading)


async def test_a_hit_stands_between_its_turns_and_opens_its_conversation(using, threads, run, options):
    async with using(threads, size=(80, 24)) as user:
        await user.press("5")
        await user.type("sorry about after:why")
        for _ in ("among the hits", "in the text's dialog"):
            await user.press("enter")
            assert "↑ ann: Why is it late?" in user.screen_text
            assert "↓ ann: Thank you [/b] anyway." in user.screen_text
        await user.press("T")
        shown = [line[3:-3].strip(" │┃▌") for line in user.screen_text.splitlines() if ": " in line]
        assert shown == [
            "ann: Why is it late?",
            "├ answers ann: Why is it late?",
            "bo: Sorry about that.",
            "ann: Thank you [/b] anyway.",
            "bo: You are welcome.",
            "├ answers ann: Why is it late?",
            "cy: Sorry, I was away.",
        ]
        assert user.app.screen.rows.cursor == 1
        await user.press("escape", "escape", "space")
    saved = Path("data/notes.json").read_text()
    assert ("Sorry about that." in saved, "Why is it late?" in saved) == (True, False)
    run("report", "-c", "threads.csv", *COLUMNS, *options[2:], "--no-sentences", "-o", "report.html")
    page = Path("report.html").read_text()
    assert ("after:why" in page, "Why is it late?" in page, "anyway" in page) == (True, False, False)


async def test_the_examples_of_a_word_find_their_rows(using, threads):
    async with using(threads) as user:
        pane = user.explore.examples
        await user.press("/")
        await user.type("broke")
        await user.press("enter")
        pane.enter()
        assert "↓ bo: Sorry about that." in user.screen_text
        await user.press("T")
        assert "line 7 · turn 1 of 2" in user.screen_text


async def test_the_title_counts_every_row_of_a_repeated_text(using, recipe):
    rows = [*ROWS, *[("ok", "")] * 3]
    async with using(replace(recipe, source=str(write_csv("copies.csv", rows))), size=(140, 40)) as user:
        assert f"{len(rows)} rows, {len(ROWS)} labelled" in user.screen_text
