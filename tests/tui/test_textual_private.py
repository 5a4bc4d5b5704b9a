"""The app runs on a Textual that lacks the private names it uses, and says what is lost."""

import sys
from importlib.metadata import requires
from types import MappingProxyType

import pytest
from textual.app import App

from polite_tui.tui.textual_private import TESTED_TEXTUAL, PatchedApp


async def warnings_at_start():
    async with PatchedApp().run_test(notifications=True) as pilot:
        await pilot.pause()
        return [notice.message for notice in pilot.app._notifications]


async def test_the_tested_release_has_every_name():
    assert any(each.startswith(f"textual=={TESTED_TEXTUAL};") for each in requires("polite-tui"))
    assert await warnings_at_start() == []


@pytest.mark.parametrize("change", ["moved", "read-only"])
async def test_a_table_of_keys_that_cannot_be_corrected(monkeypatch, change):
    if change == "moved":
        monkeypatch.setitem(sys.modules, "textual._ansi_sequences", None)
    else:
        monkeypatch.setattr("textual._ansi_sequences.ANSI_SEQUENCES_KEYS", MappingProxyType({}))
    (warning,) = await warnings_at_start()
    assert "Alt with a digit may not change the tab" in warning


async def test_a_crash_report_that_cannot_be_replaced(monkeypatch):
    monkeypatch.delattr(App, "_fatal_error")
    (warning,) = await warnings_at_start()
    assert f"may quote your texts. Install textual=={TESTED_TEXTUAL}" in warning


def test_a_crash_is_explained_without_textuals_record_of_it(monkeypatch):
    app, shown = PatchedApp(), []
    monkeypatch.delattr(app, "_exception")
    monkeypatch.setattr(app, "panic", shown.append)
    try:
        raise KeyError("lost")
    except KeyError:
        app._fatal_error()
    assert "Unexpected KeyError" in shown[0].plain


async def test_stderr_has_a_descriptor_that_a_spawned_process_can_inherit():
    async with PatchedApp().run_test():
        assert sys.stderr.fileno() >= 0
