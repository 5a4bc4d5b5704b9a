from dataclasses import replace

import pytest

from polite_tui.questions.selection import NodeAddress
from polite_tui.tui.explore.views import MapPane
from tests.support import AWKWARD, ROWS, write_csv


async def test_find_a_word_and_walk_its_tree(using):
    async with using() as user:
        tab = user.explore
        await user.type("/yo")
        assert (tab.vocabulary.word, tab.subject.branch.node.word) == ("you", "you")
        await user.press("enter", "j")
        node = tab.subject.branch.node
        assert (node.index, tab.examples.rows.count) == (1, node.n)
        example = tab.examples.example(0)
        assert example.text[example.start : example.end] == "you"
        unfolded = tab.nodes.rows.count
        await user.press("g", "h")
        assert tab.nodes.rows.count == 1
        await user.press("l")
        assert tab.nodes.rows.count == unfolded > 1
        await user.press("escape", "escape")
        assert (tab.vocabulary.finder.value, tab.vocabulary.word) == ("", "you")


async def test_tab_goes_round_the_panes(using):
    async with using() as user:
        tab = user.explore
        for pane in (tab.nodes, tab.examples, tab.classifier, tab.vocabulary):
            await user.press("tab")
            assert pane.has_focus_within


async def test_the_vocabulary_sorts(using):
    async with using() as user:
        entries = {}
        for _ in range(5):
            await user.press("r")
            entries[user.explore.vocabulary.order] = user.explore.state.vocabulary.get(user.explore.word)
        assert entries["share"].counts["impolite"] == 0
        assert entries["gain"].gain == 1
        assert entries["evidence"].confirmed
        assert (entries["alphabet"].word, entries["frequency"].word) == ("!", "?")


async def test_the_concordance_aligns_filters_and_leads_to_other_trees(using):
    async with using(size=(80, 24)) as user:
        examples = user.explore.examples
        await user.press("enter", "enter", "w")
        lines = [line for line in user.screen_text.lower().splitlines()[12:19] if "please" in line[27:]]
        assert len(lines) > 4
        assert len({line.index("please", 27) for line in lines}) == 1
        await user.press("a", "d", "d", "d", "f")
        await user.type("the map")
        await user.press("enter")
        assert [examples.example(row).label for row in range(examples.rows.count)] == ["impolite"] * 6
        await user.press("enter")
        assert "Labelled impolite" in user.screen_text
        await user.press("l", "l", "enter")
        assert (user.explore.subject.branch.node.word, user.explore.subject.branch.node.children) == (
            "the",
            (),
        )
        await user.press("enter", "escape", "x")
        assert (examples.wanted.label, examples.only_mistakes, examples.rows.count) == (None, True, 0)


async def test_why_a_split_splits_and_the_map(using):
    async with using() as user:
        await user.press("enter", "y")
        centres = user.explore.nodes.branch.tree.centres(user.explore.subject.branch.node)
        assert all(centre.text[:30] in user.screen_text for centre in centres)
        assert "opens the text 100% vs 0%" in user.screen_text
        await user.press("m", "j")
        drawn = str(user.app.screen.query_one(MapPane).plot.render())
        assert ("0" in drawn, "·" in drawn, "1" in drawn) == (True, True, False)
        await user.press("enter", "a")
        assert {"+", "−"} & set(str(user.app.screen.query_one(MapPane).plot.render()))
        await user.press("m")
        assert user.explore.examples.has_focus_within


async def test_back_forward_and_reopening_where_it_was_left(using):
    async with using() as user:
        for word in ("you", "map"):
            await user.type(f"/{word}")
            await user.press("enter")
        visited = []
        for key in "[[]":
            await user.type(key)
            visited.append(user.explore.word)
        assert visited == ["you", "please", "you"]
        await user.press("j", "ctrl+l")
    async with using() as user:
        assert (user.explore.state.place, user.explore.subject.branch.node.index) == (
            NodeAddress("you", 1),
            1,
        )
        assert user.app.theme == "textual-light"


async def test_the_mouse_zoom_and_resizing(using):
    async with using() as user:
        tab = user.explore
        await user.pilot.click(tab.nodes.rows, offset=(5, 3))
        await user.settle()
        assert tab.subject.branch.node.id == "please_1"
        await user.press("z")
        assert tab.nodes.outer_size.width == 140
        await user.type("/")
        assert user.app.screen.maximized is None
        for size in ((30, 8), (80, 24)):
            await user.pilot.resize_terminal(*size)
            await user.settle()
        await user.pilot.click(offset=(user.screen_text.index("Patterns"), 0))
        await user.settle()
        assert user.tab.HEADING == "Patterns"


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_users_text_is_shown_as_typed(using, recipe, size):
    labels = ["[/b]", "[red]", ":x:"]
    rows = [(f"{text} please {n}", labels[n % 3]) for n in range(6) for text in AWKWARD]
    async with using(replace(recipe, source=str(write_csv("[b]a.csv", rows + ROWS[:1]))), size) as user:
        await user.press("enter", "enter", "z")
        assert "[b]a.csv" in user.screen_text
        assert "Rows skipped: 1" in user.notices
        user.app.clear_notifications()
        seen = ""
        for _ in range(3):
            seen += user.screen_text
            await user.press("pagedown")
        assert all(text.replace("\x1b", "␛") in seen for text in AWKWARD)
        for key in (
            "z",
            "w",
            "a",
            "enter",
            "escape",
            "y",
            "m",
            "n",
            "escape",
            "e",
            "escape",
            "i",
            "escape",
            "2",
            "4",
        ):
            await user.press(key)
            assert "\x1b" not in user.screen_text
        await user.press("end")
        await user.until(lambda: "[red]" in user.screen_text)
