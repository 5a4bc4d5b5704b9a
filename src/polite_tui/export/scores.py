"""Scored texts as rows beside the user's own, or as lines of JSON."""

from pathlib import Path
from typing import Literal

from polite_tui.analysis.classify.by_sentence import Scored
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.scorer_columns import TEXT_COPY, added_columns
from polite_tui.analysis.reading.texts_to_score import TextRow, TextsToScore
from polite_tui.export.writers.spreadsheet import spreadsheet
from polite_tui.present.records import classification_record, to_json

ScoresFormat = Literal["text", "csv", "tsv", "jsonl"]
_FORMATS: dict[str, ScoresFormat] = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".json": "jsonl"}


def scores_format_of(path: Path) -> ScoresFormat:
    if path.suffix.lower() not in _FORMATS:
        raise PoliteError(f"Scores cannot be written to {path.name}. Name a .csv, .tsv or .jsonl file.")
    return _FORMATS[path.suffix.lower()]


class ScoreLines:
    def __init__(self, source: TextsToScore, labels: Labels, format: ScoresFormat) -> None:
        self._source, self._labels, self._format = source, labels, format
        self.added = added_columns(source.columns, source.text_column, labels.names)

    def heading(self) -> str:
        return "" if self._format == "jsonl" else self._row([*self._source.columns, *self.added.values()])

    def line(self, result: Scored, row: TextRow) -> str:
        if self._format != "jsonl":
            cells = _cells(result)
            return self._row([*row.cells.values(), *map(cells.get, self.added)])
        record = classification_record(result) | {
            "text": row.cells[self._source.text_column],
            "score": result.score if result.label else None,
            "labels": self._labels.names,
            "sentences": list(map(vars, result.sentences)),
            "advice": [],
            "columns": self._source.other_cells(row),
        }
        return to_json(record) + "\n"

    def _row(self, cells: list[object]) -> str:
        return spreadsheet([cells], self._format, keep_lines=True)


def _cells(result: Scored) -> dict[str, object]:
    if result.label is None:
        return {}
    lowest = result.lowest
    return {
        TEXT_COPY: result.text,
        "label": result.label,
        "score": round(result.score, 4),
        **{f"p_{label}": round(chance, 4) for label, chance in result.probabilities.items()},
        "unsure": "yes" if result.unsure else "no",
        "unusual": result.unusual,
        "lowest_score": lowest and round(lowest.score, 4),
        "lowest_sentence": lowest and lowest.text,
    }
