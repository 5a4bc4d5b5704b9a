from dataclasses import replace
from pathlib import Path

import pytest

from tests.cli.test_questions import HEADER, TEAMS
from tests.support import AWKWARD, write_csv


@pytest.fixture
def teams(recipe):
    return replace(recipe, source=str(write_csv("teams.csv", TEAMS, HEADER)))


async def test_the_hits_follow_the_query_and_a_second_gives_two_sides(using, teams):
    async with using(teams, size=(80, 24)) as user:
        await user.press("5")
        await user.type("could|")
        assert "needs a word on each side" in user.screen_text
        await user.type("would you")
        assert all(part in user.screen_text for part in ("120 of 240", "a single test", "senses"))
        await user.press("enter", "r", "enter")
        assert "team: kind" in user.screen_text
        await user.press("escape", "v")
        await user.type("why")
        assert [pane.rows.count for pane in user.tab.sides.panes] == [120, 60]
        await user.press("ctrl+u", "escape", "escape")
        assert user.tab.HEADING == "Explore"


async def test_a_query_is_marked_noted_listed_and_exported_as_a_single_test(using, teams):
    async with using(teams) as user:
        await user.press("5")
        await user.type("^ please")
        await user.press("enter", "space", "n")
        await user.type("my hunch")
        await user.press("enter", "e", "enter")
        assert "★ ✎ “my hunch”" in user.screen_text
        exported = Path("search.md").read_text()
        assert ("my hunch" in exported, "single test" in exported, "confirmed" in exported) == (
            True,
            True,
            False,
        )
    assert "team" not in Path("data/notes.json").read_text().replace("teams.csv", "")
    async with using(teams) as user:
        await user.press("2", "v", "v", "v", "v")
        assert (user.tab.subject.contrast.a.n, user.tab.examples.rows.count) == (120, 120)


async def test_awkward_queries_stay_text(using):
    async with using() as user:
        await user.press("5")
        for text in AWKWARD[:5]:
            await user.press("ctrl+u")
            await user.paste(text)
            assert text in user.screen_text


async def test_groups_with_their_contrasts_and_sides(using, teams):
    async with using(teams, size=(80, 24)) as user:
        await user.press("6")
        assert all(part in user.screen_text for part in ("By team · 3 groups", "100% polite", "kind : a"))
        assert [pane.rows.count for pane in user.tab.sides.panes] == [120, 60]
        await user.press("enter", "j", "j")
        chosen = user.tab.between.contrasts[2]
        with_strategy = [round(side.n * side.mean) for side in (chosen.a, chosen.b)]
        assert [pane.rows.count for pane in user.tab.sides.panes] == with_strategy
        await user.press("b", "e", "enter")
        assert "teams.csv by team" in Path("groups.md").read_text()


async def test_groups_are_picked_crossed_and_given_queries_by_key(using, recipe):
    rows = [(*row[:3], 20 + n % 50) for n, row in enumerate(TEAMS)]
    source = write_csv("staff.csv", rows, (*HEADER[:3], "age"))
    async with using(replace(recipe, source=str(source)), size=(80, 24)) as user:
        user.app.clear_notifications()
        await user.press("6", "p", "a", "enter")
        assert all(part in user.screen_text for part in ("By age · 5 groups", "30 to 39"))
        await user.press("z")
        assert "words" in user.screen_text
        await user.press("z")
        await user.press("x", "t", "enter", "slash")
        await user.type("why|")
        await user.press("enter")
        assert all(part in user.screen_text for part in ("By age × team · 15 groups", "was not added"))
        await user.press("slash", "backspace", "enter", "enter", "j")
        assert user.tab.subject.contrast.strategy == "why"
        assert "was not added" not in user.screen_text
        await user.press("d", "x", "enter")
        assert (user.tab.report.found.title, user.tab.report.found.query_contrasts) == ("age", [])


async def test_a_contrast_between_groups_is_marked_noted_and_exported(using, teams):
    async with using(teams) as user:
        await user.press("6", "enter", "space", "j", "j", "space", "n")
        await user.type("in a rate")
        await user.press("enter")
        assert "★ ✎ kind : " in user.screen_text
    async with using(teams) as user:
        await user.press("6", "e", "enter")
        exported = Path("groups.md").read_text()
        assert all(part in exported for part in ("“in a rate”", "against a", "Differences in rates"))


async def test_all_hits_are_previewed_in_part_and_saved_whole(using, corpus_file):
    async with using() as user:
        await user.press("5", "_", "enter", "e", "ctrl+r", "ctrl+r")
        hits = len(user.app.main.tab.answer.report.hits)
        await user.press("ctrl+u")
        await user.paste(str(corpus_file))
        await user.press("enter")
        assert "never replaced" in user.notices
        await user.press("ctrl+u")
        await user.paste("hits.csv")
        await user.press("enter")
        assert len(Path("hits.csv").read_text().splitlines()) - 1 == hits > 2000


async def test_every_tab_copes_without_labels(using, recipe):
    path = write_csv("plain.csv", [(row[0], row[2]) for row in TEAMS], ("text", "team"))
    async with using(replace(recipe, source=str(path))) as user:
        user.app.clear_notifications()
        await user.press(
            "enter", "j", "space", "x", "y", "m", "tab", "a", "m", "r", "d", "a", "enter", "escape"
        )
        assert user.explore.subject.branch.node.kind == "senses"
        for keys in (["1", "t"], ["t", "c", "a"], ["escape", "2"], ["v"], ["4"], ["5", "s"]):
            await user.press(*keys)
            assert "labels" in user.screen_text, keys
            assert "--label-column" in user.screen_text, keys
        await user.press("escape", "space", "s", "alt+6", "1", "e", "enter")
        assert "Queries without a test" in Path("clusters.md").read_text()
        assert "Error" not in user.notices


async def test_the_column_picker_previews_and_shows_the_command(using, recipe):
    write_csv("bare.csv", [row[:3] for row in TEAMS[1:]], TEAMS[0][:3])
    async with using(replace(recipe, source="bare.csv"), size=(80, 24)) as user:
        dialog = user.app.screen
        dialog.fields["no_header"].value = True
        await user.settle()
        assert "could be in column 2 or 3" in user.screen_text
        dialog.fields["label_column"].value = "2"
        dialog.fields["where"].value = "3!=b"
        await user.settle()
        assert "impolite 60, polite 120" in user.screen_text
        await user.press("ctrl+y", "ctrl+s")
        assert user.app.clipboard.startswith(
            "polite-tui bare.csv --no-header --label-column 2 --where '3!=b'"
        )
        assert user.app.main.state.corpus.label_counts == {"impolite": 60, "polite": 120}
        await user.press("O")
        assert user.app.screen.recipe == user.app.main.state.recipe
