"""Coding one item after another. The dialog covers the whole screen, so that no label or score is in view."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Label

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.present.tables import harmless
from polite_tui.present.wording import record_of_guesses
from polite_tui.tui.dialogs.base import ConfirmDialog, Dialog
from polite_tui.tui.draw.text import Palette, fitted, plain, right
from polite_tui.tui.draw.uses import concordance_line, paragraph, who_speaks
from polite_tui.tui.state import CodesChanged, ExplorerState, message_of
from polite_tui.tui.widgets.base import Field
from polite_tui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from polite_tui.study import Coder

_NO_LABELS = Palette(Labels(()))
_LINES_BEFORE, _SAMPLE, _SAMPLE_WIDTH = 2, 6, 68
T = TypeVar("T")
_DIGITS, _NAME_WIDTH, _MOST_WORDINGS = 9, 18, 3


def item_lines(coder: "Coder", width: int, height: int) -> list[Text]:
    """The turn before is shown, but not the turn after, which may give the outcome away."""
    assert coder.place is not None
    uses, lines = coder.population.uses, list[Text]()
    use, turn = replace(uses.example(coder.place), label=None), uses.turn(coder.place, uses.corpus)
    if turn and turn.previous:
        mark = Text.assemble("↑ ", who_speaks(turn.previous, width // 4))
        before = paragraph(
            replace(use, text=turn.previous.text, start=0, end=0), _NO_LABELS, width, _LINES_BEFORE, mark
        )
        lines += [*(Text.assemble(line, style="dim") for line in before), Text()]
    return lines + paragraph(use, _NO_LABELS, width, max(height - len(lines), 1), Text(" "))


def leaf_question(leaf: Uses, code: str) -> tuple[str, list[Text]]:
    """Ask, and show uses from the leaf's most typical to its least."""
    spread = range(0, len(leaf), max(-(-len(leaf) // _SAMPLE), 1))
    uses = (replace(leaf.example(index), label=None) for index in spread)
    lines = [
        fitted(concordance_line(use, _NO_LABELS, _SAMPLE_WIDTH, Text(" ")), _SAMPLE_WIDTH) for use in uses
    ]
    about = f"This use's leaf of the sense tree has {len(leaf):,} uncoded uses like these."
    return f"{about} Code them all as {code}?", lines


class CodeDialog(Dialog[tuple[str, str]]):
    def __init__(self, title: str, hint: str, name: str = "", description: str = "") -> None:
        super().__init__(title)
        self._hint = hint
        self._name_field = Field(name, "A word or two, such as hedge")
        self._description = Field(description, "When it applies, for you and for a second coder")

    def body(self) -> ComposeResult:
        yield from (Label("Name"), self._name_field, Label("Description"), self._description)
        yield Label(self._hint, classes="hint")

    def on_input_submitted(self) -> None:
        if name := " ".join(self._name_field.value.split()):
            self.answer((name, self._description.value.strip()))


def start_coding(origin: Widget, state: ExplorerState, listed: Uses, first: Uses | None) -> None:
    def closed(_: None) -> None:
        origin.post_message(CodesChanged())

    def show(coder: "Coder") -> None:
        if origin.screen.is_active:
            origin.app.push_screen(CodingDialog(state, coder), closed)

    state.jobs.run("coding", lambda: state.study.coder(listed, first), show)


class CodingDialog(Dialog[None]):
    BINDINGS = [
        *(Binding(str(digit), f"digit({digit})", show=False) for digit in range(_DIGITS + 1)),
        Binding("n", "new", "new code"),
        Binding("u", "undo", "undo"),
        Binding("s,space", "skip", "skip"),
        Binding("r", "check", "random"),
        Binding("e", "edit", "edit"),
        Binding("a", "leaf", "leaf"),
        Binding("f", "seek", "find"),
        Binding("t", "whole_texts", "texts"),
    ]

    def __init__(self, state: ExplorerState, coder: "Coder") -> None:
        super().__init__("")
        self._state, self.coder = state, coder
        self._item = Rows(lambda _, width: item_lines(self.coder, width, self._item.size.height))
        self.codes = Rows(self._draw_code)
        self._names: list[str] = []
        self._counts: Counter[str] = Counter()
        self._descriptions: dict[str, str] = {}

    def body(self) -> ComposeResult:
        self._item.add_class("item")
        self._item.can_focus = False
        yield from (self._item, self.codes)
        yield Label("A digit gives that code, and 0 takes one away. e, a and f act on ▌.", classes="hint")

    def on_mount(self) -> None:
        self._names = self.coder.codes_in_use()
        self._show()
        if offer := self.coder.book.offer():
            self.notify(harmless(offer), timeout=20, markup=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.coder.is_for_texts and action in ("leaf", "whole_texts"))

    def action_digit(self, digit: int) -> None:
        """Zero takes a code away."""
        if digit <= len(self._names):
            self._give(self._names[digit - 1] if digit else None)

    def on_rows_chosen(self) -> None:
        self._give(self._chosen)

    def action_new(self) -> None:
        def make(answer: tuple[str, str]) -> None:
            with self._changing():
                name, description = self.coder.book.spelt(answer[0]), answer[1]
                self.coder.book.describe(name, description or self._descriptions.get(name, ""))
                self.coder.give(name)

        self._ask(CodeDialog("A new code", "Enter makes the code, and gives it to this item."), make)

    def action_edit(self) -> None:
        if old := self._chosen:
            hint = "The name of another code merges the two."
            self._ask(
                CodeDialog(f"The code {old}", hint, old, self._descriptions[old]), partial(self._edit, old)
            )

    def action_undo(self) -> None:
        with self._changing():
            if not self.coder.undo():
                raise PoliteError("There is nothing to undo. To change an earlier code, press C on its use.")

    def action_skip(self) -> None:
        with self._changing():
            self.coder.skip()

    def action_check(self) -> None:
        with self._changing():
            if len(self.coder.suggestions.codes) < 2 and not self.coder.is_checking:
                raise PoliteError(
                    "There are no suggestions to check until you have given two different codes."
                )
            self.coder.is_checking = not self.coder.is_checking
            self.coder.offer_next()

    def action_seek(self) -> None:
        with self._changing():
            self.coder.sought = None if self.coder.sought == self._chosen else self._chosen
            self.coder.is_checking = False
            self.coder.offer_next()

    def action_leaf(self) -> None:
        def accept(_: bool) -> None:
            with self._changing():
                self.coder.accept_leaf(code)

        with self._changing():
            if not (code := self._chosen or ""):
                raise PoliteError("Make a code first, with n.")
            self._ask(ConfirmDialog("Accept a whole leaf", *leaf_question(self.coder.leaf(), code)), accept)

    def action_whole_texts(self) -> None:
        """Code the texts that the listed uses stand in, instead of the uses."""

        def adopt(coder: "Coder") -> None:
            self.coder, self._names = coder, coder.codes_in_use()
            self.refresh_bindings()
            self._show()

        self._state.jobs.run("coding", lambda: self.coder.for_whole_texts(), adopt)

    def on_unmount(self) -> None:
        self._state.jobs.cancel("coding")

    @property
    def _chosen(self) -> str | None:
        return self._names[self.codes.cursor] if self._names else None

    def _ask(self, dialog: Dialog[T], then: Callable[[T], None]) -> None:
        if self.is_active:
            dialog.open_over(self, then)

    def _give(self, code: str | None) -> None:
        with self._changing():
            self.coder.give(code)

    def _edit(self, old: str, answer: tuple[str, str]) -> None:
        def save(_: bool = True) -> None:
            with self._changing():
                self.coder.book.describe(old, description)
                if new != old:
                    self.coder.rename(old, new)
                    self._names = list(dict.fromkeys(new if name == old else name for name in self._names))

        (typed, description), new = answer, self.coder.book.spelt(answer[0])
        if new in self._descriptions and new != old:
            question = f"Every use of {old} becomes {new}, and this cannot be undone. Merge them?"
            self.call_later(self._ask, ConfirmDialog("Merge two codes", question), save)
        else:
            new = typed
            save()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """If a code cannot be saved, the same item stays on offer."""
        try:
            yield
            self._show()
        except PoliteError as error:
            self.notify(message_of(error), severity="error", markup=False)

    def _show(self) -> None:
        coder, given = self.coder, self.coder.given()
        self._descriptions, self._counts = coder.book.descriptions(), Counter(each.code for each in given)
        # A code keeps its digit for as long as the dialog is open.
        known = dict.fromkeys([*self._names, *self._descriptions])
        self._names = [name for name in known if name in self._descriptions]
        empty = "Press n to name a code for this item. After that, a digit gives a code and moves on."
        self.codes.show(len(self._names), self.codes.cursor, empty)
        self._item.show(int(coder.item is not None), empty="Nothing is left to offer here. Escape goes back.")
        coded, listed = coder.progress
        title = f"Coding {self._what} · {coded:,} of {listed:,} · {self._order}"
        self.frame.label(title, record_of_guesses(given))

    @property
    def _what(self) -> str:
        wordings = sorted(map(" ".join, self.coder.population.wordings))
        return ", ".join(wordings[:_MOST_WORDINGS]) + "…" * (len(wordings) > _MOST_WORDINGS) or "whole texts"

    @property
    def _order(self) -> str:
        if self.coder.is_checking:
            return "a random check"
        return f"the likeliest {self.coder.sought} first" if self.coder.sought else "the most useful first"

    def _draw_code(self, number: int, width: int) -> list[Text]:
        name, coder, remark = self._names[number], self.coder, ""
        if coder.item and coder.book.code_of(coder.item) == name:
            remark = "◀ coded"
        elif (
            coder.place is not None and not coder.is_checking and coder.suggestions.guess(coder.place) == name
        ):
            remark = "◁ guess"
        digit = Text(f"{number + 1} " if number < _DIGITS else "  ", "bold")
        count = right(Text(f"{self._counts[name]:,}", "dim"), 6)
        left = Text.assemble(
            digit, fitted(plain(name, "bold"), _NAME_WIDTH), " ", fitted(Text(remark, "italic"), 8)
        )
        return [
            Text.assemble(
                left, count, "  ", fitted(plain(self._descriptions[name], "dim"), width - left.cell_len - 8)
            )
        ]
