"""Growing all words' sense trees, naming their nodes, and testing the sides of each split."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.grow import WordVectors
from polite_tui.analysis.clusters.parallel import grow_trees
from polite_tui.analysis.clusters.senses import FEWEST_TO_SPLIT, SenseForest, SenseTree, grow_sense_tree
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import levels_of
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.contrasts.tested import FEWEST_FOR_A_SENSE, TestedSenses
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import is_punctuation
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import NO_PHRASE, START, Phrase, Phrases, query_of, without
from polite_tui.analysis.cues.spelling import LEAST_PRECISION, Name, Speller, is_true
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.sets import Pairs

_LONGEST = 4
_MOST_PHRASES, _MOST_FRAMES = 6, 3
"""Phrases that differ in one word share a frame, such as `could/can you please`."""
_ENOUGH_COVERED, _LEAST_ADDED = 0.75, 0.05
_LEAST_HELD = 0.3
"""A node must hold this share of a name's hits in the whole tree, or the name would promise too much."""
_BONUS_FOR_A_WORD = 0.2
"""A longer phrase says more, so it wins even if it fits somewhat fewer of the uses."""
_SNIPPET_REACH = 2


def name_senses(forest: SenseForest, texts: list[str], lexicon: Lexicon, cues: Cues) -> list[Name]:
    """Name every node of the forest. A root is named by its word."""
    routers, phrases = forest.routers, Phrases(lexicon, cues, _LONGEST)
    speller = Speller(texts, lexicon, cues)
    levels = np.concatenate([levels_of(routers[word].children) for word in routers.words])
    nodes, uses = forest.memberships(forest.placed(lexicon))
    typical_first = uses[np.lexsort((forest.distance[uses, levels[nodes]], nodes))]
    uses_of = np.split(typical_first, np.cumsum(np.bincount(nodes, minlength=len(levels)))[:-1])
    names = []
    for word in routers.words:
        namer = _TreeNamer(word, texts, lexicon, phrases, speller)
        names += namer.name_all(routers[word].children, uses_of[routers.nodes_of(word)])
    return names


class _TreeNamer:
    """Within this class, a use is known by its place among the word's uses."""

    def __init__(
        self, word: str, texts: list[str], lexicon: Lexicon, phrases: Phrases, speller: Speller
    ) -> None:
        self._word, self._texts, self._lexicon = word, texts, lexicon
        self._phrases, self._speller = phrases, speller
        self._uses = lexicon.uses_of(lexicon.numbers[word])
        self._text_of = lexicon.text_of[self._uses]
        holding = phrases.holding(self._uses)
        self._numbers, around = np.unique(holding, return_inverse=True)
        self._around = around.reshape(holding.shape)
        """(uses, windows) These are all the phrases that hold each use, as places in `_numbers`."""
        self._totals = np.bincount(self._around.ravel())
        self._taken: set[str] = set()

    def name_all(self, children: Array, uses_of: list[Array]) -> list[Name]:
        root = Name(self._speller.word(self._word), query_of((self._word,)), 1.0, 1.0)
        names, found_by = {0: root}, {0: np.ones(len(self._uses), bool)}
        self._taken = {root.wording}
        for parent, pair in enumerate(children.tolist()):
            if pair[0] < 0:
                continue
            members = {node: np.searchsorted(self._uses, uses_of[node]) for node in pair}
            sides = [(pair[0], pair[1]), (pair[1], pair[0])]
            for node, sibling in sides:
                if described := self._by_phrases(members[node], members[sibling]):
                    names[node], found_by[node] = described
            for node, sibling in sides:
                if node not in names and sibling in names and names[sibling].phrases:
                    whole = parent if len(names[parent].phrases) == 1 else 0
                    lacks = ~np.isin(self._text_of, self._text_of[found_by[sibling]])
                    found_by[node] = found_by[whole] & lacks
                    rest = _remainder(names[whole], names[sibling])
                    if measured := self._if_true(rest, found_by[node], members[node], members[sibling]):
                        names[node] = measured
                if node not in names:
                    names[node] = self._by_snippet(members[node])
        return [names[node] for node in range(len(children))]

    def _by_phrases(self, ours: Array, theirs: Array) -> tuple[Name, Array] | None:
        """Give the name, and say of each of the word's uses whether the name finds it."""
        in_ours, in_theirs = (self._counts(side) for side in (ours, theirs))
        is_precise = in_ours >= LEAST_PRECISION * (in_ours + in_theirs)
        is_usable = is_precise & (in_ours >= _LEAST_HELD * self._totals) & (self._numbers != NO_PHRASE)
        bonus = 1 + _BONUS_FOR_A_WORD * (self._phrases.length[self._numbers] - 2)
        found, chosen = np.zeros(len(self._uses), bool), list[Phrase]()
        while len(chosen) < _MOST_PHRASES and found[ours].mean() < _ENOUGH_COVERED:
            added = self._counts(ours[~found[ours]])
            is_enough = added >= max(2, _LEAST_ADDED * len(ours))
            scores = np.where(is_usable & is_enough, (added - in_theirs) * bonus, 0)
            best = int(scores.argmax())
            if scores[best] <= 0:
                break
            is_usable[best], phrase = False, self._phrases.words_of(self._numbers[best])
            # A mark of punctuation at its edge would make a phrase longer, and say no more.
            is_padded = len(phrase) > 2 and any(is_punctuation(phrase[end]) for end in (0, -1))
            if not is_padded and len(_frames([*chosen, phrase])) <= _MOST_FRAMES:
                chosen.append(phrase)
                found |= (self._around == best).any(axis=1)
        if not chosen:
            return None
        frames = _frames(chosen)
        query = " | ".join(
            " ".join("|".join(query_of((word,)) for word in slot) for slot in each) for each in frames
        )
        name = Name(" · ".join(map(self._speller.frame, frames)), query, phrases=chosen)
        measured = self._if_true(name, found, ours, theirs)
        return (measured, found) if measured else None

    def _if_true(self, name: Name, found: Array, ours: Array, theirs: Array) -> Name | None:
        hits = int(found[ours].sum())
        covers, precision = hits / len(ours), hits / max(hits + int(found[theirs].sum()), 1)
        if not is_true(covers, precision) or hits < _LEAST_HELD * found.sum() or name.wording in self._taken:
            return None
        self._taken.add(name.wording)
        return replace(name, covers=covers, precision=precision)

    def _by_snippet(self, ours: Array) -> Name:
        """Take the words around the most typical use whose snippet no other node has."""
        snippets = (f"e.g. “{self._snippet(use)}”" for use in self._uses[ours].tolist())
        numbered = (f"e.g. “{self._snippet(self._uses[ours[0]])}” ({number})" for number in count(2))
        wording = next(each for names in (snippets, numbered) for each in names if each not in self._taken)
        self._taken.add(wording)
        return Name(wording)

    def _snippet(self, use: int) -> str:
        text = self._lexicon.text_of[use]
        within, spans = self._lexicon.uses_in(text), self._lexicon.spans
        first, last = max(use - _SNIPPET_REACH, within.start), min(use + _SNIPPET_REACH, within.stop - 1)
        return " ".join(self._texts[text][spans[first, 0] : spans[last, 1]].split())

    def _counts(self, uses: Array) -> Array:
        return np.bincount(self._around[uses].ravel(), minlength=len(self._numbers))


def _remainder(whole: Name, sibling: Name) -> Name:
    """Name what is left of a node's parent once its sibling is taken away."""
    return Name(f"other {whole.wording}", without(whole.query or "", sibling.query or ""))


def _frames(phrases: list[Phrase]) -> list[list[list[str]]]:
    """Join the phrases that differ only in one place. Each frame lists the words for each of its places."""
    fillers: dict[tuple[Phrase, Phrase], list[str]] = defaultdict(list)
    for phrase in phrases:
        for place, word in enumerate(phrase):
            if word != START and not is_punctuation(word):
                fillers[phrase[:place], phrase[place + 1 :]].append(word)
    frames, left = [], list(phrases)
    while left:
        phrase, frame = left[0], [[word] for word in left[0]]
        members = [phrase]
        for place, word in enumerate(phrase):
            before, after = phrase[:place], phrase[place + 1 :]
            words = [each for each in fillers[before, after] if (*before, each, *after) in left]
            if word in words and len(words) > len(members):
                members = [(*before, each, *after) for each in words]
                frame = [*([each] for each in before), words, *([each] for each in after)]
        frames.append(frame)
        left = [each for each in left if each not in members]
    return frames


def grow_senses(spool: Spool, progress: Progress, workers: Workers | None = None) -> SenseForest:
    lexicon = spool.lexicon
    is_embedded = spool.chosen[lexicon.text_of]
    counts = np.bincount(lexicon.word_of[is_embedded], minlength=len(lexicon.words))
    ranked = np.argsort(-counts, kind="stable")
    # The commonest word always gets a router, so that a tiny corpus has a forest too.
    words = ranked[counts[ranked] >= min(FEWEST_TO_SPLIT, counts.max())].tolist()
    spool.fill(progress)
    trees: dict[str, SenseTree] = {}
    done, total = 0, int(counts[words].sum())
    progress("Growing sense trees", done, total)
    vectors = (WordVectors(lexicon.words[word], *spool.of_word(word)) for word in words)
    for batch in grow_trees(vectors, grow_sense_tree, workers):
        trees |= batch
        done += sum(len(tree.uses) for tree in batch.values())
        progress("Growing sense trees", done, total)
    return SenseForest.of(trees, is_embedded)


def contrast_senses(forest: SenseForest, lexicon: Lexicon, design: Design) -> TestedSenses:
    pairs = sense_pairs(forest, forest.placed(lexicon), lexicon, design)
    candidates = np.flatnonzero(pairs.sizes.min(axis=1) >= FEWEST_FOR_A_SENSE)
    figures = contrast(pairs[candidates], design).corrected()
    nodes = forest.splits[candidates[figures.pair], 0]
    return TestedSenses(figures, nodes)


def sense_pairs(forest: SenseForest, leaf_of: Array, lexicon: Lexicon, design: Design) -> Pairs:
    """Give a pair for each of the forest's splits, in any corpus whose uses have been led to their leaves."""
    nodes, uses = forest.memberships(leaf_of)
    sets = design.sets_of_texts(nodes, lexicon.text_of[uses], len(forest.routers.children))
    return Pairs.apart(sets[forest.splits[:, 1]], sets[forest.splits[:, 2]])
