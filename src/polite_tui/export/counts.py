"""The table of counts, in the formats that R and pandas open."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from polite_tui.analysis.errors import PoliteError
from polite_tui.export.formats import SEPARATORS, spreadsheet_cell
from polite_tui.present.records import to_json

Counts = Mapping[str, list[Any]]
_FORMATS = ("csv", "tsv", "xlsx", "parquet", "json")


def counts_format_of(path: Path | None) -> str:
    if (format := path.suffix.lower()[1:] if path else "csv") not in _FORMATS:
        raise PoliteError(f"The table's name must end in one of: .{', .'.join(_FORMATS)}.")
    return format


def as_rows(table: Counts) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def write_counts(file: IO[bytes], table: Counts, format: str) -> None:
    if format == "parquet":
        file.write(_as_parquet(table))
    elif format == "xlsx":
        from polite_tui.export.workbook import write_workbook

        write_workbook(file, [list(table), *zip(*table.values(), strict=True)])
    elif format == "json":
        file.write(f"{to_json(as_rows(table))}\n".encode())
    else:
        lines = io.StringIO()
        columns = (_for_a_spreadsheet([heading, *cells]) for heading, cells in table.items())
        csv.writer(lines, delimiter=SEPARATORS[format], lineterminator="\n").writerows(
            zip(*columns, strict=True)
        )
        file.write(lines.getvalue().encode())


def _as_parquet(table: Counts) -> bytes:
    from arro3.core import Array, DataType, Table
    from arro3.io import write_parquet

    kinds = {str: DataType.string(), int: DataType.int64(), float: DataType.float64()}
    columns: dict[str, Any] = {
        name: Array(cells, kinds[next((type(each) for each in cells if each is not None), str)])
        for name, cells in table.items()
    }
    write_parquet(Table.from_pydict(columns), packed := io.BytesIO(), compression="snappy")
    return packed.getvalue()


def _for_a_spreadsheet(cells: list[Any]) -> list[Any]:
    safe = {each: spreadsheet_cell(each, keep_lines=True) for each in set(cells)}
    return list(map(safe.__getitem__, cells))
