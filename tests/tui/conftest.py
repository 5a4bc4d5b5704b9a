from contextlib import asynccontextmanager

import pytest
from textual import events
from textual.keys import _character_to_key

from polite_tui.style import VectorsFile
from polite_tui.tui.app import Explorer
from polite_tui.tui.explore.classifier import ClassifierPane
from polite_tui.userdata.history import History


class User:
    """Presses keys, and after each waits for the jobs that it started."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def explore(self):
        return self.app.main.explore

    @property
    def tab(self):
        return self.app.main.tab

    @property
    def screen_text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def notices(self):
        return " ".join(notice.message for notice in self.app._notifications)

    async def settle(self):
        """A finished job may mount a screen that starts another, so one quiet moment is not enough."""
        quiet = 0
        while quiet < 2:
            await self.pilot.pause()
            is_mounting = self.app.main and not self.app.main.is_mounted
            is_busy = self.app.has_input or self.app.jobs.is_busy or is_mounting
            quiet = 0 if is_busy else quiet + 1

    async def until(self, condition):
        while not condition():
            await self.pilot.pause(0.02)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        """In one burst, as a terminal delivers fast typing."""
        for character in text:
            self.app.post_message(events.Key(_character_to_key(character), character))
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()


@pytest.fixture(autouse=True)
def without_ready_scorer(request, monkeypatch):
    """It needs a real encoder, so only the tests that are marked for it get one."""
    if not request.node.get_closest_marker("ready_scorer"):
        monkeypatch.setattr(ClassifierPane, "_ask_ready_scorer", lambda *_: None)


def explorer(recipe):
    return Explorer(recipe, History.load(), VectorsFile())


@pytest.fixture
def using(recipe, built):
    @asynccontextmanager
    async def start(recipe=recipe, size=(140, 40), wait=True):
        async with explorer(recipe).run_test(size=size, notifications=True, tooltips=True) as pilot:
            user = User(pilot)
            if wait:
                await user.settle()
            yield user

    return start
