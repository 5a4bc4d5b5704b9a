"""What the HTML report holds and withholds, and how it says it was made."""

import html
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import polite_tui
from polite_tui.build.embedder import Embedder
from polite_tui.build.steps import Steps
from polite_tui.questions.growing import find_clusters
from polite_tui.questions.queries import selections_of
from polite_tui.questions.search import search
from polite_tui.study import Study
from tests.export.planted import HEADER, TEAMS, scored
from tests.support import ROWS, notes_of, open_rows, write_csv

HOSTILE = "</script><img src=x onerror=alert(1)>"


def test_texts_labels_and_notes_stay_text(recipe, page_of, browse):
    # The long ending makes the requests near copies, so varied texts are added to confirm something.
    varied = [(text, "polite" if score > 0 else "impolite") for text, score, _ in scored()["rows"]]
    pairs = [(f"{text} {HOSTILE}", label) for text, label in ROWS[:40]] + varied
    rows = [(text, f"{label}{HOSTILE}", HOSTILE * (n % 2)) for n, (text, label) in enumerate(pairs)]
    study = Study.open(replace(recipe, source=str(write_csv("rows.csv", rows, HEADER[:3]))), print)
    notes, built = notes_of(study), study.build()
    for picked in (*find_clusters(built, "please_0"), search(built, selections_of("could you", "would you"))):
        notes.change(picked.subject, marked=True, name=f"name{HOSTILE}", note=f"note{HOSTILE}")
    asked = ["--by", "team", "--column", "team", "--title", HOSTILE, "--description", HOSTILE]
    page = browse(page_of(*asked, rows=rows, header=HEADER[:3]))
    assert {page.title(), page.inner_text("h1"), page.inner_text("#description")} == {HOSTILE}
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.locator("#marked blockquote").all_inner_texts() == [f"note{HOSTILE}"] * 2
    assert page.locator("#marked figure svg").count() == 1
    assert f"polite{HOSTILE}" in page.inner_text("#corpus")
    assert f"polite{HOSTILE}" in page.inner_text("#summary")
    assert f"? {HOSTILE}" in page.inner_text("#marked")


def test_no_sentences_leaves_them_out(recipe, page_of):
    study = open_rows(recipe, TEAMS, HEADER)
    notes_of(study).change(find_clusters(study.build(), "please_0")[0].subject, marked=True, note="my note")

    def sentences_in(page):
        shown = html.unescape(re.sub(r"<[^>]*>", "", page))
        return [text for text, _ in ROWS if text in shown]

    assert sentences_in(page_of())
    assert not sentences_in(bare := page_of("--no-sentences"))
    assert all(part in bare for part in ("my note", "“IG” is how well", "one-sided binomial test"))


def test_other_columns_appear_only_when_asked_for(page_of):
    assert not re.search("secret|team0", page_of())
    assert "author: secret" in page_of("--column", "author")
    grouped = page_of("--by", "team")
    assert ("team0" in grouped, "secret" in grouped) == (True, False)


@pytest.mark.parametrize("is_built", [False, True])
def test_its_command_names_no_folder_and_makes_the_same_page_beside_it(
    run, options, model, tmp_path, own_cache, is_built
):
    Path("private").mkdir()
    file = write_csv(tmp_path / "private" / "my rows.csv", TEAMS, HEADER)
    corpus = ["-c", file, *options[2:], "--seed", "2", "--min-count", "5"]
    if is_built:
        run("build", *corpus)
    page = run("report", *corpus, "--no-sentences", "--by", "team", "--title", "Ann's study")
    assert all(part in page for part in ("seed was 2.", "@article{benjamini"))
    assert ("5 training uses or more" in page, "words and phrases alone" in page) == (is_built, not is_built)
    assert not any(folder in page for folder in ("private", str(model.parent)))
    assert "a folder that holds my rows.csv and tiny." in page
    shutil.move(file, ".")
    shutil.copytree(model, model.name)
    shutil.rmtree(own_cache)
    (commands,) = re.findall(r'<pre id="command">(.*?)</pre>', page, re.DOTALL)
    for command in html.unescape(commands).splitlines():
        run(*shlex.split(command)[1:])
    assert Path("repeated.html").read_text(encoding="utf-8") == page


def test_without_a_build_it_loads_no_encoder_and_says_what_one_would_add(run, own_cache, monkeypatch):
    monkeypatch.setattr(Steps, "build", lambda _: pytest.fail("It built."))
    monkeypatch.setattr(Embedder, "load", lambda _: pytest.fail("It loaded the encoder."))
    write_csv("rows.csv", **scored())
    said = run("report", "-c", "rows.csv", "--by", "team", "-o", "a.html", stderr=True)
    page = Path("a.html").read_text(encoding="utf-8")
    assert said.count("polite-tui build") == 1
    for added in ("wordings of like meaning", "between a word", "accuracy of classifiers"):
        assert (added in said, page.count(added)) == (True, 1)
    assert re.findall(r'<section id="(\w+)"', page) == ["findings", "contrasts", "groups", "corpus", "made"]
    assert not re.search("language model|bert-base|devlin", page, re.IGNORECASE)


def test_a_marked_tree_is_built_again_rather_than_lost(run, recipe, options, monkeypatch, tmp_path):
    study = open_rows(recipe, TEAMS, HEADER)
    notes_of(study).change(find_clusters(study.build(), "please_0")[0].subject, marked=True, note="my note")
    monkeypatch.setenv("POLITE_TUI_CACHE", str(tmp_path / "emptied"))
    page = run("report", "-c", study.recipe.source, *options[2:])
    assert all(part in page for part in ("my note", "“IG” is how well", "polite-tui build -c"))


def test_the_page_needs_no_manual(page_of, browse):
    page = browse(page_of("--by", "team", **scored()))
    prose = " ".join(page.locator("p, dl, table").all_inner_texts())
    assert not re.findall(r"--\w+|[Dd]ev\b|[Dd]esign|publ\.|calibration|quartiles|out of fold", prose)
    models = page.locator("#accuracy tbody tr")
    assert "strategies" in models.filter(has_text="clusters-best").locator("td").nth(1).inner_text()
    for explained in ("Macro-F1 gives", "Length is the number of words", "Outcome: The group's mean score."):
        assert explained in prose
    strategies = page.locator("#groups td[data-title=Strategy]").all_inner_texts()
    assert set() < set(strategies) <= set(page.locator("#groups dt").all_inner_texts())


def test_the_citation_has_the_year_of_the_release(page_of):
    citation = (Path(__file__).parents[2] / "CITATION.cff").read_text(encoding="utf-8")
    (year,) = re.findall(r"date-released: (\d+)", citation)
    assert f"title = {{polite-tui}},\n  year = {{{year}}}," in page_of()


def test_the_methods_describe_only_what_the_page_has(page_of):
    terms = ("“Beyond” is", "The main findings were chosen", "binomial test", "A marked query")
    full = page_of(**scored())
    assert [term in full for term in terms] == [True, True, False, False]
    bare = page_of(**scored(effects={}))
    assert not any(term in bare for term in terms)


def test_each_count_says_what_it_counts(page_of, browse):
    corpus = scored()
    corpus["rows"] += corpus["rows"][:10]
    counted = " ".join(browse(page_of(**corpus)).inner_text("#corpus").split())
    assert "370 texts were read" in counted
    assert "360 distinct texts have a score. The findings and the contrasts count these." in counted


def test_a_corpus_without_labels_claims_no_test(page_of):
    page = page_of(rows=[row[:1] for row in ROWS], header=["text"])
    assert "They have no labels" in page
    assert not re.search("permutation|Classifiers|benjamini", page)


def test_many_labels(page_of):
    page = page_of(rows=[(text, "abcd"[n % 4]) for n, (text, _) in enumerate(ROWS)], header=HEADER[:2])
    assert "60 a, 60 b, 60 c, 60 d." in page
    assert 'id="listed"' in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "study.pdf"], "ends in .html"),
        (["-o", "mine.html"], "--force"),
        (["--column", "x"], "there are: none"),
    ],
)
def test_mistakes(run, options, arguments, cause):
    Path("mine.html").write_text("mine")
    assert cause in run("report", *options, *arguments, status=2)
    assert Path("mine.html").read_text() == "mine"


def test_a_study_of_lists_names_its_settings_and_takes_a_title(settings):
    study = polite_tui.from_texts(*zip(*ROWS, strict=True), settings=settings)
    study.build().report("study.html", title="Our requests", description="A model wrote them.")
    page = html.unescape(Path("study.html").read_text(encoding="utf-8"))
    assert "polite_tui.Settings(model='tiny'" in page
    assert all(part in page for part in ("<title>Our requests<", ">A model wrote them.<"))
