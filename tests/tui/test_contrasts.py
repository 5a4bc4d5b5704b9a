from dataclasses import replace
from pathlib import Path

from tests.support import AWKWARD, POLITE, ROWS, write_csv


def listed(user):
    return [contrast for _, contrast in user.tab.contrasts.lines]


async def test_a_contrast_shows_both_sides(using):
    async with using(size=(80, 24)) as user:
        await user.press("2", "v", "f")
        await user.type("plea")
        await user.press("enter", "t")
        assert {(each.kind, "please" in each.words) for each in listed(user)} == {("phrase", True)}
        chosen = user.tab.subject.contrast
        assert [pane.rows.count for pane in user.tab.sides.panes] == [chosen.a.n, chosen.b.n]
        assert all(part in user.screen_text for part in (chosen.a.wording, chosen.b.wording, "●"))
        await user.press("enter", "enter")
        assert f"Labelled {chosen.lean}" in user.screen_text


async def test_folding_filters_and_punctuation(using):
    async with using() as user:
        await user.press("2", "v")
        folded = listed(user)
        await user.press("l")
        assert len(listed(user)) > len(folded)
        await user.press("j", "h")
        assert (listed(user), user.tab.subject.contrast) == (folded, folded[0])
        await user.press("a")
        assert {each.lean for each in listed(user)} == {"impolite"}
        await user.press("escape", "u")
        assert not all(each.confirmed for each in listed(user))
        assert not any(each.word == "," for each in listed(user))
        await user.press("p")
        assert any(each.word == "," for each in listed(user))


async def test_a_sense_opens_in_its_tree_and_t_switches_back(using):
    async with using() as user:
        await user.press("2", "v", "t", "t")
        chosen = user.tab.subject.contrast
        await user.press("enter", "y", "m", "m", "c")
        assert user.explore.subject.branch.against_sibling == chosen
        await user.type(POLITE)
        assert "please·" in user.screen_text
        await user.press("escape", "t")
        assert (user.explore.subject.branch.node.word, user.explore.subject.branch.node.kind) == (
            chosen.word,
            "gain",
        )
        assert "please·" not in user.screen_text


async def test_a_contrast_is_marked_noted_replicated_and_exported(using, corpus_file):
    async with using() as user:
        await user.press("2", "v", "t", "space", "n")
        await user.type("mine")
        await user.press("enter", "x")
        await user.paste(str(corpus_file))
        await user.press("enter")
        assert user.tab.subject.contrast.cross.effect == user.tab.subject.contrast.effect
        assert "★ ✎" in user.screen_text
        await user.press("e", "enter")
        assert "“mine”" in Path("contrasts.md").read_text()


async def test_awkward_text_and_a_corpus_without_findings(using, recipe):
    rows = [(f"{AWKWARD[n % 7]} {text}", "ab"[n // 4 % 5 % 2]) for n, (text, _) in enumerate(ROWS[:104])]
    async with using(replace(recipe, source=str(write_csv("noise.csv", rows)))) as user:
        await user.press("2", "v")
        assert "would need a difference" in " ".join(user.screen_text.replace("┃", "").split())
        await user.press("u", "p", "f")
        await user.type("[")
        assert "see [/" in user.screen_text


async def test_one_dialog_shows_and_changes_the_design(using, recipe):
    rows = [(*row, "ab"[n // 8 % 2], n) for n, row in enumerate(ROWS)]
    source = str(write_csv("teams.csv", rows, ("text", "label", "team [/b]", "n")))
    async with using(replace(recipe, source=source), size=(80, 24)) as user:
        await user.press("2", "v")
        assert "240 texts · length held constant · not used: team [/b], n" in user.screen_text
        await user.press("U")
        assert all(part in user.screen_text for part in ("does not go with the outcome", "a measure may be"))
        await user.press("u", "u", "space", "j", "space")
        assert "given with --control" in user.screen_text
        await user.press("ctrl+s")
        settings = user.app.main.state.recipe.settings
        assert (settings.unit, settings.control, settings.ignore) == ("row", ("team [/b]",), ("length",))
        assert "240 rows · team [/b] held constant · not used: length, n" in user.screen_text


async def test_the_overview_leads_to_its_contrasts_and_to_a_search(using):
    async with using(size=(80, 24)) as user:
        await user.press("2")
        row = user.tab.overview_pane.row
        assert all(part in user.screen_text for part in ("variance; all words", row.wording))
        assert user.tab.hits.rows.count == row.n
        await user.press("enter")
        assert "^ please" in [each.a.query for each in listed(user)]
        await user.press("escape", "S")
        assert user.tab.fields[0].value == row.query
