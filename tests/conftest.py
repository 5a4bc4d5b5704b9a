import os
import sys

import pytest
from hypothesis import settings as hypothesis_settings

from polite_tui.analysis.settings import Settings
from polite_tui.build.recipe import Recipe
from polite_tui.cli import main
from polite_tui.study import Study
from tests.support import save_model, write_csv

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis_settings.load_profile("seeded")
os.environ.pop("NO_COLOR", None)


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, shared_cache):
    monkeypatch.setenv("POLITE_TUI_CACHE", str(shared_cache))
    monkeypatch.setenv("POLITE_TUI_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("POLITE_TUI_CORPORA", str(tmp_path / "corpora"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def own_cache(monkeypatch, tmp_path, isolated):
    monkeypatch.setenv("POLITE_TUI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture(scope="session")
def settings(model):
    return Settings(model=str(model), precision="float32", device="cpu")


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    return write_csv(tmp_path_factory.mktemp("corpus") / "requests.csv")


@pytest.fixture(scope="session")
def recipe(corpus_file, settings):
    return Recipe(str(corpus_file), settings=settings)


@pytest.fixture
def study(recipe):
    return Study.open(recipe, pytest.fail)


@pytest.fixture
def built(study):
    return study.build()


@pytest.fixture(scope="session")
def options(corpus_file, model):
    """The command-line form of `recipe`."""
    return ["-c", str(corpus_file), "--model", str(model), "--precision", "float32", "--device", "cpu"]


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command line; check its exit status; return standard output, or the error for a failure."""

    def call(*arguments, status=0, stderr=False):
        monkeypatch.setattr(sys, "argv", ["polite-tui", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        return err if status or stderr else out

    return call
