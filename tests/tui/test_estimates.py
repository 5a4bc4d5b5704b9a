from dataclasses import replace

import pandas
import pytest

from polite_tui.analysis.reading.columns import Reading
from tests.talks import talks, teams

pytestmark = pytest.mark.filterwarnings("ignore")


async def test_a_querys_rate_and_effect_in_each_group(using, recipe):
    pandas.DataFrame(teams(0, (1.0, 0.0, -1.0))).to_csv("teams.csv", index=False)
    async with using(replace(recipe, source="teams.csv")) as user:
        await user.press("6", "slash")
        await user.paste("please")
        await user.press("enter", "v")
        expected = user.tab.state.study.compare("please", by="team")
        assert user.tab.estimates.listed == list(expected.by)
        assert all(part in user.screen_text for part in ("in 1,000", "please by team", "the effect differs"))
        assert "p_differs" in user.tab.exports["please by team"](None).render("json")
        await user.press("v")
        assert "against the others" in user.screen_text


async def test_coordination_is_the_third_view_and_a_section_of_the_report(using, recipe):
    pandas.DataFrame(talks(0, 0.3, conversations=60)).to_csv("talks.csv", index=False)
    reading = Reading(conversation_column="talk", speaker_column="who")
    async with using(replace(recipe, source="talks.csv", reading=reading), size=(80, 24)) as user:
        await user.press("6", "v", "v")
        assert "Coordination by role" in user.screen_text
        assert "articles" in user.screen_text
        assert '<section id="coordination">' in user.tab.state.study.page(by=["role"])


async def test_a_query_is_added_to_a_list_which_can_be_noted(using):
    async with using() as user:
        await user.press("5")
        await user.paste("could you")
        await user.press("enter", "L")
        await user.paste("asking")
        await user.press("enter")
        count = len(user.tab.answer.report.hits)
        await user.press("slash")
        await user.paste("list:asking")
        await user.press("enter", "space")
        assert len(user.tab.answer.report.hits) == count > 0
    async with using() as user:
        (note,) = user.tab.state.study.open_notes().marked()
        assert note.subject.title == "list:asking"
