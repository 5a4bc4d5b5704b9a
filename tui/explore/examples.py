"""The texts of the selected node or note, as paragraphs or as a concordance."""

from dataclasses import replace
from typing import Any, get_args

from rich.text import Text
from textual.binding import Binding

from polite_tui.analysis.corpus.pools import SPLIT_NAMES
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.present import wording
from polite_tui.study import Subject, UsesFilter, UsesOrder
from polite_tui.tui.draw.nodes import gist
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.uses import tagged
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import following
from polite_tui.tui.widgets.rows import Rows
from polite_tui.tui.widgets.texts import TEXT_KEYS, TextsPane


class ExamplesPane(TextsPane):
    HEADING = "Examples"
    BINDINGS = [
        Binding("r", "sort", "sort", tooltip="Sort examples by typicality, left or right context, or label"),
        Binding("f", "filter", "filter", tooltip="Filter examples by text", priority=True),
        Binding("a", "label", "label", tooltip="Filter examples by label"),
        Binding("d", "split", "split", tooltip="Show the train, dev or test texts, or all"),
        *TEXT_KEYS,
        Binding("escape", "clear", "Clear the filters", show=False),
    ]

    def __init__(self, state: ExplorerState, hint: str = "") -> None:
        super().__init__(state, "Only texts that contain…")
        self._hint = hint
        self.wanted = UsesFilter()
        self.only_mistakes = False
        self.rows = Rows(self._draw, self._heading)
        self._subject: Subject | None = None
        self._unfiltered = self.wanted

    def show(self, subject: Subject | None) -> None:
        """A subject that is no node and no note is a word that has no tree, or none yet."""
        self._subject = subject
        if not subject:
            self.clear(self.HEADING, "The texts of what you pick appear here.")
            return
        branch, placed = subject.branch, self.state.notes.own(subject) if subject.note_id else None
        kind = placed.note.kind if placed else branch and branch.node.kind
        self._start_from("train" if kind == "gain" else None)
        wanted = replace(self.wanted, split=None) if self.only_mistakes else self.wanted
        name, gone = subject.title, []
        if placed:
            name, uses, gone = f"note on {placed.note.title}", placed.uses, placed.gone
        elif branch:
            self.only_mistakes &= not self.state.corpus.untrainable
            uses = (branch.tree.mistakes_under if self.only_mistakes else branch.tree.uses_under)(branch.node)
        else:
            self.only_mistakes = False
            uses = self.state.study.uses_of_word(subject.word)
        uses = self.state.study.select(uses, wanted)
        hint = (
            "x shows the examples again."
            if self.only_mistakes
            else "Escape, in this pane, clears the filters."
        )
        self.show_uses(uses, f"No text is left. {hint}", gone=gone)
        self.label(f"{self._kind} · {name} · {self._listed(len(uses))}", self._hint)

    def _start_from(self, split: str | None) -> None:
        """A tree's examples are at first the texts that it grew on."""
        unfiltered = UsesFilter(split=split)
        if unfiltered != self._unfiltered:
            self._unfiltered, self.wanted = unfiltered, replace(self.wanted, split=unfiltered.split)

    def select(self, **changes: Any) -> None:
        self.wanted = replace(self.wanted, **changes)
        self.show(self._subject)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """With nothing to clear, Escape goes on to the tab."""
        if action != "clear":
            return super().check_action(action, parameters)
        is_filtered = self.wanted != replace(self._unfiltered, order=self.wanted.order)
        return is_filtered or self.only_mistakes or self.filter.display

    def action_sort(self) -> None:
        self.select(order=following(get_args(UsesOrder), self.wanted.order))

    def action_label(self) -> None:
        self.select(label=following([None, *self.state.corpus.labels.names], self.wanted.label))

    def action_split(self) -> None:
        if self.state.corpus.untrainable:
            return
        self.only_mistakes = False
        self.select(split=following([*SPLIT_NAMES, None], self.wanted.split))

    def action_clear(self) -> None:
        self.filter.value = ""
        self.leave_filter()
        self.wanted = replace(self._unfiltered, order=self.wanted.order)
        self.only_mistakes = False
        self.show(self._subject)

    def on_input_changed(self) -> None:
        if self.filter.value != self.wanted.containing:
            self.select(containing=self.filter.value)

    def on_input_submitted(self) -> None:
        self.leave_filter()

    @property
    def _kind(self) -> str:
        if self.only_mistakes:
            return "Mistakes"
        return "Concordance" if self.as_concordance else self.HEADING

    def _listed(self, count: int) -> str:
        wanted = self.wanted
        parts = [f"{count:,}", "held-out" if self.only_mistakes else wanted.split or "all"]
        if wanted.label:
            parts.append(wanted.label)
        if wanted.containing:
            parts.append(f"with “{wanted.containing}”")
        if wanted.order != UsesFilter.order:
            parts.append(f"by {wanted.order}")
        if self._gone:
            parts.append(f"and {len(self._gone)} no longer in the corpus")
        return " ".join(parts)

    def _heading(self, width: int) -> Text:
        subject = self._subject
        assert subject
        notes = self.state.notes_on(subject) if subject.selections or subject.note_id else []
        line = gist(subject.branch, notes) if subject.branch and not subject.note_id else Text()
        for placed in notes:
            if placed.is_weak:
                written = " ".join(filter(None, [placed.note.name, placed.note.note]))
                line = Text.assemble(plain(f"✎? {written} ({wording.standing(placed)})  ", "italic"), line)
            elif placed.note.note:
                line.append_text(plain(f"  ✎ {placed.note.note}", "italic"))
        return line or self.state.palette.legend()

    def _to_code(self, listed: Uses) -> Uses:
        """All of a word's uses are offered, since a node's may have been chosen by the labels."""
        subject = self._subject
        return self.state.study.uses_of_word(subject.word) if subject and subject.branch else listed

    def _most_lines(self) -> int:
        return 2 if self.size.height < 10 else 3

    def _usual_mark(self, row: int, example: Example) -> Text:
        return tagged(example, self.state.palette, None, self.code_tag(row))
