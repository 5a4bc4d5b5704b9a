"""Texts are kin if they share a grouping or a template. A split keeps them on one side."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import NO_TEMPLATE, Corpus
from polite_tui.analysis.corpus.pools import Pools, connected, renumbered
from polite_tui.analysis.corpus.splits import TRAIN
from polite_tui.analysis.corpus.units import each_alone, groups_of_rows

_SPEAKER, _CONVERSATION, _TEMPLATE = "speaker", "conversation", "template"
_FEWEST_BLOCKS, _FEWEST_FOUND_BLOCKS = 5, 20
"""Nobody asked to be tested on one topic in five, so a grouping that was found needs more values."""


@dataclass(frozen=True, eq=False)
class Blocks:
    """The texts of a block stay on one side of a split."""

    of_text: Array
    ties: tuple[str, ...]
    """A block holds all the texts of a speaker, a template and so on, if that is named here."""


class Kinship:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._text_of = corpus, corpus.distinct.of_row
        plan, origin = corpus.plan, corpus.origin
        tie_of = {name: f"value of {name!r}" for name in plan.columns("grouping", "unit")}
        of_format = {origin.speaker_column: _SPEAKER, origin.conversation_column: _CONVERSATION}
        tie_of = {name: tie for name, tie in of_format.items() if name and name in tie_of} | {
            name: tie for name, tie in tie_of.items() if name not in of_format
        }
        self._found = {tie_of[name] for name in plan.columns("grouping") if name not in plan.named}
        groups = {tie: each_alone(groups_of_rows(corpus, name)) for name, tie in tie_of.items()}
        # A Stanford file's few near copies are left alone, so that its figures stay the paper's.
        if corpus.template_of is not None and not corpus.as_published:
            is_alone = corpus.template_of == NO_TEMPLATE
            groups[_TEMPLATE] = renumbered(np.where(is_alone, -1 - self._text_of, corpus.template_of))
        self._group_of = {tie: group_of for tie, group_of in groups.items() if self._joins_texts(group_of)}
        self.ties = tuple(self._group_of)

    def kin_of(self) -> Array | None:
        """Give each row's group in each grouping, as (groupings, rows). The copies of a text get the same."""
        groups = [self._owners(self._group_of[tie], self._text_of) for tie in self.ties if tie != _TEMPLATE]
        return np.array(groups)[:, self._text_of] if groups else None

    def choices(self) -> Iterator[Blocks]:
        """Yield the ways to form blocks that leave enough to split, the strictest first."""
        is_counted = self._corpus.distinct.count(self._corpus.is_labelled) > 0
        for blocks, may_be_a_lump in self._every_choice():
            sizes = np.bincount(blocks.of_text[is_counted])
            is_one_lump = may_be_a_lump and sizes.max() > sizes.sum() / 2
            fewest = _FEWEST_FOUND_BLOCKS if self._found.intersection(blocks.ties) else _FEWEST_BLOCKS
            if np.count_nonzero(sizes) >= fewest and not is_one_lump:
                yield blocks

    def leaks(self, split_of: Array) -> dict[str, float]:
        """For each tie, give the share of held-out rows that have another text of their kin in training."""
        corpus = self._corpus
        in_training = corpus.is_labelled & (split_of == TRAIN)
        held_out = corpus.is_labelled & (corpus.distinct.count(in_training) == 0)[self._text_of]
        return {
            tie: float(np.isin(group_of[held_out], group_of[in_training]).mean())
            for tie, group_of in self._group_of.items()
            if tie in (_SPEAKER, _CONVERSATION, _TEMPLATE)
        }

    def _joins_texts(self, group_of: Array) -> bool:
        return bool(Pools(group_of).varies(self._text_of).any())

    def _every_choice(self) -> Iterator[tuple[Blocks, bool]]:
        template = (_TEMPLATE,) if _TEMPLATE in self.ties else ()
        groupings = tuple(tie for tie in self.ties if tie != _TEMPLATE)
        named = tuple(tie for tie in groupings if tie not in self._found)
        alone = sorted(groupings, key=lambda tie: (tie != _CONVERSATION, tie in self._found))
        for wanted in filter(None, dict.fromkeys([groupings, named, *zip(alone)])):
            may_be_a_lump = len(wanted) > 1 or wanted[0] in self._found
            if template:
                chained = self._chained(wanted + template)
                yield Blocks(self._owners(chained, self._text_of), wanted + template), True
            # A template that would chain too much together is treated like a text that many share.
            whole_of = self._group_of.get(_TEMPLATE, self._text_of)
            yield Blocks(self._owners(self._chained(wanted), whole_of), wanted + template), may_be_a_lump
        if template:
            yield Blocks(self._owners(self._group_of[_TEMPLATE], self._text_of), template), False

    def _chained(self, ties: tuple[str, ...]) -> Array:
        """Group the rows that any chain of these ties connects."""
        rows = np.arange(len(self._text_of))
        firsts = [np.unique(self._group_of[tie], return_index=True)[1][self._group_of[tie]] for tie in ties]
        return connected(len(rows), np.tile(rows, len(ties)), np.concatenate(firsts))

    def _owners(self, group_of: Array, whole_of: Array) -> Array:
        """Give each distinct text one group. Rows with the same `whole_of` go to the same one.

        So a "Thanks!" that forty speakers share goes with one of them, and does not join them. Which one,
        and the groups' numbers, depend on the texts and not on the order of the rows.
        """
        rng = np.random.default_rng(0)
        lot_of_text = rng.integers(1 << 63, size=len(self._corpus.distinct), dtype=np.uint64)
        lot_of_group = np.zeros(group_of.max() + 1, np.uint64)
        np.add.at(lot_of_group, group_of, lot_of_text[self._text_of])
        winning = np.zeros(whole_of.max() + 1, np.uint64)
        np.maximum.at(winning, whole_of, lot_of_group[group_of])
        lot_of_text[self._text_of] = winning[whole_of]
        return renumbered(lot_of_text)
