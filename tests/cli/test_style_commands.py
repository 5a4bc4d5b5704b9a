import json
from pathlib import Path

import pytest

from polite_tui.analysis.style import trainer
from tests.support import ROWS

TRAIN = ("style", "train", "lines.txt", "--size", 8, "--epochs", 1, "--threads", 1)


@pytest.fixture(autouse=True)
def lines(isolated):
    Path("lines.txt").write_text("\n".join(text for text, _ in ROWS))


def test_train_look_up_and_evaluate(run):
    assert {"words", "tokens", "seconds"} <= json.loads(run(*TRAIN, "-o", "v.bin", "--json")).keys()
    found = json.loads(run("style", "neighbors", "Please", "--vectors", "v.bin", "--json"))
    assert (found["word"], len(found["style"]), len(found["meaning"][0])) == ("please", 10, 2)
    words = [word for word, _ in found["style"]]
    Path("pairs.tsv").write_text("".join(f"please\t{word}\t{cosine}\n" for word, cosine in found["style"]))
    Path("classes.tsv").write_text("".join(f"{word}\tone\n" for word in [*words, "please"]))
    files = "--vectors", "v.bin", "--pairs", "pairs.tsv", "--classes", "classes.tsv"
    scores = json.loads(run("style", "evaluate", *files, "--json"))
    assert [scores["style"][key] for key in ("rho", "covered", "at5", "at10")] == pytest.approx(
        [1, 10, 1, 1], abs=0.01
    )
    assert scores["meaning"]["rho"] < 0.99


def test_training_is_memoised_and_never_overwrites_unasked(run, monkeypatch):
    run(*TRAIN, "-o", "a.bin")
    monkeypatch.delattr(trainer, "_Trainer")
    run(*TRAIN, "-o", "b.bin")
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()
    assert "--force" in run(*TRAIN, "-o", "a.bin", status=2)


@pytest.mark.parametrize("output", ["lines.txt", "seeds.extras", "seeds"])
def test_neither_the_vectors_nor_their_extras_replace_an_input(run, output):
    Path("seeds.extras").write_text("why\tthanks\nstop\twould\nwrong\tcould\n")
    before = [Path(name).read_bytes() for name in ("lines.txt", "seeds.extras")]
    assert "is read as an input" in run(*TRAIN, "--seeds", "seeds.extras", "-o", output, "--force", status=2)
    assert [Path(name).read_bytes() for name in ("lines.txt", "seeds.extras")] == before


def test_an_interrupt_leaves_no_file(own_cache, run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(trainer._Trainer, "run", interrupt)
    run(*TRAIN, "-o", "a.bin", status=130)
    assert {path.name for path in Path().iterdir()} == {"lines.txt", "cache"}


def test_a_corpus_trains_by_name(run):
    assert json.loads(run("style", "train", "sample", "--size", 4, "-o", "a.txt", "--json"))["words"] > 200
    assert Path("a.txt").read_text().split("\n")[0].endswith(" 4")
