"""Files as they are published, each on an input of our own."""

import json
from pathlib import Path

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from polite_tui import PoliteError
from tests.analysis.test_reader import SCORED, read
from tests.support import ROWS, SHARED, needs_shared, write_csv

PAIRS = ROWS[:20]
EVEN = {"impolite": 10, "polite": 10}


def lines(name, rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(f"{row}\n" for row in rows))
    return name


def pairs_of(corpus):
    return sorted(zip(corpus.texts, map(corpus.labels.name_of, corpus.label_of), strict=True))


def reasons(corpus):
    return [row.reason for row in corpus.skipped]


def test_stray_quotes_swallow_no_rows_but_a_real_line_break_stays():
    rows = [('"Wait, she said', "polite"), *PAIRS, ('Stop, I said"', "impolite")]
    assert pairs_of(read(lines("a.tsv", ["text\tlabel", *map("\t".join, rows)]))) == sorted(rows)
    rows = [(n, f"{text}\nBye", label) for n, (text, label) in enumerate(PAIRS)]
    corpus = read(write_csv("b.tsv", rows, ("id", "text", "label"), delimiter="\t"))
    assert corpus.texts == [text for _, text, _ in rows]


def test_no_header_is_suggested_and_then_its_guesses_are_told():
    path = lines("a.tsv", [f"{label}\t{text}" for text, label in PAIRS])
    with pytest.raises(PoliteError, match="--no-header") as refusal:
        read(path)
    assert PAIRS[0][0] in str(refusal.value)
    corpus = read(path, no_header=True)
    assert (pairs_of(corpus), len(corpus.notices)) == (sorted(PAIRS), 2)
    assert not read(path, no_header=True, text_column="2", label_column="1").notices


def test_a_label_that_is_a_usual_column_name_is_not_taken_for_a_header():
    path = lines("a.tsv", [f"{['request', 'answer'][n % 2]}\t{text}" for n, (text, _) in enumerate(PAIRS)])
    with pytest.raises(PoliteError, match="--no-header"):
        read(path)


def test_two_columns_that_could_be_the_label_are_asked_about():
    path = lines("a.tsv", [f"{n % 3}\t{label}\t{text}" for n, (text, label) in enumerate(PAIRS)])
    with pytest.raises(PoliteError, match="column 1 or 2"):
        read(path, no_header=True)


def test_arrays_row_names_fasttext_and_folders():
    records = [{"text": text, "label": label} for text, label in PAIRS]
    Path("a.json").write_text(json.dumps(records, indent=1))
    Path("b.json").write_text(json.dumps({"version": 1, "data": records}))
    write_csv("r.tsv", [(n, *row) for n, row in enumerate(PAIRS)], delimiter="\t", quoting=1)
    lines("f.txt", [f"__label__{label} {text}" for text, label in PAIRS])
    for number, (text, label) in enumerate(PAIRS):
        lines(f"flat/{label}/{number}.txt", [text])
        lines(f"split/{['train', 'train', 'test'][number % 3]}/{label}/{number}.txt", [text])
    for name in ("a.json", "b.json", "r.tsv", "f.txt", "flat", "split"):
        assert pairs_of(read(name)) == sorted(PAIRS), name
    assert read("split").split_counts["test"] == 6
    lines("flat/README.md", ["About"])
    assert "README.md" in read("flat").notices[0]


def test_several_files_are_joined_and_their_names_tell_the_split():
    Path("parts").mkdir()
    write_csv("parts/train.csv")
    write_csv(
        "parts/my.dev.csv", [("A dev text", "polite", "x"), ("", "polite", "y")], ("sentence", "Label", "who")
    )
    lines("parts/test.jsonl", [json.dumps({"label": "impolite", "text": "A test text"})])
    for corpus in (read(["parts/train.csv", "parts/my.dev.csv", "parts/test.jsonl"]), read("parts")):
        assert corpus.split_counts == {"train": len(ROWS), "dev": 1, "test": 1}
        row = corpus.texts.index("A dev text")
        assert {name: cells[row] for name, cells in corpus.columns.items()} == {
            "file": "my.dev.csv",
            "who": "x",
        }
        assert reasons(corpus) == ["of my.dev.csv has no text"]


def test_texts_and_labels_in_parallel_files():
    texts, labels = (
        lines("texts.txt", ["", *(row[0] for row in PAIRS)]),
        ["polite", *(row[1] for row in PAIRS)],
    )
    corpus = read(texts, labels_file=lines("labels.txt", labels))
    assert (pairs_of(corpus), reasons(corpus)) == (sorted(PAIRS), ["has no text"])
    with pytest.raises(PoliteError, match=r"21 texts, but short\.txt has 20 labels"):
        read(texts, labels_file=lines("short.txt", labels[1:]))


def test_hidden_test_labels():
    rows = [(*row, "train") for row in PAIRS] + [(f"secret {n}", "-1", "test") for n in range(8)]
    corpus = read(write_csv("a.csv", rows, ("text", "label", "split")))
    assert (corpus.label_counts, len(corpus.texts)) == (EVEN, 28)
    assert "hidden" in corpus.notices[0]


def test_lists_of_ids_are_no_decimals_but_decimals_stay_scores():
    ids = [str(n % 7) for n in range(21)] + ["0,3", "1,4", "2,5", "3,6", "0,4", "1,5", "2,6", "0,1,2"]
    path = write_csv("a.csv", [(f"text {n}", cell) for n, cell in enumerate(ids)])
    corpus = read(path, label_column="label")
    assert (corpus.labels.names, len(corpus.skipped)) == (tuple("0123456"), 8)
    assert "several labels" in corpus.skipped[0].reason
    commas = [(text, score.replace(".", ",")) for text, score in SCORED]
    assert read(write_csv("b.csv", commas), label_column="label").labels.names == ("low", "high")


@pytest.mark.parametrize(
    "cells", [(["a", "b"], ["b", "a"], []), ("a#b", "b#a", ""), ("['a', 'b']", "['b','a']", "[]")]
)
def test_the_order_of_several_labels_is_ignored_and_an_empty_list_is_none(cells):
    rows = [*PAIRS, *((f"more {n}", cells[n % 3]) for n in range(9))]
    corpus = read(lines("a.jsonl", [json.dumps({"text": text, "label": label}) for text, label in rows]))
    assert sorted(corpus.label_counts.values()) == [6, 10, 10]
    assert reasons(corpus) == ["has no label or score"] * 3


def test_na_as_a_label_is_missing_unless_it_is_taken_at_its_word():
    path = write_csv("a.csv", [*PAIRS, *((f"more {n}", "NA") for n in range(4))])
    assert read(path).label_counts == read(path, where="label!=NA").label_counts == EVEN
    assert reasons(read(path)) == ["has the label 'NA', which marks a missing value"] * 4
    assert read(path, missing="none").label_counts == EVEN | {"NA": 4}


def test_a_labelling_tools_rejected_rows():
    rows = [(*row, "accept") for row in PAIRS] + [("no", "polite", "reject"), ("skip", "polite", "ignore")]
    corpus = read(write_csv("a.csv", rows, ("text", "label", "answer")))
    assert corpus.label_counts == EVEN
    assert reasons(corpus) == ["was rejected in the labelling tool", "was ignored in the labelling tool"]


def test_excels_line_breaks_brackets_and_totals():
    book = openpyxl.Workbook()
    rows = [(f"one_x000D_\ntwo {n}", f"({n}.5)" if n % 2 else n + 0.5) for n in range(20)]
    for row in [("text", "score"), *rows, ("Total", 12.5)]:
        book.active.append(row)
    book.save("a.xlsx")
    corpus = read("a.xlsx", cut="sign")
    assert (corpus.texts[1], corpus.scores[1], len(corpus.texts)) == ("one\ntwo 1", -1.5, 20)
    assert "summary row" in corpus.skipped[0].reason


def test_parquet_with_class_names_bytes_structs_and_nanoseconds():
    table = pyarrow.table(
        {
            "text": [f"café {text}".encode() for text, _ in PAIRS],
            "label": [int(label == "polite") for _, label in PAIRS],
            "meta": [{"who": "Kim"}] * 20,
            "at": pyarrow.array([1] * 20, pyarrow.timestamp("ns")),
        }
    )
    features = {"info": {"features": {"label": {"names": ["impolite", "polite"], "_type": "ClassLabel"}}}}
    parquet.write_table(table.replace_schema_metadata({"huggingface": json.dumps(features)}), "a.parquet")
    corpus = read("a.parquet")
    assert pairs_of(corpus) == sorted((f"café {text}", label) for text, label in PAIRS)
    assert {name: cells[0] for name, cells in corpus.columns.items()} == {
        "meta.who": "Kim",
        "at": "1970-01-01 00:00:00",
    }
    renamed = read("a.parquet", label_names="rude,kind")
    assert renamed.labels.name_of(renamed.label_of[0]) == "kind"


def test_convokits_real_layout_goes_by_its_scores_and_drops_the_raters():
    records = [
        {
            "id": n,
            "text": f"text {n}",
            "speaker": "user",
            "meta": {"Normalized Score": n / 10, "Binary": (n > 29) - (n < 10), "Annotations": {"A1B2": 13}},
        }
        for n in range(40)
    ]
    corpus = read(Path(lines("kit/utterances.jsonl", map(json.dumps, records))).parent)
    assert (corpus.label_counts, corpus.in_middle.sum()) == (EVEN, 20)
    assert list(corpus.columns) == ["id", "speaker", "meta.Binary"]


@pytest.mark.parametrize(
    ("name", "how"),
    [("a.csv", {"label_names": "x,y"}), ("a.jsonl", {"no_header": True}), ("a.xlsx", {"encoding": "cp1252"})],
)
def test_an_option_without_effect_is_told(name, how):
    write_csv("a.csv", PAIRS)
    lines("a.jsonl", [json.dumps({"text": text, "label": label}) for text, label in PAIRS])
    book = openpyxl.Workbook()
    for row in [("text", "label"), *PAIRS]:
        book.active.append(row)
    book.save("a.xlsx")
    (notice,) = read(name, **how).notices
    assert "has no effect" in notice


def test_conllu_is_refused_by_name():
    with pytest.raises(PoliteError, match="CoNLL-U is not read"):
        read(lines("a.txt", ["# text = Post it", "1\tPost\tpost\tVERB"]))


def test_where_keeps_each_rows_label_and_lists_the_values_that_occur():
    path = write_csv(
        "a.csv", [(*row, "abc"[n % 3]) for n, row in enumerate(SCORED)], ("text", "score", "team")
    )
    whole, part = read(path), read(path, where=["TEAM=A", "team=b"])
    assert set(part.columns["team"]) == {"a", "b"}
    assert set(zip(part.texts, part.label_of, strict=True)) < set(
        zip(whole.texts, whole.label_of, strict=True)
    )
    with pytest.raises(PoliteError, match=r"It has 'a' \(14\), 'b' \(13\), 'c' \(13\)"):
        read(path, where="team=d")
    with pytest.raises(PoliteError, match="COLUMN=VALUE"):
        read(path, where="team")


@needs_shared
@pytest.mark.parametrize(
    ("name", "how"),
    [
        *(
            (name, {})
            for name in ("quote_swallows.tsv", "array.json", "r_rownames.tsv", "fasttext.txt", "folders")
        ),
        *(
            (name, {})
            for name in ("prodigy.jsonl", "classlabel.parquet", "x000d.xlsx", "tweets.csv", "ptb.tsv")
        ),
        ("noheader.tsv", {"no_header": True}),
        ("hidden_test.csv", {"label_names": "impolite,polite"}),
    ],
)
def test_the_shared_cases(name, how):
    assert read(SHARED.parent / "cases" / name, **how).label_counts == EVEN
