"""A large build says what it will take, and one that cannot fit is refused."""

import re
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from polite_tui.analysis.clusters import parallel
from polite_tui.analysis.errors import PoliteError
from polite_tui.build import forecast
from polite_tui.study import Study
from tests.support import ROWS


@pytest.fixture(autouse=True)
def every_build_is_large(monkeypatch, own_cache):
    monkeypatch.setattr(forecast, "LARGE_BUILD", 1)
    monkeypatch.setattr(forecast, "LONG_SECONDS", 0)
    monkeypatch.setattr(parallel, "USES_PER_TASK", 50)  # This shortens the trial.


def told_by(recipe, **changes):
    """Each message comes with the number of texts that were embedded before it."""
    study, told = Study.open(replace(recipe, settings=replace(recipe.settings, **changes)), pytest.fail), []
    study.tell = lambda message: told.append((study.embedder.embedded, message))
    study.build()
    return told


def test_a_long_build_first_states_only_the_work_that_is_left(recipe):
    ((embedded, message),) = told_by(recipe)
    assert embedded == 0
    assert re.match(rf"Embedding {len(ROWS)} texts and .* roughly .*minute.* MB in the cache", message)
    ((_, message),) = told_by(recipe, seed=1)
    assert message.startswith("Growing the trees")
    assert told_by(recipe, control=["length"]) == told_by(recipe) == []


def test_a_short_build_says_nothing(recipe, monkeypatch):
    monkeypatch.setattr(forecast, "LONG_SECONDS", float("inf"))
    assert told_by(recipe) == []


def test_a_build_that_the_disk_cannot_hold_is_refused_at_once(study, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(PoliteError, match=r"needs about .* on the disk of .* Lower --budget"):
        study.build()
    assert study.embedder.embedded == 0


def test_a_build_that_the_memory_cannot_hold_is_refused_at_once(study, monkeypatch):
    monkeypatch.setattr(forecast, "_installed_memory", lambda: 10**7)
    with pytest.raises(PoliteError, match=r"of memory, and this machine has 10 MB\. Lower --budget"):
        study.build()
    assert study.embedder.embedded == 0
