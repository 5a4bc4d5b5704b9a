"""Ladders are built here from a toy language, whose right answers are known."""

import numpy as np
import pytest

from polite_tui.analysis.style.formats import Extras, pack_extras, read_extras
from polite_tui.analysis.style.vectors import StyleVectors
from scripts.ladders import candidates
from scripts.ladders.candidates import CandidateFinder
from scripts.ladders.phrase_places import places_of
from scripts.ladders.rungs import fit_chances, rungs_of
from scripts.ladders.senses import with_senses
from scripts.ladders.thesaurus import Thesaurus, phrases_in
from scripts.ladders.usage import usage_of

LINES = [
    *["We gotta go.", "We have to go.", "They said yep then.", "They said yes then."] * 40,
    *["They said nope then.", "Our kid sleeps.", "Our child sleeps."] * 40,
    *["Kids give up.", "Kids give in."] * 5,
]
WORDS = list(dict.fromkeys(" ".join(LINES).lower().replace(".", "").split()))
ALIKE = [("gotta", "have to"), ("yep", "yes"), ("yep", "nope"), ("kid", "child")]


@pytest.fixture
def folder(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{part}", f"index.{part}", f"{part}.exc", "cntlist.rev"):
            (tmp_path / name).touch()
    (tmp_path / "data.verb").write_text("01 0 v 01 give_up 0 000 | stop trying\n")
    (tmp_path / "index.verb").write_text("give_up v 1 0 1 0 01\n")
    return tmp_path


@pytest.fixture
def usage(folder):
    return usage_of(LINES, WORDS, phrases_in(folder), [])


def test_a_phrase_is_frequent_or_listed(usage):
    assert {"have to", "give up"} <= set(usage.terms)
    assert {"give in", "go they", "go ."}.isdisjoint(usage.terms)


def test_a_phrase_fills_the_slots_of_its_contraction(usage):
    slots = dict(zip(usage.terms, usage.slots, strict=True))
    assert slots["gotta"] @ slots["have to"] > 0.9 > slots["gotta"] @ slots["have"]


def test_examples_teach_the_ladders_of_other_words(usage, folder, monkeypatch):
    monkeypatch.setattr(candidates, "_VERY_COMMON", 0)
    random = np.random.default_rng(0)
    vectors = {term: random.normal(size=200) for term in usage.terms}
    for word, other in ALIKE:
        vectors[other] = vectors[word] + 0.3 * vectors[other]
    paraphrase, scale = np.array(list(vectors.values())), np.array([-2.0 * (w == "gotta") for w in WORDS])
    meaning, places = paraphrase[: len(WORDS)], places_of(usage, paraphrase, scale)
    finder = CandidateFinder(usage, paraphrase, meaning, places, Thesaurus(folder, usage.terms))
    chances = fit_chances(finder, {"kid": ["child"], "child": ["kid"], "sleeps": [], "our": []})
    rungs = rungs_of(WORDS, finder, chances, lambda pairs: ["nope" in pair for pair in pairs])
    assert (rungs["gotta"], rungs["yep"], rungs["said"]) == (["have to"], ["yes"], [])

    extras = Extras(meaning=meaning.astype(np.int8), scale=scale)
    senses_of = {word: [its] if its else [] for word, its in rungs.items()} | {"kid": [["said"], ["child"]]}
    extras, _ = with_senses(extras, senses_of, usage, dict(zip(usage.terms, places.tolist(), strict=True)))
    (folder / "extras").write_bytes(pack_extras(extras))
    stored = StyleVectors("toy", WORDS, meaning, extras=read_extras(folder / "extras"))
    assert [rung for rung, _ in stored.ladder("gotta")] == ["have to", "gotta"]
    assert dict(stored.ladder("kid")).keys() == {"kid", "child"}  # Its uses choose among its senses.
