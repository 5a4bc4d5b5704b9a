"""The report opens with what was studied and what was found."""

import json
import re
from dataclasses import replace

import pytest

from polite_tui.questions.findings import Findings
from polite_tui.questions.overview import Overview
from tests.export.planted import EFFECTS, conversations, scored, three_labels

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}


def texts_of(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_the_first_screen_names_the_material_and_the_findings(page_of, browse, screen):
    corpus = scored() | {"header": ("text", "warmth", "team")}
    asked = ["--score-column", "warmth", "--title", "Warm words", "--description", "A model wrote them."]
    page = browse(page_of(*asked, **corpus), viewport=screen)
    opening = page.inner_text("header")
    assert opening.startswith("Warm words\n\nA model wrote them.")
    assert "the score of 360 texts from rows.csv. The scores, from the column “warmth”, run from" in opening
    assert "need not cause it" in opening
    assert texts_of(page, "#summary li") == [
        "Texts with “thanks” or “please” score higher.",
        "Texts with “why” or “don't” score lower.",
    ]
    summary = page.locator("#summary").bounding_box()
    assert summary["y"] + summary["height"] < screen["height"]


def test_each_finding_has_the_overviews_figure_two_real_examples_and_a_link(page_of, browse, run, options):
    corpus = scored()
    page = browse(page_of(**corpus))
    rows = json.loads(run("overview", "-c", "rows.csv", *options[2:], "--json"))["rows"]
    findings = page.locator(".findings > li").all()
    assert {row["query"] for row in rows} == set(EFFECTS)
    score_of = {text: score for text, score, _ in corpus["rows"]}
    mean = sum(score_of.values()) / len(score_of)
    for row, finding in zip(rows, findings, strict=True):
        word, is_rising = row["query"], row["effect"] > 0
        leaning = f"{'higher' if is_rising else 'lower'}, by {abs(row['effect']):.2f}"
        assert texts_of(finding, ".claim") == [f"Texts with “{word}” score {leaning}."]
        assert f"{row['n']} texts have it" in finding.inner_text()
        assert finding.locator(".estimate svg").is_visible()
        examples = set(texts_of(finding, ".sentences span[dir]"))
        assert [score_of[text] > mean for text in examples] == [is_rising] * 2
        assert texts_of(finding, "mark") == [word] * 2
        finding.locator(".own").click()
        assert page.inner_text(":target") == finding.inner_text()


def test_every_link_leads_to_one_place(page_of, browse):
    page = browse(page_of("--by", "team"))
    places = page.eval_on_selector_all("[id]", "all => all.map((each) => `#${each.id}`)")
    links = page.eval_on_selector_all("a[href^='#']", "all => all.map((each) => each.hash)")
    assert len(set(places)) == len(places)
    assert any(link.startswith("#row-") for link in links)
    assert set(links) <= set(places)


def test_a_finding_opens_the_contrast_whose_number_it_gives(page_of, browse):
    page = browse(page_of())
    links = page.locator(".findings a[href^='#row-']").all()
    assert links
    for link in links:
        link.click()
        page.wait_for_selector("tr:target + .opened")
        assert page.inner_text("tr:target .place") == link.inner_text().split()[-1]


def test_sides_that_no_name_tells_apart_come_last_and_say_so(page_of, browse, monkeypatch):
    listed = Findings.listed

    def with_the_first_alike(*given):
        first, *others = listed(*given)
        return [replace(first, b=replace(first.b, wording=first.a.wording)), *others]

    monkeypatch.setattr(Findings, "listed", with_the_first_alike)
    page = browse(page_of(**scored()))
    says_so = ["no phrase tells these sides apart" in row for row in texts_of(page, ".lead")]
    assert (says_so[0], says_so[-1], says_so) == (False, True, sorted(says_so))


def test_punctuation_is_in_the_table_and_the_filter_finds_it(page_of, browse):
    corpus = scored()
    corpus["rows"] = [
        (text + (" :)" if score > 1 else "??" if score < -1 else "?"), score, team)
        for text, score, team in corpus["rows"]
    ]
    page = browse(page_of(**corpus))
    assert page.inner_text("#download") == f"Download all {page.locator('#listed summary').count()} as CSV"
    for mark in ("??", ")"):
        page.fill("input", mark)
        assert {mark in names for names in texts_of(page, "#listed td.names:visible")} == {True}


def test_the_opening_leaves_out_a_finding_that_is_unsteady(page_of, browse, monkeypatch):
    chosen = Overview.of

    def with_unsteady_thanks(*given, **named):
        found = chosen(*given, **named)
        rows = [replace(row, stability=0.4) if row.query == "thanks" else row for row in found.rows]
        return replace(found, rows=rows)

    monkeypatch.setattr(Overview, "of", with_unsteady_thanks)
    page = browse(page_of(**scored()))
    assert texts_of(page, "#summary a") == ["“please”", "“why”", "“don't”"]
    assert texts_of(page, ".findings > li:has-text('is unsteady') .claim b") == ["“thanks”"]


def test_a_scored_sentence_shows_its_score_even_without_a_label(page_of, browse):
    outcomes = browse(page_of(**scored())).locator(".sentences .outcome").all_text_contents()
    assert outcomes
    assert all(re.fullmatch(r"score [+−]\d\.\d\d", each) for each in outcomes)


def test_each_of_three_labels_has_its_own_findings(page_of, browse):
    page = browse(page_of(**three_labels()))
    assert "The labels are “anger”, “calm” and “joy”." in page.inner_text("header")
    assert set(texts_of(page, "#summary li")) == {
        f"Texts with “{word}” are more often labelled “{label}”."
        for word, label in (("thanks", "joy"), ("why though", "anger"), ("please", "calm"))
    }
    assert texts_of(page, "#findings h3") == [f"The label “{name}”" for name in ("anger", "calm", "joy")]
    assert all("percentage points" in claim for claim in texts_of(page, ".claim"))
    assert page.locator("#listed .label").count() == page.locator("#listed summary").count()


def test_conversations_name_their_unit_and_controls(page_of, browse):
    asked = ["--conversation-column", "talk", "--speaker-column", "speaker", "--control", "age"]
    page = browse(page_of(*asked, **conversations()))
    opening = page.inner_text("header")
    assert "320 turns by 160 speakers in 80 conversations" in opening
    assert "160 participants; a participant is one speaker in one conversation" in opening
    assert "They allow for length, age, talk and speaker." in opening
    assert texts_of(page, "#summary li") == ["Participants who write “thanks” score higher."]
    assert "The turn before: So " in page.inner_text(".findings .sentences")
    assert "Participants" in texts_of(page, "#listed th")
    assert "The turn before" not in page_of(*asked, "--no-sentences", **conversations())


def test_with_nothing_confirmed_the_page_says_why_and_states_no_finding(page_of, browse):
    page = browse(page_of(**scored(effects={})))
    assert page.inner_text("#summary").startswith("No word or phrase stands out. None of ")
    assert "would need a difference of" in page.inner_text("#summary")
    assert page.locator("#findings, #contrasts, script").count() == 0
