"""Testing every word and phrase, and measuring tested contrasts again in a second corpus."""

from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.arrays import Array, distinct
from polite_tui.analysis.contrasts.tested import FEWEST_FOR_A_PHRASE, TestedPhrases
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import Phrase, Phrases, find_phrase
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import Figures
from polite_tui.analysis.statistics.sets import Pairs, TextSets, sizes_of

LONGEST = 4
NO_PART = -1


@dataclass(frozen=True, eq=False)
class Candidates:
    """These are the words and phrases that occur often enough to matter, and the units that have each."""

    phrases: Phrases
    numbers: Array
    """(candidates,) in `phrases`."""
    sets: TextSets

    @classmethod
    def of(cls, lexicon: Lexicon, cues: Cues, design: Design, most: int | None = None) -> "Candidates":
        """With `most`, only that many of the commonest are kept. A phrase's parts are always kept with it."""
        phrases = Phrases(lexicon, cues, LONGEST, design.units_per_text, FEWEST_FOR_A_PHRASE)
        is_frequent = phrases.weight >= FEWEST_FOR_A_PHRASE
        if most is not None and is_frequent.sum() > most:
            is_frequent = phrases.weight > np.partition(phrases.weight, -most)[-most]
        numbers = np.flatnonzero(is_frequent)
        return cls(phrases, numbers, design.sets_of_uses(lexicon, phrases.occurrences(numbers)))

    def phrase(self, candidate: int) -> Phrase:
        return () if candidate == NO_PART else self.phrases.words_of(self.numbers[candidate])

    def tested(self, design: Design) -> tuple[Figures, Array]:
        """Give the figures, and each row's candidate and part as (rows, 2).

        Phrases and single words are two families, and q is corrected within each.
        """
        (of_longer, longer), (of_words, words) = self._longer(design), self._words(design)
        return Figures.joined([of_longer, of_words]), np.concatenate([longer, words])

    def _words(self, design: Design) -> tuple[Figures, Array]:
        """Each word is set against all the units that lack it."""
        sizes, weights = sizes_of(self.sets), design.word_weights
        has_both_sides = np.minimum(sizes, design.units - sizes) >= FEWEST_FOR_A_PHRASE
        words = np.flatnonzero((self.numbers < self.phrases.start) & has_both_sides)
        own_words = None if weights is None else weights[self.numbers[words]]
        figures = contrast(Pairs.each_against_the_rest(self.sets)[words], design, own_words).corrected()
        return figures, np.column_stack([words[figures.pair], np.full(len(figures), NO_PART)])

    def _longer(self, design: Design) -> tuple[Figures, Array]:
        """A phrase must differ from both its parts in the same direction, or it only inherits from one."""
        phrases, numbers, sizes = self.phrases, self.numbers, sizes_of(self.sets)
        longer = np.flatnonzero((phrases.length[numbers] > 1) & (sizes >= FEWEST_FOR_A_PHRASE))
        parts = np.searchsorted(numbers, phrases.parts(numbers[longer]))
        has_others = (sizes[parts] - sizes[longer, None] >= FEWEST_FOR_A_PHRASE).all(axis=1)

        # Neighbouring pairs are one phrase against each of its parts.
        pairs = Pairs(self.sets, longer[has_others].repeat(2), parts[has_others].ravel())
        own_words = None
        if design.word_weights is not None:
            weights = phrases.sum_over_words(numbers, design.word_weights)
            own_words = weights[pairs.first] - weights[pairs.whole]
        both = contrast(pairs, design, own_words)
        p, effect = both.p.reshape(-1, 2), both.effect.reshape(-1, 2)
        weaker = np.where(p[:, 0] == p[:, 1], np.abs(effect).argmin(axis=1), p.argmax(axis=1))
        figures = both[2 * np.arange(len(p)) + weaker]
        figures = figures.corrected(counts=effect.prod(axis=1) > 0)
        return figures, np.column_stack([pairs.first[figures.pair], pairs.whole[figures.pair]])


def contrast_phrases(lexicon: Lexicon, cues: Cues, design: Design) -> TestedPhrases:
    candidates = Candidates.of(lexicon, cues, design)
    candidates.phrases.forget_occurrences()
    figures, sides = candidates.tested(design)
    spelt = {each: candidates.phrase(each) for each in distinct(sides.ravel()).tolist()}
    phrases, parts = ([spelt[each] for each in side] for side in sides.T.tolist())
    return TestedPhrases(figures, phrases, parts)


def phrase_pairs(tested: TestedPhrases, lexicon: Lexicon, cues: Cues, design: Design) -> Pairs:
    """Find the same sides in another corpus, as a pair for each row."""
    numbers: dict[Phrase, int] = {}
    first = [numbers.setdefault(phrase, len(numbers)) for phrase in tested.phrases]
    whole = [numbers.setdefault(part, len(numbers)) for part in tested.parts]
    every_text = np.arange(len(lexicon.lengths))
    rows = [
        lexicon.text_of[find_phrase(lexicon, cues, phrase)[0]] if phrase else every_text for phrase in numbers
    ]
    set_of = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    sets = design.sets_of_texts(set_of, np.concatenate([np.zeros(0, int), *rows]), len(rows))
    return Pairs(sets, np.array(first, int), np.array(whole, int))


def own_words_of(tested: TestedPhrases, lexicon: Lexicon, design: Design) -> Array | None:
    """Say what each row's phrase adds to the prediction in another corpus, beyond what its part adds."""
    if (weights := design.word_weights) is None:
        return None

    def added_by(phrase: Phrase) -> Array:
        known = [lexicon.numbers[word] for word in phrase if word in lexicon.numbers]
        return np.asarray(weights[known].sum(axis=0))

    rows = [
        added_by(phrase) - added_by(part) for phrase, part in zip(tested.phrases, tested.parts, strict=True)
    ]
    return np.reshape(rows, (-1, weights.shape[1]))


def matching_outcomes(ours: Corpus, own: Design, theirs: Corpus, other: Design) -> dict[int, int]:
    """Map the label of each of our outcomes to the number of the outcome that means the same there."""
    offered = [_high_end(theirs, label) for label in other.labels.tolist()]
    runs_the_other_way = _high_end(ours, NO_LABEL) == theirs.labels.names[0].casefold()
    matches = {}
    for label in own.labels.tolist():
        if _high_end(ours, label) in offered:
            matches[label] = offered.index(_high_end(ours, label))
        elif ours.labels.polar and theirs.labels.polar and not runs_the_other_way:
            matches[label] = 0
        else:
            raise CorpusError(
                f"{theirs.name} has the labels {', '.join(theirs.labels.names)}, but {ours.name} has "
                f"{', '.join(ours.labels.names)}. --cross needs the same labels."
            )
    return matches


def replicate(
    label_of: Array, pairs: Pairs, other: Design, matches: dict[int, int], own_words: Array | None = None
) -> Figures:
    """`label_of` and `pairs` have an entry for each of our rows. One with an empty side gets no figures."""
    has_both_sides = pairs.sizes.min(axis=1) > 0
    parts = []
    for label, outcome in matches.items():
        rows = np.flatnonzero(has_both_sides & (label_of == label))
        own = None if own_words is None else own_words[rows][:, [outcome]]
        parts.append(replace(contrast(pairs[rows], other.only(outcome), own), pair=rows))
    return Figures.joined(parts)


def _high_end(corpus: Corpus, label: int) -> str:
    """A score's high end is the second label."""
    return corpus.labels.names[1 if label == NO_LABEL else label].casefold()
