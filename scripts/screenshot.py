"""Draw the README's picture, from the sample and the default model."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from polite_tui.build.recipe import Recipe
from polite_tui.study import Study
from polite_tui.style import VectorsFile
from polite_tui.tui.app import Explorer
from polite_tui.userdata.history import History

PICTURE = Path(__file__).parents[1] / "docs/screenshot.svg"
SENTENCE = "Please stop moving my files. Is that too much to ask?"


async def draw():
    Study.open(Recipe(), print).build()
    app = Explorer(Recipe(), History(), VectorsFile())
    async with app.run_test(size=(132, 32)) as pilot:
        while not (app.main and app.main.is_mounted):
            await pilot.pause(0.1)
        await pilot.press("enter", "j", "j", "c", *SENTENCE)
        while app.jobs.is_busy or app.screen.query_one("ProgressLine").display:
            await pilot.pause(0.3)
        # Without the web fonts, so that viewing the picture fetches nothing.
        picture = re.sub(r"(?s)@font-face \{.*?\}", "", app.export_screenshot(simplify=True))
        PICTURE.write_text(picture, encoding="utf-8")


with tempfile.TemporaryDirectory() as folder:
    os.environ["POLITE_TUI_DATA"] = folder
    asyncio.run(draw())
