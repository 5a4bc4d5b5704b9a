"""The mixed model: fixed terms, and a level for each group of each grouping.

No wording is in it. By Frisch, Waugh and Lovell, a side's coefficient then needs only the sum of its
residuals, and the information that the model leaves of it. So one factorisation serves all candidates.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.groupings import Grouping
from polite_tui.analysis.statistics.sets import Pairs, Summands, TextSets, sets_of_sorted

NO_SPREAD = 1e-9
_MOST_DENSE = 16
_LEAST_RATIO, _MOST_RATIO = 1e-6, 1e4
_MOST_ROUNDS, _TOLERANCE = 30, 0.003


class Levels(NamedTuple):
    grouping: Grouping
    penalty: float
    """This is the residual variance over that of the levels. With 0, each group has a fixed term."""

    @property
    def pull(self) -> Array:
        """In a model with these levels alone, a group's level is this much of the sum of its values."""
        return 1 / (self.grouping.sizes + self.penalty)


class Information(NamedTuple):
    """The outcome is regressed on the model, on being in the pair, and on being on its first side."""

    of_first: Array
    """The first side's coefficient has the residual variance over this for its variance."""
    first_share: Array
    """The first side is this share of the pair, once the model is allowed for."""

    def effects(self, sums: Array) -> Array:
        """Give the first side's coefficient, from (pairs, 2) sums of residuals."""
        return np.asarray((sums[:, 0] - self.first_share * sums.sum(axis=1)) / self.of_first)


class MixedModel:
    """The first grouping is absorbed, so it may have any number of groups. The others are solved for."""

    def __init__(self, terms: Any, levels: Sequence[Levels] = ()) -> None:
        self.levels, self.units = levels, terms.shape[0]
        blocks = [terms, *(_indicators(each.grouping) for each in levels[1:])]
        penalties = np.repeat([0, *(each.penalty for each in levels[1:])], [each.shape[1] for each in blocks])
        self._terms = sparse.hstack(blocks, format="csr")
        products = (self._terms.T @ self._terms).toarray() + np.diag(penalties)
        scale = np.sqrt(np.diag(products).clip(min=NO_SPREAD))
        left_alone = self._terms
        if levels:
            grouping, self._pull = levels[0].grouping, levels[0].pull
            in_groups = _indicators(grouping).T.tocsr() @ self._terms
            pulled = sparse.diags(self._pull) @ in_groups
            products -= (in_groups.T @ pulled).toarray()
            self._pulled = _dense_if_narrow(pulled)
            self._lone_pull = 1 / (1 + levels[0].penalty)
            left_alone = sparse.diags(1 - self._lone_pull * ~grouping.has_company) @ self._terms
        self._summands = Summands(_dense_if_narrow(left_alone))
        sizes, axes = np.linalg.eigh(products / np.outer(scale, scale))
        is_independent = sizes > 1e-11
        # The terms times this matrix are orthonormal, like the Q of a QR factorisation.
        self._whitening = axes[:, is_independent] / np.sqrt(sizes[is_independent]) / scale[:, None]
        absorbed = levels[0].grouping.count if levels and not levels[0].penalty else 0
        self.rank = int(is_independent.sum() - np.count_nonzero(penalties) + absorbed)
        """It has this many fixed terms."""

    def residuals(self, values: Array) -> Array:
        """Take the fixed terms and the groups' levels off (units,) or (units, columns) values."""
        weights = self._whitening @ (self._whitening.T @ (self._terms.T @ self._absorb(values)))
        return self._absorb(values - self._terms @ weights)

    def information(self, pairs: Pairs) -> Information:
        n, in_terms = pairs.sizes.astype(float), self._summands.over(pairs.sets)
        own, shared, of_whole = n[:, 0], n[:, 0], n.sum(axis=1)
        if self.levels:
            cells = pairs.cells(self.levels[0].grouping)
            pulled, lone = self._pull.take(cells.group_of) * cells.sizes, self._lone_pull * cells.alone
            of_sets = cells.over_sets(pulled * cells.sizes)
            own = own - of_sets[pairs.first] - lone[:, 0]
            shared = shared - cells.over_first(pulled.take(cells.first) * cells.whole_sizes) - lone[:, 0]
            of_whole = of_whole - of_sets[pairs.whole] - lone.sum(axis=1)
            shape = (len(in_terms), len(self._pull))
            counts = sparse.csr_matrix((cells.sizes, cells.group_of, cells.offsets), shape)
            in_terms -= counts @ self._pulled
        explained = np.asarray(in_terms) @ self._whitening
        first, whole = explained[pairs.first], explained[pairs.whole]
        shared, of_whole = shared - (first * whole).sum(axis=1), of_whole - (whole**2).sum(axis=1)
        share = first_share_of(shared, of_whole, n)
        return Information((own - (first**2).sum(axis=1) - share * shared).clip(min=NO_SPREAD), share)

    def left_of(self, sets: TextSets) -> Array:
        """Give the information on each set, against all other units."""
        return self.information(Pairs.each_against_the_rest(sets)).of_first

    def _absorb(self, values: Array) -> Array:
        if not self.levels:
            return values
        of_unit = self.levels[0].grouping.of_unit
        columns = values.reshape(self.units, -1).T
        levels = [(np.bincount(of_unit, each) * self._pull).take(of_unit) for each in columns]
        return np.asarray(values - np.reshape(levels, columns.shape).T.reshape(values.shape))


def first_share_of(shared: Array, of_whole: Array, n: Array) -> Array:
    """Where the model leaves nothing of a pair, its first side's plain share of the units stands."""
    units = n.sum(axis=1)
    return np.asarray(np.divide(shared, of_whole, out=n[:, 0] / units, where=of_whole > 1e-7 * units))


def fit_levels(terms: Any, groupings: Sequence[Grouping], values: Array) -> list[Levels]:
    """Find each grouping's variance by REML, one grouping at a time, with Fisher's scoring."""
    levels = [Levels(each, 0.0 if each.kind == "held" else 1.0) for each in groupings]
    groups = {at: _indicators(each).T.tocsr() for at, each in enumerate(groupings) if each.kind != "held"}
    pairs = {at: Pairs.each_against_the_rest(sets) for at, sets in groups.items()}
    for _ in range(_MOST_ROUNDS):
        moves = [0.0]
        for at, sets in groups.items():
            model = MixedModel(terms, levels)
            residuals, left = model.residuals(values), model.information(pairs[at]).of_first
            variance = max(values @ residuals / max(model.units - model.rank, 1), NO_SPREAD)
            step = (((sets @ residuals) ** 2).sum() / variance - left.sum()) / (left**2).sum()
            before = 1 / levels[at].penalty
            ratio = float(np.clip(before + step, _LEAST_RATIO, _MOST_RATIO))
            moves.append(abs(ratio - before) * (left**2).sum() / left.sum())
            levels[at] = Levels(groupings[at], 1 / ratio)
        if max(moves) < _TOLERANCE:
            break
    return levels


def _indicators(grouping: Grouping) -> Any:
    return sets_of_sorted(grouping.of_unit, np.arange(len(grouping.of_unit) + 1), grouping.count)


def _dense_if_narrow(matrix: Any) -> Any:
    return matrix.toarray() if matrix.shape[1] <= _MOST_DENSE else matrix.tocsr()
