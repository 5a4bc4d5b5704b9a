"""The user's codes as uses, what the product suggests from them, and search by meaning."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import islice

import numpy as np
from threadpoolctl import ThreadpoolController

from polite_tui.analysis.arrays import Array, matching_places
from polite_tui.analysis.clusters.likeness import Features, TextSpace, code_scores, features_of_uses
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.cues.phrases import Phrase, any_of, in_order
from polite_tui.analysis.errors import PoliteError
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Codebook, Given, Item, items_of, uses_of
from polite_tui.questions.trees import Branch

Phrasings = frozenset[Phrase]
"""An empty set stands for whole texts."""
WHOLE_TEXTS: Phrasings = frozenset()
MOST_LEARNT = 1000
"""The product learns from this many items, the latest first, so that a refit stays instant."""
_FROM_LEAVES = 20
"""Accepted leaves give a code this many examples, so that they do not drown the uses that were read."""
LEAST_FOR_A_TEXT = 0.25
"""Most texts are like none of the coded ones. Below this score, a text gets no suggestion."""
NO_CODE = -1
USUAL_COUNT = 20
CODE_COLUMN, NOT_CODED = "code", "(not coded)"


@dataclass(frozen=True, eq=False)
class Population:
    wordings: Phrasings
    uses: Uses
    """These are in the rows of the file, so each copy of a text has its own."""
    features: Features
    """The copies of a text share their features."""
    feature_of: Array
    """(uses,)"""
    first_words: Array
    """(uses,) The lexicon knows the first word of each use by this number."""
    space: TextSpace | None = None

    @cached_property
    def items(self) -> list[Item]:
        return items_of(self.uses)

    @cached_property
    def place_of(self) -> dict[Item, int]:
        return {item: place for place, item in enumerate(self.items)}


def wordings_of(steps: Steps, uses: Uses) -> Phrasings:
    lexicon, spanned = steps.lexicon, uses[uses.spans[:, 1] > 0]
    first, last = spanned.runs_in(lexicon)
    runs = {tuple(lexicon.word_of[start : end + 1].tolist()) for start, end in zip(first, last, strict=True)}
    return frozenset(tuple(lexicon.words[word] for word in run) for run in runs if run)


def is_embedded(steps: Steps) -> Array:
    """Say of each distinct text whether the build has its vectors."""
    return np.asarray(steps.senses.forest.leaf_of[steps.lexicon.text_offsets[:-1]] != NONE)


def population_of(steps: Steps, wordings: Phrasings, rows: Iterable[int] = ()) -> Population:
    """It has the texts that the build embedded, those with a code, and these rows of the file."""
    wanted = [*rows, *(item.row for item in steps.codebook.given())]
    texts = steps.as_read.analysed_row[np.array(wanted, int)]
    return _population(steps, wordings, frozenset(texts[~is_embedded(steps)[texts]].tolist()))


@lru_cache(maxsize=3)
def _population(steps: Steps, wordings: Phrasings, more_texts: frozenset[int]) -> Population:
    corpus, lexicon, is_included = steps.corpus, steps.lexicon, is_embedded(steps)
    is_included[list(more_texts)] = True
    space = None
    if wordings:
        first, last = _runs(steps, wordings)
        first, last = (each[is_included[lexicon.text_of[first]]] for each in (first, last))
        uses = Uses.between(corpus, lexicon, first, last)
        features = features_of_uses(_means(steps, first, last))
    else:
        uses = Uses.whole_texts(corpus, np.flatnonzero(is_included))
        first, last = lexicon.text_offsets[uses.rows], lexicon.text_offsets[uses.rows + 1] - 1
        space = TextSpace(uses.texts, _means(steps, first, last))
        features = space.features
    places, rows = steps.as_read.copies_of(uses.rows)
    return Population(
        wordings, Uses(steps.as_read, rows, uses.spans[places]), features, places, first[places], space
    )


def _runs(steps: Steps, wordings: Phrasings) -> tuple[Array, Array]:
    """Unlike a query's hits, these may cross a sentence's end, as a coded span may."""
    lexicon, firsts, lasts = steps.lexicon, [], []
    for phrase in wordings:
        first = any_of(lexicon, phrase[:1])[0]
        for step, word in enumerate(phrase[1:], 1):
            first = first[lexicon.neighbours(first, step) == lexicon.numbers[word]]
        firsts.append(first)
        lasts.append(first + len(phrase) - 1)
    return in_order(np.concatenate(firsts), np.concatenate(lasts))


def _means(steps: Steps, first: Array, last: Array) -> Array:
    """Average the vectors of each run of words."""
    lexicon = steps.lexicon
    text_of = lexicon.text_of[first]
    offsets = lexicon.text_offsets[text_of]
    of_texts = steps.embedder.of_corpus([steps.corpus.texts[text] for text in text_of.tolist()])
    runs = zip(of_texts, (first - offsets).tolist(), (last - offsets + 1).tolist(), strict=True)
    return np.array([vectors[start:end].mean(axis=0, dtype=np.float32) for vectors, start, end in runs])


@dataclass(frozen=True, eq=False)
class Suggestions:
    """Each array has an entry for each of a population's uses."""

    codes: list[str]
    scores: Array
    """(uses, codes)"""
    best: Array
    """Each use is suggested for the code of this number, or for NO_CODE."""
    margin: Array
    """The best score leads the next by this much."""
    is_coded: Array
    is_read: Array
    """It has a code of its own, which did not come with a whole leaf."""

    @classmethod
    def of(cls, population: Population, given: dict[Item, Given]) -> "Suggestions":
        place_of, count = population.place_of, len(population.uses)
        coded = {place_of[item]: each for item, each in given.items() if item in place_of}
        read = [place for place, each in coded.items() if each.how != "leaf"]
        is_coded, is_read = np.zeros((2, count), bool)
        is_coded[list(coded)], is_read[read] = True, True
        learnt = read[-MOST_LEARNT:] + _from_leaves(coded)
        codes = sorted({coded[place].code for place in learnt})
        if not codes:
            return cls([], np.zeros((count, 0)), np.full(count, NO_CODE), np.zeros(count), is_coded, is_read)
        code_of = np.array([codes.index(coded[place].code) for place in learnt])
        # These products are small. A second thread would make them wait whenever its core is busy.
        with _thread_pools().limit(limits=1, user_api="blas"):
            of_features = code_scores(population.features, population.feature_of[learnt], code_of, len(codes))
        scores = of_features[population.feature_of]
        if len(codes) == 1:
            return cls(codes, scores, np.full(count, NO_CODE), scores[:, 0], is_coded, is_read)
        second, first = np.partition(scores, -2, axis=1)[:, -2:].T
        best = scores.argmax(axis=1)
        if population.wordings == WHOLE_TEXTS:
            best[first < LEAST_FOR_A_TEXT] = NO_CODE
        return cls(codes, scores, best, first - second, is_coded, is_read)

    def guess(self, place: int) -> str | None:
        """It takes two codes to guess, so before that this is None. It is empty if no code fits."""
        if len(self.codes) < 2:
            return None
        return "" if self.best[place] == NO_CODE else self.codes[self.best[place]]


def suggested_for(steps: Steps, code: str) -> list[Item]:
    """List the uncoded uses and texts that the product would give this code."""
    given = steps.codebook.given()
    examples = [item for item, each in given.items() if each.code == code]
    wordings = wordings_of(steps, uses_of(steps.as_read, examples))
    found: list[Item] = []
    for each in {wordings if item.end else WHOLE_TEXTS for item in examples}:
        population = population_of(steps, each)
        suggestions = Suggestions.of(population, given)
        if code in suggestions.codes:
            is_suggested = (suggestions.best == suggestions.codes.index(code)) & ~suggestions.is_coded
            found += (population.items[place] for place in np.flatnonzero(is_suggested))
    return found


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the pools takes longer than a refit, so it is done once."""
    return ThreadpoolController()


def _from_leaves(coded: dict[int, Given]) -> list[int]:
    places = [place for place, each in coded.items() if each.how == "leaf"]
    shuffled = np.random.default_rng(0).permutation(places).tolist()
    return [
        place
        for code in sorted({coded[place].code for place in places})
        for place in islice((each for each in shuffled if coded[each].code == code), _FROM_LEAVES)
    ]


@dataclass(frozen=True, eq=False)
class Ranking:
    examples: Sequence[str]
    uses: Uses
    """Each distinct text is here once, the likest first."""
    similarity: Array
    """This is each text's mean likeness to the examples. A copy of the only example has 1."""
    steps: Steps

    def first(self, count: int | None) -> "Ranking":
        return Ranking(self.examples, self.uses[:count], self.similarity[:count], self.steps)


def require_examples(texts: Sequence[str]) -> None:
    if not texts or not all(map(has_words, texts)):
        raise PoliteError("A search by meaning needs one example or more, and each must have a word.")


def rank_by_likeness(steps: Steps, texts: Sequence[str]) -> Ranking:
    require_examples(texts)
    population = population_of(steps, WHOLE_TEXTS)
    assert population.space
    means = np.array([each.mean(axis=0, dtype=np.float32) for each in steps.embedder.of_typed(texts)])
    examples = population.space.features_of(list(texts), means)
    weights = np.full((len(texts), 1), 1 / len(texts), np.float32)
    similarity = population.features.weighted_likeness(examples, weights)[:, 0].clip(-1, 1)
    order = np.argsort(-similarity, kind="stable")
    first_copy = np.unique(population.feature_of, return_index=True)[1]
    return Ranking(texts, population.uses[first_copy[order]], similarity[order], steps)


def coded_so(steps: Steps, name: str, *, with_suggestions: bool) -> Uses:
    code = steps.codebook.require(name)
    items = [item for item, given in steps.codebook.given().items() if given.code == code]
    if with_suggestions:
        items += suggested_for(steps, code)
    return uses_of(steps.as_read, sorted(items))


def touches(hits: Uses, coded: Uses) -> Array:
    """Say of each hit whether it overlaps one of the coded uses. A whole text overlaps all that is in it."""
    hit, use = matching_places(hits.rows, coded.rows)
    ours, theirs = hits.spans[hit], coded.spans[use]
    overlaps = (ours[:, 0] < theirs[:, 1]) & (theirs[:, 0] < ours[:, 1])
    return np.isin(np.arange(len(hits)), hit[overlaps | (ours[:, 1] == 0) | (theirs[:, 1] == 0)])


def with_code_column(steps: Steps) -> Corpus:
    """Give the rows with their codes as one more column, to group by. A column that is so named stays."""
    return _with_code_column(steps.as_read, steps.codebook, steps.codebook.version)


@lru_cache(maxsize=1)
def _with_code_column(as_read: Corpus, book: Codebook, version: int) -> Corpus:
    codes_in: dict[int, set[str]] = defaultdict(set)
    for item, given in book.given().items():
        codes_in[item.row].add(given.code)
    if not codes_in:
        return as_read
    cells = [NOT_CODED] * len(as_read.texts)
    for row, codes in codes_in.items():
        cells[row] = " + ".join(sorted(codes))
    title = f"my {CODE_COLUMN}" if CODE_COLUMN in map(column_key, as_read.columns) else CODE_COLUMN
    return replace(as_read, columns=as_read.columns | {title: cells})


class CodesInView:
    """The codes as they stand now, for lists and trees to draw."""

    def __init__(self, steps: Steps, given: dict[Item, Given] | None = None) -> None:
        self._as_read, self._given = steps.as_read, steps.codebook.given() if given is None else given
        self._by_use = defaultdict[int, Counter[str]](Counter)
        if items := [item for item in self._given if item.end]:
            first, last = uses_of(steps.as_read, items).runs_in(steps.lexicon)
            for at in np.flatnonzero(first == last).tolist():
                self._by_use[int(first[at])][self._given[items[at]].code] += 1

    def __len__(self) -> int:
        return len(self._given)

    def touch(self, uses: Uses) -> bool:
        if not self._given:
            return False
        return bool(
            touches(uses.in_each_copy(self._as_read), uses_of(self._as_read, sorted(self._given))).any()
        )

    def tag(self, uses: Uses, index: int) -> str:
        """Give the code of a listed use, or else that of its text, or else a blank."""
        item = items_of(uses[index : index + 1].in_each_copy(self._as_read))[0]
        given = self._given.get(item) or self._given.get(Item(item.row))
        return given.code if given else " "

    def under(self, branch: Branch) -> dict[str, int]:
        """Count the codes on a node's uses and on their copies, the commonest first."""
        counts = Counter[str]()
        if self._by_use:
            for number in np.intersect1d(branch.tree.numbers_under(branch.node), list(self._by_use)).tolist():
                counts.update(self._by_use[number])
        return dict(counts.most_common())
