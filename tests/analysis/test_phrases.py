from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from polite_tui import Settings
from polite_tui.analysis.contrasts.phrases import contrast_phrases
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import START, Phrases, find_phrase, phrase_of, query_of
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.frames import sheet_of_lists
from polite_tui.analysis.reading.reader import corpus_of
from polite_tui.analysis.statistics.design import Design

WORDS = ["red", "green", "blue", "cat", "dog", "owl", "runs", "sits", "eats", "here", "there", "now"]


def study(reading=Reading(), **columns):
    corpus = corpus_of(sheet_of_lists(columns), "texts", reading, Settings())
    texts = corpus.for_analysis().texts
    lexicon = Lexicon.of(texts)
    return lexicon, Cues.of(texts), Design.of(corpus, lexicon)


def confirmed(tested):
    rows = np.flatnonzero(tested.figures.confirmed)
    return {query_of(tested.phrases[row]): tested.figures.effect[row] for row in rows}


def word_salad(count, rng):
    return [" ".join(rng.choice(WORDS, 6)) + f" n{number}" for number in range(count)]


def test_a_phrase_stays_within_its_sentence():
    texts = ["So what? So it goes", "It is so. What now"]
    lexicon, cues = Lexicon.of(texts), Cues.of(texts)
    found = [len(find_phrase(lexicon, cues, each)[0]) for each in (("so",), (START, "so"), (".", "what"))]
    assert found == [3, 2, 0]
    phrases = Phrases(lexicon, cues, 4)
    listed = set(map(phrases.words_of, range(len(phrases))))
    assert (START, "so", "it", "goes") in listed
    assert ("?", "so") not in listed


@pytest.mark.parametrize("phrase", [(START, "please"), ("^", "_", "\\"), ("a", "|", "*", "$")])
def test_a_phrase_survives_as_a_query(phrase):
    assert phrase_of(query_of(phrase)) == phrase


def test_a_phrase_that_only_inherits_from_a_part_is_not_confirmed():
    rng = np.random.default_rng(0)
    forms = {"thanks for the": 1, "thanks for a": 1, "thanks to the": 0, "wait for the": 0, "wait for a": 0}
    chosen = rng.choice(list(forms), 400)
    texts = [f"well {form} n{number}" for number, form in enumerate(chosen)]
    scores = [forms[form] + rng.normal(0, 0.5) for form in chosen]
    found = confirmed(contrast_phrases(*study(text=texts, score=scores)))
    assert found["thanks for"] == pytest.approx(1, abs=0.2)
    assert "thanks for the" not in found


def test_copies_of_a_text_count_once():
    rng = np.random.default_rng(0)
    texts, scores = word_salad(200, rng), rng.normal(size=200).tolist()
    once, copied = (contrast_phrases(*study(text=texts * n, score=scores * n)) for n in (1, 5))
    assert len(once.figures) > 20
    assert np.array_equal(once.figures.p, copied.figures.p)


def test_each_of_many_labels_is_set_against_the_rest():
    rng = np.random.default_rng(0)
    texts = word_salad(900, rng)
    labels = ["joy" if "red cat" in text else rng.choice(["joy", "fear", "calm", "calm"]) for text in texts]
    tested = contrast_phrases(*study(text=texts, label=labels))
    rows = [row for row, phrase in enumerate(tested.phrases) if phrase == ("red", "cat")]
    assert np.sign(tested.figures.effect[rows]).tolist() == [-1, -1, 1]
    assert tested.figures.confirmed[rows[2]]


@pytest.mark.parametrize("as_labels", [False, True])
def test_speakers_with_pet_phrases_and_base_rates_confirm_nothing(as_labels):
    rng, runs = np.random.default_rng(0), 60
    speakers = rng.integers(40, size=600)
    pets = [" ".join(rng.choice(WORDS, 2, replace=False)) for _ in range(40)]
    texts = [f"{pets[who]} {text}" for who, text in zip(speakers, word_salad(600, rng), strict=True)]
    lexicon, cues, real = study(
        Reading(speaker_column="who"), text=texts, score=rng.normal(size=600), who=speakers
    )
    with_speakers = without = 0
    for _ in range(runs):
        values = (rng.normal(size=40)[real.groupings[0].of_unit] + rng.normal(size=600))[:, None]
        noise = replace(real, values=values)
        if as_labels:
            noise = replace(real, values=(values > 0.5) * 1.0, labels=np.array([1]))
        with_speakers += bool(confirmed(contrast_phrases(lexicon, cues, noise)))
        without += bool(confirmed(contrast_phrases(lexicon, cues, replace(noise, groupings=()))))
    assert with_speakers <= binom.ppf(0.99, runs, 0.05) < runs / 2 < without
