import csv
import html
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from polite_tui import PoliteError
from polite_tui.analysis.corpus.uses import Example
from polite_tui.export.findings import ContrastReport
from polite_tui.export.formats import save_text, spreadsheet_row, to_markdown
from polite_tui.export.latex import to_latex
from polite_tui.export.subjects import SubjectsReport
from polite_tui.present.tables import Table
from polite_tui.questions.findings import Findings
from polite_tui.questions.growing import find_clusters, find_tree
from tests.support import AWKWARD, ROWS, notes_of, open_rows

MARKUP = ["a | b", "*x* _y_ `z`", "<url> &amp; [a](b)", "back\\slash\\", "~~no~~ $1 #2 50% {x}^"]


def rendered_cells(markdown):
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    return re.findall(r"<td[^>]*>(.*?)</td>", page)


@pytest.mark.parametrize("text", [*MARKUP, "two\nlines"])
def test_markdown_cells_stay_text(text):
    (cell,) = rendered_cells(to_markdown([Table("T", ["c"], [[text]])]))
    assert "<" not in cell
    assert html.unescape(cell) == text.replace("\n", " ")


@pytest.mark.parametrize(
    ("text", "start", "end"), [("a please b", 2, 8), ("stop? x", 4, 5), ("a*b", 1, 2), ("I've", 1, 4)]
)
def test_the_very_occurrence_is_bold(text, start, end):
    (cell,) = rendered_cells(to_markdown([Table("T", ["c"], [[Example(text, start, end, "", "")]])]))
    assert re.split(r"</?(?:strong|b)>", html.unescape(cell)) == [text[:start], text[start:end], text[end:]]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1"])
def test_a_spreadsheet_cell_is_never_a_formula(text):
    assert next(csv.reader([spreadsheet_row([text, -0.5], "\t")], delimiter="\t")) == [f"'{text}", "-0.5"]


@pytest.fixture
def report(study, built):
    clusters, notes = [each.subject for each in find_clusters(built, "please")], notes_of(study)
    notes.change(clusters[0], name="My name", note="My note")
    return SubjectsReport(clusters, notes, examples=2, mistakes=True)


@pytest.mark.parametrize("format", ["md", "latex", "tsv", "json"])
def test_every_format_has_names_notes_evidence_and_settings(report, format):
    text = report.render(format)
    assert all(part in text for part in ("My name", "My note", "confirmed", "requests.csv", "min-count 3"))


def test_tsv_and_json_agree(report):
    rows = list(csv.DictReader(io.StringIO(report.render("tsv")), delimiter="\t"))
    clusters = json.loads(report.render("json"))["clusters"]
    expected = [(c["id"], str(c["held_out_n"]), e["text"]) for c in clusters for e in c["examples"]]
    assert [(row["id"], row["held_out_n"], row["text"]) for row in rows] == expected
    assert all(row["text"][int(row["start"]) : int(row["end"])].lower() == "please" for row in rows)


def test_nothing_says_polite_unless_the_corpus_does(recipe):
    rows = [(text, ["joy", "calm", "anger"][n % 3]) for n, (text, _) in enumerate(ROWS)]
    study = open_rows(recipe, rows)
    clusters = [each.subject for each in find_clusters(study.build(), "please")]
    text = SubjectsReport(clusters, notes_of(study)).render("md")
    assert "polite" not in text
    assert re.search(r"\d+% joy", text)


def test_an_inner_node_puts_nothing_under_held_out_and_q(study, built):
    tree = find_tree(built, "please")
    table = SubjectsReport([tree.branch(0).subject], notes_of(study)).examples_table()
    cells = dict(zip(table.headings, table.rows[0], strict=True))
    assert (cells["Held out"], cells["q"]) == ("–", "–")
    assert "It splits with IG 1.00" in table.notes[0]


def test_examples_show_the_lean_first_and_name_the_exceptions(recipe):
    study = open_rows(recipe, [(text, "ab"[n % 7 % 2]) for n, (text, _) in enumerate(ROWS)])
    clusters = [
        each for each in find_clusters(study.build(), "please") if each.node.lean and each.node.purity < 1
    ]
    assert clusters
    for cluster in clusters:
        report = SubjectsReport([cluster.subject], notes_of(study), examples=999)
        lean, other = cluster.node.lean, {"a": "b", "b": "a"}[cluster.node.lean]
        expected = [lean] * cluster.node.counts[lean] + [f"{other} (exception)"] * cluster.node.counts[other]
        assert [row[-1] for row in report.examples_table().rows] == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("layout", ["", "twocolumn"])
def test_latex_compiles_and_fits_the_page(report, layout):
    texts = [*MARKUP, *AWKWARD, "« ę þ »", "x" * 200, *map(chr, range(0x20, 0x220))]
    findings = Findings(report.steps)
    contrasts = ContrastReport.of_findings(findings, findings.listed())
    body = report.render("latex") + contrasts.render("latex")
    body += to_latex([Table("Thanks 🙏 « »", ["c", ">n"], [[text, "1"] for text in texts])])
    body += to_latex(
        [Table("Wide", ["c", *[">customer-relations"] * 9, *[">n"] * 20], [["a", *["1.5"] * 29]])]
    )
    preamble = rf"\documentclass[{layout}]{{article}}\usepackage{{booktabs}}\begin{{document}}"
    Path("a.tex").write_text(f"{preamble}\n{body}\\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout[-800:]
    assert not re.findall(rb"(?:Overfull|Float too large).*", done.stdout)


def test_a_wide_latex_table_is_continued_and_each_has_its_own_label():
    columns = ["Strategy", *(f">department{number}" for number in range(12))]
    wide = Table("Rates in 100% of teams", columns, [["hedges", *(f"{n}.5" for n in range(12))]], ["A note."])
    text = to_latex([wide, Table(wide.title, ["Group"], [["north"]])])
    assert (
        len(set(re.findall(r"\\label\{tab:rates-in-of-teams-\w{4}\}", text))) == text.count(r"\caption") == 2
    )
    assert (r"\tiny" in text, text.count("A note.")) == (False, 1)
    assert text.count("hedges") == text.count("(continued)") + 1 > 1
    assert re.findall(r"& (\d+)\.5", text) == [str(n) for n in range(12)]


def test_what_a_font_lacks_is_replaced_with_a_notice():
    plain, other = (to_latex([Table("T", ["c"], [[text]])]) for text in ("« ę þ »", "thanks🙏"))
    assert ("« ę þ »" in plain, "font lacks" in plain) == (True, False)
    assert ("🙏" in other, "font lacks" in other) == (False, True)


def test_a_failed_export_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.md").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PoliteError, match="No space"):
        save_text(tmp_path / "a.md", "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a.md": "old"}
