"""The screen of one open corpus: its tabs, and the keys that work in all of them."""

import math
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.dom import DOMNode
from textual.events import ScreenResume
from textual.screen import Screen

from polite_tui.analysis.errors import PoliteError
from polite_tui.present import wording
from polite_tui.present.tables import harmless
from polite_tui.study import CodesInView
from polite_tui.tui.draw.text import plain
from polite_tui.tui.explore.tab import ExploreTab
from polite_tui.tui.ordered import OrderedApp
from polite_tui.tui.state import ExplorerState, Loaded, NodeChosen, QueryWanted, SimilarWanted, message_of
from polite_tui.tui.widgets.bars import DesignLine, KeyBar, ProgressLine, TitleBar
from polite_tui.tui.widgets.pane import Pane, Tab, following
from polite_tui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from polite_tui.tui.dialogs.commands import Command

_CLASSES = {
    "Explore": "explore.tab:ExploreTab",
    "Patterns": "patterns.tab:PatternsTab",
    "Style": "style:StyleTab",
    "Evaluate": "evaluate:EvaluateTab",
    "Search": "search:SearchTab",
    "Groups": "groups:GroupsTab",
}
TABS = tuple(_CLASSES)
"""A tab goes by its heading."""
_POLL_SECONDS = 0.1
# With priority, a key acts before the next one is delivered. An input still gets its letters.
_key = partial(Binding, priority=True)


def tab_class(heading: str) -> type[Tab]:
    """Each tab is imported when it is first opened, so that a start waits for one alone."""
    kind: type[Tab] = resolve_name(f"polite_tui.tui.{_CLASSES[heading]}")
    return kind


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    ALLOW_IN_MAXIMIZED_VIEW = "TitleBar, KeyBar"
    BINDINGS = [
        _key("slash", "find", "find", tooltip="Find a word"),
        _key("c", "classify", "classify", tooltip="Type a sentence to classify"),
        Binding("s", "style", "style", tooltip="Look up the word's style neighbours"),
        Binding(
            "space", "mark", "mark", tooltip="Mark the cluster, contrast or query for export, or unmark it"
        ),
        Binding("n", "note", "note", tooltip="Name what is selected, and write a note"),
        Binding("e", "export", "export", tooltip="Export, with a preview"),
        Binding("i", "info", "info", tooltip="Show how the corpus was read, and any skipped rows"),
        Binding("z", "zoom", "zoom", tooltip="Maximise the pane, or restore it"),
        *(
            _key(f"{n + 1},alt+{n + 1}", f"tab('{heading}')", f"Go to {heading}", show=False)
            for n, heading in enumerate(TABS)
        ),
        _key("ctrl+n", "next_tab", "Go to the next tab, even while typing", show=False),
        _key("ctrl+p", "palette", "palette", tooltip="Search all commands, words and themes"),
        Binding("tab", "app.focus_next", "Go to the next pane", show=False),
        Binding("escape", "tab('Explore')", show=False),
        Binding("question_mark,f1", "help", "help", tooltip="Show the keys and what the figures mean"),
    ]

    def __init__(self, state: ExplorerState, first_tab: str) -> None:
        super().__init__()
        self._first_tab, self._was_shown = first_tab, False
        self.state, corpus = state, state.corpus
        self.explore = ExploreTab(state)
        self.tab: Tab = self.explore
        name = "model-written, model-labelled sample" if corpus.model_written else corpus.title
        facts = [name, wording.size_of(state.study.as_read), Path(state.study.settings.model).name]
        self._title = TitleBar(facts, TABS)

    def compose(self) -> ComposeResult:
        yield self._title
        yield self.explore
        yield ProgressLine(self.state.jobs, "Q: quicker model" if self.state.can_be_quicker else "")
        yield DesignLine(wording.in_one_line(self.state.study.as_read))
        yield KeyBar()

    def on_screen_resume(self, event: ScreenResume) -> None:
        """Textual would work out again the styles that it has only just applied."""
        if not self._was_shown:
            self._was_shown, event.refresh_styles = True, False

    async def on_mount(self) -> None:
        if self.state.is_building:  # The first lane's progress is the one shown.
            self.state.jobs.run("build", self._build, self._built, self._not_built)
            self.call_after_refresh(self._scan)
        self._read_codes()
        self.explore.reload()
        self.explore.enter()
        await self.action_tab(self._first_tab)
        corpus = self.state.corpus
        if not corpus.labels.names:
            self._tell("Press O to choose a column of labels or scores.")
        if corpus.skipped:
            self._tell(f"Rows skipped: {len(corpus.skipped):,}. Press i for their lines and reasons.")
        if self.state.is_built:
            self._tell_of_weak_notes()
        elif corpus.model_written:
            self._tell(f"{corpus.credit} Press o to pick it.")

    @property
    def commands(self) -> "list[Command]":
        from polite_tui.tui.dialogs.commands import commands_of

        regions = [region for tab in map(tab_class, TABS) for region in (tab, *tab.PANES)]
        return [
            *commands_of(MainScreen, "Everywhere"),
            *commands_of(type(self.app), "Everywhere"),
            *commands_of(Rows, "Any list"),
            *(command for region in regions for command in commands_of(region, region.HEADING)),
        ]

    async def action_tab(self, heading: str) -> None:
        kind = tab_class(heading)
        if not self.query(kind):
            await self.mount(kind(self.state), after=self.explore)
        if not isinstance(self.tab, kind):
            old, self.tab = self.tab, self.query_one(kind)
            self.tab.display = True
            self.tab.reload()
            self.tab.enter()
            old.display = False
            self._title.current = TABS.index(heading)
            self._title.refresh()

    async def action_next_tab(self) -> None:
        await self.action_tab(following(TABS, self.tab.HEADING))

    def action_palette(self) -> None:
        from polite_tui.tui.dialogs.commands import PaletteDialog, palette_entries

        runnable = [each for each in self.commands if each.owner is not Rows]
        commands = [(each, partial(self.call_later, self._run_command, each)) for each in runnable]
        find = partial(palette_entries, self, self.state, commands)
        PaletteDialog(find).open_over(self, lambda entry: entry.run())

    async def on_node_chosen(self, event: NodeChosen) -> None:
        await self.action_tab("Explore")
        self.explore.go_to(event.place)

    async def on_query_wanted(self, event: QueryWanted) -> None:
        from polite_tui.tui.search import SearchTab

        await self.action_tab("Search")
        self.query_one(SearchTab).ask(event.query, event.against)

    async def on_similar_wanted(self, event: SimilarWanted) -> None:
        from polite_tui.tui.search import SearchTab

        await self.action_tab("Search")
        self.query_one(SearchTab).add_example(event.text)

    def on_codes_changed(self) -> None:
        self._read_codes()
        self.tab.reload()
        for rows in self.query(Rows):
            rows.redraw()

    def _read_codes(self) -> None:
        try:
            self.state.codes = CodesInView(self.state.study)
        except PoliteError as error:
            self._tell(message_of(error))

    async def action_find(self) -> None:
        if not self.tab.find():
            await self.action_tab("Explore")
            self.explore.find()

    async def action_classify(self) -> None:
        await self.action_tab("Explore")
        self.explore.classifier.enter()
        self.explore.classifier.warm_up()

    async def action_style(self) -> None:
        from polite_tui.tui.style import StyleTab

        word = self.tab.word or self.state.place.word
        await self.action_tab("Style")
        self.query_one(StyleTab).look_up(word)

    def action_mark(self) -> None:
        if subject := self.tab.subject:
            try:
                self.state.notes.change(subject, marked=not self.state.notes.note_on(subject).marked)
            except PoliteError as error:
                self._tell(message_of(error))
            self.tab.reload()

    def action_note(self) -> None:
        from polite_tui.tui.dialogs.base import NoteDialog

        if (subject := self.tab.subject) and self.is_active:
            try:
                self.state.notes.reload()
            except PoliteError as error:
                self._tell(message_of(error))
            else:
                NoteDialog(self.state, subject).open_over(self, lambda _: self.tab.reload())

    def action_export(self) -> None:
        from polite_tui.tui.dialogs.export import ExportDialog, documents, export_scopes

        tables, stem = export_scopes(self.state, self.tab)
        scopes = tables | documents(self.state, self.tab)
        if self.is_active:
            ExportDialog(scopes, stem, self.state, has_mistakes=self.tab.HAS_SUBJECT).open_over(self)

    def action_info(self) -> None:
        from polite_tui.tui.dialogs.base import ReadDialog

        lines = wording.about_corpus(self.state.study.as_read)
        if self.state.is_built:
            lines = [self.state.study.describe(with_model=True), "", *lines]
        ReadDialog("The corpus", Text("\n").join(map(plain, lines))).open_over(self)

    def action_zoom(self) -> None:
        panes = [node for node in self.focused.ancestors if isinstance(node, Pane)] if self.focused else []
        self.maximized = None if self.maximized or not panes else panes[0]

    def action_help(self) -> None:
        from polite_tui.tui.dialogs.base import ReadDialog
        from polite_tui.tui.dialogs.commands import help_text

        ReadDialog("Help", help_text(self.commands, self.focused)).open_over(self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("mark", "note") or self.tab.HAS_SUBJECT

    async def _run_command(self, command: "Command") -> None:
        target: DOMNode = self.app if isinstance(self.app, command.owner) else self
        for tab in map(tab_class, TABS):
            if command.owner in (tab, *tab.PANES):
                await self.action_tab(tab.HEADING)
                target = await self.tab.reveal(command.owner) if issubclass(command.owner, Pane) else self.tab
        await self.app.run_action(command.binding.action, target)

    def _scan(self) -> None:
        """The build needs this step too, and reports whatever is wrong with it."""

        def go_on(_: object) -> None:
            self._let_model_load()

        self.state.jobs.run("scan", lambda: (self.state.study.speller, self.state.study.design), go_on, go_on)

    def _let_model_load(self) -> None:
        """A query that is being typed or answered goes first."""
        assert isinstance(self.app, OrderedApp)
        if self.app.has_input or self.state.jobs.youngest("search") < math.inf:
            self.set_timer(_POLL_SECONDS, self._let_model_load)
        else:
            self.call_after_refresh(self.state.may_load_model.set)

    def _build(self) -> Loaded:
        self.state.wait_for_turn()
        return self.state.build()

    def _built(self, loaded: Loaded) -> None:
        self.state.jobs.cancel("early")
        self.state.adopt(loaded)
        self._tell_of_weak_notes()
        self.tab.reload()

    def _not_built(self, error: Exception) -> None:
        self.state.jobs.cancel("early")
        self.state.is_building = False
        self.state.study.why_unbuilt = f"{message_of(error)} Press o to open the corpus again."
        self.notify(message_of(error), severity="error", markup=False)
        self.tab.reload()

    def _tell_of_weak_notes(self) -> None:
        if weak := [placed for placed in self.state.notes.all() if placed.is_weak]:
            reason = next((f" {placed.reason}" for placed in weak if placed.reason), "")
            where = "In Patterns, v lists them with their sentences."
            self._tell(f"Notes that fit no node well: {len(weak):,}.{reason} {where}")

    def _tell(self, message: str) -> None:
        self.notify(harmless(message), markup=False)
