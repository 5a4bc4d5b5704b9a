import pytest
from rich.cells import cell_len

from polite_tui.questions.vocabulary import uses_of_rung
from polite_tui.tui.style import in_place_of


@pytest.mark.parametrize(
    ("written", "rung", "expected"),
    [
        ("Gotta", "have to", "Have to"),
        ("BTW", "by the way", "BY THE WAY"),
        ("idk", "i don't know", "I don't know"),
        ("'ll", "will", " will"),
    ],
)
def test_a_rung_is_written_to_fit_the_sentence(written, rung, expected):
    assert in_place_of(written, rung) == expected


async def test_taking_a_phrase_rescores_the_sentence(using):
    async with using() as user:
        await user.type("cDon't fix it")
        await user.press("home", "ctrl+o")
        rungs = [word for word, _ in user.app.screen._pane.neighbours]
        await user.press(*["up"] * (rungs.index("don't") - rungs.index("do not")), "enter")
        assert user.explore.classifier.result.text == "Do not fix it"


async def test_a_phrase_is_counted_in_the_corpus_and_has_a_ladder_but_no_tree(using):
    async with using() as user:
        opened = user.tab.state.study
        uses = uses_of_rung(opened, "fix the")
        assert len(uses) == sum(text.lower().count("fix the") for text in opened.corpus.texts) > 0
        assert not uses_of_rung(opened, "the fix")
        assert not uses_of_rung(opened, "fix qqzx")
        await user.press("3")
        await user.type("going to")
        await user.press("enter")
        assert "gonna" in user.screen_text
        assert "A phrase has a ladder" in user.screen_text
        await user.press("t")
        assert "Only a word has a tree" in user.notices


async def test_the_typed_sentence_chooses_the_sense(using):
    async with using() as user:
        await user.type("cHard to please her")
        await user.press(*["left"] * 6, "ctrl+o")
        assert "delight" in user.screen_text
        assert "kindly" not in user.screen_text


async def test_japanese_neighbours_line_up_and_english_comes_back(using):
    async with using() as user:
        await user.press("3")
        await user.paste("ですわ")
        assert "ますわ" in user.screen_text
        assert "built-in Japanese vectors" in user.screen_text
        assert set(map(cell_len, user.screen_text.splitlines())) == {140}
        await user.press("ctrl+u")
        await user.paste("dude")
        assert "Same register" in user.screen_text
