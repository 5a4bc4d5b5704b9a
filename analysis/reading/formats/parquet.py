"""Parquet, with the class names that Hugging Face keeps in its metadata."""

import io
import json
from typing import Any

import pyarrow
from pyarrow import parquet, types

from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.frames import name_ids, sheet_of_lists
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.sheet import Sheet


def read_parquet(source: Source, how: Reading) -> Sheet:
    file = parquet.ParquetFile(io.BytesIO(source.data))
    groups = (file.metadata.row_group(index) for index in range(file.num_row_groups))
    check_size(source.name, size=sum(group.total_byte_size for group in groups), rows=file.metadata.num_rows)
    table = file.read()
    while any(types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    class_names = _class_names(file.schema_arrow.metadata or {})
    columns: dict[str, list[object]] = {}
    notices = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            values = _values(column, how.encoding or "utf-8")
        except UnicodeDecodeError:
            values = [None] * len(column)
            notices.append(f"Column {name!r} is left empty: its bytes are no text, or they need --encoding.")
        except (ValueError, OverflowError) as error:  # Python has no value for a date after 9999, for one.
            values = [None] * len(column)
            notices.append(f"Column {name!r} is left empty, since its values cannot be read ({error}).")
        title = f"{name} (column {len(columns) + 1})" if name in columns else name
        columns[title] = name_ids(values, class_names[name]) if name in class_names else values
    rows = sheet_of_lists(columns, source.name).rows
    return Sheet(list(columns), rows, ["Parquet; a line is a row number."], notices, class_names)


def _values(column: Any, encoding: str) -> list[object]:
    if (readable := _without_nanoseconds(column.type)) != column.type:
        column = column.cast(readable, safe=False)
    return [value.decode(encoding) if isinstance(value, bytes) else value for value in column.to_pylist()]


def _without_nanoseconds(kind: Any) -> Any:
    """Python's times have nothing finer than microseconds, however deep in a column they lie."""
    if types.is_struct(kind):
        return pyarrow.struct([field.with_type(_without_nanoseconds(field.type)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind):
        return pyarrow.large_list(_without_nanoseconds(kind.value_type))
    if getattr(kind, "unit", None) != "ns":
        return kind
    return pyarrow.timestamp("us", kind.tz) if types.is_timestamp(kind) else pyarrow.string()


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    found = {}
    for name, feature in features.items():
        element = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if isinstance(element, dict) and element.get("_type") == "ClassLabel" and element.get("names"):
            found[name] = element["names"]
    return found
