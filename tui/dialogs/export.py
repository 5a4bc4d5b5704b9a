"""Choosing what to export and how, with a preview."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Label, Select, Static

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import refuse_to_replace_input
from polite_tui.analysis.progress import Progress, silent
from polite_tui.export.writers.formats import SUFFIXES, WRITERS, Format, format_of, require_suffix, save_text
from polite_tui.export.writers.latex import REPLACED
from polite_tui.export.writers.latex_text import escape
from polite_tui.present.tables import harmless
from polite_tui.tui.dialogs.base import ConfirmDialog, Dialog
from polite_tui.tui.documents import Document
from polite_tui.tui.draw.text import plain
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.bars import ProgressLine
from polite_tui.tui.widgets.field import Field, content
from polite_tui.tui.widgets.pane import ExportChoices, Scope, following

_FORMATS: dict[str, str] = {format: writer.name for format, writer in WRITERS.items()}
_KNOWN_SUFFIXES = (*SUFFIXES.values(), ".html", ".svg")
_PREVIEW_LINES = 120


class ExportDialog(Dialog[None]):
    AUTO_FOCUS = "Field"
    BINDINGS = [
        Binding("ctrl+s", "save", "save"),
        Binding("ctrl+y", "copy", "copy"),
        Binding("ctrl+t", "next_format", "format"),
        Binding("ctrl+r", "next_scope", "what"),
    ]

    def __init__(
        self, scopes: Mapping[str, Scope | Document], stem: str, state: ExplorerState, *, has_mistakes: bool
    ) -> None:
        super().__init__("Export")
        self._scopes, self._jobs, self._has_mistakes = scopes, state.jobs, has_mistakes
        self._inputs = state.recipe.inputs
        self.scope = Select([(content(name), name) for name in scopes], allow_blank=False, compact=True)
        self._formats = _FORMATS
        self.format = Select([(name, key) for key, name in _FORMATS.items()], allow_blank=False, compact=True)
        self.mistakes = Select(
            [("no mistakes", False), ("with mistakes", True)], allow_blank=False, compact=True
        )
        self.path, self.preview = Field(f"{stem}.md"), Static()

    def body(self) -> ComposeResult:
        with Horizontal(classes="line"):
            yield Label("File")
            yield self.path
        with Horizontal(classes="line"):
            yield Label("What")
            yield self.scope
            yield self.format
            yield self.mistakes
        with VerticalScroll(classes="preview"):
            yield self.preview
        yield ProgressLine(self._jobs)

    def on_select_changed(self) -> None:
        self._refresh()
        stem, dot, suffix = self.path.value.rpartition(".")
        if (dot + suffix).lower() in _KNOWN_SUFFIXES:
            self.path.set(stem + self._suffix)

    def on_input_changed(self) -> None:
        """The name's suffix chooses the format, and a scope that has it."""
        path = Path(self.path.value.strip())
        suffix = path.suffix.lower()
        fitting = [name for name, scope in self._scopes.items() if suffix in _suffixes_of(scope)]
        if suffix == self._suffix or not fitting:
            return
        with self.prevent(Select.Changed):
            if self.scope.value not in fitting:
                self.scope.value = fitting[0]
                self._refresh()
            if not isinstance(self._chosen, Document):
                self.format.value = format_of(path)
        self._refresh()

    def on_input_submitted(self) -> None:
        self.action_save()

    def action_next_format(self) -> None:
        self.format.value = following(list(self._formats), str(self.format.value))

    def action_next_scope(self) -> None:
        self.scope.value = following(list(self._scopes), str(self.scope.value))

    def action_cancel(self) -> None:
        self._jobs.cancel("export", "copy")
        super().action_cancel()

    def action_copy(self) -> None:
        def copy(text: str) -> None:
            self.app.copy_to_clipboard(text)
            self.app.notify("Sent to the clipboard. Some terminals ignore that; Enter saves a file.")

        self._jobs.run("copy", self._maker(), copy)

    def action_save(self) -> None:
        path = Path(os.path.expanduser(self.path.value.strip()))
        if not self.is_active:
            return
        try:
            refuse_to_replace_input(path, self._inputs)
        except PoliteError as error:
            self.notify(message_of(error), severity="error", markup=False)
            return
        if os.path.isfile(path):
            ConfirmDialog("Replace?", f"{path} already exists. Replace it?").open_over(
                self, lambda _: self._save(path)
            )
        else:
            self._save(path)

    @property
    def _chosen(self) -> Scope | Document:
        return self._scopes[str(self.scope.value)]

    @property
    def _suffix(self) -> str:
        chosen = self._chosen
        return chosen.suffix if isinstance(chosen, Document) else SUFFIXES.get(self._table_format, "")

    @property
    def _table_format(self) -> Format:
        return cast(Format, self.format.value)

    def _maker(self, most: int | None = None) -> Callable[[Progress], str]:
        chosen, format, mistakes = self._chosen, self._table_format, bool(self.mistakes.selection)
        if isinstance(chosen, Document):
            return chosen.variants[format]
        return lambda progress: chosen(ExportChoices(mistakes, most, progress)).render(format)

    def _refresh(self) -> None:
        """Show the choices that the scope has, and its preview."""
        chosen = self._chosen
        formats = {name: name for name in chosen.variants} if isinstance(chosen, Document) else _FORMATS
        if formats != self._formats:
            self._formats = formats
            with self.prevent(Select.Changed):
                self.format.set_options((name, key) for key, name in formats.items())
        self.mistakes.display = self._has_mistakes and not isinstance(chosen, Document)
        text = chosen.about if isinstance(chosen, Document) else self._maker(_PREVIEW_LINES)(silent)
        lines = text.expandtabs(4).splitlines()
        shown = [plain(line) for line in lines[:_PREVIEW_LINES]]
        if len(lines) > _PREVIEW_LINES:
            shown.append(Text("… and more lines", "dim"))
        self.preview.update(Text("\n").join(shown))

    def _save(self, path: Path) -> None:
        """If saving fails, the dialog stays. Escape cancels it, and no file is written."""
        chosen, make, app = self._chosen, self._maker(), self.app

        def write(progress: Progress) -> None:
            if isinstance(chosen, Document):
                require_suffix(path, chosen.suffix)
            else:
                format_of(path)  # It refuses a suffix that promises another format.
            text = make(progress)
            progress("Saving", 0, 0)  # A cancelled job stops here.
            save_text(path, text)
            if escape(REPLACED) in text:
                app.notify(REPLACED, severity="warning", markup=False)
            app.notify(harmless(f"Wrote {path}"), markup=False)

        self._jobs.run("export", write, self.answer)


def _suffixes_of(scope: Scope | Document) -> list[str]:
    return [scope.suffix] if isinstance(scope, Document) else list(SUFFIXES.values())
