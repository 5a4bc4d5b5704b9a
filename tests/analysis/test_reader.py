import gzip
import json
import unicodedata
from pathlib import Path

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from polite_tui import PoliteError, Reading, Settings
from polite_tui.analysis.corpus import limits
from polite_tui.analysis.reading.formats import records, source
from polite_tui.analysis.reading.named import load_corpus
from polite_tui.analysis.reading.texts_to_score import TextsToScore
from tests.support import ROWS, write_csv

TEXTS = [*ROWS[:40], ('Café, "NA"; null\nagain', "polite"), ("NA", "impolite"), ("null", "polite")]
SCORED = [(f"text {n}", f"{n / 8 - 2.25}") for n in range(40)]


def read(path, **how):
    return load_corpus(path if isinstance(path, list) else str(path), Reading(**how), Settings(), Path())


def assert_clean(corpus):
    assert list(zip(corpus.texts, (corpus.labels.names[n] for n in corpus.label_of), strict=True)) == TEXTS
    assert corpus.fingerprint == read(write_csv("clean.csv", TEXTS)).fingerprint
    assert not corpus.skipped


@pytest.mark.parametrize(
    "how",
    [
        *({"delimiter": separator} for separator in ",;\t|"),
        *({"lineterminator": end} for end in ("\n", "\r", "\r\n\r\n") if end != "\r"),
        {"lineterminator": "\r", "quoting": 1},
        {"encoding": "utf-8-sig"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"header": (" TEXT ", "Label")},
        {"header": ("Sentence", "class")},
    ],
)
def test_files_as_people_save_them(how):
    assert_clean(read(write_csv("data.csv", TEXTS, **how)))


def test_titles_spaces_case_and_decomposed_accents():
    rows = [
        (unicodedata.normalize("NFD", f" {text} "), f"{label.title()} " if row % 5 == 0 else label)
        for row, (text, label) in enumerate(TEXTS)
    ]
    assert_clean(read(write_csv("data.csv", [(), ("text", "label"), *rows, ("", "")], ("My corpus",))))


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_a_legacy_encoding_is_asked_for_and_not_guessed(encoding):
    path = write_csv("data.csv", TEXTS, encoding=encoding)
    with pytest.raises(PoliteError, match=r"line 42.*--encoding"):
        read(path)
    assert_clean(read(path, encoding=encoding))


def test_other_formats():
    rows = [{"text": text, "label": label} for text, label in TEXTS]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    parquet.write_table(pyarrow.Table.from_pylist(rows), "a.parquet")
    Path("a.csv.gz").write_bytes(gzip.compress(Path(write_csv("a.csv", TEXTS)).read_bytes()))
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet()
    for row in [("text", "label"), *TEXTS]:
        page.append(row)
    book.save("a.xlsx")
    for name in ("a.jsonl", "a.parquet", "a.csv.gz", "a.xlsx"):
        assert_clean(read(name))


def test_a_convokit_folder_without_scores_leaves_out_the_neutral(tmp_path):
    lines = [json.dumps({"text": f"text {n}", "meta": {"Binary": n % 3 - 1}}) for n in range(30)]
    (tmp_path / "utterances.jsonl").write_text("\n".join(lines))
    corpus = read(tmp_path)
    assert corpus.label_counts == {"impolite": 10, "polite": 10}
    assert [row.reason for row in corpus.skipped] == ["is neutral"] * 10


@pytest.mark.parametrize(
    ("cut", "counts", "middle"),
    [(None, [10, 10], 20), ("median", [20, 20], 0), ("sign", [18, 21], 1), ("1", [26, 13], 1)],
)
def test_cuts(cut, counts, middle):
    corpus = read(write_csv("a.csv", SCORED, ("text", "score")), cut=cut)
    assert corpus.label_counts == dict(zip(["low", "high"], counts, strict=True))
    assert corpus.in_middle.sum() == middle


def test_decimal_commas():
    commas = [(text, score.replace(".", ",")) for text, score in SCORED]
    one, other = (
        read(write_csv("a.csv", rows, ("text", "score"), delimiter=";")) for rows in (SCORED, commas)
    )
    assert one.fingerprint == other.fingerprint


@pytest.mark.parametrize("column", ["score", "label"])
def test_a_bad_cell_does_not_turn_scores_into_classes(column):
    corpus = read(write_csv("a.csv", [*SCORED, ("oops", "n/a")], ("text", column)))
    assert corpus.labels.names == ("low", "high")
    assert [(row.line, "'n/a'" in row.reason) for row in corpus.skipped] == [(42, True)]


def test_every_skipped_row_has_its_line_and_reason():
    rows = [*TEXTS, ("", "polite"), ("no label", ""), ("a", "b", "c"), ("typo", "polit"), ("text", "label")]
    reasons = {row.line: row.reason for row in read(write_csv("a.csv", rows)).skipped}
    expected = ["no text", "no label", "3 cells", "'polit'", "header"]
    assert list(reasons) == [46, 47, 48, 49, 50]
    assert all(word in reason for word, reason in zip(expected, reasons.values(), strict=True))


def test_identical_texts_stay_on_one_side_and_a_split_column_is_obeyed():
    corpus = read(write_csv("a.csv", ROWS + ROWS))
    assert corpus.split_of[: len(ROWS)].tolist() == corpus.split_of[len(ROWS) :].tolist()
    rows = [(*row, ["Train", "validation", "test"][n % 3]) for n, row in enumerate(ROWS)]
    assert read(write_csv("b.csv", rows, ("text", "label", "split"))).split_of.tolist() == [0, 1, 2] * 80


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("text,label\n", "header but no rows"),
        ("text,label\n" + "".join(f"t{n},a\n" for n in range(20)), "only one label"),
        ("text,label\na,x\nb,y\n", "too few rows"),
        ("foo,bar\na,x\nb,y\n", "columns are: 'foo', 'bar'"),
        ("sentence,comment,label\na,b,c\n", "'sentence' or 'comment'"),
        ('text,label\na,x\n"b,y\nc,x\n', "line 3: a quoted cell"),
        ("text,label\n" + "".join(f"t{n},class{n}\n" for n in range(60)), "limit is 50"),
        ("text,label\n" + "a" * 100_001 + ",x\n", "limit is 100,000"),
    ],
    ids=range(9),
)
def test_refusals_name_the_cause(content, message):
    Path("a.csv").write_text(content)
    with pytest.raises(PoliteError, match=message):
        read("a.csv")


def test_limits_on_rows_and_unpacked_size(monkeypatch):
    Path("a.csv.gz").write_bytes(gzip.compress(Path(write_csv("a.csv")).read_bytes()))
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    with pytest.raises(PoliteError, match="limit of 100 rows"):
        read("a.csv")
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    with pytest.raises(PoliteError, match="unpacks to more"):
        read("a.csv.gz")


@pytest.fixture
def low_limits(monkeypatch):
    """Reading a flood of 1 MB to its end would break the limit on bytes, and give another message."""
    monkeypatch.setattr(limits, "MAX_BYTES", 500_000)
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    monkeypatch.setattr(limits, "MAX_CELLS", 20_000)
    monkeypatch.setattr(records, "MAX_OBJECTS", 5000)
    monkeypatch.setattr(source, "LONGEST_LINE", 30_000)
    monkeypatch.setattr(source, "_PIECE_BYTES", 4096)


@pytest.mark.parametrize(
    ("name", "opening", "repeated", "limit"),
    [
        ("a.csv.gz", "text,label\n", '"hi there",a\n', "1,000 rows"),
        ("a.csv.gz", "", "\n", "1,000 rows"),
        ("a.csv.gz", "text,label\n", ",", "30,000 characters"),
        ("a.csv.gz", "text,label\n", "," * 99 + "\n", "20,000 cells"),
        ("a.txt.gz", "", "hi there\n", "1,000 rows"),
        ("a.txt.gz", "", "__label__a hi\n", "1,000 rows"),
        ("a.jsonl.gz", "", "\n", "1,000 rows"),
        ("a.jsonl.gz", "", '{"text": "hi"}\n', "1,000 rows"),
        ("a.json.gz", "[", "{},", "5,000 objects"),
        ("a.json.gz", '{"rows": [', "{},", "5,000 objects"),
        ("a.json.gz", "[", "0,", "20,000 cells"),
    ],
    ids=range(11),
)
def test_a_flood_is_refused_long_before_its_end(low_limits, name, opening, repeated, limit):
    flood = opening + repeated * (1_000_000 // len(repeated))
    Path(name).write_bytes(gzip.compress(flood.encode()))
    with pytest.raises(PoliteError, match=f"limit of {limit}"):
        read(name)
    with pytest.raises(PoliteError, match=f"limit of {limit}"):
        TextsToScore.of_file(Path(name), Reading(), pytest.fail)


def test_short_rows_under_a_wide_header_count_at_its_width(low_limits):
    with pytest.raises(PoliteError, match="limit of 20,000 cells"):
        read(write_csv("a.csv", ROWS, ("text", "label", *range(100))))


def test_an_uncompressed_file_of_lines_to_score_may_have_any_number(low_limits):
    Path("a.txt").write_text("hi there\n" * 2000)
    assert TextsToScore.of_file(Path("a.txt"), Reading(), pytest.fail).count == 2000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("piece_bytes", [63, 64, 65])
def test_a_piece_may_end_within_a_character_a_line_break_or_a_cell(monkeypatch, encoding, piece_bytes):
    monkeypatch.setattr(source, "_PIECE_BYTES", piece_bytes)
    assert_clean(read(write_csv("data.csv", TEXTS, encoding=encoding)))
    with pytest.raises(PoliteError, match="line 42"):
        read(write_csv("data.csv", TEXTS, encoding="cp1252"))


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv.gz", "a.jsonl"])
def test_a_file_that_is_not_what_its_name_says(name):
    Path(name).write_text("text,label\n")
    with pytest.raises(PoliteError, match=name):
        read(name)


def test_every_row_keeps_its_line_and_other_columns_but_no_raters_id():
    rows = [(text, score, f"u{n}", "A1B2", "x") for n, (text, score) in enumerate([*SCORED, ("unrated", "")])]
    corpus = read(write_csv("a.csv", rows, ("text", "score", "user", "TurkId1", "user")))
    assert (corpus.texts[-1], corpus.lines[-1], corpus.is_labelled[-1]) == ("unrated", 42, False)
    assert corpus.columns == {"user": [row[2] for row in rows], "user (column 5)": ["x"] * 41}
    analysed = corpus.for_analysis()
    row = analysed.texts.index("text 20")
    assert (analysed.lines[row], analysed.columns["user"][row], analysed.in_middle[row]) == (22, "u20", True)
