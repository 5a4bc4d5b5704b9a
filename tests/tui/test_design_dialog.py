from dataclasses import replace

from tests.support import ROWS, write_csv


async def test_changing_the_design_leaves_the_language_to_be_told_from_the_next_corpus(using, recipe):
    rows = [
        (f"¿Podrías revisar la página {n} cuando tengas tiempo?", label) for n, (_, label) in enumerate(ROWS)
    ]
    async with using(replace(recipe, source=write_csv("es.csv", rows))) as user:
        await user.press("U", "space", "ctrl+s")
        state = user.app.main.state
        assert (state.study.settings.language, state.recipe.settings.ignore) == ("es", ("length",))
        assert state.recipe.settings.for_language("en").language == "en"
