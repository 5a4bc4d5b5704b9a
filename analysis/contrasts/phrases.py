"""Each phrase is set against the other uses of its parts. This needs no encoder."""

from dataclasses import replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.contrasts.tested import FEWEST_FOR_A_PHRASE, TestedPhrases
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import NO_PHRASE, Phrase, Phrases
from polite_tui.analysis.cues.runs import find_phrase
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.sets import Pairs, TextSets, sizes_of

LONGEST = 4


def contrast_phrases(lexicon: Lexicon, cues: Cues, comparison: Comparison) -> TestedPhrases:
    """A phrase must differ from both its parts in the same direction, or it only inherits from one."""
    phrases = Phrases(lexicon, cues, LONGEST)
    numbers, sets = _frequent(phrases, lexicon, comparison)
    sizes = sizes_of(sets)
    candidates = np.flatnonzero((phrases.length[numbers] > 1) & (sizes >= FEWEST_FOR_A_PHRASE))
    parts = np.searchsorted(numbers, phrases.parts(numbers[candidates]))
    has_others = (sizes[parts] - sizes[candidates, None] >= FEWEST_FOR_A_PHRASE).all(axis=1)
    candidates, parts = candidates[has_others], parts[has_others]

    # Neighbouring rows are one phrase against each of its parts.
    both = contrast(Pairs(sets, candidates.repeat(2), parts.ravel()), comparison)
    p, effect = both.p.reshape(-1, 2), both.effect.reshape(-1, 2)
    weaker = np.where(p[:, 0] == p[:, 1], np.abs(effect).argmin(axis=1), p.argmax(axis=1))
    figures = both[2 * np.arange(len(p)) + weaker]
    figures = replace(figures, p=np.where(effect.prod(axis=1) > 0, figures.p, 1.0)).corrected()
    return TestedPhrases(
        figures=figures,
        phrases=list(map(phrases.words_of, numbers[candidates[figures.pair // 2]])),
        parts=list(map(phrases.words_of, numbers[parts.ravel()[figures.pair]])),
    )


def phrase_pairs(tested: TestedPhrases, lexicon: Lexicon, cues: Cues, comparison: Comparison) -> Pairs:
    """Find the same sides in another corpus, as a pair for each row."""
    numbers: dict[Phrase, int] = {}
    first = [numbers.setdefault(phrase, len(numbers)) for phrase in tested.phrases]
    whole = [numbers.setdefault(part, len(numbers)) for part in tested.parts]
    rows = [lexicon.text_of[find_phrase(lexicon, cues, phrase)[0]] for phrase in numbers]
    set_of = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    sets = comparison.sets_of_texts(set_of, np.concatenate([np.zeros(0, int), *rows]), len(rows))
    return Pairs(sets, np.array(first, int), np.array(whole, int))


def _frequent(phrases: Phrases, lexicon: Lexicon, comparison: Comparison) -> tuple[Array, TextSets]:
    """Give the words and phrases that occur often enough to matter, and the units of each."""
    lengths, places = np.nonzero(phrases.starting != NO_PHRASE)
    found = phrases.starting[lengths, places]
    is_frequent = np.bincount(found) >= FEWEST_FOR_A_PHRASE
    set_of = np.where(is_frequent, np.cumsum(is_frequent) - 1, NO_PHRASE)[found]
    numbers = np.flatnonzero(is_frequent)
    return numbers, comparison.sets_of_texts(set_of, lexicon.text_of[phrases.use_at[places]], len(numbers))
