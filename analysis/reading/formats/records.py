"""JSON: an object on each line, as in ConvoKit's utterances, or one array of them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.own_tables import TEXT_COPY, added_columns
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, cell_of, limited

MAX_OBJECTS = 5_000_000
RECORD_NUMBER = "record_number"
"""This column is added to nested turns, and says which record each came from."""
_DEEPEST = 5


def read_json(source: Source, how: Reading) -> Sheet:
    first, _, rest = source.opening.strip().partition("\n")
    if not first and not source.lines:
        raise CorpusError(f"{source.name} is empty. It needs one JSON object on each line.")
    is_json_lines = bool(rest) and isinstance(_parsed(first), dict)
    array = None
    if first.startswith(("[", "{")) and not is_json_lines:
        _check_document(source)
        try:
            array = _array_in(json.loads(source.text), how.turns_column)
        except (ValueError, RecursionError) as error:
            if first.startswith("[") or first.strip() == "{":
                raise CorpusError(f"{source.name} is not valid JSON: {error}.") from error
    if array is None:
        values: Iterable[tuple[int, Any]] = _each_line(source)
        note = f"JSON Lines in {source.encoding_used}."
    else:
        check_size(source.name, rows=len(array))
        values = enumerate(array, start=1)
        note = f"A JSON array in {source.encoding_used}; a line is a position in it, from 1."
    if how.turns_column:
        return sheet_of_turns((record for _, record in values), source.name, how.turns_column)
    return _sheet(values, source.name, note)


def sheet_of_turns(records: Iterable[Any], name: str, key: str) -> Sheet:
    """Each turn becomes a row, which also has the other fields of its record."""
    keys_seen: dict[str, None] = {}
    has_turns = False

    def turns() -> Iterator[dict[str, str] | None]:
        nonlocal has_turns
        for number, record in enumerate(records, start=1):
            if not isinstance(record, dict):
                yield None
                continue
            keys_seen.update(dict.fromkeys(record))
            title = next((each for each in record if column_key(each) == column_key(key)), key)
            listed = record.pop(title, None)
            if isinstance(listed, Iterable) and not isinstance(listed, str | bytes | dict):
                listed = list(listed)  # A frame holds its lists as arrays or series.
            if not (isinstance(listed, list) and listed):
                listed = [None]  # The record stays as one row, which is reported as having no text.
            has_turns = has_turns or listed != [None]
            shared = flattened(record)
            for turn in listed:
                own = flattened(turn if isinstance(turn, dict) else {} if turn is None else {"text": turn})
                of_record = {f"record.{each}" if each in own else each: cell for each, cell in shared.items()}
                yield own | of_record | {RECORD_NUMBER: str(number)}

    note = f"A row for each turn in {key!r}; a line is a turn's position, from 1."
    sheet = _sheet(enumerate(turns(), start=1), name, note)
    if not has_turns:
        found = Sheet(list(keys_seen), [], [])
        raise found.asking(
            f"{name}: No record has a list of turns in {key!r}. Choose another --turns-column."
        )
    sheet.defaults["conversation_column"] = RECORD_NUMBER
    return sheet


def flattened(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """The fields of a nested object become cells with names such as `buyer.age`."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < _DEEPEST:
            cells |= flattened(value, f"{prefix}{key}.")
        else:
            cells[f"{prefix}{key}"] = cell_of(value)
    return cells


def document_in(source: Source) -> Any:
    _check_document(source)
    try:
        return json.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise CorpusError(f"{source.name} is not valid JSON: {error}.") from error


def _check_document(source: Source) -> None:
    """A document is parsed all at once, so its size is first estimated from its punctuation."""
    brackets = commas_and_breaks = 0
    for piece in source.pieces():
        brackets += piece.count("{") + piece.count("[")
        commas_and_breaks += piece.count(",") + piece.count("\n")
        check_size(source.name, cells=commas_and_breaks)
        if brackets > MAX_OBJECTS:
            raise CorpusError(
                f"{source.name} has more than the limit of {MAX_OBJECTS:,} objects and lists in one JSON "
                "document. Use a part of it, or save it with one object on each line."
            )


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _array_in(document: Any, turns_key: str | None) -> list[Any] | None:
    """Return the document if it is a list, or else the only list of objects that it wraps, or None."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    if turns_key in document:
        return [document]
    if turns_key and all(isinstance(each, dict) for each in document.values()):
        return [{"record_key": key} | record for key, record in document.items()]
    lists = [
        each for each in document.values() if isinstance(each, list) and each and isinstance(each[0], dict)
    ]
    return lists[0] if len(lists) == 1 else None


def _each_line(source: Source) -> Iterator[tuple[int, Any]]:
    for line, content in enumerate(source.each_line(), start=1):
        check_size(source.name, rows=line)
        if content.strip():
            yield line, _parsed(content)


def _sheet(values: Iterable[tuple[int, Any]], name: str, note: str) -> Sheet:
    records: dict[int, dict[str, str] | None] = {}
    cells = 0
    for line, value in values:
        record = records[line] = _cells(value) if isinstance(value, dict) else None
        cells += len(record or ())
        check_size(name, rows=len(records), cells=cells)
    columns = list({key: None for record in records.values() for key in record or ()})
    if not columns:
        raise CorpusError(f"{name} holds neither a JSON object on each line nor an array of objects.")
    check_size(name, cells=len(columns) * len(records))

    def row(line: int, record: dict[str, str] | None) -> SheetRow:
        if record is None:
            return SheetRow(line, [""] * len(columns), "is not a JSON object")
        return SheetRow(line, [record.get(key, "") for key in columns])

    return Sheet(columns, limited((row(*each) for each in records.items()), name), [note])


def _cells(record: dict[str, Any]) -> dict[str, str]:
    """Nested values become strings at once, since as objects they take many times the memory."""
    return {key: cell_of(value) for key, value in _flat(record).items()}


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    if {"sentences", "unusual", "probabilities", "columns"} <= record.keys():
        return _scored_row(record)
    nested = record.pop("meta") if isinstance(record.get("meta"), dict) else {}
    return record | {f"meta.{key}": value for key, value in nested.items()}


def _scored_row(record: dict[str, Any]) -> dict[str, Any]:
    """Turn a line of `score --json` into the row that `score` would write in a table."""
    columns, labels = record["columns"], record.get("labels")
    if not (isinstance(columns, dict) and isinstance(labels, list)):
        return record
    added = added_columns(list(columns), None, labels)
    cells = record | {TEXT_COPY: record.get(TEXT_COPY) or record.get("text")}
    return columns | {heading: cells.get(name) for name, heading in added.items()}
