"""No mishap ends in a traceback on the screen."""

from pathlib import Path

import pytest

from polite_tui.study import Study
from tests.support import write_csv


@pytest.mark.parametrize(
    "line", ["search please -c sample -o {}", "info -c {}", "score -f {}", "codes add {}"]
)
def test_a_name_that_is_too_long(run, line):
    assert run(*line.format("n" * 300 + ".csv").split(), status=2).startswith("Error: ")
    assert not Path("data/errors.log").exists()


@pytest.mark.parametrize("encoding", ["hex", "rot13", "zlib", "undefined", "idna", "punycode"])
def test_a_codec_that_is_not_for_text(run, encoding):
    write_csv("a.csv", [("Café?", "a")])
    assert "encoding" in run("info", "-c", "a.csv", "--encoding", encoding, status=2)
    assert not Path("data/errors.log").exists()


def test_an_unforeseen_error_is_logged(run, monkeypatch):
    monkeypatch.setattr(Study, "open", lambda *_: 1 / 0)
    assert "Unexpected ZeroDivisionError" in run("search", "please", status=2)
    assert "Traceback" in Path("data/errors.log").read_text()
