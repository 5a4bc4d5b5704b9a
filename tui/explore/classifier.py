"""The live classifier: a verdict on each keystroke, and a pinned sentence to compare it with."""

import time
from functools import partial
from typing import TYPE_CHECKING, get_args

from rich.text import Text
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.timer import Timer
from textual.widgets import Static

from polite_tui.analysis.corpus.labels import POLITENESS
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.settings import Classifier
from polite_tui.tui.draw.text import Palette, plain
from polite_tui.tui.state import ExplorerState, NodeChosen, message_of
from polite_tui.tui.widgets.base import Field
from polite_tui.tui.widgets.pane import Pane, following, move_focus
from polite_tui.tui.widgets.words import WordGrid

if TYPE_CHECKING:
    from polite_tui.analysis.classify.explain import Classification
    from polite_tui.analysis.style.vectors import Neighbors
    from polite_tui.scorer import Rewrite

_BLANK_AFTER = 0.12
"""Seconds. The model usually answers sooner, and blanking on every key would flicker."""
_PAUSE = 0.25
_NARROW = 90
_TELLING_WORDS = 4
_Outcome = tuple["Classification", list[Text], "Classification | None"]
"""A verdict, the remarks on it, and the pinned sentence."""
_Rewritten = tuple["Classification", list["Rewrite"]]


class ClassifierPane(Pane):
    HEADING = "Classify"
    BINDINGS = [
        Binding("ctrl+s", "rewrite", "rewrite", tooltip="Take the first rewrite; again, the next"),
        Binding("ctrl+z", "undo", "undo", tooltip="Bring back the sentence from before the rewrite"),
        Binding("ctrl+g", "jump", "tree", tooltip="Go to the cluster of the word at the cursor"),
        Binding("ctrl+r", "pin", "pin", tooltip="Pin the sentence and reword a copy, or unpin it"),
        Binding("ctrl+o", "ladder", "ladder", tooltip="Replace the word at the cursor from its ladder"),
        Binding("ctrl+t", "model", "model", tooltip="Switch classifier: combined, context, clusters"),
        Binding(
            "ctrl+f", "similar", "similar", tooltip="Show the real uses most like the word at the cursor"
        ),
        Binding("escape", "back", "back", tooltip="Back to the sentence, then to the tree"),
        Binding("up", "recall(-1)", "Recall an earlier sentence", show=False),
        Binding("down", "recall(1)", "Recall a later sentence", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.classifier: Classifier = "combined"
        self.field = Field(placeholder="Press c and type a sentence")
        self.field.before_paste = self._without_mail
        self.words, self.verdict, self.pin = WordGrid(state.palette), Static(id="verdict"), Static(id="pin")
        self.remarks = Static(id="remarks")
        self.words.display = self.pin.display = self.remarks.display = False
        self.result: Classification | None = None
        """Always of the text as it stands now, or None."""
        self.pinned: Classification | None = None
        self.kind = self._kind_of_pinned = state.place.kind
        """Of the trees that the words are placed in."""
        self._blanking: Timer | None = None
        self._recalled, self._draft, self._own_words = 0, "", ""
        self.rewrites: list[Rewrite] = []
        self._rewritten: list[str] = []
        """The sentence as it was typed, and then its rewrites, once one of them has been taken."""

    def compose(self) -> ComposeResult:
        yield self.pin
        with Horizontal():
            yield self.field
            yield self.verdict
        yield self.words
        yield self.remarks

    def on_mount(self) -> None:
        self._blank()

    def warm_up(self) -> None:
        """Load the model while the first word is being typed."""
        if self.state.is_built and not (self.field.value or self.state.corpus.untrainable):
            self.state.jobs.run("classify", self.state.study.embedder.load, lambda _: None)

    def reload(self) -> None:
        stripping = Stripping(self.state.recipe.reading.strip)
        classifier, pinned = self.classifier, self.pinned
        text = self._own_words = stripping.own_words(self.field.value)
        study, kind = self.state.study, self.state.place.kind
        self.kind = kind
        self.result, self.rewrites = None, []
        self.state.jobs.cancel("rewrite")
        self.words.display = bool(text.strip())
        untrainable = self.state.corpus.untrainable
        if untrainable or not (text.strip() and self.state.is_built):
            self.state.jobs.cancel("classify")
            self._blank(
                f"A classifier needs labels, but {untrainable}" if untrainable else self.state.unbuilt
            )
            return

        def work() -> _Outcome:
            (result,) = study.classify_as_given([text], classifier, kind)
            lines = self._lines_about(result)
            if stripping.changed:
                lines.insert(0, Text(f"This leaves out {stripping.left_out}.", "dim"))
            if pinned and (pinned.classifier, self._kind_of_pinned) != (classifier, kind):
                return result, lines, study.classify_as_given([pinned.text], classifier, kind)[0]
            return result, lines, pinned

        self._blanking = self._blanking or self.set_timer(_BLANK_AFTER, partial(self._blank, "…"))
        self.state.jobs.run("classify", work, self._show, lambda error: self._blank(message_of(error)))

    def on_input_changed(self) -> None:
        self.reload()

    def on_input_submitted(self) -> None:
        self.state.history.remember(self.field.value)
        self._recalled = 0
        if self.words.display:
            self._follow_caret()
            move_focus(self.words)

    def on_input_blurred(self) -> None:
        if not self._recalled:
            self.state.history.remember(self.field.value)

    def on_word_grid_chosen(self) -> None:
        self.action_jump()

    def action_back(self) -> None:
        if self.screen.focused is not self.words:
            raise SkipAction
        self.enter()

    def action_jump(self) -> None:
        self._follow_caret()
        if self.result and self.words.word:
            self.post_message(NodeChosen(self.state.study.address_of(self.words.word, self.kind)))

    def action_similar(self) -> None:
        from polite_tui.tui.dialogs.text import SimilarDialog, read_whole

        self._follow_caret()
        if (result := self.result) and (word := self.words.word):
            place = self.words.cursor
            self.state.jobs.run(
                "similar",
                lambda: self.state.study.similar_uses(result.text, place),
                lambda found: SimilarDialog(self.state, word.text, found).open_over(
                    self, partial(read_whole, self, self.state)
                ),
            )

    def action_ladder(self) -> None:
        from polite_tui.tui.style import LadderDialog, in_place_of

        self._follow_caret()
        if not ((result := self.result) and (word := self.words.word)):
            return

        def take(rung: str) -> None:
            if self._own_words == result.text:
                rung = in_place_of(word.text, rung)
                self.field.set(result.text[: word.start] + rung + result.text[word.end :])
                self.field.cursor_position = word.start + len(rung)

        def offer() -> tuple["Neighbors", str | None]:
            keys, at = ["", *(word_key(each.text) for each in result.words), ""], result.words.index(word)
            vectors = self.state.style_vectors(word.text)
            return vectors.neighbors(word.text, uses=[(keys[at], keys[at + 2])]), vectors.lacks

        self.state.jobs.run(
            "ladder", offer, lambda found: LadderDialog(self.state, *found).open_over(self, take)
        )

    def action_pin(self) -> None:
        self.pinned = None if self.pinned and self.pinned.text == self._own_words else self.result
        self.state.history.remember(self.field.value)
        self.pin.display = self.pinned is not None
        move_focus(self.field)
        self.reload()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_taken = self.field.value in self._rewritten[1:]
        return {"rewrite": is_taken or bool(self.rewrites), "undo": is_taken}.get(action, True)

    def action_rewrite(self) -> None:
        if self.field.value not in self._rewritten[1:]:
            self._rewritten = [self.field.value, *(each.text for each in self.rewrites)]
            self.state.history.remember(self.field.value)
        self._take(following(self._rewritten, self.field.value))

    def action_undo(self) -> None:
        self._take(self._rewritten[0])

    def _take(self, text: str) -> None:
        self.field.set(text)
        self.refresh_bindings()

    def action_model(self) -> None:
        self.classifier = following(get_args(Classifier), self.classifier)
        self.reload()

    def action_recall(self, step: int) -> None:
        if not self._recalled:
            self._draft = self.field.value
        sentences = [*(text for text in self.state.history.sentences if text != self._draft), self._draft]
        self._recalled = max(0, min(self._recalled - step, len(sentences) - 1))
        self.field.set(sentences[-1 - self._recalled])

    def _without_mail(self, pasted: str) -> str:
        """A quotation and a signature are known by their lines, which the field would join."""
        stripping = Stripping(self.state.recipe.reading.strip)
        own = stripping.own_words(pasted)
        if stripping.changed:
            self.state.history.remember(" ".join(pasted.splitlines()))
            self.notify(f"This leaves out {stripping.left_out}. ↑ brings the original.")
        return own

    def _follow_caret(self) -> None:
        if self.screen.focused is self.field:
            self.words.point_at(self.field.cursor_position)

    def _stop_blanking(self) -> None:
        if self._blanking:
            self._blanking.stop()
        self._blanking = None

    def _blank(self, message: str = "") -> None:
        self._stop_blanking()
        if self.result is None:
            self.words.say(message)
            self.verdict.update("")
            self._remark([])
            self.label(self.state.study.sample.named_in(f"{self.HEADING} · {self.classifier}"))

    @property
    def _is_english(self) -> bool:
        """The strategies and the built-in vectors would misread any other language."""
        return self.state.study.settings.language == "en"

    def _lines_about(self, result: "Classification") -> list[Text]:
        from polite_tui.tui.draw.verdict import formality_line, remarks

        palette = self.state.palette
        if not (self._is_english or self.state.vectors.path):
            return remarks(result, palette)
        try:
            formality = [formality_line(self.state.style_vectors().formality(result.text), _TELLING_WORDS)]
        except PoliteError:
            formality = []  # The Style tab says what is wrong with the user's vectors.
        return [*remarks(result, palette), *formality]

    def _remark(self, lines: list[Text]) -> None:
        self.remarks.display = self.words.display
        self.remarks.update(Text("\n").join(lines), layout=False)

    def _show(self, outcome: _Outcome) -> None:
        from polite_tui.analysis.classify.explain import changed_words
        from polite_tui.tui.draw.verdict import arithmetic, change_from, pinned_line, strategies_in, verdict

        result, lines, pinned = outcome
        if result.text != self._own_words:
            return
        self._stop_blanking()
        self.result, self.pinned, palette = result, pinned, self.state.palette
        self._kind_of_pinned = self.kind
        self.words.show(result, self.field.cursor_position, changed_words(pinned, result) if pinned else None)
        shown = verdict(result, palette)
        self.verdict.update(shown, layout=shown.cell_len != self.verdict.size.width)
        total = arithmetic(result) if self.size.width > _NARROW else arithmetic(result, noun="")
        title = self.state.study.sample.named_in(f"{self.HEADING} · {self.classifier}")
        self.label(f"{title} · {total}", strategies_in(result) if self._is_english else "")
        if pinned:
            self.pin.update(pinned_line(pinned, palette))
        is_reworded = pinned and pinned.label and result.label and pinned.text != result.text
        change = [change_from(pinned, result)] if pinned and is_reworded else []
        self._remark([*change, *lines])
        if self._is_english and self.state.corpus.labels.is_politeness:
            self._ask_ready_scorer(result.text, change, lines)

    def _ask_ready_scorer(self, text: str, above: list[Text], below: list[Text]) -> None:
        """It starts only once the typing pauses, so that it never holds up a verdict."""
        from polite_tui.tui.draw.verdict import rewrite_lines, verdict

        def work() -> _Rewritten | None:
            time.sleep(_PAUSE)
            if text != self._own_words:
                return None
            return self.state.study.ready_scorer.score(text, strip="none"), self.state.study.rewrite(text)

        def show(found: _Rewritten | None) -> None:
            if found is None or self.result is None:
                return
            ready, self.rewrites = found
            palette = Palette(POLITENESS)
            own = Text.assemble(("this corpus ", "dim"), verdict(self.result, self.state.palette))
            both = Text.assemble(own, ("   ready scorer ", "dim"), verdict(ready, palette))
            self._remark([*above, both, *rewrite_lines(self.rewrites, palette), *below])
            self.refresh_bindings()

        def failed(error: Exception) -> None:
            self._remark([*above, *below, plain(f"No ready scorer: {error}", "dim")])

        self.state.jobs.run("rewrite", work, show, failed)
