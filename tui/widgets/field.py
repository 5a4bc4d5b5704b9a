"""A field is a one-line input that keeps all that is pasted into it."""

from collections.abc import Callable

from textual import events
from textual.content import Content
from textual.suggester import Suggester
from textual.widgets import Input

from polite_tui.present.tables import harmless


class Field(Input):
    def __init__(self, value: str = "", placeholder: str = "", suggester: Suggester | None = None) -> None:
        super().__init__(
            harmless(value), placeholder, suggester=suggester, compact=True, select_on_focus=False
        )
        self.cursor_blink = False
        self.before_paste: Callable[[str], str] = str

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Claim / and Space as text, or Textual would run their bindings. Alt keys stay commands."""
        if key.startswith("alt+"):
            return False
        return key in ("slash", "space") or super().check_consume_key(key, character)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()  # Input would keep only the first line.
        event.stop()
        self.replace(harmless(" ".join(self.before_paste(event.text).splitlines())), *self.selection)

    def set(self, value: str) -> None:
        self.value = harmless(value)
        self.cursor_position = len(self.value)


def content(text: str) -> Content:
    """Wrap text for Textual's own widgets, which would read a plain string as markup."""
    return Content(harmless(text))
