"""Choosing what to export and how, with a preview. What is offered depends on where the user stands."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import cast

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Label, Select, Static

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import refuse_to_replace_input
from polite_tui.analysis.progress import report_progress
from polite_tui.export.figures import forest_plot, overview_plot
from polite_tui.export.findings import ContrastReport
from polite_tui.export.formats import (
    SUFFIXES,
    WRITERS,
    Format,
    Tables,
    format_of,
    lacks_characters,
    require_suffix,
    save_text,
)
from polite_tui.export.latex import REPLACED
from polite_tui.export.subjects import SubjectsReport
from polite_tui.export.texts import listed_codes
from polite_tui.present.tables import harmless
from polite_tui.study import USUAL_ROWS, Subject
from polite_tui.tui.dialogs.base import ConfirmDialog, Dialog
from polite_tui.tui.draw.text import plain
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.bars import ProgressLine
from polite_tui.tui.widgets.base import Field, content
from polite_tui.tui.widgets.pane import ExportChoices, Scope, Tab, following

_FORMATS: dict[str, str] = {format: writer.name for format, writer in WRITERS.items()}
_KNOWN_SUFFIXES = (*SUFFIXES.values(), ".html", ".svg", ".study")
_PREVIEW_LINES = 120
Subjects = Callable[[], Sequence[Subject]]
_REPORT = (
    "One page for a co-author, which works offline: the contrasts, what you have marked and your notes "
    "on it, the classifiers' accuracy, and how it was made."
)
_FIGURE = "A figure as wide as a paper's column."
_STUDY = "The options, the design, your notes and your codes. A colleague opens it beside the same data."


@dataclass(frozen=True)
class Document:
    """The dialog offers whole files beside its tables."""

    suffix: str
    about: str
    """This is shown in place of a preview."""
    variants: Mapping[str, Callable[[Path], str]]
    """Each makes the text for a file of this name, which may take a while."""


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
        suffix = _suffixes_of(next(iter(scopes.values())))[0]
        self.path, self.preview = Field(stem + suffix), Static()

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

        self._jobs.run("copy", partial(self._maker(), Path(self.path.value).expanduser()), copy)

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

    def _maker(self, most: int | None = None) -> Callable[[Path], str]:
        chosen, format, mistakes = self._chosen, self._table_format, bool(self.mistakes.selection)
        if isinstance(chosen, Document):
            return chosen.variants[format]
        return lambda _: chosen(ExportChoices(mistakes, most)).render(format)

    def _refresh(self) -> None:
        """Show the choices that the scope has, and its preview."""
        chosen = self._chosen
        formats = {name: name for name in chosen.variants} if isinstance(chosen, Document) else _FORMATS
        if formats != self._formats:
            self._formats = formats
            with self.prevent(Select.Changed):
                self.format.set_options((name, key) for key, name in formats.items())
        self.mistakes.display = self._has_mistakes and not isinstance(chosen, Document)
        text = chosen.about if isinstance(chosen, Document) else self._maker(_PREVIEW_LINES)(Path())
        lines = text.expandtabs(4).splitlines()
        shown = [plain(line) for line in lines[:_PREVIEW_LINES]]
        if len(lines) > _PREVIEW_LINES:
            shown.append(Text("… and more lines", "dim"))
        self.preview.update(Text("\n").join(shown))

    def _save(self, path: Path) -> None:
        """If saving fails, the dialog stays. Escape cancels it, and no file is written."""
        chosen, make, app = self._chosen, self._maker(), self.app

        def write() -> None:
            if isinstance(chosen, Document):
                require_suffix(path, chosen.suffix)
            else:
                format_of(path)  # It refuses a suffix that promises another format.
            text = make(path)
            report_progress("Saving", 0, 0)  # A cancelled job stops here.
            save_text(path, text)
            if lacks_characters(text):
                app.notify(REPLACED, severity="warning", markup=False)
            app.notify(harmless(f"Wrote {path}"), markup=False)

        self._jobs.run("export", write, self.answer)


def _suffixes_of(scope: Scope | Document) -> list[str]:
    return [scope.suffix] if isinstance(scope, Document) else list(SUFFIXES.values())


def export_scopes(state: ExplorerState, tab: Tab) -> tuple[dict[str, Scope], str]:
    """Give the choices, the likeliest first, and a file name without its suffix."""
    scopes, stem = _scopes_of(state, tab)
    if state.codes:
        scopes[f"Your codes ({len(state.codes):,})"] = lambda _: listed_codes(state.study)
    return scopes, stem


def _scopes_of(state: ExplorerState, tab: Tab) -> tuple[dict[str, Scope], str]:
    if tables := tab.tables:
        return {tables[0].title: lambda _: Tables(tables)}, _file_name(tables[0].title)
    listed, own = tab.listed, tab.exports
    if listed and listed.contrasts and not state.is_built:
        return {f"Listed contrasts ({len(listed.contrasts)})": partial(_first_of, listed)}, "contrasts"
    own_stem = "overview" if tab.overview else tab.HEADING.lower()
    if not (state.is_built and tab.HAS_SUBJECT):
        return own, own_stem
    study, subject = state.study, tab.subject
    scopes: dict[str, Scope] = {}

    def offer(name: str, subjects: Subjects, examples: int = 3) -> None:
        scopes[name] = partial(_report, state, subjects, examples)

    if marked := state.notes.marked():
        offer(f"Marked ({len(marked)})", lambda: [placed.subject for placed in marked])
    if listed and listed.contrasts:
        offer(
            f"Listed contrasts ({len(listed.contrasts)})", lambda: list(map(Subject.of, listed.contrasts)), 1
        )
    if tab.grouped_by or tab.overview:
        scopes |= own
    if subject and subject.branch and not subject.note_id:
        leaves = subject.branch.clusters()
        offer(f"Selection: {subject.title}", lambda: [leaf.subject for leaf in leaves])
    elif subject:
        offer(f"Selection: {'the note on ' if subject.note_id else ''}{subject.title}", lambda: [subject])
    if not state.corpus.untrainable and (confirmed := len(study.evidence.ranked(confirmed_only=True))):
        offer(
            f"Confirmed clusters ({confirmed})",
            cache(lambda: [each.subject for each in study.tested_clusters()]),
        )
    stem = _file_name(tab.word) if tab.word and not marked else "clusters"
    if listed:
        stem = "contrasts"
    elif own:
        stem = own_stem
    return scopes | own, stem


def _report(
    state: ExplorerState, subjects: Subjects, examples: int, choices: ExportChoices
) -> SubjectsReport:
    mistakes = choices.mistakes and not state.corpus.untrainable
    return SubjectsReport(subjects()[: choices.most], state.notes, examples, mistakes)


def _first_of(listed: ContrastReport, choices: ExportChoices) -> ContrastReport:
    return replace(listed, contrasts=listed.contrasts[: choices.most])


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "clusters"


def documents(state: ExplorerState, tab: Tab) -> dict[str, Document]:
    study, found = state.study, {}
    if state.is_built:
        by = [tab.grouped_by] if tab.grouped_by else []
        variants = {
            "HTML, with sentences": lambda _: study.page(by=by),
            "HTML, no sentences": lambda _: study.page(by=by, sentences=False),
        }
        found[f"Report, with groups by {by[0]}" if by else "Report"] = Document(".html", _REPORT, variants)
    if state.is_built and tab.subject and (branch := tab.subject.branch):
        word, kind = branch.node.word, branch.node.kind
        found[f"Tree of {word}"] = _figure(partial(study.figure, "tree", word, kind=kind))
        found[f"Map of {word}"] = _figure(partial(study.figure, "map", word, kind=kind))
    if (overview := tab.overview) and overview.rows:
        found["Plot of the overview"] = _figure(partial(overview_plot, overview))
    if tab.listed and (first := tab.listed.contrasts[:USUAL_ROWS]):
        found[f"Forest plot of the first {len(first)}"] = _figure(partial(forest_plot, first, state.corpus))
    return found | {"The whole study": Document(".study", _STUDY, {"Study": study.as_study_file})}


def _figure(draw: Callable[..., str]) -> Document:
    variants = {"SVG, colour": lambda _: draw(grey=False), "SVG, grey": lambda _: draw(grey=True)}
    return Document(".svg", _FIGURE, variants)
