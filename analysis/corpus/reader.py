"""From a table to a labelled, split corpus. Every row that is left out is accounted for."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.columns import Reading, ReadingError, column_key, find_column
from polite_tui.analysis.corpus.corpus import Corpus, Skipped
from polite_tui.analysis.corpus.labels import POLITENESS, Labels
from polite_tui.analysis.corpus.limits import MAX_LABELS, check_length
from polite_tui.analysis.corpus.scores import MIDDLE, check_commas, cut_scores, parse_number
from polite_tui.analysis.corpus.splits import SPLIT_OF_NAME, complete_split, split_in_order, stratified_split
from polite_tui.analysis.corpus.table import Table
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.errors import CorpusError

FEWEST_PER_LABEL, FEWEST_TEXTS = 3, 10
_MOST_NUMBERED_CLASSES = 12
_STANFORD_COLUMNS = {"community", "request", "normalized score"}


@dataclass(frozen=True, slots=True)
class _Entry:
    line: int
    text: str
    value: str
    """The label or the score, as written."""
    split: str
    score: float = np.nan


def corpus_of(table: Table, name: str, how: Reading, seed: int) -> Corpus:
    if not table.rows:
        raise CorpusError(f"{name} has a header but no rows under it. Add a row for each text.")
    try:
        return _Reader(table, name, how).read(seed)
    except ReadingError as error:
        raise table.asking(f"{name}: {error}") from None


def text_column(table: Table, how: Reading) -> int:
    column = find_column(table.columns, "text", how.text_column)
    if column is None:
        raise ReadingError("No column has a usual name for the text. Choose one with --text-column.")
    return column


class _Reader:
    def __init__(self, table: Table, name: str, how: Reading) -> None:
        self._table, self._name, self._how = table, name, how
        self._notes = list(table.notes)
        self._skipped: list[Skipped] = []
        self._middle: list[_Entry] = []
        self._keys = [column_key(column) for column in table.columns]
        self._is_stanford = _STANFORD_COLUMNS.issubset(self._keys)

    def read(self, seed: int) -> Corpus:
        text = text_column(self._table, self._how)
        value, is_score = self._value_column()
        split = find_column(self._table.columns, "split", self._how.split_column)
        if text == value:
            raise ReadingError("The text and the label cannot be the same column.")
        self._notes.append(f"Texts from column {self._table.columns[text]!r}.")
        entries = self._entries(text, value, split)
        labels = None
        if is_score or _looks_like_scores(entries, chosen=bool(self._how.label_column)):
            entries, labels = self._cut(entries, value)
        else:
            entries = self._name_classes(entries, value)
        entries = self._without_rare_labels(entries)
        names = {entry.value for entry in entries}
        has_scores, labels = labels is not None, labels or Labels.of(names)
        texts = [entry.text for entry in entries]
        label_of = np.array([labels.names.index(entry.value) for entry in entries])
        return Corpus(
            name=self._name,
            texts=texts,
            labels=labels,
            label_of=label_of,
            split_of=self._split(entries, label_of, split, seed),
            scores=np.array([entry.score for entry in entries]) if has_scores else None,
            middle=tuple((entry.text, entry.score) for entry in self._middle),
            noun="requests" if self._keys[text] == "request" else "texts",
            reading=tuple(self._notes),
            skipped=tuple(sorted(self._skipped, key=lambda row: row.line)),
        )

    def _value_column(self) -> tuple[int, bool]:
        """The column that labels come from, and whether it is known to hold scores."""
        how, columns = self._how, self._table.columns
        if how.label_column and how.score_column:
            raise ReadingError("Give --label-column or --score-column, not both.")
        roles = (
            ["score", "label"]
            if (how.score_column or how.cut) and not how.label_column
            else ["label", "score"]
        )
        for role in roles:
            if (column := find_column(columns, role, how.column(role))) is not None:
                return column, role == "score" or bool(how.cut)
        if "meta.binary" in self._keys:
            return self._keys.index("meta.binary"), False
        raise ReadingError(
            "No column has a usual name for a label or a score. Choose one with --label-column or "
            "--score-column. Texts without labels go to `classify --file`."
        )

    def _entries(self, text: int, value: int, split: int | None) -> list[_Entry]:
        entries, empty = [], []
        for line, cells in self._table.rows:
            if line not in self._table.faults and not any(map(str.strip, cells)):
                empty.append(line)
                continue
            check_length(cells[text], f"The text on line {line} of {self._name}")
            part = column_key(cells[split]) if split is not None else "train"
            entry = _Entry(line, _tidy(cells[text]), " ".join(_tidy(cells[value]).split()), part)
            if fault := self._table.faults.get(line) or _fault_of(entry):
                self._skipped.append(Skipped(line, fault))
            else:
                entries.append(entry)
        if empty:
            self._notes.append(f"Empty rows, passed over: {len(empty):,}, the first on line {empty[0]}.")
        if not entries:
            first = self._skipped[0] if self._skipped else Skipped(empty[0], "is empty")
            raise ReadingError(f"No row can be used: line {first.line}, for one, {first.reason}.")
        return entries

    def _cut(self, entries: list[_Entry], column: int) -> tuple[list[_Entry], Labels]:
        check_commas([(entry.line, entry.value) for entry in entries])
        scored = []
        for entry in entries:
            if (score := parse_number(entry.value)) is None:
                self._skipped.append(Skipped(entry.line, f"has the score {entry.value[:40]!r}, not a number"))
            else:
                scored.append((entry, score))
        title = self._table.columns[column]
        if len(scored) <= len(entries) / 2:
            raise ReadingError(
                f"Column {title!r} does not hold numbers. If those are classes, use --label-column."
            )
        scores = np.array([score for _, score in scored])
        # Two values need no quartiles: they are the two sides already.
        default = str(np.unique(scores).mean()) if len(np.unique(scores)) == 2 else "quartiles"
        sides, rule = cut_scores(scores, self._how.cut or default)
        labels = self._poles(column)
        kept: list[_Entry] = []
        for (entry, score), side in zip(scored, sides.tolist(), strict=True):
            labelled = _Entry(entry.line, entry.text, labels.names[side], entry.split, score)
            (self._middle if side == MIDDLE else kept).append(labelled)
        self._notes.append(f"Labels from the scores in {title!r}, {rule}: {' and '.join(labels.names)}.")
        if self._middle:
            self._notes.append(
                f"Rows on neither side of the cut, left without a label: {len(self._middle):,}."
            )
        return kept, labels

    def _poles(self, column: int) -> Labels:
        if self._how.label_names:
            names = tuple(name.strip() for name in self._how.label_names.split(","))
            if len(names) != 2 or len({name.casefold() for name in names if name}) != 2:
                raise ReadingError("--label-names takes two names, the low end first: impolite,polite.")
            return Labels(names, polar=True)
        key = self._keys[column]
        is_politeness = self._is_stanford or key == "meta.normalized score" or key.startswith("politeness")
        return POLITENESS if is_politeness else Labels(("low", "high"), polar=True)

    def _name_classes(self, entries: list[_Entry], column: int) -> list[_Entry]:
        self._notes.append(f"Labels from column {self._table.columns[column]!r}.")
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for value, count in Counter(entry.value for entry in entries).items():
            spellings[_label_key(value)][value] = count
        if len(spellings) > MAX_LABELS:
            raise ReadingError(
                f"Column {self._table.columns[column]!r} has {len(spellings):,} different labels; the "
                f"limit is {MAX_LABELS}. Choose another --label-column, or give numbers to --score-column."
            )
        names: dict[str, str] = {}
        for key, counts in spellings.items():
            usual = (
                key if parse_number(key) is not None else max(counts, key=lambda name: (counts[name], name))
            )
            names |= dict.fromkeys(counts, usual)
            if len(counts) > 1:
                self._notes.append(f"{' and '.join(map(repr, counts))} are one label.")
        if self._keys[column] == "meta.binary" and spellings.keys() <= {"-1", "0", "1"}:
            names = {value: {"-1": "impolite", "1": "polite"}.get(key, "") for value, key in names.items()}
            self._skipped += [
                Skipped(entry.line, "is neutral") for entry in entries if not names[entry.value]
            ]
        return [
            entry if entry.value == name else replace(entry, value=name)
            for entry in entries
            if (name := names[entry.value])
        ]

    def _without_rare_labels(self, entries: list[_Entry]) -> list[_Entry]:
        counts = Counter(label for label, _ in {(entry.value, entry.text) for entry in entries})
        if len(counts) == 1:
            raise CorpusError(
                f"{self._name} has only one label, {entries[0].value!r}. Trees split by label, so they need "
                "two or more. Check the label column."
            )
        rare = {label for label, count in counts.items() if count < FEWEST_PER_LABEL}
        if len(counts) - len(rare) < 2 or counts.total() < FEWEST_TEXTS:
            raise CorpusError(
                f"{self._name} has too few rows to split into train, dev and test: {counts.total()} distinct "
                f"texts. It needs {FEWEST_TEXTS}, and {FEWEST_PER_LABEL} or more for each of two labels."
            )
        for entry in entries:
            if entry.value in rare:
                reason = f"has the label {entry.value[:40]!r}, which fewer than {FEWEST_PER_LABEL} texts have"
                self._skipped.append(Skipped(entry.line, reason))
        return [entry for entry in entries if entry.value not in rare]

    def _split(self, entries: list[_Entry], label_of: Array, column: int | None, seed: int) -> Array:
        texts = [entry.text for entry in entries]
        if column is not None:
            given = np.array([SPLIT_OF_NAME[entry.split] for entry in entries])
            split_of, drawn = complete_split(given, texts, label_of, seed)
            note = f"Split from column {self._table.columns[column]!r}"
            note += "".join(f"; {part} is drawn from train" for part in drawn)
        elif self._is_stanford:
            split_of, note = split_in_order(len(texts)), "Split in file order: 20% test, 10% dev, 70% train"
        else:
            split_of = stratified_split(texts, label_of, seed)
            note = f"Split by label with seed {seed}: 70% train, 10% dev, 20% test"
        self._notes.append(f"{note}.")
        trained = {entry.value for entry, part in zip(entries, split_of.tolist(), strict=True) if not part}
        if untrained := {entry.value for entry in entries} - trained:
            raise CorpusError(
                f"{self._name} has no training row for the label {min(untrained)!r}. Check the split."
            )
        if len(np.unique(split_of)) < 3:
            raise CorpusError(f"{self._name} has too few training rows to draw a dev and a test set from.")
        return split_of


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b").replace("\r\n", "\n"))


def _fault_of(entry: _Entry) -> str | None:
    if not has_words(entry.text):
        return "has no text"
    if not entry.value:
        return "has no label or score"
    if entry.split not in SPLIT_OF_NAME:
        return f"has the split {entry.split[:40]!r}, which is not train, dev or test"
    return None


def _label_key(value: str) -> str:
    number = parse_number(value)
    return value.casefold() if number is None else f"{number + 0:.12g}"


def _looks_like_scores(entries: list[_Entry], chosen: bool) -> bool:
    """Mostly numbers, and too many different ones to be classes. A few bad cells do not change that."""
    counts = Counter(entry.value for entry in entries)
    numbers = {value: number for value in counts if (number := parse_number(value)) is not None}
    whole = all(number.is_integer() for number in numbers.values())
    most = MAX_LABELS if whole and chosen else _MOST_NUMBERED_CLASSES
    return len(set(numbers.values())) > most and sum(counts[value] for value in numbers) > len(entries) / 2
