"""Every use of Textual's private names. Any release may change them, so each is tried before it is used."""

import sys
from contextlib import suppress

import textual
from textual.app import App

from polite_tui.tui.draw.text import plain
from polite_tui.userdata.userfile import explained

TESTED_TEXTUAL = "8.2.8"


class PatchedApp(App[None]):
    """An app with our corrections to Textual. It starts with a warning for each that could not be made."""

    def __init__(self) -> None:
        super().__init__()
        self._drawbacks: list[str] = []
        if not _free_alt_digits():
            self._drawbacks.append("Alt with a digit may not change the tab, though Ctrl+N does")
        if not hasattr(App, "_fatal_error"):
            self._drawbacks.append("the report of a crash may quote your texts")

    def on_mount(self) -> None:
        _give_stderr_a_descriptor()
        for drawback in self._drawbacks:
            message = f"With Textual {textual.__version__}, {drawback}. Install textual=={TESTED_TEXTUAL}."
            self.notify(message, severity="warning", timeout=12, markup=False)

    def _fatal_error(self) -> None:
        """Replace Textual's traceback, which would print the user's texts among its variables."""
        error = getattr(self, "_exception", None) or sys.exception()
        cause = explained(error) if error else "Textual did not say why."
        self.panic(plain(f"polite-tui had to stop. {cause}"))


def _free_alt_digits() -> bool:
    """Make ESC 2 mean Alt+2, which Textual reads as ™ for one terminal's sake. Return whether it worked."""
    try:
        from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

        for digit in "0123456789":
            ANSI_SEQUENCES_KEYS.pop(f"\x1b{digit}", None)  # type: ignore[attr-defined]
    except (ImportError, AttributeError):
        return False
    return True


def _give_stderr_a_descriptor() -> None:
    """Textual's stand-in for stderr claims descriptor −1.

    Under `spawn`, as on macOS, that breaks the background process that tqdm's and joblib's locks start.
    """
    with suppress(AttributeError, OSError):
        if sys.stderr.fileno() < 0:
            sys.stderr.fileno = lambda: 2  # type: ignore[method-assign]
