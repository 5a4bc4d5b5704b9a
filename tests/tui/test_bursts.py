"""Input that comes faster than the screen changes, in a real pseudo-terminal."""

import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from polite_tui.userdata.history import History
from polite_tui.userdata.notebook import Notebook
from tests.monkey import Monkey
from tests.terminal import KEYS, Display, terminal

WITH_A_FAULT = """
from polite_tui.cli import main
from polite_tui.tui.dialogs.base import NoteDialog
NoteDialog.action_cancel = lambda _: 1 / 0
main()
"""


@contextmanager
def explorer(*arguments, start=("-m", "polite_tui")):
    with terminal(sys.executable, *start, *arguments, kind=Display) as screen:
        assert screen.shows("IG "), screen.text
        yield screen


def written():
    return [(note.cluster, note.name, note.note) for note in Notebook().load().notes.values()]


def test_keys_act_in_their_order(built, options):
    with explorer(*options) as screen:
        screen.type(KEYS["Ctrl+P"] + "go to ev\r\r")
        assert screen.shows("Accuracy")
        screen.type(KEYS["Ctrl+P"] + "draft\r\r")
        assert screen.shows("Examples · draft")
        screen.type("nmy name\tmy note\r5could you\rnquery\r")
        assert screen.until(lambda: len(written()) == 2)
        assert sorted(written()) == [("could you", "query", ""), ("draft", "my name", "my note")]


def test_a_double_click_in_the_palette_is_one_action(built, options):
    with explorer(*options) as screen:
        screen.type(KEYS["Ctrl+P"] + "go to style")
        assert screen.until(lambda: screen.text.count("Go to ") == 1)
        y = next(y for y, line in enumerate(screen.text.splitlines(), 1) if "Go to Style" in line)
        screen.type(f"\x1b[<0;40;{y}M\x1b[<0;40;{y}m" * 2)
        assert screen.shows("Ladder"), screen.text


def test_tabs_can_be_changed_while_typing(built, options):
    with explorer(*options) as screen:
        screen.type("c£2" + KEYS["Alt+5"])
        assert screen.shows("Queries")
        screen.type(KEYS["Ctrl+N"] * 2)
        assert screen.shows("£2 ")


def test_an_unexpected_error_saves_the_note_and_names_the_log(built, options):
    with explorer(*options, start=("-c", WITH_A_FAULT)) as screen:
        screen.type("nhalf a\tthought" + KEYS["Escape"])
        assert screen.exit_status() == 1
        assert "errors.log" in screen.text.replace("\n", "")
    assert written() == [("please", "half a", "thought")]
    assert "ZeroDivisionError" in Path("data/errors.log").read_text()


@pytest.mark.parametrize(("keys", "kept"), [("", 1), (KEYS["Escape"], 0)])
def test_only_escape_discards_a_note(built, options, keys, kept):
    with explorer(*options) as screen:
        screen.type(f"ndraft{keys}\x11")
        assert screen.exit_status() == 0
    assert len(written()) == kept


@pytest.mark.parametrize(("arguments", "seed"), [([], 5), (["--seed", "0"], 0)])
def test_an_option_with_its_usual_value_is_obeyed(recipe, arguments, seed):
    History().visit(replace(recipe, settings=replace(recipe.settings, seed=5)), None)
    with terminal(sys.executable, "-m", "polite_tui", *arguments, kind=Display) as screen:
        assert screen.shows("Vocabulary")
        screen.type("q")
        assert screen.exit_status() == 0
    last = History.load().last_recipe()
    assert (last.source, last.settings.seed) == (recipe.source, seed)


def test_the_monkey(options, tmp_path):
    assert Monkey(0, tmp_path, options).run(375)["notes"]
