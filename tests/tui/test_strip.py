from dataclasses import replace

from textual import events

from polite_tui.userdata.history import History
from tests.support import IMPOLITE, ROWS, write_csv

SIGNED = [(f"{text}\n-- \nLamps [/b] Ltd", label) for text, label in ROWS]


async def test_the_column_picker_previews_what_is_stripped_and_the_choice_is_remembered(using, recipe):
    write_csv("mail.csv", SIGNED, ("said", "label"))
    async with using(replace(recipe, source="mail.csv"), size=(80, 24)) as user:
        written, _, own = user.screen_text.partition("As written")[2].partition("Stripped")
        assert "[/b] Ltd" in written
        assert ROWS[0][0] in own
        assert "Lamps" not in own
        user.app.screen.fields["strip"].value = ("none",)
        await user.settle()
        await user.press("ctrl+y", "ctrl+s")
        assert "--strip none" in user.app.clipboard
        assert all("Lamps" in text for text in user.app.main.state.corpus.texts)
    assert History.load().last_recipe().reading.strip == ("none",)


async def test_the_original_of_an_example_is_a_key_away(using, recipe):
    async with using(replace(recipe, source=write_csv("mail.csv", SIGNED))) as user:
        user.app.main.explore.examples.enter()
        await user.press("enter")
        assert "Lamps" not in user.screen_text
        await user.press("o")
        assert "Lamps [/b] Ltd" in user.screen_text


async def test_the_live_classifier_reads_the_writers_own_words(using, recipe):
    async with using(recipe) as user:
        pane = user.app.main.explore.classifier
        await user.press("c")
        pane.field.post_message(events.Paste(f"{IMPOLITE}\n-- \nLamps Ltd"))
        await user.settle()
        assert pane.result.text == IMPOLITE
        await user.press("up")
        assert pane.field.value.endswith("Lamps Ltd")
        pane.field.set(f"<p>{IMPOLITE}</p>")
        await user.settle()
        assert pane.result.text == IMPOLITE
        assert "This leaves out HTML markup" in user.screen_text
