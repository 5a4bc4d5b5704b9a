"""Choosing how to read a file, with its first rows, the result and the same command line in view."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, Any

from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Label, Select, Static

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.settings import Option
from polite_tui.present import wording
from polite_tui.study import READING, Recipe, preview
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.draw.text import plain
from polite_tui.tui.jobs import Jobs
from polite_tui.tui.widgets.base import Field, content

if TYPE_CHECKING:
    from polite_tui.study import Preview

_ASKED = {name: each for name, each in READING.items() if each.label} | {
    "more_sources": Option("", label="More files", hint="files of more rows", kind=list[str])
}
_COLUMNS_SHOWN = 8
_END_SHOWN = 55
"""A stripped text's preview has this many characters from each of its ends."""


class ColumnsDialog(Dialog[Recipe]):
    AUTO_FOCUS = "Field"
    BINDINGS = [Binding("ctrl+s", "read", "read the file"), Binding("ctrl+y", "copy", "copy the command")]

    def __init__(self, recipe: Recipe, jobs: Jobs) -> None:
        super().__init__("How should this file be read?")
        self._recipe, self._jobs = recipe, jobs
        self._outcome, self._rows, self._command = (
            Static(classes="outcome problem"),
            Static(classes="rows"),
            Static(),
        )
        self._columns: list[str] | None = None
        given = recipe.options | {"more_sources": recipe.more_sources}
        if given["score_column"]:  # One field takes the column of labels or scores, and the next says which.
            given |= {"label_column": given["score_column"], "cut": given["cut"] or "quartiles"}
        self.fields = {name: _field_for(name, given[name]) for name in _ASKED}

    def body(self) -> ComposeResult:
        yield self._outcome
        yield self._rows
        names, half = list(_ASKED), (len(_ASKED) + 1) // 2
        with Grid():
            for name in filter(None, chain.from_iterable(zip_longest(names[:half], names[half:]))):
                yield Label(_ASKED[name].label)
                yield self.fields[name]
        yield self._command

    def on_mount(self) -> None:
        self._look()

    def on_input_changed(self) -> None:
        self._look()

    def on_select_changed(self) -> None:
        self._look()

    def on_input_submitted(self) -> None:
        self.action_read()

    def action_read(self) -> None:
        if recipe := self._valid_recipe():
            self._jobs.cancel("preview")
            self.answer(recipe)

    def action_copy(self) -> None:
        if recipe := self._valid_recipe():
            self.app.copy_to_clipboard(_command_line(recipe))

    @property
    def recipe(self) -> Recipe:
        given = {name: _value_of(name, field) for name, field in self.fields.items()}
        given["score_column"] = given.pop("label_column") if given["cut"] else None
        return replace(self._recipe, more_sources=given.pop("more_sources"), reading=Reading(**given))

    def _valid_recipe(self) -> Recipe | None:
        """Levels that are half typed make none."""
        try:
            return self.recipe
        except PoliteError as error:
            self._jobs.cancel("preview")
            self._outcome.update(plain(str(error)))
            self._outcome.add_class("problem")
            return None

    def _look(self) -> None:
        if recipe := self._valid_recipe():
            self._command.update(plain(_command_line(recipe), "bold"))
            self._jobs.run("preview", partial(preview, recipe), self._show)

    def _show(self, found: "Preview") -> None:
        if not self.is_attached:
            return
        rows = _table(found) if found.columns else Text()
        if isinstance(found.outcome, PoliteError):
            self._outcome.update(plain(str(found.outcome).partition(" The columns are:")[0]))
        else:
            size, labels, *_ = wording.about_corpus(found.outcome)
            counts = [
                size,
                labels,
                *wording.about_people(found.outcome),
                f"Rows skipped: {len(found.outcome.skipped):,}.",
            ]
            self._outcome.update(plain(" ".join([". ".join(counts), *found.outcome.notices])))
            if found.outcome.origin.originals_column:
                for row, written in islice(found.outcome.as_written.items(), 1):
                    rows = _before_and_after(written, found.outcome.texts[row])
        self._outcome.set_class(isinstance(found.outcome, PoliteError), "problem")
        self._rows.update(rows)
        if found.columns and found.columns != self._columns:
            self._columns = found.columns
            self._offer(found)

    def _offer(self, found: "Preview") -> None:
        for name, select in self.fields.items():
            if isinstance(select, Select) and not _ASKED[name].choices:
                # An unpacked list of turns is no column, nor are a joined table's while its key is typed.
                may_be_absent = name == "turns_column" or self.fields["join"].value
                kept = select.selection if may_be_absent or select.selection in found.columns else None
                select.set_options(
                    _column_choices(name, [*(found.lists if name == "turns_column" else found.columns), kept])
                )
                select.value = kept or found.guesses.get(name)


def _field_for(name: str, value: Any) -> Field | Select[Any]:
    option = _ASKED[name]
    if option.choices:
        choices = [(content(label), each) for label, each in option.choices.items()]
        if value not in option.choices.values():  # Such as a threshold.
            choices.append((content(value if isinstance(value, str) else ", ".join(value)), value))
        return Select(choices, value=value, allow_blank=False, compact=True)
    if name.endswith("_column"):
        return Select(_column_choices(name, [value]), value=value, allow_blank=False, compact=True)
    return Field(shlex.join(value) if option.kind == list[str] else value or "", option.hint)


def _value_of(name: str, field: Field | Select[Any]) -> Any:
    if isinstance(field, Select):
        return field.selection
    return _words(field.value) if _ASKED[name].kind == list[str] else field.value.strip() or None


def _column_choices(name: str, columns: Sequence[str | None]) -> list[tuple[Content, str | None]]:
    named = ((content(column), column) for column in dict.fromkeys(columns) if column)
    return [(content(_ASKED[name].hint or "(by its usual name)"), None), *named]


def _command_line(recipe: Recipe) -> str:
    return shlex.join(["polite-tui", *recipe.sources, *recipe.flags])


def _words(typed: str) -> tuple[str, ...]:
    """As a shell splits them. A quote that is still open is text."""
    try:
        return tuple(shlex.split(typed))
    except ValueError:
        return (typed,)


def _before_and_after(written: str, own: str) -> Table:
    """A long text loses its middle, since a signature stands at the end."""
    table = Table.grid(Column(width=11), Column(ratio=1), expand=True)
    for heading, text in (("As written", written), ("Stripped", own)):
        line = " ".join(text.split())
        if len(line) > 2 * _END_SHOWN:
            line = f"{line[:_END_SHOWN]} … {line[-_END_SHOWN:]}"
        table.add_row(heading, plain(line, "dim"))
    return table


def _table(found: "Preview") -> Table:
    shown = [column for column, name in enumerate(found.columns) if name][:_COLUMNS_SHOWN]
    headings = (Column(plain(found.columns[column]), no_wrap=True, ratio=1) for column in shown)
    table = Table(*headings, box=None, expand=True, padding=(0, 1, 0, 0))
    for cells in found.rows:
        table.add_row(*(plain(cells[column][:200], "dim") for column in shown))
    return table
