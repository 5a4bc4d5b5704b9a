"""A coder offers the most useful item, saves the user's code for it, and learns from that at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.tree import NONE, levels_of
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Changes, Given, Item, items_of
from polite_tui.questions.coding import Suggestions, is_embedded, population_of, wordings_of

_MOST_EMBEDDED_NOW = 300
"""Of the listed uses that the build did not embed, this many are offered in one sitting."""


@dataclass(frozen=True)
class Suggestion:
    use: Example
    code: str | None
    confidence: float | None
    """The suggested code leads the next by this much, from 0 to 1. It is no probability."""


class Coder:
    """It knows no label and no score. Its places number the uses of its population."""

    def __init__(self, steps: Steps, listed: Uses, first: Uses | None = None) -> None:
        """The listed uses are offered, starting with `first`. A random check draws from all of their kind."""
        self._steps, self.book = steps, steps.codebook
        listed = _in_whole_words(steps, listed.in_each_copy(steps.as_read))
        if not listed:
            raise PoliteError("There is nothing here to code.")
        starting = items_of(_in_whole_words(steps, first.in_each_copy(steps.as_read))) if first else []
        given, items = self.book.given(), items_of(listed)
        unembedded = np.flatnonzero(~is_embedded(steps)[listed.analysed_rows]).tolist()
        waiting = [items[at] for at in unembedded if items[at] not in given][:_MOST_EMBEDDED_NOW]
        rows = [item.row for item in (*waiting, *starting)]
        self.population = population = population_of(steps, wordings_of(steps, listed), rows)
        self._listed = np.array([population.place_of[item] for item in items if item in population.place_of])
        self._shuffled = np.random.default_rng(steps.settings.seed).permutation(len(population.uses))
        self._is_skipped = np.zeros(len(population.uses), bool)
        self._undoing: list[tuple[int, Changes]] = []
        self.is_checking = False
        """Items are drawn at random, and the guess is hidden, so that its agreement can be measured."""
        self.sought: str | None = None
        """The likeliest items for this code are offered. Without it, the least certain ones are."""
        self.place: int | None = None
        self.offer_next()
        if self.is_for_texts:
            self.sought = next(iter(self.codes_in_use()), None)
        self.place = population.place_of[starting[0]] if starting else self._most_useful()

    @property
    def is_for_texts(self) -> bool:
        return not self.population.wordings

    @property
    def item(self) -> Item | None:
        return None if self.place is None else self.population.items[self.place]

    @property
    def progress(self) -> tuple[int, int]:
        """Count the listed items that have a code, and all listed ones."""
        return int(self.suggestions.is_coded[self._listed].sum()), len(self._listed)

    def for_whole_texts(self) -> "Coder":
        """Give a coder for the texts that the listed uses stand in."""
        uses, first = self.population.uses, None
        rows = np.array(list(dict.fromkeys(uses.rows[self._listed].tolist())))
        if self.item:
            first = Uses.whole_texts(uses.corpus, np.array([self.item.row]))
        return Coder(self._steps, Uses.whole_texts(uses.corpus, rows), first)

    def given(self) -> list[Given]:
        return [each for item, each in self.book.given().items() if item in self.population.place_of]

    def codes_in_use(self) -> list[str]:
        used = {each.code for each in self.given()}
        return [code for code in self.book.descriptions() if code in used]

    def offer_next(self) -> None:
        self.suggestions = Suggestions.of(self.population, self.book.given())
        self.place = self._most_useful()

    def give(self, code: str | None) -> None:
        """Code the item that is on offer, or with None take its code away."""
        if self.place is None:
            return
        is_fresh = self.is_checking and not self.suggestions.is_read[self.place]
        guess = None if self.suggestions.is_read[self.place] else self.suggestions.guess(self.place)
        given = Given(code, "random" if is_fresh else "read", guess) if code else None
        self._save({self.population.items[self.place]: given})
        self._is_skipped[self.place] = code is None
        if self.is_for_texts and not self.suggestions.codes:
            self.sought = code
        self.offer_next()

    def skip(self) -> None:
        if self.place is not None:
            self._is_skipped[self.place] = True
            self.place = self._most_useful()

    def undo(self) -> bool:
        """Take back the last change, and offer its item again. Say whether there was one."""
        if not self._undoing:
            return False
        place, changes = self._undoing[-1]
        self.book.change(changes)
        self._undoing.pop()
        self.offer_next()
        self.place = place
        return True

    def rename(self, old: str, new: str) -> None:
        self.book.rename(old, new)
        self._undoing.clear()  # They would bring the old name back.
        self.sought = new if self.sought == old else self.sought
        place = self.place
        self.offer_next()
        self.place = place

    def leaf(self) -> Uses:
        """Give the uncoded uses in the offered use's leaf of its sense tree, the most typical first."""
        leaf_of, distance = self._leaves
        if self.place is None or leaf_of[self.place] == NONE:
            raise PoliteError("Only a use of a single word stands in a leaf of a sense tree.")
        places = np.flatnonzero((leaf_of == leaf_of[self.place]) & ~self.suggestions.is_coded)
        return self.population.uses[places[np.argsort(distance[places], kind="stable")]]

    def accept_leaf(self, code: str) -> None:
        """A gain tree's leaves are never accepted, since they were grown from the labels."""
        self._save(dict.fromkeys(items_of(self.leaf()), Given(code, "leaf")))
        self.offer_next()

    def uncoded(self) -> list[Suggestion]:
        """List the listed items that have no code, the most useful first."""
        uses, suggestions, found = self.population.uses, self.suggestions, []
        for place in self._order().tolist():
            if not suggestions.is_coded[place]:
                code = suggestions.guess(place) or None
                confidence = min(float(suggestions.margin[place]), 1.0) if code else None
                found.append(Suggestion(uses.example(place), code, confidence))
        return found

    def _save(self, changes: Changes) -> None:
        assert self.place is not None
        self._undoing.append((self.place, self.book.change(changes)))

    def _most_useful(self) -> int | None:
        order = self._shuffled if self.is_checking else self._order()
        left = order[~(self.suggestions.is_read | self._is_skipped)[order]]
        return int(left[0]) if len(left) else None

    def _order(self) -> Array:
        suggestions, listed = self.suggestions, self._listed
        if self.sought in suggestions.codes:
            urgency = -suggestions.scores[listed, suggestions.codes.index(self.sought)]
        else:
            urgency = suggestions.margin[listed].copy()
            urgency[self._typical_of_unread_leaves()] = -np.inf
        feature_of = self.population.feature_of
        repeats_a_read_one = np.isin(feature_of[listed], feature_of[suggestions.is_read])
        return np.take(listed, np.lexsort((urgency, repeats_a_read_one)))

    def _typical_of_unread_leaves(self) -> Array:
        """Find, among the listed, the most typical use of each leaf that has no code yet."""
        leaf_of, distance = self._leaves
        leaves = leaf_of[self._listed]
        is_new = (leaves != NONE) & ~np.isin(leaves, leaf_of[self.suggestions.is_coded])
        candidates = np.flatnonzero(is_new & ~self._is_skipped[self._listed])
        typical_first = candidates[np.argsort(distance[self._listed[candidates]], kind="stable")]
        return np.take(typical_first, np.unique(leaves[typical_first], return_index=True)[1])

    @cached_property
    def _leaves(self) -> tuple[Array, Array]:
        """Give each use's leaf in its word's sense tree, and its distance from that leaf's mean."""
        forest, words = self._steps.senses.forest, self.population.first_words
        if self.is_for_texts or any(len(phrase) > 1 for phrase in self.population.wordings):
            return np.full(len(words), NONE), np.zeros(len(words))
        leaf_of = forest.placed(self._steps.lexicon)[words]
        distance = np.zeros(len(words))
        for (word,) in self.population.wordings:
            is_its = self._steps.lexicon.word_of[words] == self._steps.lexicon.numbers[word]
            levels = levels_of(forest.children_of(word))[forest.leaf_of[words[is_its]]]
            distance[is_its] = forest.distance[words[is_its], levels]
        return leaf_of, distance


def _in_whole_words(steps: Steps, uses: Uses) -> Uses:
    """Widen a regular expression's hits to words. Whole texts are dropped from a list that has both kinds."""
    spanned = uses[uses.spans[:, 1] > 0]
    if not spanned:
        return uses
    first, last = spanned.runs_in(steps.lexicon)
    has_words, spans = first <= last, steps.lexicon.spans
    widened = np.column_stack([spans[first[has_words], 0], spans[last[has_words], 1]])
    return Uses(uses.corpus, spanned.rows[has_words], widened)
