from dataclasses import replace

from polite_tui.userdata.history import History
from tests.support import ROWS, write_csv


async def test_the_column_picker_previews_what_is_stripped_and_the_choice_is_remembered(using, recipe):
    write_csv(
        "mail.csv", [(f"{text}\n-- \nLamps [/b] Ltd", label) for text, label in ROWS], ("said", "label")
    )
    async with using(replace(recipe, source="mail.csv"), size=(80, 24)) as user:
        assert "Give --strip replies" in " ".join(user.screen_text.replace("┃", " ").split())
        user.app.screen.strip.value = "replies"
        await user.settle()
        written, _, own = user.screen_text.partition("As written")[2].partition("Stripped")
        assert "Lamps [/b]" in written
        assert ROWS[0][0] in own
        assert "Lamps" not in own
        assert "Strip " in own
        await user.press("ctrl+y", "ctrl+s")
        assert "--strip replies" in user.app.clipboard
        assert set(user.app.main.state.corpus.texts) == {text for text, _ in ROWS}
    assert History.load().last_recipe().reading.strip == ("replies",)
