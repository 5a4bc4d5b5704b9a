"""Scored texts as rows beside the user's own, or as lines of JSON."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from pathlib import Path
from typing import IO, Literal

from polite_tui.analysis.classify.by_sentence import Scored
from polite_tui.analysis.classify.explain import Verdict
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.scorer_columns import TEXT_COPY, added_columns
from polite_tui.analysis.reading.texts_to_score import TextRow, TextsToScore
from polite_tui.export.formats import spreadsheet
from polite_tui.present.columns import VERDICT, Record
from polite_tui.present.records import classification_record, to_json

ScoredRows = Iterable[tuple[Scored, TextRow]]
ScoresFormat = Literal["text", "csv", "tsv", "jsonl", "xlsx"]
_FORMATS: dict[str, ScoresFormat] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".xlsx": "xlsx",
}


def scores_format_of(path: Path) -> ScoresFormat:
    if path.suffix.lower() not in _FORMATS:
        raise PoliteError(
            f"Scores cannot be written to {path.name}. Name a .csv, .tsv, .xlsx or .jsonl file."
        )
    return _FORMATS[path.suffix.lower()]


class ScoreLines:
    def __init__(self, source: TextsToScore, labels: Labels, format: ScoresFormat, is_stripped: bool) -> None:
        self._source, self._labels, self._format = source, labels, format
        self.added = added_columns(source.columns, None if is_stripped else source.text_column, labels.names)

    def rows(self, results: ScoredRows) -> Iterator[list[object]]:
        """The headings come first."""
        yield [*self._source.columns, *self.added.values()]
        for result, row in results:
            yield [*row.cells.values(), *map(_cells(result).get, self.added)]

    def lines(self, results: ScoredRows) -> Iterator[str]:
        if self._format == "jsonl":
            return starmap(self._json, results)
        return (spreadsheet([row], self._format, keep_lines=True) for row in self.rows(results))

    def save(self, results: ScoredRows, file: IO[bytes]) -> None:
        if self._format == "xlsx":
            from polite_tui.export.workbook import write_workbook

            write_workbook(file, self.rows(results))
        else:
            file.writelines(line.encode() for line in self.lines(results))

    def _json(self, result: Scored, row: TextRow) -> str:
        record = classification_record(result) | {
            "text": row.cells[self._source.text_column],
            "score": VERDICT["score"].value(result),
            "labels": self._labels.names,
            "sentences": list(map(vars, result.sentences)),
            "columns": self._source.other_cells(row),
        }
        return to_json(record) + "\n"


def verdict_cells(verdict: Verdict) -> Record:
    """A text without words has no figures."""
    flat = VERDICT.flat(verdict) if verdict.label else {}
    return {key: round(value, 4) if isinstance(value, float) else value for key, value in flat.items()}


def _cells(result: Scored) -> dict[str, object]:
    always: dict[str, object] = {
        TEXT_COPY: result.scored_text,
        "unusual": result.unusual,
        "scorer": result.scorer,
    }
    if result.label is None:
        return always
    lowest = result.lowest
    return (
        always
        | verdict_cells(result)
        | {
            "unsure": "yes" if result.unsure else "no",
            "lowest_score": lowest and round(lowest.score, 4),
            "lowest_sentence": lowest and lowest.text,
        }
    )
