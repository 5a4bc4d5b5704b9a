"""Data that is in memory already: lists, data frames and Hugging Face datasets."""

from collections.abc import Mapping, Sequence
from typing import Any

from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.joining import join_sheets
from polite_tui.analysis.reading.formats.records import sheet_of_turns
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, cell_of, limited


def sheet_of_lists(
    columns: Mapping[str, Sequence[object]], name: str = "The list", turns_column: str | None = None
) -> Sheet:
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = " and ".join(f"{len(cells):,} {title}s" for title, cells in columns.items())
        raise CorpusError(f"There are {lengths}. Give one of each for every text.")
    values = zip(*columns.values(), strict=True)
    if turns_column:
        records = (dict(zip(columns, cells, strict=True)) for cells in values)
        return sheet_of_turns(records, name, turns_column)
    rows = (SheetRow(line, list(map(cell_of, cells))) for line, cells in enumerate(values, start=1))
    return Sheet(list(columns), limited(rows, name), ["Given in memory; a line is a position, from 1."])


def sheet_of_frame(frame: Any, how: Reading) -> Sheet:
    """Frames and datasets are recognised by their attributes, so none of their libraries is imported."""
    if isinstance(frame, Mapping) and frame and all(hasattr(part, "features") for part in frame.values()):
        return join_sheets({str(name): sheet_of_frame(part, how) for name, part in frame.items()}, how)
    if hasattr(frame, "features") and hasattr(frame, "column_names"):
        return _sheet_of_dataset(frame, how)
    if hasattr(frame, "to_pydict"):
        frame = frame.to_pydict()
    names = list(frame if isinstance(frame, Mapping) else getattr(frame, "columns", []))
    if not names:
        raise CorpusError(
            f"A {type(frame).__name__} without columns is no corpus. Give a frame or a dataset."
        )
    if len(set(names)) < len(names):
        raise CorpusError("Two columns of the frame have the same name. Rename one of them.")
    columns = {str(name): list(frame[name]) for name in names}
    return sheet_of_lists(columns, "The frame", how.turns_column)


def name_ids(values: Sequence[Any], names: Sequence[str]) -> list[object]:
    """Replace class numbers by their names. Hugging Face writes −1 for a hidden label."""
    name_of = {-1: None, **dict(enumerate(names))}
    return [
        name_ids(value, names) if isinstance(value, list) else name_of.get(value, value) for value in values
    ]


def _sheet_of_dataset(dataset: Any, how: Reading) -> Sheet:
    if not hasattr(dataset, "__len__"):
        raise CorpusError("A streaming dataset has no end to read to. Load it without streaming=True.")
    columns, class_names = dataset.to_dict(), {}
    for name, feature in dataset.features.items():
        if names := getattr(getattr(feature, "feature", feature), "names", None):
            columns[name], class_names[name] = name_ids(columns[name], names), list(names)
    sheet = sheet_of_lists(columns, "The dataset", how.turns_column)
    sheet.class_names = class_names
    return sheet
