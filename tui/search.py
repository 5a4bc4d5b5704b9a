"""The Search tab: a query's hits as it is typed, or two queries side by side."""

import re
from dataclasses import dataclass, replace
from functools import partial

from rich.text import Text
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.cues.phrases import query_of
from polite_tui.analysis.errors import QueryError
from polite_tui.export.texts import SearchReport, headline, listed_likeness
from polite_tui.study import Ranking, Search, Subject, UsesFilter, UsesOrder
from polite_tui.tui.dialogs.base import AskDialog
from polite_tui.tui.draw.contrasts import about_lines
from polite_tui.tui.draw.nodes import note_signs
from polite_tui.tui.draw.text import plain, pointing_at
from polite_tui.tui.draw.uses import tagged, with_tag
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.base import Field
from polite_tui.tui.widgets.pane import ExportChoices, Pane, Scope, Tab, following, move_focus
from polite_tui.tui.widgets.texts import SideBySide, TextsPane

_ORDERS: tuple[UsesOrder | None, ...] = (None, "left context", "right context", "label")

_LIKE = re.compile(r"(?<!\S)like:", re.IGNORECASE)
_MOST_SIMILAR = 1000
_FORMS = (
    ("could you", "those words in a row, within a sentence"),
    ("^ so   please $", "at a sentence's start; at its end"),
    ("could|can you", "either word"),
    ("thank you | thx", "either phrase"),
    ("thank*", "any ending"),
    ("would _ please", "any one word"),
    ("lemma:ask", "ask, asks, asked and asking"),
    ("@hedges", "a strategy"),
    ("list:hedges", "a word list; L on the hits puts a query in one"),
    ("please_2", "a cluster; please_b is a sense"),
    ("so where:team=a", "only in those rows"),
    ("why with:please", "only in texts that have that too; also without:"),
    ("sorry after:why", "only in answers to a turn with that query"),
    ("code:hedge", "what you coded so; suggested:hedge adds the guesses"),
    ("like: a sentence", "all texts, ranked by meaning; M on a text adds an example"),
    ("/regex/", "a regular expression; /regex/i ignores case"),
    ("\\|", "a backslash makes the next character plain"),
)


@dataclass(frozen=True)
class _Answer:
    """An answer holds all that is drawn, so that the screen's thread has no work left."""

    report: SearchReport
    about: list[Text]
    sides: tuple[Uses, Uses] | None


class AboutPane(Pane):
    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self._sheet = Static()

    def compose(self) -> ComposeResult:
        yield self._sheet

    def show(self, title: str, lines: list[Text], *, wrapped: bool = False) -> None:
        self._sheet.set_class(wrapped, "wrapped")
        self._sheet.update(Text("\n").join(lines), layout=wrapped or len(lines) != self._sheet.size.height)
        self.label(title)


class SearchTab(Tab):
    HEADING = "Search"
    HAS_SUBJECT = True
    BINDINGS = [
        Binding("v", "against", "against", tooltip="Type a second query to compare with", priority=True),
        Binding("r", "sort", "sort", tooltip="Sort hits by line, left or right context, or label"),
        Binding("w", "concordance", "Switch between a concordance and sentences", show=False),
        Binding("L", "list", "list", tooltip="Add the query to a word list, or take it out again"),
        Binding("down", "results", "to the hits"),
        Binding("escape", "leave", "Leave the query for its hits", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.fields = (Field(placeholder="Type a word or a phrase"), Field(placeholder="all other texts"))
        self.about, self.hits, self.sides = AboutPane(state), TextsPane(state), SideBySide(state)
        # A concordance line has no room for the turns around a hit.
        self.hits.as_concordance, self.sides.display = state.study.as_read.conversations is None, False
        self.order: UsesOrder | None = None
        self.answer: _Answer | None = None
        self.ranking: Ranking | None = None
        self._list = ""
        self._asked: tuple[object, ...] = ()
        self._answered: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        with Horizontal(id="queries"):
            for title, field in zip(("Query", "Against"), self.fields, strict=True):
                with Pane(self.state) as pane:
                    pane.label(title)
                    yield field
        yield from (self.about, self.hits, self.sides)

    def on_mount(self) -> None:
        self.state.jobs.run("warm-up", partial(_warm_up, self.state), lambda _: None)

    @property
    def entrance(self) -> Widget:
        return self._results.rows if self.answer or self.ranking else self.fields[0]

    @property
    def subject(self) -> Subject | None:
        """There is none while the answer in view is to an earlier query."""
        return (
            self.answer.report.search.subject if self.answer and self._answered == self._asked[:2] else None
        )

    @property
    def word(self) -> str | None:
        hits = self._results.uses
        hit = hits.example(self._results.rows.cursor) if hits else None
        return hit.text[hit.start : hit.end].rpartition(" ")[2] if hit else None

    @property
    def exports(self) -> dict[str, Scope]:
        if ranking := self.ranking:
            name = f"The {min(len(ranking.uses), _MOST_SIMILAR):,} most similar texts"
            return {name: lambda choices: listed_likeness(ranking.first(choices.most or _MOST_SIMILAR))}
        if self.answer is None:
            return {}
        report = self.answer.report

        def all_hits(choices: ExportChoices) -> SearchReport:
            return replace(report, hits=report.hits[: choices.most])

        return {f"All hits ({len(report.hits):,})": all_hits}

    def find(self) -> bool:
        self.fields[0].select_all()
        move_focus(self.fields[0])
        return True

    def ask(self, query: str, against: str = "") -> None:
        self.fields[0].set(query)
        self.fields[1].set(against)
        self.reload()
        self.action_results()

    def add_example(self, text: str) -> None:
        typed = self.fields[0].value.strip()
        self.ask(f"{typed if _LIKE.match(typed) else ''} like: {text}".strip())

    def reload(self) -> None:
        query, against = (field.value.strip() for field in self.fields)
        state, order = self.state, self.order
        asked = (query, against, order, state.is_built, state.codes)
        if asked == self._asked:
            self._describe()
            return
        self._asked = asked

        def work() -> _Answer:
            return _answer(state.study.search(query, against or None), order, state)

        def rank() -> Ranking:
            examples = [each.strip() for each in _LIKE.split(query) if each.strip()]
            return state.study.rank_by_likeness(examples)

        if _LIKE.match(query):
            state.jobs.run("search", rank, self._show_ranking, self._refuse)
        elif query:
            state.jobs.run("search", work, self._show, self._refuse)
        else:
            state.jobs.cancel("search")
            self._say(
                "Queries", [Text.assemble((f"{form:<17}", "bold"), meaning) for form, meaning in _FORMS]
            )

    def on_input_changed(self) -> None:
        self.reload()

    def on_input_submitted(self) -> None:
        self.action_results()

    def action_against(self) -> None:
        self.fields[1].select_all()
        move_focus(self.fields[1])

    def action_list(self) -> None:
        if not self.subject:
            return
        query, study = self.fields[0].value.strip(), self.state.study

        def tell(is_added: bool) -> None:
            self.notify(f"“{query}” is {'now' if is_added else 'no longer'} in {self._list}.", markup=False)

        def change(name: str) -> None:
            self._list = name
            self.state.jobs.run("lists", partial(study.add_or_take_back, name, query), tell)

        known = f" There are: {', '.join(list(study.lists)[:12])}." if study.lists else ""
        question = f"The list's name. Doing this again takes the query out.{known}"
        AskDialog(f"Add “{query}” to a list", question, self._list).open_over(self, change)

    def action_sort(self) -> None:
        self.order = following(_ORDERS, self.order)
        self.reload()

    def action_concordance(self) -> None:
        for pane in self.sides.panes if self.sides.display else [self.hits]:
            pane.switch_layout()

    def action_results(self) -> None:
        self._results.enter()

    def action_leave(self) -> None:
        if self.screen.focused not in self.fields:
            raise SkipAction
        self.action_results()

    @property
    def _results(self) -> TextsPane:
        return self.sides.panes[0] if self.sides.display else self.hits

    def _show(self, answer: _Answer) -> None:
        self.answer, self.ranking, found = answer, None, answer.report.search
        self._answered = self._asked[:2]
        self._lay_out(two_sided=answer.sides is not None)
        if answer.sides and found.contrast:
            self.sides.show(found.contrast, answer.sides)
        elif answer.sides:
            for pane, uses, query in zip(
                self.sides.panes, answer.sides, (found.query, found.against), strict=True
            ):
                pane.show_uses(uses, "No text has this.")
                pane.label(plain(query or "", "bold"), f"{len(uses):,} hits")
        else:
            foot = f"{len(answer.report.hits):,} hits by {self.order or 'line'}"
            empty = found.hint or "No text has this. thank* finds any ending."
            self.hits.show_uses(answer.report.hits, empty, partial(self._hit_mark, answer.report))
            self.hits.label(plain(found.query, "bold"), foot)
        self._describe()

    def _hit_mark(self, report: SearchReport, row: int, hit: Example) -> Text:
        tag = "suggested" if report.origin_of(row) == "suggested" else self.hits.code_tag(row)
        return tagged(hit, self.state.palette, self.state.units, tag)

    def _show_ranking(self, ranking: Ranking) -> None:
        """It is made for coding, so it shows no label."""

        def mark(row: int, _: Example) -> Text:
            return with_tag(Text(f"{ranking.similarity[row]:z5.2f}", "dim"), self.hits.code_tag(row))

        self._say(
            "Search by meaning",
            [plain("C codes these texts, and learns what you look for. M adds an example.")],
        )
        self.ranking = ranking
        count = len(ranking.examples)
        title = f"Like “{ranking.examples[0]}”" if count == 1 else f"Like {count} examples"
        self.hits.show_uses(ranking.uses, mark=mark)
        foot = self.state.study.sample.named_in(f"{len(ranking.uses):,} texts, the likest first")
        self.hits.label(plain(title, "bold"), foot)

    def _describe(self) -> None:
        if self.answer:
            found = self.answer.report.search
            notes, names = self.state.notes_on(found.subject), self.state.names_on(found.subject)
            self.about.show(" ".join([*note_signs(notes), *names, headline(found)]), self.answer.about)

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, QueryError):
            self._say("Not a query yet", [*pointing_at(error), plain(error.problem)])
        else:
            self._say("No answer", [plain(message_of(error))])

    def _say(self, title: str, lines: list[Text]) -> None:
        self.answer = self.ranking = None
        self._lay_out(two_sided=False)
        self.hits.clear()
        self.about.show(title, lines, wrapped=True)

    def _lay_out(self, two_sided: bool) -> None:
        if two_sided != self.sides.display:
            had_focus = self.hits.has_focus_within or self.sides.has_focus_within
            self.sides.display = self.hits.display = True
            if had_focus:
                (self.sides.panes[0] if two_sided else self.hits).enter()
            self.sides.display, self.hits.display = two_sided, not two_sided


def _answer(found: Search, order: UsesOrder | None, state: ExplorerState) -> _Answer:
    study = state.study
    leaf_counts = study.fullest_leaves(found.uses) if study.is_built else None
    report, sides = SearchReport(found, found.concordance(order), leaf_counts), None
    if found.other_uses is not None:
        both = study.uses_on_sides(found.contrast) if found.contrast else (found.uses, found.other_uses)
        first, second = (study.select(uses, UsesFilter(order or "typicality", split=None)) for uses in both)
        sides = first, second
    return _Answer(report, about_lines(report, state.palette, state.units), sides)


def _warm_up(state: ExplorerState) -> None:
    """A first search imports and indexes what later ones use, so it runs while the first word is typed."""
    query = query_of((state.vocabulary.opening_word or "a",))
    _answer(state.study.search(query), None, state)
