"""Files as other programs write them."""

import pytest

from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.choosing import read_sheet


def sheet_of(tmp_path, name, content, **how):
    (tmp_path / name).write_bytes(content.encode())
    return read_sheet(tmp_path / name, Reading(**how))


@pytest.mark.parametrize("header", [",Said,Who,When", ",,Said,Who", "Said,,Who,When", ",Said"])
@pytest.mark.parametrize("title", ["", "Our calls\n", ",,,Printed on Monday\n"])
def test_a_header_may_leave_columns_unnamed(tmp_path, title, header):
    names = header.split(",")
    rows = "".join(",".join([f"cell {row}"] * len(names)) + "\n" for row in range(5))
    sheet = sheet_of(tmp_path, "calls.csv", f"{title}{header}\n{rows}")
    assert (sheet.columns, len(sheet.rows)) == (names, 5)
