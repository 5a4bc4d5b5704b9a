"""Files as other programs write them."""

import io
from datetime import datetime

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.choosing import read_sheet
from polite_tui.analysis.reading.own_tables import added_columns
from polite_tui.export.formats import spreadsheet
from polite_tui.export.workbook import write_workbook
from tests.analysis.test_reader import read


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


def test_bars_without_a_header_are_columns(tmp_path):
    sheet = sheet_of(tmp_path, "acts.txt", 'A|Well, "no"|sd\nB|"No", you say|qy\n', no_header=True)
    assert [row.cells for row in sheet.rows] == [["A", 'Well, "no"', "sd"], ["B", '"No", you say', "qy"]]


def test_prose_stays_whole_and_even_commas_get_a_hint(tmp_path):
    uneven = sheet_of(tmp_path, "a.txt", "This | that\nNeither, thanks\n", no_header=True)
    even = sheet_of(tmp_path, "b.txt", "Yes, please\nNo, thanks\n", no_header=True)
    assert (uneven.cells_of(0), uneven.notices) == (["This | that", "Neither, thanks"], [])
    assert even.cells_of(0) == ["Yes, please", "No, thanks"]
    assert "--text-column" in even.notices[0]


def test_the_visible_worksheet_is_read_with_its_emoji(tmp_path):
    book = openpyxl.Workbook()
    hidden, visible = book.create_sheet("draft", 0), book["Sheet"]
    hidden.sheet_state = "hidden"
    for page, rows in (
        (hidden, [["text", "label"], ["Old", "a"]]),
        (visible, [["text"], ["Hi _xD83D__xDC4B_"]]),
    ):
        for row in rows:
            page.append(row)
    book.active = visible
    book.save(tmp_path / "a.xlsx")
    assert read_sheet(tmp_path / "a.xlsx", Reading()).cells_of(0) == ["Hi 👋"]


def test_no_time_keeps_a_parquet_file_from_opening(tmp_path):
    nested = pyarrow.list_(pyarrow.struct([("at", pyarrow.timestamp("ns"))]))
    columns = {
        "text": ["Hello"],
        "edits": pyarrow.array([[{"at": 1_000_000_001}]], nested),
        "expires": pyarrow.array([4_000_000], pyarrow.date32()),
    }
    parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    sheet = read_sheet(tmp_path / "a.parquet", Reading())
    assert sheet.rows[0].cells == ["Hello", str({"at": datetime(1970, 1, 1, 0, 0, 1)}), ""]
    assert "'expires' is left empty" in sheet.notices[0]


def test_a_stray_zero_byte_is_named_by_its_line(tmp_path):
    with pytest.raises(PoliteError, match="line 3 holds a zero byte"):
        sheet_of(tmp_path, "a.csv", "text\nFine\nBro\0ken\n")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_the_cure_for_zero_bytes_throughout_works(tmp_path, encoding):
    (tmp_path / "a.csv").write_bytes("text\nFine\n".encode(encoding))
    with pytest.raises(PoliteError, match=f"--encoding {encoding}"):
        read_sheet(tmp_path / "a.csv", Reading())
    assert read_sheet(tmp_path / "a.csv", Reading(encoding=encoding)).cells_of(0) == ["Fine"]


AWKWARD = ["@sam hi", "- no", "=1+1", "'=1+1", "''@x", "'Tis so", "-3", "'-3", "007", "a\nb 🙏", "_x0041_"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_scored_texts_come_back_whole(tmp_path, suffix):
    headings = ["text", "+1s", *added_columns(["text"], "text", ["a", "b"])]
    rows = [headings, *([text, text] for text in AWKWARD)]
    path = tmp_path / f"scored.{suffix}"
    with path.open("wb") as file:
        if suffix == "xlsx":
            write_workbook(file, rows)
        else:
            file.write(spreadsheet(rows, suffix, keep_lines=True).encode())
    sheet = read_sheet(path, Reading())
    assert (sheet.columns, sheet.cells_of(0), sheet.cells_of(1)) == (headings, AWKWARD, AWKWARD)


def test_an_apostrophe_in_anyone_elses_table_stays(tmp_path):
    assert sheet_of(tmp_path, "a.csv", "text\n'@sam' is me\n").cells_of(0) == ["'@sam' is me"]


def test_a_workbook_has_text_cells_and_refuses_to_cut_one(tmp_path):
    with (tmp_path / "a.xlsx").open("wb") as file:
        write_workbook(file, [["=1+1", "007", "\x1b", 0.5]])
    (row,) = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert [cell.data_type for cell in row] == ["s", "s", "s", "n"]
    with pytest.raises(PoliteError, match="Row 2 has a cell of more than"):
        write_workbook(io.BytesIO(), [["text"], ["a" * 40_000]])


def test_a_sign_after_a_score_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("text,score\nYes,1.5\nNo,2.5-\nNever,3.5-\n")
    with pytest.raises(PoliteError, match=r"such as '2.5-'. Put each sign first"):
        read(tmp_path / "a.csv")
