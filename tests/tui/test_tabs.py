from dataclasses import replace
from pathlib import Path

from polite_tui.questions.growing import find_clusters
from tests.support import ROWS, notes_of, open_rows, write_csv


async def test_patterns_filter_and_open_in_the_tree(using):
    async with using() as user:
        await user.press("2", "v", "v")
        everything = len(user.tab.list.patterns)
        await user.press("a", "a", "r")
        assert 0 < len(user.tab.list.patterns) < everything
        chosen = user.tab.subject.branch
        assert (chosen.node.label, chosen.is_reversal) == ("polite", True)
        assert user.tab.examples.rows.count == chosen.node.n
        await user.press("space", "v", "v")
        assert [placed.branch.node for placed in user.tab.list.patterns] == [chosen.node]
        await user.press("enter")
        assert (user.tab.HEADING, user.tab.subject.branch.node) == ("Explore", chosen.node)


async def test_mark_name_and_export_across_words(using):
    async with using(size=(80, 24)) as user:
        await user.press("enter", "j", "space", "n")
        await user.type("Curt [/b]")
        await user.press("tab")
        await user.paste("two\nlines")
        await user.press("enter")
        note = user.explore.state.notes.note_on(user.explore.subject)
        assert (note.marked, note.name, note.note) == (True, "Curt [/b]", "two lines")
        await user.type("/you")
        await user.press("enter", "G", "space", "e")
        assert "Clusters of please, you" in user.screen_text
        await user.press("ctrl+y", "enter")
        assert user.app.clipboard == Path("clusters.md").read_text()
        assert "two lines" in user.app.clipboard
        await user.press("e", "ctrl+r", "ctrl+r", "ctrl+t", "enter")
        assert Path("clusters.tex").read_text().count(r" confirmed \\") > 10


async def test_a_note_whose_texts_are_gone_is_listed_read_edited_and_exported(using, recipe):
    study = open_rows(recipe, ROWS)
    (cluster,) = find_clusters(study.build(), "please_0")
    notes_of(study).change(cluster.subject, name="mine")
    kept = cluster.tree.examples(cluster.node, 1)[0].text
    write_csv("rows.csv", [(text.replace("lease", "ray"), label) for text, label in ROWS])
    async with using(replace(recipe, source="rows.csv"), size=(80, 24)) as user:
        assert "Notes that fit no node well: 1" in user.notices
        user.app.clear_notifications()
        await user.press("2", "v", "v", "v", "v", "enter", "space")
        assert all(part in user.screen_text for part in ("★ please_0", "its texts are gone", "“mine”", kept))
        await user.press("tab", "enter")
        assert f"Labelled {cluster.node.lean}" in user.screen_text
        await user.press("escape", "e", "ctrl+y")
        assert "mine" in user.app.clipboard


async def test_export_replaces_a_file_only_on_yes(using):
    Path("please.md").write_text("mine")
    async with using() as user:
        await user.press("e", "enter", "enter", "n")
        assert Path("please.md").read_text() == "mine"
        await user.press("enter", "y")
        assert "**please**" in Path("please.md").read_text()
        assert user.app.screen is user.app.main
        await user.press("e", "home")
        await user.type("nowhere/")
        await user.press("enter")
        assert "Cannot write" in user.notices
        assert user.app.screen is not user.app.main


async def test_the_export_dialog_writes_a_report_and_figures(using):
    async with using() as user:
        await user.press("space", "e", "ctrl+u")
        await user.type("study.html")
        await user.press("ctrl+t", "enter")
        assert all(
            part in Path("study.html").read_text() for part in ("Marked findings", "sentences are left out")
        )
        await user.press("e", "ctrl+u")
        await user.type("figure.svg")
        await user.press("ctrl+r", "enter")
        assert "principal components" in Path("figure.svg").read_text()
        await user.press("2", "v", "e", "ctrl+u")
        await user.type("plot.svg")
        await user.press("enter")
        assert "against" in Path("plot.svg").read_text()
        await user.press("e", "ctrl+u")
        await user.type("a.html")
        await user.press("ctrl+u")
        await user.type("a.tex")
        await user.press("enter")
        assert "tabular" in Path("a.tex").read_text()


async def test_style_neighbours_walk_and_come_back(using):
    async with using() as user:
        await user.press("s")
        assert user.tab.found.word == "please"
        await user.press("p", "l")
        neighbour = user.tab.word
        assert neighbour == user.tab.found.meaning[0][0]
        await user.press("enter")
        assert user.tab.found.word == neighbour
        await user.press("escape", "e", "enter")
        assert neighbour in Path("neighbours-of-please.md").read_text()
        await user.type("/thankks")
        assert "Did you mean: thanks" in user.screen_text
        await user.press("ctrl+u")
        await user.type("furtherm")
        await user.press("right")
        assert user.tab.found.word == "furthermore"


async def test_a_rung_shows_the_corpuss_uses_and_opens_them(using):
    async with using() as user:
        await user.press("3")
        await user.type("repair")
        await user.press("enter")
        assert user.tab.word == "repair"
        (line,) = (line for line in user.screen_text.splitlines() if line[2:].startswith("fix "))
        assert " 40 " in line
        assert "50% +" in line
        user.tab.ladder.rows.move_to([word for word, _ in user.tab.found.ladder].index("fix"))
        await user.press("enter")
        assert (user.tab.subject.title, len(user.tab.answer.report.hits)) == ("fix", 40)


async def test_training_on_the_corpus_warns_and_leads_to_trees(using):
    async with using() as user:
        await user.press("s", "T")
        assert "too few" in user.notices
        assert "requests.csv" in user.tab.vectors.name
        assert "has no scale of formality" in user.screen_text
        neighbour = user.tab.word
        await user.press("L")
        await user.type("missing.bin")
        await user.press("enter")
        assert "Cannot read missing.bin" in user.notices
        await user.press("t")
        assert user.tab.subject.branch.node.word == neighbour


async def test_the_four_tables(using, corpus_file):
    async with using() as user:
        await user.press("4", "x")
        await user.paste(str(corpus_file))
        await user.press("enter", "f")
        assert all(row.cv and row.cross for row in user.tab.evaluation.rows)
        for expected in ("clusters-best", "counterfactual modal", "Clusters of please", "get wrong"):
            assert expected in user.screen_text
            await user.press("right")
        await user.press("escape")
        assert user.tab.HEADING == "Explore"


async def test_the_explorer_saves_a_study_and_opens_one(using, recipe, monkeypatch, tmp_path):
    async with using() as user:
        await user.press("enter", "space", "e", "ctrl+u")
        await user.type("mine.study")
        await user.press("enter")
        assert "Wrote mine.study" in user.notices
    monkeypatch.setenv("POLITE_TUI_DATA", str(tmp_path / "their data"))
    async with using(replace(recipe, source="nowhere")) as user:
        await user.type("mine.st")
        await user.press("enter")
        assert user.app.main.state.recipe.source == recipe.source
        assert "please ★" in user.screen_text
