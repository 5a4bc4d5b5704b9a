"""Each word is set against all other texts, and each phrase against its parts. This needs no encoder."""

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
from polite_tui.analysis.statistics.figures import Figures
from polite_tui.analysis.statistics.sets import Pairs, TextSets, sizes_of

LONGEST = 4


def contrast_phrases(lexicon: Lexicon, cues: Cues, comparison: Comparison) -> TestedPhrases:
    """Phrases and single words are two families, and q is corrected within each."""
    phrases = Phrases(lexicon, cues, LONGEST)
    numbers, sets = _frequent(phrases, lexicon, comparison)
    families = [_longer(phrases, numbers, sets, comparison), _words(lexicon, numbers, sets, comparison)]
    return TestedPhrases(
        figures=Figures.joined([family.figures for family in families]),
        phrases=[phrase for family in families for phrase in family.phrases],
        parts=[part for family in families for part in family.parts],
    )


def _words(lexicon: Lexicon, numbers: Array, sets: TextSets, comparison: Comparison) -> TestedPhrases:
    """Each word is set against all the units that lack it."""
    smaller_side = np.minimum(sizes_of(sets), comparison.units - sizes_of(sets))
    candidates = np.flatnonzero((numbers < len(lexicon.words)) & (smaller_side >= FEWEST_FOR_A_PHRASE))
    words, weights = numbers[candidates], comparison.word_weights
    own_words = None if weights is None else weights[words]
    figures = contrast(Pairs.each_against_the_rest(sets[candidates]), comparison, own_words).corrected()
    return TestedPhrases(
        figures, [(lexicon.words[word],) for word in words[figures.pair]], [()] * len(figures)
    )


def _longer(phrases: Phrases, numbers: Array, sets: TextSets, comparison: Comparison) -> TestedPhrases:
    """A phrase must differ from both its parts in the same direction, or it only inherits from one."""
    sizes = sizes_of(sets)
    candidates = np.flatnonzero((phrases.length[numbers] > 1) & (sizes >= FEWEST_FOR_A_PHRASE))
    parts = np.searchsorted(numbers, phrases.parts(numbers[candidates]))
    has_others = (sizes[parts] - sizes[candidates, None] >= FEWEST_FOR_A_PHRASE).all(axis=1)

    # Neighbouring pairs are one phrase against each of its parts.
    pairs = Pairs(sets, candidates[has_others].repeat(2), parts[has_others].ravel())
    own_words = None
    if comparison.word_weights is not None:
        weights = phrases.sum_over_words(numbers, comparison.word_weights)
        own_words = weights[pairs.first] - weights[pairs.whole]
    both = contrast(pairs, comparison, own_words)
    p, effect = both.p.reshape(-1, 2), both.tested_effect.reshape(-1, 2)
    weaker = np.where(p[:, 0] == p[:, 1], np.abs(effect).argmin(axis=1), p.argmax(axis=1))
    figures = both[2 * np.arange(len(p)) + weaker]
    figures = replace(figures, p=np.where(effect.prod(axis=1) > 0, figures.p, 1.0)).corrected()
    return TestedPhrases(
        figures=figures,
        phrases=list(map(phrases.words_of, numbers[pairs.first[figures.pair]])),
        parts=list(map(phrases.words_of, numbers[pairs.whole[figures.pair]])),
    )


def phrase_pairs(tested: TestedPhrases, lexicon: Lexicon, cues: Cues, comparison: Comparison) -> Pairs:
    """Find the same sides in another corpus, as a pair for each row."""
    numbers: dict[Phrase, int] = {}
    first = [numbers.setdefault(phrase, len(numbers)) for phrase in tested.phrases]
    whole = [numbers.setdefault(part, len(numbers)) for part in tested.parts]
    every_text = np.arange(len(lexicon.lengths))
    rows = [
        lexicon.text_of[find_phrase(lexicon, cues, phrase)[0]] if phrase else every_text for phrase in numbers
    ]
    set_of = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    sets = comparison.sets_of_texts(set_of, np.concatenate([np.zeros(0, int), *rows]), len(rows))
    return Pairs(sets, np.array(first, int), np.array(whole, int))


def _frequent(phrases: Phrases, lexicon: Lexicon, comparison: Comparison) -> tuple[Array, TextSets]:
    """Give the words and phrases that occur often enough to matter, and the units of each."""
    lengths, places = np.nonzero(phrases.starting != NO_PHRASE)
    found = phrases.starting[lengths, places]
    text_of, copies = lexicon.text_of[phrases.use_at[places]], comparison.units_per_text
    is_frequent = np.bincount(found, copies[text_of]) >= FEWEST_FOR_A_PHRASE
    set_of = np.where(is_frequent, np.cumsum(is_frequent) - 1, NO_PHRASE)[found]
    numbers = np.flatnonzero(is_frequent)
    return numbers, comparison.sets_of_texts(set_of, text_of, len(numbers))


def own_words_of(tested: TestedPhrases, lexicon: Lexicon, comparison: Comparison) -> Array | None:
    """Say what each row's phrase adds to the prediction in another corpus, beyond what its part adds."""
    if (weights := comparison.word_weights) is None:
        return None

    def added_by(phrase: Phrase) -> Array:
        return np.asarray(
            weights[[lexicon.numbers[word] for word in phrase if word in lexicon.numbers]].sum(axis=0)
        )

    rows = [
        added_by(phrase) - added_by(part) for phrase, part in zip(tested.phrases, tested.parts, strict=True)
    ]
    return np.reshape(rows, (-1, weights.shape[1]))
