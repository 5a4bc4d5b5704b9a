"""The HTML report, as text and in a real browser."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import polite_tui
from polite_tui.study.hits import selections_of
from polite_tui.study.lookup import find_clusters
from polite_tui.study.search import search
from tests.support import ROWS, notes_of, open_rows, write_csv

HOSTILE = "</script><img src=x onerror=alert(1)>"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TEAMS = [(text, label, f"team{n % 3}", f"secret{n}") for n, (text, label) in enumerate(ROWS)]
HEADER = ("text", "label", "team", "author")


@pytest.fixture
def page_of(run, options):
    def write(*arguments, rows=TEAMS, header=HEADER):
        write_csv("rows.csv", rows, header)
        return run("report", "-c", "rows.csv", *options[2:], *arguments)

    return write


@pytest.fixture
def browse():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        def visit(html, **context):
            Path("study.html").write_text(html, encoding="utf-8")
            address, page = Path("study.html").resolve().as_uri(), browser.new_page(**context)
            page.on("console", lambda message: problems.append(message.text))
            page.on("pageerror", problems.append)
            page.on("dialog", problems.append)
            page.on("request", lambda request: request.url == address or problems.append(request.url))
            page.goto(address)
            return page

        yield visit
    assert not problems


def test_texts_labels_and_notes_stay_text(recipe, page_of, browse):
    rows = [
        (f"{text} {HOSTILE}", f"{label}{HOSTILE}", HOSTILE * (n % 2)) for n, (text, label) in enumerate(ROWS)
    ]
    builder = open_rows(recipe, rows, HEADER[:3])
    notes, built = notes_of(builder), builder.build()
    for picked in (*find_clusters(built, "please_0"), search(built, selections_of("could you", "would you"))):
        notes.change(picked.subject, marked=True, name=f"name{HOSTILE}", note=f"note{HOSTILE}")
    page = browse(page_of("--by", "team", "--column", "team", rows=rows, header=HEADER[:3]))
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.locator("#marked blockquote").all_inner_texts() == [f"note{HOSTILE}"] * 2
    assert page.locator("#marked figure svg").count() == 1
    assert f"polite{HOSTILE}" in page.inner_text("#corpus")
    assert f"? {HOSTILE}" in page.inner_text("#marked .sentences")


def test_the_table_sorts_and_filters(page_of, browse):
    page = browse(page_of())
    rows = page.locator("#listed tbody:visible")

    def differences():
        return [float(text.replace("−", "-")) for text in rows.locator(".number > b").all_inner_texts()]

    everything = differences()
    assert everything != sorted(everything)
    page.click("text=Difference >> xpath=self::button")
    assert differences() == sorted(everything)
    page.fill("input", "please")
    assert 0 < rows.count() < len(everything)
    assert all("please" in text.lower() for text in rows.locator("summary").all_inner_texts())


def test_a_row_opens_on_a_phone_without_scripts(page_of, browse):
    page = browse(page_of("--by", "team"), java_script_enabled=False, viewport={"width": 360, "height": 640})
    sentences = page.locator("#listed .sentences:visible")
    assert (sentences.count(), page.is_visible("#controls")) == (0, False)
    page.click("summary")
    assert sentences.count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_no_sentences_leaves_them_out(recipe, page_of):
    builder = open_rows(recipe, TEAMS, HEADER)
    notes_of(builder).change(
        find_clusters(builder.build(), "please_0")[0].subject, marked=True, note="my note"
    )

    def sentences_in(html):
        shown = re.sub(r"<[^>]*>", "", html)
        return [text for text, _ in ROWS if text in shown]

    assert sentences_in(page_of())
    assert not sentences_in(bare := page_of("--no-sentences"))
    assert "my note" in bare


def test_other_columns_appear_only_when_asked_for(page_of):
    assert not re.search("secret|team0", page_of())
    assert "author: secret" in page_of("--column", "author")
    grouped = page_of("--by", "team")
    assert ("team0" in grouped, "secret" in grouped) == (True, False)


def test_its_command_makes_the_same_page(page_of, run):
    page = page_of("--seed", "2", "--min-count", "5", "--no-sentences", "--by", "team")
    assert all(part in page for part in ("The seed was 2.", "5 training uses or more", "@article{benjamini"))
    (command,) = re.findall(r"<pre>polite-tui (.*)</pre>", page)
    run(*shlex.split(command))
    assert Path("study.html").read_text(encoding="utf-8") == page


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


def test_a_study_of_lists_names_its_settings(settings):
    polite_tui.from_texts(*zip(*ROWS, strict=True), settings=settings).report("study.html")
    assert "polite_tui.Settings(model=" in Path("study.html").read_text(encoding="utf-8")
