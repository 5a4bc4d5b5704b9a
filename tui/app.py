"""The app opens corpora, remembers where it was left, and shows what goes wrong."""

import asyncio
import gc
import signal
import sys
from dataclasses import replace
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import ReadingError
from polite_tui.analysis.settings import Settings, quick
from polite_tui.present.tables import harmless
from polite_tui.study import Recipe, Study
from polite_tui.style import VectorsFile
from polite_tui.tui.draw.text import plain
from polite_tui.tui.jobs import Jobs
from polite_tui.tui.main import MainScreen
from polite_tui.tui.ordered import OrderedApp
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.bars import KeyBar, ProgressLine
from polite_tui.tui.widgets.base import Field
from polite_tui.userdata.history import History

_SAVE_SECONDS = 15
_START_SECONDS = 1
"""`launch` turns the garbage collector off for this long, since a start makes many objects and no garbage."""
_QUICK_JOBS, _QUICK_SECONDS = ("search", "classify", "text", "similar", "ladder", "coding"), 0.5
_EDITING_KEYS = ("backspace", "delete", "left", "right", "home", "end")


class Explorer(OrderedApp):
    TITLE = "polite-tui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # Textual's palette searches in the background, and misses an early Enter.
    BINDINGS = [
        Binding("o", "open", "open", tooltip="Open another corpus"),
        Binding("O", "columns", "Choose the columns and rows to read", show=False),
        Binding("U", "design", "Show what each column is used for, and change it", show=False),
        Binding("Q", "quick", "While it builds: start again with the small, quick encoder", show=False),
        Binding("ctrl+l", "toggle_dark", "Switch between the light and the dark theme", show=False),
        Binding("q", "quit", "quit", tooltip="Quit (Ctrl+Q while typing)"),
    ]

    def __init__(self, recipe: Recipe, history: History, vectors: VectorsFile) -> None:
        super().__init__()
        self._recipe, self._history, self._vectors = recipe, history, vectors
        self.jobs = Jobs(self.call_later, self._show_error)
        self.main: MainScreen | None = None
        self._lobby = Static(id="lobby")
        self._saved: object = None
        if history.theme in self.available_themes:
            self.theme = history.theme

    def compose(self) -> ComposeResult:
        yield self._lobby
        yield ProgressLine(self.jobs)
        yield KeyBar()

    def on_load(self) -> None:
        self.open(self._recipe)  # The cache is read while Textual sets up the terminal.

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            self._handle_signals()
        self.set_timer(_START_SECONDS, gc.enable)
        self.set_interval(_SAVE_SECONDS, self._save_history)

    def on_unmount(self) -> None:
        self.jobs.close()
        self._save_history()

    @property
    def can_take_notes(self) -> bool:
        return self.main is not None and not self.main.state.is_building

    def must_wait(self, event: events.Event) -> bool:
        """Hold a key back for a quick job, since Space after a query is meant for its hits.

        Typing itself never waits.
        """
        if not isinstance(event, events.Key):
            return False
        is_editing = event.is_printable or event.key in _EDITING_KEYS
        if is_editing and isinstance(self.focused, Field):
            return False
        return self.jobs.youngest(*_QUICK_JOBS) < _QUICK_SECONDS

    def open(self, recipe: Recipe, tab: str = "Explore") -> None:
        def work() -> ExplorerState:
            study = Study.open(recipe, self._warn)
            study.tell = lambda message: self.notify(harmless(message), timeout=12, markup=False)
            return ExplorerState(study, self._history, self.jobs, self._vectors)

        def failed(error: Exception) -> None:
            self._lobby.update(plain(f"{message_of(error)} Press o to open a corpus."))
            if isinstance(error, ReadingError):
                self._choose_columns(recipe)
            else:
                self._choose_corpus(recipe.settings, message_of(error))

        self._save_history()
        self._lobby.update(plain(f"Opening {recipe.source}…"))
        self.jobs.run("open", work, partial(self._enter, tab), failed)

    def action_open(self) -> None:
        if not self.screen.is_modal:
            self._choose_corpus(self._recipe.settings)

    def action_columns(self) -> None:
        if not self.screen.is_modal:
            self._choose_columns(self._recipe)

    def action_design(self) -> None:
        from polite_tui.tui.dialogs.design import DesignDialog

        if (main := self.main) is None or self.screen.is_modal:
            return

        def reopen(settings: Settings) -> None:
            self.open(replace(self._recipe, settings=settings), main.tab.HEADING)

        DesignDialog(main.state).open_over(self.screen, reopen)

    def action_quick(self) -> None:
        if self.main and self.main.state.can_be_quicker and not self.screen.is_modal:
            self.open(replace(self._recipe, settings=quick(replace(self._recipe.settings, layers=None))))

    def _choose_corpus(self, settings: Settings, problem: str = "") -> None:
        from polite_tui.tui.dialogs.picker import PickerDialog

        PickerDialog(self._history, settings, problem).open_over(self.screen, self.open)

    def _choose_columns(self, recipe: Recipe) -> None:
        from polite_tui.tui.dialogs.columns import ColumnsDialog

        ColumnsDialog(recipe, self.jobs).open_over(self.screen, self.open)

    def _enter(self, tab: str, state: ExplorerState) -> None:
        self.jobs.cancel()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self._recipe, self.main = state.recipe, MainScreen(state, tab)
        self.push_screen(self.main)

    def _save_history(self) -> None:
        if self.main is None:
            return
        history, state = self._history, self.main.state
        current = (state.recipe, state.place, history.sentences, self.theme)
        if current != self._saved:
            self._saved, history.theme = current, self.theme
            try:
                history.visit(state.recipe, state.place)
            except PoliteError as error:
                self._warn(str(error))

    def _handle_signals(self) -> None:
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTERM, lambda: self.exit(return_code=128 + signal.SIGTERM))
        loop.add_signal_handler(signal.SIGHUP, self._hang_up)

    def _hang_up(self) -> None:
        """Save and die without drawing: the terminal is gone, so drawing could block."""
        from polite_tui.tui.dialogs.base import NoteDialog

        self._save_history()
        if isinstance(self.screen, NoteDialog):
            self.screen.keep_draft()
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGHUP)

    def _warn(self, message: str) -> None:
        self.notify(harmless(message), severity="warning", timeout=12, markup=False)

    def _show_error(self, error: Exception) -> None:
        self.notify(message_of(error), severity="error", timeout=12, markup=False)
