"""Choosing how to read a file, with its first rows, the result and the same command line in view."""

import shlex
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Grid
from textual.widgets import Label, Select, Static

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.build.preview import Preview, command_line, levels_as_typed, preview
from polite_tui.build.recipe import Recipe
from polite_tui.present import wording
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.draw.text import plain
from polite_tui.tui.jobs import Jobs
from polite_tui.tui.widgets.field import Field, content

_KINDS = {
    "classes": "",
    "scores, cut at the quartiles": "quartiles",
    "scores, cut at the median": "median",
    "scores, cut by their sign": "sign",
    "zero or any other number": "zero",
}
_GRID = (
    ("Encoding", "First row"),
    ("Text", "Split"),
    ("Label", "Speaker"),
    ("It holds", "Conversation"),
    ("Names", "Turns in"),
    ("Taken from", "Id"),
    ("Where", "Reply to"),
    ("Join table", "On"),
    ("More files", "Labels in"),
    ("Missing", "Levels"),
    ("Strip",),
)
_STRIPS = {"HTML, quotes, signature": "", "HTML": "html", "quotes, signature": "replies", "nothing": "none"}
_UNSET = {
    "Speaker": "(none)",
    "Conversation": "(none)",
    "Turns in": "(none)",
    "Id": "(none)",
    "Reply to": "(by order)",
}
_COLUMNS_SHOWN = 8
_BY_NAME = ""
_END_SHOWN = 55
"""A stripped text's preview has this many characters from each of its ends."""


class ColumnsDialog(Dialog[Recipe]):
    AUTO_FOCUS = "Field"
    BINDINGS = [Binding("ctrl+s", "read", "read the file"), Binding("ctrl+y", "copy", "copy the command")]

    def __init__(self, recipe: Recipe, jobs: Jobs) -> None:
        super().__init__("How should this file be read?")
        self._recipe, self._jobs, how = recipe, jobs, recipe.reading
        self._outcome, self._rows, self._command = (
            Static(classes="outcome problem"),
            Static(classes="rows"),
            Static(),
        )
        self._columns: list[str] | None = None
        self.fields = {
            "Encoding": Field(how.encoding or "", "utf-8, cp1252…"),
            "Names": Field(how.label_names or "", "impolite,polite"),
            "Where": Field(shlex.join(how.where), "team=sales age>=30"),
            "Join table": Field(str(how.join or ""), "a file of more columns"),
            "On": Field(how.on or "", "its key: dialogue,role"),
            "More files": Field(shlex.join(recipe.more_sources), "files of more rows"),
            "Missing": Field(shlex.join(how.missing), "-1 refused"),
            "Levels": Field(levels_as_typed(how.levels), "rude,plain,kind"),
            "Labels in": Field(shlex.join(how.labels_file), "a parallel file"),
        }
        chosen = {
            "Text": how.text_column,
            "Label": how.label_column or how.score_column,
            "Split": how.split_column,
            "Speaker": how.speaker_column,
            "Conversation": how.conversation_column,
            "Turns in": how.turns_column,
            "Id": how.id_column,
            "Reply to": how.reply_column,
        }
        self.roles = {
            role: _select(_options(role, [name or ""]), name or _BY_NAME) for role, name in chosen.items()
        }
        cut = how.cut or ("quartiles" if how.score_column else "")
        kinds = _KINDS if cut in _KINDS.values() else _KINDS | {f"scores, cut at {cut}": cut}
        self.kind = _select(kinds, cut)
        self.header = _select(
            {"names the columns": "", "is a text: no header": "none"}, "none" if how.no_header else ""
        )
        self.outcome_of = _select(
            {"the text itself": "", "its first answer": "reply"}, "reply" if how.outcome_of else ""
        )
        self.strip = _select(_STRIPS, how.strip[0] if len(how.strip) == 1 else "")

    def body(self) -> ComposeResult:
        yield self._outcome
        yield self._rows
        selects = {
            "First row": self.header,
            **self.roles,
            "It holds": self.kind,
            "Taken from": self.outcome_of,
            "Strip": self.strip,
        }
        with Grid():
            for name in chain.from_iterable(_GRID):
                yield Label(name)
                yield self.fields.get(name) or selects[name]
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
        self._jobs.cancel("preview")
        self.answer(self.recipe)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(command_line(self.recipe))

    @property
    def recipe(self) -> Recipe:
        column = {role: select.selection or None for role, select in self.roles.items()}
        typed, cut = {name: field.value.strip() for name, field in self.fields.items()}, self.kind.selection
        reading = Reading(
            text_column=column["Text"],
            label_column=None if cut else column["Label"],
            score_column=column["Label"] if cut else None,
            split_column=column["Split"],
            speaker_column=column["Speaker"],
            conversation_column=column["Conversation"],
            turns_column=column["Turns in"],
            id_column=column["Id"],
            reply_column=column["Reply to"],
            outcome_of=self.outcome_of.selection or None,
            join=typed["Join table"] or None,
            on=typed["On"] or None,
            encoding=typed["Encoding"] or None,
            cut=cut or None,
            label_names=typed["Names"] or None,
            no_header=bool(self.header.selection),
            labels_file=_words(typed["Labels in"]),
            where=_words(typed["Where"]),
            missing=_words(typed["Missing"]),
            levels=typed["Levels"],
            strip=(self.strip.selection or "").split(),
        )
        return replace(self._recipe, reading=reading, more_sources=_words(typed["More files"]))

    def _look(self) -> None:
        recipe = self.recipe
        self._command.update(plain(command_line(recipe), "bold"))
        self._jobs.run("preview", lambda _: preview(recipe), partial(self._show, recipe))

    def _show(self, recipe: Recipe, found: Preview) -> None:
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

    def _offer(self, found: Preview) -> None:
        for role, select in self.roles.items():
            # An unpacked list of turns is no column, nor are a joined table's while its key is typed.
            may_be_absent = role == "Turns in" or self.fields["Join table"].value
            kept = select.selection if may_be_absent or select.selection in found.columns else None
            options = _options(role, [*(found.lists if role == "Turns in" else found.columns), kept or ""])
            select.set_options((content(name), value) for name, value in options.items())
            select.value = kept or found.guesses.get(role, _BY_NAME)


def _options(role: str, columns: list[str]) -> dict[str, str]:
    return {_UNSET.get(role, "(by its usual name)"): _BY_NAME} | {name: name for name in columns if name}


def _select(options: dict[str, str], value: str) -> Select[str]:
    return Select(
        [(content(name), each) for name, each in options.items()],
        value=value,
        allow_blank=False,
        compact=True,
    )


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


def _table(found: Preview) -> Table:
    shown = [column for column, name in enumerate(found.columns) if name][:_COLUMNS_SHOWN]
    headings = (Column(plain(found.columns[column]), no_wrap=True, ratio=1) for column in shown)
    table = Table(*headings, box=None, expand=True, padding=(0, 1, 0, 0))
    for cells in found.rows:
        table.add_row(*(plain(cells[column][:200], "dim") for column in shown))
    return table
