"""Every row of the user's data, and what each of its columns is for."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from polite_tui.analysis.arrays import Array, joined_ranges, marked, stable_order
from polite_tui.analysis.corpus.cells import bare_key, column_key
from polite_tui.analysis.corpus.column import Column, Notation
from polite_tui.analysis.corpus.conversations import Conversations
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.corpus.pools import SPLIT_NAMES, TRAIN, DistinctTexts
from polite_tui.analysis.errors import CorpusError

LENGTH = "length"
Part = Literal["text", "outcome", "split", "unit", "grouping", "held constant", "checked", "not used"]
NO_TEMPLATE = -1
ORIGINAL_TEXT = "original_text"
"""This column has the texts as written, if some were cut down to their writers' own words."""


@dataclass(frozen=True)
class ColumnPart:
    column: str
    kind: str
    missing: int
    """This many rows have no value in it."""
    part: Part
    reason: str
    may_group: bool = False
    """It does not go with the outcome, but may go with a wording whose rate is compared."""


@dataclass(frozen=True)
class Plan:
    unit: str = "text"
    """This is one of `settings.Unit`, or `group` for the rows that agree in the unit's columns."""
    units: int = 0
    """This many have a label or a score."""
    parts: tuple[ColumnPart, ...] = (ColumnPart(LENGTH, "numbers", 0, "held constant", "always"),)
    named: tuple[str, ...] = ()
    """The user or the format named these groupings. The others were found."""
    digest: str = ""
    """It changes with the plan, and with the cells of any column that has a part."""

    def columns(self, *parts: Part) -> list[str]:
        return [each.column for each in self.parts if each.part in parts]

    @property
    def is_pooled(self) -> bool:
        """A pooled unit holds different texts."""
        return self.unit not in ("text", "row")


@dataclass(frozen=True)
class Skipped:
    """Nothing is learnt from a skipped row. If it has a text, it stays in the corpus, without a label."""

    line: int
    reason: str


@dataclass(frozen=True)
class Origin:
    """This is what the file gave, before any split was drawn."""

    cut: str | None = None
    """This rule turned the scores into labels."""
    given_split: Array | None = None
    has_stanford_columns: bool = False
    outcome_column: str | None = None
    """The scores or the labels were read from the column of this name."""
    amounts: Array | None = None
    """These are that column's numbers, where only whether they are zero counts."""
    speaker_column: str | None = None
    conversation_column: str | None = None
    """Where only the replies tell the conversations, this is a name that no column has."""
    strip: tuple[str, ...] = ()
    originals_column: str | None = None
    read_columns: tuple[ColumnPart, ...] = ()
    """These gave the texts, the outcome and the split."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """These columns are no part of the design, each for the reason given."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Corpus:
    """Each array, and each list in `columns`, has an entry for each row."""

    name: str
    texts: list[str]
    as_written: dict[int, str] = field(default_factory=dict)
    """These rows' texts were mended or cleaned. A stored note or code may know them as they were."""
    text_numbers: Array | None = None
    """This is `distinct.of_row`, kept so that the texts are sorted only once. Other texts need None here."""
    lines: Array
    labels: Labels
    label_of: Array
    """Each row has an index into `labels.names`, or NO_LABEL."""
    split_of: Array
    """Each row is in TRAIN, DEV or TEST."""
    scores: Array | None = None
    """The labels may have been cut from these ratings. A row without one has NaN."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    notation: Notation = field(default_factory=Notation)
    plan: Plan = field(default_factory=Plan)
    speakers: list[str] | None = None
    """These people wrote the rows. They are known only if a column names them."""
    conversations: Conversations | None = None
    template_of: Array | None = None
    """Texts that are near copies of each other share a number. Any other row has NO_TEMPLATE."""
    kin_of: Array | None = None
    """(groupings, rows) Rows share a number if their texts have the same speaker, thread or the like."""
    block_of: Array | None = None
    """Rows that share a number stay on one side of a drawn split, and in one fold."""
    untrainable: str | None = None
    """This says why nothing can be trained: the corpus has no labels, or --where left too few."""
    as_published: bool = False
    """A paper's own file keeps that paper's rows, order and split, copies included."""
    noun: str = "texts"
    language: str = "en"
    """Most of the texts are in it."""
    outcome_meaning: str = ""
    """This sentence says what the score or the label means. It is empty if that is unknown."""
    credit: str = ""
    model_written: bool = False
    reading: tuple[str, ...] = ()
    """These sentences say how the file was read."""
    notices: tuple[str, ...] = ()
    """These sentences are shown as warnings when the corpus is opened."""
    where: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    origin: Origin = field(default_factory=Origin)

    @cached_property
    def texts_digest(self) -> str:
        return hashlib.sha256(json.dumps(self.texts).encode()).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """This digest changes with anything that changes a tree or a model."""
        digest = hashlib.sha256(json.dumps([self.texts_digest, self.labels.names]).encode())
        for column in (self.label_of, self.split_of, self.scores, self.kin_of, self.block_of):
            if column is not None:
                digest.update(column.astype(np.float64).tobytes())
        return digest.hexdigest()

    @cached_property
    def distinct(self) -> DistinctTexts:
        if self.text_numbers is None:
            return DistinctTexts.of(self.texts)
        return DistinctTexts(self.text_numbers, self.texts)

    @cached_property
    def is_labelled(self) -> Array:
        return np.not_equal(self.label_of, NO_LABEL)

    @cached_property
    def in_middle(self) -> Array:
        """A row is in the middle if its score lies on neither side of the cut."""
        if self.scores is None:
            return np.zeros(len(self.texts), bool)
        return np.logical_and(~np.isnan(self.scores), ~self.is_labelled)

    @cached_property
    def has_outcome(self) -> Array:
        """A contrast counts the rows that have a label or a score."""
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
        """One row of each labelled text is evidence, unless it or a near copy was trained on."""
        labelled = self.distinct.majority(self.label_of) != NO_LABEL
        untrained = self.distinct.count(self.in_training) == 0
        chosen = marked(self._representatives[labelled & untrained], len(self.texts))
        if self.template_of is not None and not self.as_published:
            trained = self.template_of[self.in_training]
            chosen &= ~np.isin(self.template_of, trained[trained != NO_TEMPLATE])
        return chosen

    def title_of(self, name: str) -> str:
        """A column's name may be typed in another case or spacing, and without ConvoKit's `meta.`."""
        if name in self.columns:
            return name
        found = [each for each in self.columns if column_key(name) in (column_key(each), bare_key(each))]
        if len(found) == 1:
            return found[0]
        cause = f"Several columns are called {name!r}." if found else f"There is no column {name!r}."
        listed = ", ".join(map(repr, self.columns)) or "none"
        raise CorpusError(f"{cause} Beside the text and the label there are: {listed}.")

    def column(self, name: str) -> Column:
        title = self.title_of(name)
        if title not in self._columns_read:
            is_named = title in (self.origin.speaker_column, self.origin.conversation_column)
            read = Column.of(title, self.columns[title], self.notation, "names" if is_named else None)
            self._columns_read[title] = read
        return self._columns_read[title]

    def but(self, **changes: Any) -> "Corpus":
        """Give the same rows with other fields. The columns need not be read again."""
        changed = replace(self, **changes)
        changed._columns_read.update(self._columns_read)
        return changed

    @cached_property
    def _columns_read(self) -> dict[str, Column]:
        return {}

    @property
    def title(self) -> str:
        return f"{self.name} where {', '.join(self.where)}" if self.where else self.name

    def require_training(self, what: str) -> None:
        if self.untrainable:
            raise CorpusError(f"{what} labels to learn from, but {self.untrainable}")

    def require_outcomes(self, what: str) -> None:
        if not self.has_outcome.any():
            raise CorpusError(f"{what} labels or scores, but {self.untrainable}")

    @property
    def items(self) -> int:
        """Count the labelled rows, or all rows if the corpus has no labels."""
        return int(self.is_labelled.sum()) or len(self.texts)

    def labelled_in(self, split: int) -> Array:
        return np.asarray(self.is_labelled & (self.split_of == split))

    def label_shares(self, rows: Array) -> Array:
        """Give each label's share of the chosen rows, which must all be labelled."""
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
        """Give the texts that are embedded and trained on: each once, and sorted.

        So neither copies nor the order of the rows change a tree or a classifier.
        """
        if self.as_published:
            return self
        distinct, rows = self.distinct, self._representatives
        return replace(
            self.part(rows, distinct.texts),
            text_numbers=np.arange(len(distinct)),
            label_of=distinct.majority(self.label_of),
            split_of=distinct.split(self.split_of, self.is_labelled),
            scores=None if self.scores is None else distinct.mean(self.scores),
        )

    def part(self, rows: Array, texts: list[str]) -> "Corpus":
        """Keep these rows, which have these texts, for training. What only tells of the file is dropped."""
        return replace(
            self,
            texts=texts,
            as_written={},
            text_numbers=None,
            lines=self.lines[rows],
            label_of=self.label_of[rows],
            split_of=self.split_of[rows],
            scores=None if self.scores is None else self.scores[rows],
            columns={name: [cells[row] for row in rows.tolist()] for name, cells in self.columns.items()},
            speakers=None,
            conversations=None,
            template_of=None if self.template_of is None else self.template_of[rows],
            kin_of=None if self.kin_of is None else self.kin_of[:, rows],
            block_of=None if self.block_of is None else self.block_of[rows],
            origin=Origin(),
        )

    @cached_property
    def analysed_row(self) -> Array:
        """Each row's text has this row in `for_analysis()`, and this number in the lexicon."""
        return np.arange(len(self.texts)) if self.as_published else self.distinct.of_row

    def copies_of(self, analysed_rows: Array) -> tuple[Array, Array]:
        """Pair each place in `analysed_rows` with every row that has its text, the representative first."""
        if self.as_published:
            return np.arange(len(analysed_rows)), analysed_rows
        if len(self.distinct) == len(self.texts):
            return np.arange(len(analysed_rows)), self._representatives.take(analysed_rows)
        by_text, starts = self._rows_by_text
        sizes = self.distinct.sizes[analysed_rows]
        return np.repeat(np.arange(len(sizes)), sizes), by_text[joined_ranges(starts[analysed_rows], sizes)]

    @cached_property
    def _rows_by_text(self) -> tuple[Array, Array]:
        is_other = ~marked(self._representatives, len(self.texts))
        sizes = self.distinct.sizes
        return stable_order(2 * self.distinct.of_row + is_other), np.cumsum(sizes) - sizes

    @cached_property
    def _representatives(self) -> Array:
        """Each distinct text is shown by a row that has its majority label."""
        majority = self.distinct.majority(self.label_of)
        return self.distinct.first_row(preferred=self.label_of == majority[self.distinct.of_row])


@dataclass(frozen=True)
class Repeats:
    """These count the texts of the labelled rows, or of all rows if none is labelled."""

    distinct: int
    repeated: int
    """These texts stand in more than one row."""
    conflicting: int
    """The rows of these texts disagree about the label."""
    tied: int
    across_splits: int
    """These texts stand both in training and in a held-out split."""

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
