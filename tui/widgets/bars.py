"""The lines at the screen's edges show the title and tabs, the progress, and the keys."""

import time
from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from polite_tui.tui.draw.text import fitted, plain
from polite_tui.tui.jobs import Jobs, Stage
from polite_tui.tui.widgets.base import Steady

_POLL_SECONDS, _REDRAW_SECONDS = 0.2, 1
_LONG_WAIT = 120
_LAST_KEYS = ("help", "quit", "close")


class _Clickable(Steady):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"bar--accent"}

    def button(self, key: str, *parts: str | Text) -> Text:
        """Return text that presses the key when it is clicked."""
        return Text.assemble(*parts, style=Style(meta={"key": key}))

    def accent(self, text: str) -> Text:
        return Text(text, self.get_component_rich_style("bar--accent", partial=True))

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)


class TitleBar(_Clickable):
    def __init__(self, facts: Sequence[str], tabs: Sequence[str]) -> None:
        super().__init__()
        self._facts, self._tabs, self.current = facts, tabs, 0

    def render(self) -> Text:
        tabs = Text()
        for number, name in enumerate(self._tabs):
            label = f" {number + 1} {name}"
            if self.size.width > 90 or number == self.current:
                label += " "
            tab = Text.assemble(self.accent(label), style="reverse")
            tabs += self.button(f"alt+{number + 1}", tab if number == self.current else label)
        room, facts = self.size.width - tabs.cell_len, list(self._facts)
        brand = self.accent(" polite-tui " if room > 55 else "")
        while len(facts) > 1 and brand.cell_len + plain(" · ".join(facts)).cell_len + 1 > room:
            facts.pop()
        return Text.assemble(fitted(Text.assemble(brand, " ", plain(" · ".join(facts))), room), tabs)


class DesignLine(_Clickable):
    def __init__(self, line: str) -> None:
        super().__init__()
        self._line = line

    def render(self) -> Text:
        key = self.button("U", " ", self.accent("U"), " changes ")
        return Text.assemble(" ", fitted(plain(self._line, "dim"), self.size.width - key.cell_len - 1), key)


class KeyBar(_Clickable):
    """The bar shows the keys that work now and fit. Help and quit always show."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Text:
        keys: dict[str, Text] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            if binding.show and binding.description not in keys:
                key = self.accent(self.app.get_key_display(binding))
                keys[binding.description] = self.button(binding.key, " ", key, f" {binding.description} ")
        last = [keys.pop(name) for name in _LAST_KEYS if name in keys]
        room, shown = self.size.width - sum(key.cell_len for key in last), []
        for key in keys.values():
            room -= key.cell_len
            if room >= 0:
                shown.append(key)
        return Text.assemble(*shown, *last, no_wrap=True)


class ProgressLine(Widget):
    """The progress line takes no room until some job reports progress."""

    def __init__(self, jobs: Jobs, offer: str = "") -> None:
        """`offer` is shown when the embedding will take long, to suggest a quicker way."""
        super().__init__()
        self._jobs, self._offer = jobs, offer
        self.stage: Stage | None = None
        self._drawn_at = 0.0

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        """Redraw a stage that goes on only now and then, since each repaint stalls the encoder's threads."""
        stage, now = self._jobs.stage, time.monotonic()
        is_new = (stage and stage.name) != (self.stage and self.stage.name)
        if is_new or (stage and now - self._drawn_at >= _REDRAW_SECONDS):
            self.stage, self._drawn_at = stage, now
            self.display = stage is not None
            self.refresh()

    def render(self) -> Text:
        if not (stage := self.stage):
            return Text()
        if not stage.total:
            return plain(f" {stage.name}…")
        left = stage.seconds_left
        is_long = stage.name == "Embedding" and (left or 0) > _LONG_WAIT
        offer = Text(f"  {self._offer}" if is_long and self._offer else "", "bold")
        width = max(self.size.width - len(stage.name) - 22 - offer.cell_len, 5)
        filled = width * stage.done // stage.total
        eta = "" if left is None else f"  ETA {left // 60:.0f}:{int(left % 60):02}"
        bar = Text.assemble("━" * filled, ("─" * (width - filled), "dim"))
        return Text.assemble(plain(f" {stage.name} "), bar, f" {stage.done / stage.total:4.0%}{eta}", offer)
