import json
import signal
import sys

import pytest

from polite_tui import Reading, Settings
from polite_tui.build.recipe import Recipe
from polite_tui.questions.selection import NodeAddress
from polite_tui.userdata.history import History
from tests.terminal import terminal


def test_history_of_format_1_opens(data):
    visit = {
        "source": "wikipedia",
        "reading": {"cut": "sign"},
        "settings": {"seed": 2},
        "place": {"word": "a", "node": 3},
    }
    (data / "history.json").write_text(
        json.dumps({"version": 1, "recent": [visit], "sentences": ["Hi"], "theme": "nord"})
    )
    recipe = Recipe("wikipedia", Reading(cut="sign"), Settings(seed=2))
    assert History.load() == History([(recipe, NodeAddress("a", 3))], ["Hi"], "nord")


def test_the_last_corpus_is_the_latest_that_still_exists(recipe):
    assert History.load().last_recipe() == Recipe("sample")
    History().visit(recipe, NodeAddress("you"))
    History().visit(Recipe("gone.csv"), None)
    assert History.load().last_recipe() == recipe


def test_a_typed_option_leaves_the_last_corpus_its_others(built, recipe):
    History().visit(recipe, None)
    with terminal(sys.executable, "-m", "polite_tui", "--ignore", "length") as screen:
        screen.wait_for("requests.csv", "· tiny", "Examples · please")


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGTERM])
def test_history_is_saved_when_the_terminal_closes(built, options, stop):
    with terminal(sys.executable, "-m", "polite_tui", *options) as screen:
        screen.wait_for("Examples · please")
        screen.press("/map", "Examples · map")
        screen.process.send_signal(stop)
        assert screen.exit_status() != 0
    assert History.load().recent[0][1] == NodeAddress("map")
