"""Parquet, with the class names that Hugging Face keeps in its metadata."""

import io
import json
from collections.abc import Iterator
from typing import Any

from arro3.core import DataType, Table
from arro3.io import read_parquet as read_batches

from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.frames import name_ids, sheet_of_lists
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.sheet import Sheet


def read_parquet(source: Source, how: Reading) -> Sheet:
    if not source.data.endswith(b"PAR1"):  # The library would print a panic of its own.
        raise ValueError("it is cut short, or of another format")
    reader, batches, size, rows = read_batches(io.BytesIO(source.data)), [], 0, 0
    schema = reader.schema
    for batch in reader:
        batches.append(batch)
        size, rows = size + batch.nbytes, rows + batch.num_rows
        check_size(source.name, size=size, rows=rows)
    table, class_names = Table.from_batches(batches, schema=schema), _class_names(schema.metadata)
    columns: dict[str, list[object]] = {}
    notices = []
    for outer, column in zip(table.column_names, table.columns, strict=True):
        try:
            found = list(_flattened(outer, column.type, list(column.to_pylist())))
        except (ValueError, OverflowError) as error:  # Python has no value for a date after 9999, for one.
            found = [(outer, [None] * rows)]
            notices.append(f"Column {outer!r} is left empty, since its values cannot be read ({error}).")
        for name, values in found:
            try:
                values = [
                    each.decode(how.encoding or "utf-8") if isinstance(each, bytes) else each
                    for each in values
                ]
            except UnicodeDecodeError:
                values = [None] * rows
                notices.append(
                    f"Column {name!r} is left empty: its bytes are no text, or they need --encoding."
                )
            title = f"{name} (column {len(columns) + 1})" if name in columns else name
            columns[title] = name_ids(values, class_names[name]) if name in class_names else values
    found_rows = sheet_of_lists(columns, source.name).rows
    return Sheet(list(columns), found_rows, ["Parquet; a line is a row number."], notices, class_names)


def _flattened(name: str, kind: DataType, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """Each field of a record becomes a column, such as `user.name`."""
    if not DataType.is_struct(kind):
        yield name, values
        return
    for field in kind.fields:
        yield from _flattened(
            f"{name}.{field.name}", field.type, [each and each[field.name] for each in values]
        )


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    found = {}
    for name, feature in features.items():
        element = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if isinstance(element, dict) and element.get("_type") == "ClassLabel" and element.get("names"):
            found[name] = element["names"]
    return found
