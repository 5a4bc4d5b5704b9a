import json
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load, save

import polite_tui
from polite_tui.analysis.style.enrich import FORMALITY_SEEDS, WordNet, read_seeds
from polite_tui.analysis.style.formats import BUILT_IN, read_word2vec
from polite_tui.analysis.style.vectors import is_mere_variant
from scripts.ladders.rungs import read_examples
from tests.support import ROWS

TRAIN = ("style", "train", "lines.txt", "-o", "own.bin", "--size", 16, "--threads", 1, "--force")


@pytest.fixture
def lines():
    Path("lines.txt").write_text("\n".join(text for text, _ in ROWS))
    Path("seeds.tsv").write_text("why\tthanks\nstop\twould\nwrong\tcould\nbreak\tunheard\n")


def ladder_of(word):
    return [rung for rung, _ in polite_tui.style_neighbors(word).ladder]


@pytest.mark.parametrize(
    ("casual", "formal"),
    [
        ("kids", "children"),
        ("buy", "purchase"),
        ("asked", "inquired"),
        ("gonna", "going to"),
        ("don't", "do not"),
        ("btw", "by the way"),
        ("bye", "goodbye"),
    ],
)
def test_the_formal_word_stands_above(casual, formal):
    assert ladder_of(casual).index(formal) < ladder_of(casual).index(casual)


@pytest.mark.parametrize(
    ("word", "kept_out"),
    [
        ("buy", {"sell", "buys", "buying", "bought"}),
        ("kids", {"kid", "child", "adults"}),
        ("good", {"bad", "better"}),
        ("nope", {"yes", "yeah", "yep"}),
        ("anybody", {"nobody"}),
        ("red", {"blue", "green"}),
        ("woman", {"man", "women", "whore"}),
        ("black", {"white", "negro", "colored"}),
    ],
)
def test_what_is_kept_off_a_ladder(word, kept_out):
    assert ladder_of(word)
    assert not kept_out.intersection(ladder_of(word))


def test_a_word_without_synonyms_has_a_place_and_a_register_but_no_ladder(run):
    found = json.loads(run("style", "neighbors", "dat", "--json"))
    assert (found["ladder"], found["formality"] < -1) == ([], True)
    assert "No word is near enough" in run("style", "neighbors", "dat")
    assert {"thanks", "sorry"} <= dict(polite_tui.style_neighbors("please").register).keys()


def test_a_phrase_has_a_ladder_but_no_neighbours(run):
    found = json.loads(run("style", "neighbors", "Going  to", "--json"))
    assert dict(found["ladder"])["gonna"] < dict(found["ladder"])["going to"] == found["formality"]
    assert found["style"] == found["meaning"] == found["register"] == []
    assert "but no neighbours" in run("style", "neighbors", "going to")
    assert "has no vector" in run("style", "neighbors", "going purple", status=2)


def test_a_texts_formality_is_the_mean_of_its_known_words_plus_its_grammar(run):
    texts = ("Yeah, dude, qqzx!", "We therefore require assistance.", "qqzx 12")
    casual, formal, unknown = map(json.loads, run("style", "formality", *texts, "--json").splitlines())
    assert casual["formality"] < 0 < formal["formality"] == polite_tui.formality(texts[1]).formality
    yeah, dude, qqzx = (word["formality"] for word in casual["words"])
    assert (casual["formality"], qqzx) == (
        pytest.approx((yeah + dude) / 2 + sum(casual["grammar"].values()), abs=1e-3),
        None,
    )
    assert unknown["formality"] is None
    assert "qqzx ?" in run("style", "formality", texts[0])


def test_the_shipped_files_are_small_and_no_reported_pair_is_a_seed():
    assert sum(file.stat().st_size for file in BUILT_IN.parent.glob("english.*")) < 20e6
    reported = read_seeds(Path(__file__).parents[2] / "benchmarks/ladder_pairs.tsv")
    assert len(reported) == 100
    assert set(np.ravel(reported)).isdisjoint(np.ravel(read_seeds(FORMALITY_SEEDS)))


def test_no_reported_word_is_an_example():
    root = Path(__file__).parents[2]
    examples = read_examples(root / "scripts/ladder_examples.tsv")
    for casual, formal in read_seeds(root / "benchmarks/ladder_pairs.tsv"):
        assert casual not in examples
        assert casual not in examples.get(formal, [])


def test_synonyms_in_extras_of_version_1_still_make_ladders(run, lines, model):
    run(*TRAIN, "--model", model, "--seeds", "seeds.tsv")
    words, arrays = read_word2vec(Path("own.bin"))[0], load(Path("own.bin.extras").read_bytes())
    about = json.loads(arrays["about"].tobytes()) | {"version": 1}
    del about["phrases"]
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    arrays["synonyms"] = np.full((len(words), 10), -1, np.int32)
    arrays["synonyms"][words.index("thanks"), 0] = words.index("why")
    Path("own.bin.extras").write_bytes(save(arrays))
    found = json.loads(run("style", "neighbors", "thanks", "--vectors", "own.bin", "--json"))
    assert [rung for rung, _ in found["ladder"]] == ["thanks", "why"]
    arrays["synonyms"][0, 0] = len(words)
    Path("own.bin.extras").write_bytes(save(arrays))
    assert "is damaged" in run("style", "neighbors", "thanks", "--vectors", "own.bin", status=2)


def test_a_scale_of_ones_own(run, lines, model):
    run(*TRAIN)
    plain = Path("own.bin").read_bytes()
    assert "has no scale" in run("style", "formality", "hi", "--vectors", "own.bin", status=2)
    run(*TRAIN, "--model", model, "--seeds", "seeds.tsv", "--axis", "curt,kind")
    assert Path("own.bin").read_bytes() == plain
    found = json.loads(run("style", "neighbors", "thanks", "--vectors", "own.bin", "--json"))
    assert found["scale"] == ["curt", "kind"]
    assert found["formality"] > polite_tui.formality("why", vectors="own.bin").formality
    run(*TRAIN, "--seed", 1)
    assert (
        json.loads(run("style", "neighbors", "thanks", "--vectors", "own.bin", "--json"))["formality"] is None
    )


def test_meaning_alone_for_words_that_the_english_seeds_miss(run, lines, model):
    run(*TRAIN)
    before = run("style", "neighbors", "thanks", "--vectors", "own.bin", "--json")
    run(*TRAIN, "--add-meaning", "--model", model)
    before, after = map(
        json.loads, (before, run("style", "neighbors", "thanks", "--vectors", "own.bin", "--json"))
    )
    assert (after["style"], after["formality"]) == (before["style"], None)
    assert after["meaning"] != before["meaning"]


def test_extras_that_cannot_be_used_are_refused(run, lines):
    Path("few.tsv").write_text("why\tthanks\n")
    assert "Only 1 of the 1 seed pairs" in run(*TRAIN, "--seeds", "few.tsv", status=2)
    assert "two names" in run(*TRAIN, "--seeds", "seeds.tsv", "--axis", "one", status=2)
    run(*TRAIN)
    newer = save({"about": np.frombuffer(b'{"version": 3}', np.uint8)})
    for data, cause in ((b"junk", "is damaged"), (newer, "newer polite-tui")):
        Path("own.bin.extras").write_bytes(data)
        assert cause in run("style", "neighbors", "thanks", "--vectors", "own.bin", status=2)


@pytest.mark.parametrize(
    ("name", "wrong_type"), [("scale", np.int32), ("register", np.int16), ("meaning", np.uint8)]
)
def test_extras_whose_header_gives_another_type_are_refused(run, lines, model, name, wrong_type):
    run(*TRAIN, "--model", model, "--seeds", "seeds.tsv")
    arrays = load(Path("own.bin.extras").read_bytes())
    Path("own.bin.extras").write_bytes(save(arrays | {name: arrays[name].view(wrong_type)}))
    assert "is damaged" in run("style", "neighbors", "thanks", "--vectors", "own.bin", status=2)


@pytest.mark.parametrize("pair", ["buy buying", "kind unkind", "lol loo", "carry carried", "buy buy"])
def test_variants(pair):
    assert is_mere_variant(*pair.split())
    assert not is_mere_variant(pair.split()[0], "purchase")


def test_wordnet_relates_form_to_form_and_leaves_out_names(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{part}", f"index.{part}", f"{part}.exc", "cntlist.rev"):
            (tmp_path / name).touch()
    (tmp_path / "data.noun").write_text("01 0 n 03 kid 0 child 0 Billy 0 000 | a young one\n")
    (tmp_path / "index.noun").write_text("".join(f"{w} n 1 0 1 0 01\n" for w in ("kid", "child", "billy")))
    (tmp_path / "noun.exc").write_text("children child\n")
    wordnet = WordNet(tmp_path, ["kid", "kids", "child", "children", "billy"])
    assert (wordnet.related("kids"), wordnet.related("kid")) == ({"children": 1}, {"child": 1})
