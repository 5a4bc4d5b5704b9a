"""How often noise is taken for a finding, beside how often a planted effect is found."""

from dataclasses import replace

import numpy as np

from benchmarks.measure import wikipedia
from polite_tui import Settings
from polite_tui.analysis.contrasts.phrases import contrast_phrases
from polite_tui.analysis.contrasts.senses import contrast_senses
from polite_tui.analysis.settings import quick
from polite_tui.analysis.statistics.controls import Grouping
from polite_tui.build.recipe import Recipe
from polite_tui.study import Study
from tests.noise import DESIGNS, rates

SINGLE_RUNS, SEARCH_RUNS = 1000, 100
PLANTED = 0.8
"""A planted effect is worth this many standard deviations."""
PLANTED_UNITS = 40
SPEAKERS = 150


def single_tests():
    for name, design in DESIGNS.items():
        level, coverage = rates(design, SINGLE_RUNS)
        row = f"p ≤ 0.05 in {level:.1%}; {coverage:.1%} of intervals cover"
        if design(np.random.default_rng(0)).label < 0:
            row += f"; a planted effect is found in {rates(design, SINGLE_RUNS // 5, PLANTED)[0]:.0%}"
        yield name, row, "", ""


def searches():
    """Real texts get noise for their scores, and all their words, phrases and senses are tested."""
    built = wikipedia().build()
    casino = Study.open(Recipe("casino", settings=quick(Settings())), print).build()
    designs = {
        "Wikipedia, shuffled": (built, _shuffled),
        "CaSiNo, shuffled by dialogue": (casino, _dialogues_shuffled),
        "Speakers with pet phrases": (built, _by_speaker),
        "The score goes with length": (built, _by_length),
    }
    for name, (corpus, draw) in designs.items():
        rng = np.random.default_rng(0)
        runs = np.array([_confirms(corpus, draw(corpus, rng)) for _ in range(SEARCH_RUNS)])
        words, phrases, senses = runs.sum(axis=0)
        found = np.mean([_finds_planted(corpus, draw(corpus, rng), rng) for _ in range(SEARCH_RUNS // 4)])
        row = f"of {SEARCH_RUNS} runs, {words} confirm a word, {phrases} a phrase and {senses} a sense"
        yield name, f"{row}; a planted word is confirmed in {found:.0%}", "", ""


def _confirms(built, design):
    tested = contrast_phrases(built.lexicon, built.cues, design)
    is_word, confirmed = np.array([not part for part in tested.parts]), tested.figures.confirmed
    senses = contrast_senses(built.senses.forest, built.lexicon, design).figures
    return confirmed[is_word].any(), confirmed[~is_word].any(), senses.confirmed.any()


def _finds_planted(built, design, rng):
    """Raise the units that have one word, drawn from the words that about `PLANTED_UNITS` units have."""
    lexicon = built.lexicon
    sets = design.sets_of_texts(lexicon.word_of, lexicon.text_of, len(lexicon.words))
    word = rng.choice(np.flatnonzero(np.abs(np.diff(sets.indptr) - PLANTED_UNITS) <= 5))
    values = design.values + PLANTED * design.values.std() * sets[word].toarray().T
    tested = contrast_phrases(lexicon, built.cues, replace(design, values=values))
    return tested.figures.confirmed[tested.phrases.index((lexicon.words[word],))]


def _shuffled(built, rng):
    return replace(built.design, values=rng.permutation(built.design.values))


def _dialogues_shuffled(built, rng):
    """Partners like each other to a like degree, so their two ratings move together."""
    real = built.design
    pairs = np.argsort(real.groupings[0].of_unit, kind="stable").reshape(-1, 2)
    values = np.empty_like(real.values)
    values[pairs] = real.values[rng.permutation(pairs)]
    return replace(real, values=values)


def _by_speaker(built, rng):
    """All texts that open with the same two words are one speaker's, and speakers have their own levels."""
    lexicon = built.lexicon
    first = lexicon.text_offsets[:-1]
    openings = lexicon.word_of[first] * len(lexicon.words) + lexicon.neighbours(first, 1)
    opening_of = np.unique(openings, return_inverse=True)[1]
    of_text = np.random.default_rng(0).integers(SPEAKERS, size=opening_of.max() + 1)[opening_of]
    speaker_of = np.unique(_of_units(built, of_text), return_inverse=True)[1]
    values = rng.normal(rng.normal(size=SPEAKERS)[speaker_of])
    return replace(built.design, values=values[:, None], groupings=(Grouping("speaker", speaker_of),))


def _by_length(built, rng):
    lengths = _of_units(built, built.lexicon.lengths)
    values = rng.normal(0.3 * (lengths - lengths.mean()) / lengths.std(), 0.91**0.5)
    return replace(built.design, values=values[:, None])


def _of_units(built, of_texts):
    design = built.design
    of_units = np.zeros(design.units, of_texts.dtype)
    of_units[design.unit_of] = of_texts[design.text_of]
    return of_units
