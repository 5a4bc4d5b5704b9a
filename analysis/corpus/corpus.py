"""Every row of the user's data: its text, line and other columns, and a label, a score or neither."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import tidy
from polite_tui.analysis.corpus.distinct import DistinctTexts
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.corpus.splits import SPLIT_NAMES, TRAIN
from polite_tui.analysis.errors import CorpusError


@dataclass(frozen=True)
class Skipped:
    """A row that nothing is learnt from. If it has a text, it stays in the corpus, without a label."""

    line: int
    reason: str


@dataclass(frozen=True)
class Origin:
    """What the file gave, before any split was drawn."""

    cut: str | None = None
    """The rule that turned the scores into labels."""
    given_split: Array | None = None
    has_stanford_columns: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Corpus:
    """Each array, and each list in `columns`, has an entry for each row."""

    name: str
    texts: list[str]
    lines: Array
    labels: Labels
    label_of: Array
    """Indices into `labels.names`, or NO_LABEL."""
    split_of: Array
    """TRAIN, DEV or TEST."""
    scores: Array | None = None
    """The ratings that the labels were cut from, if they were; NaN for a row without one."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    speakers: list[str] | None = None
    """Who wrote each row, if the user has said which column tells."""
    untrainable: str | None = None
    """Why no gain tree or classifier can be had of it: it has no labels, or --where left too few."""
    as_published: bool = False
    """A paper's own file, which keeps that paper's rows, order and split."""
    noun: str = "texts"
    credit: str = ""
    model_written: bool = False
    reading: tuple[str, ...] = ()
    """How the file was read, a sentence each."""
    notices: tuple[str, ...] = ()
    """What the user should hear of that without asking."""
    where: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    origin: Origin = Origin()

    @cached_property
    def texts_digest(self) -> str:
        return hashlib.sha256(json.dumps(self.texts).encode()).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that changes a tree or a model."""
        digest = hashlib.sha256(json.dumps([self.texts_digest, self.labels.names]).encode())
        for column in (self.label_of, self.split_of, self.scores):
            if column is not None:
                digest.update(column.astype(np.float64).tobytes())
        return digest.hexdigest()

    @cached_property
    def distinct(self) -> DistinctTexts:
        return DistinctTexts.of(self.texts)

    @cached_property
    def is_labelled(self) -> Array:
        return np.not_equal(self.label_of, NO_LABEL)

    @cached_property
    def in_middle(self) -> Array:
        """Rows with a score on neither side of the cut."""
        if self.scores is None:
            return np.zeros(len(self.texts), bool)
        return np.logical_and(~np.isnan(self.scores), ~self.is_labelled)

    @cached_property
    def has_outcome(self) -> Array:
        """Rows with a label or a score: those that a contrast counts."""
        return np.logical_or(self.is_labelled, self.in_middle)

    @cached_property
    def in_training(self) -> Array:
        return self.labelled_in(TRAIN)

    @cached_property
    def middle_in_training(self) -> Array:
        """A copy of a labelled text is left out, since it could carry a held-out text into training."""
        has_labelled_copy = self.distinct.count(self.is_labelled)[self.distinct.of_row] > 0
        return np.asarray(self.in_middle & ~has_labelled_copy & (self.split_of == TRAIN))

    @cached_property
    def held_out(self) -> Array:
        """What counts as evidence: one row of each labelled text that was never trained on."""
        labelled = self.distinct.majority(self.label_of) != NO_LABEL
        untrained = self.distinct.count(self.in_training) == 0
        chosen = np.zeros(len(self.texts), bool)
        chosen[self._representatives[labelled & untrained]] = True
        return chosen

    @property
    def title(self) -> str:
        return f"{self.name} where {', '.join(self.where)}" if self.where else self.name

    def require_training(self, what: str) -> None:
        if self.untrainable:
            raise CorpusError(f"{what} labels to learn from, but {self.untrainable}")

    def require_outcomes(self, what: str) -> None:
        if not self.has_outcome.any():
            raise CorpusError(f"{what} labels or scores, but {self.untrainable}")

    def groups_by(self, column: str) -> list[str]:
        """Each row's value."""
        return [tidy(cell) or "(empty)" for cell in self.columns[column]]

    @property
    def items(self) -> int:
        """The labelled rows; all, in a corpus without labels."""
        return int(self.is_labelled.sum()) or len(self.texts)

    def labelled_in(self, split: int) -> Array:
        return np.asarray(self.is_labelled & (self.split_of == split))

    def label_shares(self, rows: Array) -> Array:
        """(labels,) among the chosen rows, which are all labelled."""
        counts = np.bincount(self.label_of[rows], minlength=len(self.labels))
        return np.divide(counts, max(counts.sum(), 1))

    def texts_in(self, rows: Array) -> list[str]:
        return [self.texts[row] for row in np.flatnonzero(rows).tolist()]

    @property
    def label_counts(self) -> dict[str, int]:
        counts = np.bincount(self.label_of[self.is_labelled], minlength=len(self.labels))
        return dict(zip(self.labels.names, counts.tolist(), strict=True))

    @property
    def split_counts(self) -> dict[str, int]:
        return {name: int(self.labelled_in(split).sum()) for split, name in enumerate(SPLIT_NAMES)}

    def for_analysis(self) -> "Corpus":
        """One row for each distinct text, sorted, so that neither repeats nor order change a result."""
        if self.as_published:
            return self
        distinct, rows = self.distinct, self._representatives
        return replace(
            self,
            texts=distinct.texts,
            lines=self.lines[rows],
            label_of=distinct.majority(self.label_of),
            split_of=distinct.split(self.split_of, self.is_labelled),
            scores=None if self.scores is None else distinct.mean(self.scores),
            columns={name: [cells[row] for row in rows.tolist()] for name, cells in self.columns.items()},
            speakers=None if self.speakers is None else distinct.first_name(self.speakers),
            origin=Origin(),
        )

    @cached_property
    def _representatives(self) -> Array:
        """For each distinct text, a row that has its majority label."""
        majority = self.distinct.majority(self.label_of)
        return self.distinct.first_row(preferred=self.label_of == majority[self.distinct.of_row])


@dataclass(frozen=True)
class Repeats:
    """Among the labelled rows, if there are any."""

    distinct: int
    repeated: int
    """Texts that stand in more than one row."""
    conflicting: int
    """Texts whose rows disagree about the label."""
    tied: int
    across_splits: int
    """Texts that stand both in training and in a held-out split."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Repeats":
        distinct = corpus.distinct
        copies = distinct.count(corpus.is_labelled | (not corpus.is_labelled.any()))
        trained = distinct.count(corpus.in_training)
        different_labels = np.count_nonzero(distinct.votes(corpus.label_of), axis=1)
        undecided = distinct.majority(corpus.label_of) == NO_LABEL
        return cls(
            distinct=int(np.count_nonzero(copies)),
            repeated=int(np.count_nonzero(copies > 1)),
            conflicting=int(np.count_nonzero(different_labels > 1)),
            tied=int(np.count_nonzero((different_labels > 1) & undecided)),
            across_splits=int(np.count_nonzero((trained > 0) & (trained < copies))),
        )
