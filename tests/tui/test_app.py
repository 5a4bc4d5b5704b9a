import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from polite_tui.analysis.progress import report_progress
from polite_tui.study import Study
from polite_tui.tui.main import MainScreen
from tests.support import ROWS, save_model, write_csv

UNDER_SPAWN = """
import asyncio, multiprocessing, sys
from polite_tui import Settings
from polite_tui.build.recipe import Recipe
from tests.tui.conftest import User, explorer

async def main():
    async with explorer(Recipe(sys.argv[1], settings=Settings(model=sys.argv[2]))).run_test() as pilot:
        await User(pilot).settle()
    print(pilot.app.main.state.is_built)

multiprocessing.set_start_method("spawn")
asyncio.run(main())
"""


async def test_the_vocabulary_works_during_a_first_build(using, own_cache, recipe, monkeypatch):
    gate, build = threading.Event(), Study.build

    def held(study):
        report_progress("Embedding", 1, 4)
        gate.wait()
        return build(study)

    monkeypatch.setattr(Study, "build", held)
    async with using(replace(recipe, settings=replace(recipe.settings, seed=3)), wait=False) as user:
        await user.until(lambda: "25%  ETA" in user.screen_text)
        await user.pilot.press(
            "enter", "enter", "e", "escape", "n", "space", "y", "m", "2", "4", "1", "c", "a", "escape"
        )
        await user.pilot.press("slash", *"map")
        await user.until(lambda: user.explore.subject and user.explore.subject.branch.node.word == "map")
        assert user.explore.subject.branch.tree.is_early
        gate.set()
        await user.settle()
        assert (user.explore.subject.branch.node.word, user.explore.classifier.result.text) == ("map", "a")
        assert not user.explore.subject.branch.tree.is_early


async def test_a_model_that_cannot_be_loaded_is_explained(using, recipe, tmp_path):
    async with using(replace(recipe, settings=replace(recipe.settings, model=str(tmp_path)))) as user:
        assert "config.json" in user.screen_text
    (tmp_path / "config.json").write_text('{"num_hidden_layers": 2}')
    async with using(replace(recipe, settings=replace(recipe.settings, model=str(tmp_path)))) as user:
        assert "has no tokenizer" in user.notices
        assert user.explore.vocabulary.rows.count > 10


async def test_the_picker_opens_a_file_and_asks_for_its_columns(using):
    Path("folder").mkdir()
    write_csv(
        "folder/odd.csv",
        [(n, label, f"é {text}") for n, (text, label) in enumerate(ROWS[:60])],
        ("id", "[/x]", "said"),
        "cp1252",
    )
    async with using() as user:
        await user.press("o")
        assert [choice.name for choice in user.app.screen.choices[:4]] == [
            "sample",
            "wikipedia",
            "stack-exchange",
            "stack-overflow",
        ]
        await user.type("fol")
        await user.press("enter", "enter")
        await user.type("cp1252")
        assert all(part in user.screen_text for part in ("[/x]", "said", "é Thanks a lot"))
        await user.press("ctrl+s")
        assert user.app.main.state.corpus.label_counts == {"impolite": 30, "polite": 30}
        assert user.explore.subject.branch.node.word == "please"
        await user.press("o")
        assert [choice.about for choice in user.app.screen.choices].count("recent") >= 1


async def test_a_corpus_that_cannot_be_used_leads_to_the_picker(using, recipe):
    Path("empty.csv").touch()
    async with using(replace(recipe, source="empty.csv")) as user:
        assert "empty.csv is empty" in user.screen_text
        await user.press("escape")
        assert "Press o" in user.screen_text


@pytest.mark.parametrize("key", "?eoni")
async def test_a_dialogs_key_pressed_twice_opens_it_once(using, key):
    async with using() as user:
        await user.type(key * 2)
        assert len(user.app.screen_stack) == 3
        await user.pilot.press("escape", "escape")
        assert isinstance(user.app.screen, MainScreen)


async def test_help_and_the_palette_come_from_the_bindings(using):
    async with using(size=(140, 180)) as user:
        await user.press("f1")
        assert all(command.name in user.screen_text for command in user.app.main.commands)
        assert "Wilson interval" in user.screen_text
        await user.press("escape")
        for query, happened in (
            ("draft", lambda: user.explore.word == "draft"),
            ("lean against", lambda: user.tab.HEADING == "Patterns" and user.tab.list.only_reversals),
            ("colour the map", lambda: getattr(user.explore.detail, "by_label", False)),
        ):
            await user.press("ctrl+p")
            await user.type(query)
            await user.press("enter")
            await user.until(happened)


def test_a_model_loads_inside_the_app_under_spawn(corpus_file, tmp_path):
    command = [sys.executable, "-c", UNDER_SPAWN, corpus_file, save_model(tmp_path / "other", "distilbert")]
    done = subprocess.run(
        command,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == ("True\n", "")
