"""The report's table in a real browser: links, the filter, a phone, the dark theme and paper."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.export.planted import conversations, scored

needs_pdftotext = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")


@pytest.fixture
def report(page_of):
    return page_of("--by", "team", **scored())


def shown_words(page):
    return page.locator("#listed td.word:visible").all_inner_texts()


def order_of(page):
    heading = page.locator("th[aria-sort]")
    return heading.inner_text(), heading.evaluate("heading => getComputedStyle(heading, '::after').content")


def printed(page):
    """Give the text of each page of the PDF, on one line."""
    page.pdf(path="study.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", "study.pdf", "-"], encoding="utf-8")
    return [" ".join(sheet.split()) for sheet in text.split("\f")]


def test_the_table_sorts_and_its_opening_order_comes_back(report, browse):
    page = browse(report)

    def differences():
        shown = page.locator("#listed .number > b:visible").all_inner_texts()
        return [float(text.replace("−", "-")) for text in shown]

    opening = differences()
    assert opening != sorted(opening)
    assert order_of(page) == ("No.", '"\xa0↑"')
    page.click("th[data-sort=difference]")
    rising = differences()
    assert (rising, len(rising)) == (sorted(rising), page.locator("#listed summary").count())
    assert len(rising) > len(opening)
    page.press("th[data-sort=difference]", "Enter")
    page.reload()
    assert (differences(), order_of(page)) == (rising[::-1], ("Effect", '"\xa0↓"'))
    page.click("th[data-sort=number]")
    assert differences() == opening


def test_the_filter_ignores_quotation_marks_and_survives_a_reload(report, browse):
    page = browse(report)
    for typed, word in (('"please"', "please"), ("“Please”", "please"), ("don’t", "don't")):
        page.fill("input", typed)
        assert word in shown_words(page)
        assert "thanks" not in shown_words(page)
    before = shown_words(page)
    page.reload()
    assert (page.input_value("input"), shown_words(page)) == ("don’t", before)
    page.fill("input", "zebra")
    assert "finds 0 of" in page.inner_text("output")


def test_the_filter_matches_only_what_is_visible(report, browse):
    page = browse(report)
    for typed, words in (("'t", {"don't"}), ("thou", {"though", "why"}), ("t", {"don't"}), ("phrase", set())):
        page.fill("input", typed)
        assert set(shown_words(page)) <= words | {"so", "."}
        assert bool(shown_words(page)) == bool(words)
    page.fill("input", "high")
    assert shown_words(page) == []


def test_back_keeps_the_filter(report, browse):
    page = browse(report)
    hidden = page.locator(".lead", has=page.locator(".word[data-key=why]")).first.get_attribute("id")
    page.fill("input", "thanks")
    before = shown_words(page)
    page.evaluate("id => location.hash = id", hidden)
    expect(page.locator("input")).to_have_value("")
    page.go_back()
    expect(page.locator("input")).to_have_value("thanks")
    assert shown_words(page) == before
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("input"), shown_words(page)) == ("thanks", before)


@pytest.mark.parametrize("width", [320, 1280])
def test_a_reload_lands_on_the_linked_row_under_its_heads(report, browse, width):
    page = browse(report, viewport={"width": width, "height": 400})
    for row in page.locator(".lead summary").all()[:3]:
        row.click()
    page.locator(".lead").nth(2).locator("+ .opened .own").click()
    linked = page.inner_text("tr:target")
    page.reload()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    heads, row = page.locator("#listed thead").bounding_box(), page.locator("tr:target").bounding_box()
    assert (page.inner_text("tr:target"), round(heads["y"])) == (linked, 0)
    assert -1 <= row["y"] - heads["height"] < 25


FAULTS_OF_LAYOUT = r"""() => {
  const faults = [], range = document.createRange(), page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls");
  for (const each of document.querySelectorAll(".wide, td, th, dd, li, p"))
    if (each.scrollWidth > each.clientWidth + 1) faults.push(`cut: ${each.innerText.slice(0, 40)}`);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode()); ) {
    if (!text.parentElement.checkVisibility() || text.parentElement.closest("svg")) continue;
    // A digest is no word, and is wider than a phone.
    for (const word of text.data.matchAll(/(?<![\p{L}\d])[\p{L}\d]{2,24}(?![\p{L}\d])/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
      if (lines.size > 1) faults.push(`broken: ${word[0]}`);
    }
  }
  return faults;
}"""


@pytest.mark.parametrize(
    ("arguments", "corpus", "section"),
    [
        (["--by", "team"], scored(), "#groups"),
        (
            ["--conversation-column", "talk", "--speaker-column", "speaker"],
            conversations(True),
            "#coordination",
        ),
    ],
)
def test_nothing_is_cut_or_broken_at_any_width(page_of, browse, arguments, corpus, section):
    rows = [(text.replace("thanks", "congratulations"), *cells) for text, *cells in corpus["rows"]]
    page = browse(page_of(*arguments, rows=rows, header=corpus["header"]))
    page.click("summary")
    cells = page.locator(f"{section} td:visible:not(:empty), #accuracy td:visible:not(:empty)")
    count = cells.count()
    assert page.is_visible(f"{section} table >> nth=0")
    for width in (320, 390, 480, 600, 769, 897, 1030, 1089, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        assert (width, page.evaluate(FAULTS_OF_LAYOUT), cells.count()) == (width, [], count)


def test_a_folded_row_is_found_and_has_its_own_figures_and_sentences(report, browse):
    page = browse(report)
    assert "though" not in shown_words(page)
    page.fill("input", "though")
    row = page.locator(".echo:visible", has=page.locator(".word[data-key=though]")).first
    assert re.search(r"\d+\s+against \d+\s+−\d\.\d\d", row.inner_text())
    row.locator("summary").click()
    assert page.locator("#listed .sentences:visible").count() == 2
    assert "though" in page.locator("#listed mark:visible").all_inner_texts()


def test_a_link_reopens_a_folded_row_even_against_the_filter(report, browse):
    page = browse(report)
    page.fill("input", "though")
    page.click(".echo:visible summary")
    page.click("#listed .own:visible")
    link, wording = page.url, page.inner_text("tr:target")
    for address in (link, link.replace("filter=though", "filter=thanks")):
        page.goto("about:blank")
        page.goto(address)
        assert page.inner_text("tr:target") == wording
        assert page.is_visible("tr:target + .opened .sentences >> nth=0")
        assert -1 < page.locator("tr:target").bounding_box()["y"] < page.viewport_size["height"]


def test_the_download_has_every_row_of_the_table(report, browse):
    page = browse(report)
    with page.expect_download() as started:
        page.click("#download")
    started.value.save_as("got.csv")
    rows = list(csv.DictReader(Path("got.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert page.inner_text("#download") == f"Download all {len(rows)} as CSV"
    assert len(rows) == page.locator("#listed summary").count()
    for row in rows:
        shown = page.text_content(f"{row['Link']} .number > b")
        assert shown == f"{float(row['Effect']):+.2f}".replace("-", "−")
        assert page.text_content(f"{row['Link']} .place") == row["No."]
    assert set(page.locator("#listed th").all_inner_texts()) <= set(rows[0])
    assert all(any(row[name] for row in rows) for name in rows[0])
    key = " ".join(row["Key"] for row in rows)
    assert [name for name in rows[0] if f"{name.partition(',')[0]}: " not in key] == ["Key"]


def test_a_phone_without_scripts_keeps_every_figure_and_opens_a_row(report, browse):
    page = browse(report, java_script_enabled=False, viewport={"width": 360, "height": 640})
    sentences = page.locator("#listed .sentences:visible")
    assert (sentences.count(), page.is_visible("#controls")) == (0, False)
    page.click("summary")
    assert sentences.count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    headings = ["No.", "Word", "Wording", "Texts", "Effect", "Beyond", "q"]
    assert page.locator("#listed th:visible").all_inner_texts() == headings
    figures = page.locator("#listed .lead").first.locator(".number:visible").all()
    assert [box["x"] + box["width"] <= 360 for box in (each.bounding_box() for each in figures)] == [True] * 4


def luminance(page, selector, style):
    """This is the relative luminance of WCAG, from 0 for black to 1 for white."""
    selector, colons, part = selector.partition("::")
    colour = page.eval_on_selector(selector, f"each => getComputedStyle(each, '{colons}{part}').{style}")
    channels = [int(each) / 255 for each in re.findall(r"\d+", colour)]
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize(
    ("scheme", "media", "is_dark"),
    [("light", "screen", False), ("dark", "screen", True), ("dark", "print", False)],
)
def test_the_theme_follows_the_reader_and_stays_legible(report, browse, scheme, media, is_dark):
    page = browse(report, color_scheme=scheme)
    page.emulate_media(media=media)
    assert (luminance(page, "body", "backgroundColor") < 0.5) == is_dark
    assert (page.eval_on_selector("figure svg", "svg => getComputedStyle(svg).filter") != "none") == is_dark
    pairs = {"h1": "body", "small": ".opened", "#summary a": "#summary", "mark": "mark"}
    for text, ground in (*pairs.items(), ("input::placeholder", "input")):
        low, high = sorted([luminance(page, text, "color"), luminance(page, ground, "backgroundColor")])
        assert (high + 0.05) / (low + 0.05) >= 4.5


@needs_pdftotext
def test_paper_has_every_row_under_column_heads(report, browse):
    page = browse(report)
    # Tall rows make this small table run over several pages.
    page.add_style_tag(content="#listed tbody td { height: 9cm; }")
    with_rows = [sheet for sheet in printed(page) if re.search(r"\d+ against \d+", sheet)]
    assert len(with_rows) > 1
    assert all("Word Wording Texts Effect Beyond q" in sheet for sheet in with_rows)
    assert len(re.findall(r"\d+ against \d+", " ".join(with_rows))) == page.locator("#listed summary").count()


@needs_pdftotext
def test_paper_keeps_the_plot_with_its_text(report, browse):
    page = browse(report)
    for height in (14, 17, 20, 23):
        page.add_style_tag(content=f"header {{ display: none; }} .findings {{ height: {height}cm; }}")
        (sheet,) = (each for each in printed(page) if "Together, these" in each)
        assert "brackets" in sheet


@needs_pdftotext
def test_paper_keeps_the_findings_the_filter_and_all_six_teams(report, browse):
    page = browse(report)
    page.fill("input", "thanks")
    rates = page.locator("tr", has=page.locator("td:first-child", has_text="gratitude")).inner_text().split()
    sheets = printed(page)
    assert all(claim in sheets[0] for claim in page.locator(".claim").all_inner_texts())
    assert "The filter “thanks” finds" in " ".join(sheets)
    assert len(rates) == 7
    assert " ".join(rates) in " ".join(sheets)
