"""The texts of the selected node or note, as paragraphs or as a concordance."""

from dataclasses import replace
from typing import Any, get_args

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from polite_tui.analysis.corpus.splits import SPLIT_NAMES
from polite_tui.analysis.corpus.turns import Turn
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.present import wording
from polite_tui.study.concordance import Order, UsesFilter, select
from polite_tui.study.node_selections import all_uses_of
from polite_tui.study.subject import Subject
from polite_tui.tui.draw.nodes import gist
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.turns import between_turns
from polite_tui.tui.draw.uses import concordance_line, paragraph, tagged
from polite_tui.tui.state import ExplorerState, SimilarWanted
from polite_tui.tui.text_keys import CODING_KEY, CONVERSATION_KEY, SIMILAR_KEY
from polite_tui.tui.widgets.field import Field
from polite_tui.tui.widgets.pane import Pane, following, move_focus
from polite_tui.tui.widgets.rows import Rows


class ExamplesPane(Pane):
    HEADING = "Examples"
    BINDINGS = [
        Binding("r", "sort", "sort", tooltip="Sort examples by typicality, left or right context, or label"),
        Binding("f", "filter", "filter", tooltip="Filter examples by text", priority=True),
        Binding("a", "label", "label", tooltip="Filter examples by label"),
        Binding("d", "split", "split", tooltip="Show the train, dev or test texts, or all"),
        CODING_KEY,
        SIMILAR_KEY,
        CONVERSATION_KEY,
        Binding("escape", "clear", "Clear the filters", show=False),
    ]

    def __init__(self, state: ExplorerState, hint: str = "") -> None:
        super().__init__(state)
        self._hint = hint
        self.wanted = UsesFilter()
        self.as_concordance = self.only_mistakes = False
        self.filter = Field(placeholder="Only texts that contain…")
        self.filter.display = False
        self.rows = Rows(self._draw, self._heading)
        self._subject: Subject | None = None
        self._unfiltered = self.wanted
        self._uses: Uses | None = None
        self._has_codes = False
        self._gone: list[Example] = []
        """A note kept these sentences, and the corpus no longer has them. They follow the uses."""

    def compose(self) -> ComposeResult:
        yield self.filter
        yield self.rows

    @property
    def entrance(self) -> Widget:
        return self.rows

    def example(self, row: int) -> Example:
        assert self._uses is not None
        return self._uses.example(row) if row < len(self._uses) else self._gone[row - len(self._uses)]

    def _turn(self, row: int) -> Turn | None:
        is_in_corpus = row < min(len(self._uses or ()), self.rows.count)
        return self._uses.turn(row, self.state.opened.as_read) if self._uses and is_in_corpus else None

    def show(self, subject: Subject | None) -> None:
        """A subject that is no node and no note is a word that has no tree, or none yet."""
        self._subject = subject
        if not subject:
            self.rows.show(0, empty="The texts of what you pick appear here.")
            self.label(self.HEADING)
            return
        branch, placed = subject.branch, self.state.notes.own(subject) if subject.note_id else None
        kind = placed.note.kind if placed else branch and branch.node.kind
        self._start_from("train" if kind == "gain" else None)
        wanted = replace(self.wanted, split=None) if self.only_mistakes else self.wanted
        name, self._gone = subject.title, []
        if placed:
            name, uses, self._gone = f"note on {placed.note.title}", placed.uses, placed.gone
        elif branch:
            self.only_mistakes &= not self.state.corpus.untrainable
            uses = (branch.tree.mistakes_under if self.only_mistakes else branch.tree.uses_under)(branch.node)
        else:
            self.only_mistakes = False
            uses = all_uses_of(self.state.opened, subject.word)
        self._uses = select(uses, wanted, self.state.opened.lexicon)
        self._has_codes = self.state.has_codes(self._uses)
        hint = (
            "x shows the examples again."
            if self.only_mistakes
            else "Escape, in this pane, clears the filters."
        )
        self.rows.show(len(self._uses) + len(self._gone), empty=f"No text is left. {hint}")
        self.label(f"{self._kind} · {name} · {self._listed(len(self._uses))}", self._hint)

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
        if action == "conversation":
            return self.state.opened.as_read.conversations is not None
        is_filtered = self.wanted != replace(self._unfiltered, order=self.wanted.order)
        return action != "clear" or is_filtered or self.only_mistakes or self.filter.display

    def action_sort(self) -> None:
        self.select(order=following(get_args(Order), self.wanted.order))

    def action_label(self) -> None:
        self.select(label=following([None, *self.state.corpus.labels.names], self.wanted.label))

    def action_split(self) -> None:
        if self.state.corpus.untrainable:
            return
        self.only_mistakes = False
        self.select(split=following([*SPLIT_NAMES, None], self.wanted.split))

    def action_conversation(self) -> None:
        from polite_tui.tui.dialogs.conversation import ConversationDialog

        if turn := self._turn(self.rows.cursor):
            ConversationDialog(turn, self.example(self.rows.cursor), self.state.palette).open_over(self)

    def action_code(self) -> None:
        """All of the word's uses are offered, since this list may have been chosen by the labels."""
        from polite_tui.tui.coding.dialog import start_coding

        if self._subject and self._uses and (row := self.rows.cursor) < min(len(self._uses), self.rows.count):
            listed = (
                all_uses_of(self.state.opened, self._subject.word) if self._subject.branch else self._uses
            )
            start_coding(self, self.state, listed, self._uses[row : row + 1])

    def action_similar(self) -> None:
        if self.rows.count:
            self.post_message(SimilarWanted(self.example(self.rows.cursor).text))

    def action_filter(self) -> None:
        self.filter.display = True
        move_focus(self.filter)

    def action_clear(self) -> None:
        self.enter()
        self.filter.value, self.filter.display = "", False
        self.wanted = replace(self._unfiltered, order=self.wanted.order)
        self.only_mistakes = False
        self.show(self._subject)

    def on_input_changed(self) -> None:
        if self.filter.value != self.wanted.containing:
            self.select(containing=self.filter.value)

    def on_input_submitted(self) -> None:
        self.enter()
        self.filter.display = bool(self.filter.value)

    def on_rows_chosen(self) -> None:
        from polite_tui.tui.dialogs.text import read_whole

        if self.rows.count:
            read_whole(self, self.state, self.example(self.rows.cursor), self._turn(self.rows.cursor))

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

    def _draw(self, row: int, width: int) -> list[Text]:
        assert self._uses is not None
        example, palette = self.example(row), self.state.palette
        mark = tagged(
            example,
            palette,
            None,
            self.state.code_tag(self._uses, row) if self._has_codes and row < len(self._uses) else "",
        )
        if self.as_concordance:
            return [concordance_line(example, palette, width, mark)]
        lines = paragraph(example, palette, width, 2 if self.size.height < 10 else 3, mark)
        return between_turns(lines, self._turn(row), width, self.size.height)
