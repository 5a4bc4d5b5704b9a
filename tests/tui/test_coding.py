from pathlib import Path

from tests.support import POLITE


async def new_code(user, name):
    await user.press("n")
    await user.type(name)
    await user.press("enter")


async def test_uses_are_coded_blind_and_show_in_the_tree(using):
    async with using(size=(80, 24)) as user:
        await user.press("/")
        await user.type("please")
        await user.press("enter", "enter", "C")
        coder = user.app.screen.coder
        assert "Coding please · 0 of 240" in user.screen_text
        assert not any(sign in user.screen_text for sign in ("polite", "⁺", "⁻", "+", "−"))
        await new_code(user, "[/b] one")
        await new_code(user, "two")
        await user.type("1212")
        await user.press("u")
        assert coder.book.counts() == {"[/b] one": 3, "two": 2}
        assert "◁ guess" in user.screen_text
        await user.press("r")
        assert ("a random check" in user.screen_text, "◁ guess" in user.screen_text) == (True, False)
        await user.press("2", "j", "e", "ctrl+u")
        await user.type("[/b] ONE")
        await user.press("enter", "y")
        assert coder.book.counts() == {"[/b] one": 6}
        await user.press("a", "y", "escape", "escape", "z")
        assert coder.book.counts()["[/b] one"] > 6
        assert "[/b] one " in user.screen_text


async def test_a_picked_text_ranks_the_corpus_for_coding(using):
    async with using() as user:
        await user.press("5")
        await user.paste(f"like: {POLITE}")
        await user.press("enter", "j", "M")
        assert "Like 2 examples" in user.screen_text
        await user.press("C")
        await new_code(user, "thanking")
        assert "Coding whole texts · 1 of 240 · the likeliest thanking first" in user.screen_text
        await user.press("1", "escape", "/")
        await user.paste("code:thanking")
        await user.press("enter", "space", "e", "enter")
        assert "code:thanking" in Path("search.md").read_text()
        await user.press("6")
        assert "By code · 2 groups" in user.screen_text
