"""A study is the only door to a corpus: the shell, the screen and notebooks all ask it.

It also hands on the classes of its answers. What writes files is imported on use, to keep a start quick.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from polite_tui.analysis.classify.accuracy import Evaluation, StrategyShare, strategy_shares
from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.limits import in_portions, texts_of
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.cues.lists import joined_lists
from polite_tui.analysis.errors import PoliteError, warn_caller
from polite_tui.analysis.files import refuse_to_overwrite, refuse_to_replace_input
from polite_tui.analysis.overview.chosen import USUAL_ROWS
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.settings import Classifier, Settings, TreeKind, require_at_least, require_choice
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import Evidence
from polite_tui.build.answers import evaluate, scorer_of
from polite_tui.build.kinds import Warn, open_store
from polite_tui.build.recipe import OPTIONS, READING, Recipe
from polite_tui.build.steps import Steps, step
from polite_tui.present.contrast_wording import why_no_rows, why_nothing
from polite_tui.questions import classify as classifying
from polite_tui.questions import effects, growing
from polite_tui.questions.classify import WordMap
from polite_tui.questions.coding import USUAL_COUNT, CodesInView, Ranking, rank_by_likeness
from polite_tui.questions.contrasts import CandidateKind, Contrast, ContrastOrder, InGroup, Side, Subject
from polite_tui.questions.coordination import Coordination, find_coordination
from polite_tui.questions.counts import count_table
from polite_tui.questions.findings import ContrastFilter, Findings, FoldedRow, Folding
from polite_tui.questions.groups import Group, Groups, find_groups
from polite_tui.questions.node_selections import all_uses_of
from polite_tui.questions.overview import Overview, OverviewRow, contrasts_within
from polite_tui.questions.partition import groupable_columns
from polite_tui.questions.queries import fullest_leaves, selections_of
from polite_tui.questions.search import (
    Search,
    Summary,
    UsesFilter,
    UsesOrder,
    replicate_search,
    require_speakers,
    search,
    select,
    sides_of,
)
from polite_tui.questions.selection import Everything, NodeAddress, Selection, label_named
from polite_tui.questions.trees import Branch, Node, WordTree, require_word
from polite_tui.questions.vocabulary import Vocabulary, WordOrder, uses_of_rung, words_beside
from polite_tui.userdata.lists import add_or_take_back, own_lists
from polite_tui.userdata.notes import CorpusNotes, PlacedNote, open_notes
from polite_tui.userdata.study_file import (
    SUFFIX,
    StudyFile,
    merge_work,
    resolved,
    study_text,
    with_saved_design,
)

if TYPE_CHECKING:
    from polite_tui.build.preview import Preview as Preview
    from polite_tui.codes.table import CodeTable
    from polite_tui.export.figures import ContrastList
    from polite_tui.export.formats import Format
    from polite_tui.questions.coder import Coder
    from polite_tui.scorer import Rewrite, Scorer

__all__ = [  # noqa: RUF022
    "Study", "Recipe", "OPTIONS", "READING", "open_corpus", "open_store", "preview", "resolved",
    "Branch", "Node", "NodeAddress", "Vocabulary", "WordMap", "WordOrder", "WordTree", "FigureName",
    "CandidateKind", "Contrast", "ContrastFilter", "ContrastOrder", "Findings", "FoldedRow", "Folding",
    "Everything", "Selection", "Side", "Subject", "UsesFilter", "UsesOrder", "Search", "Summary",
    "Coordination", "InGroup", "Group", "Groups", "Overview", "OverviewRow", "CorpusNotes", "PlacedNote",
    "Coder", "CodesInView", "CodeTable", "Ranking", "Evidence", "USUAL_COUNT", "USUAL_ROWS",
]  # fmt: skip

FigureName = Literal["tree", "map", "forest", "overview", "trend"]
_JOINS = "joins wordings of like meaning in one row"
FilePath = str | PathLike[str]


class Study(Steps):
    """A corpus and every question about it. Get one from `open_corpus`, `from_frame` or `from_texts`.

    A method does the slow work that it needs, or loads it from the cache.
    """

    warns_of_results = True
    """The shell and the screen turn this off where the result itself says why it is empty or unsafe."""

    @classmethod
    def open(cls, recipe: Recipe, warn: Warn) -> Self:
        recipe, store = resolved(recipe), open_store(warn)
        as_read = recipe.read_through(store)
        if file := recipe.study_file and StudyFile(recipe.study_file):
            as_read = with_saved_design(as_read, recipe, file)
        study = cls(as_read, recipe.settings, store, warn, recipe)
        study.lists = joined_lists(file.saved.lists if file else {}, study.lists, own_lists(recipe))
        merged = merge_work(study, file) if file else []
        for notice in (*study.as_read.notices, *merged):
            warn(notice)
        return study

    def __repr__(self) -> str:
        return f"<Study of {self.as_read.name}: {self.labels}>"

    @property
    def labels(self) -> dict[str, int]:
        """How many texts have each label."""
        return self.as_read.label_counts

    @property
    def skipped(self) -> dict[int, str]:
        """The reason for each row that was left out, by line (from lists: by position, from 1)."""
        reasons: dict[int, list[str]] = {}
        for row in self.as_read.skipped:  # Joined files share line numbers.
            reasons.setdefault(row.line, []).append(row.reason)
        return {line: "; ".join(each) for line, each in reasons.items()}

    def tree(self, word: str, *, kind: TreeKind = "gain") -> Node:
        """The root of the word's gain tree, or of its tree of `senses`."""
        from polite_tui.export.figures import tree_figure

        tree = self.word_tree(word, kind)
        return tree.root.drawn_by(partial(tree_figure, tree))

    def overview(self, *, rows: int = USUAL_ROWS, label: str | None = None) -> Overview:
        """Find the few ways of wording that together account for most of the label. It starts no build."""
        wanted = label_named(self.as_read.labels, label)
        require_at_least("rows", rows, 1)
        self._require_testable("An overview needs")
        found = Overview.of(self, rows, with_alternatives=self.has_build).of_label(wanted)
        if found.rows:
            self._tell_if_unbuilt(_JOINS)
        self._remark(why_no_rows(found))
        return found

    def contrasts(
        self,
        *,
        kind: CandidateKind | None = None,
        word: str = "",
        label: str | None = None,
        unconfirmed: bool = False,
        punctuation: bool = False,
        cross: "Study | None" = None,
        sort: ContrastOrder = "evidence",
    ) -> "ContrastList":
        """The confirmed contrasts, the strongest first. `kind="phrase"` loads no model."""
        from polite_tui.export.figures import ContrastList

        require_choice("sort", sort, get_args(ContrastOrder))
        require_choice("kind", kind or "phrase", get_args(CandidateKind))
        if word:
            require_word(self, word)
        wanted = ContrastFilter(kind, word, label_named(self.as_read.labels, label), punctuation)
        findings = self.findings(kind, cross)
        self._remark(why_nothing(findings))
        return ContrastList(findings.listed(wanted, sort, unconfirmed=unconfirmed), findings)

    def findings(self, kind: CandidateKind | None = None, cross: "Study | None" = None) -> Findings:
        """All that was tested unasked, from which `contrasts` lists some."""
        self._require_testable("Contrasts need")
        return Findings(self, kind, cross)

    def search(self, query: str, against: str | None = None, *, label: str | None = None) -> Search:
        """A query's hits. It loads no model, unless the query names a cluster or a sense."""
        return search(self, selections_of(query, against), label_named(self.as_read.labels, label))

    def compare(
        self,
        query: str,
        against: str | None = None,
        *,
        label: str | None = None,
        cross: "Study | None" = None,
        by: str | None = None,
    ) -> Contrast:
        """Test one query's texts against another's, or against all other texts. It is a single test.

        With a column as `by`, it is also tested within each group or period.
        """
        self.corpus.require_outcomes("A comparison needs")
        found = self.search(query, against, label=label)
        if by:
            found = replace(found, contrast=effects.with_groups(found, by))
        return replicate_search(found, cross) if cross else found.require_contrast()

    def coordination(self, by: str | None = None, *, queries: str | Sequence[str] = ()) -> list[Coordination]:
        """Test how far replies echo the function words, or your queries, of the turns that they answer."""
        return find_coordination(self, by, _names(queries))

    def table(self, *, queries: str | Sequence[str] = ()) -> list[dict[str, Any]]:
        """Give each row with its columns, its `words`, and a count of each list, query, strategy and code."""
        from polite_tui.export.counts import as_rows

        return as_rows(self.count_table(_names(queries)))

    def groups(self, by: str | Sequence[str], *, queries: str | Sequence[str] = ()) -> Groups:
        """Compare the groups of a column, or of several crossed, and give each query's rate in them.

        It loads no model, unless a query names a cluster or a sense.
        """
        found = find_groups(self, _names(by), _names(queries))
        self._remark(*found.warnings)
        return found

    def similar(self, texts: str | Sequence[str], count: int = USUAL_COUNT) -> list[dict[str, Any]]:
        """Give the `line`, `text` and `similarity` of the texts that are most like these examples."""
        from polite_tui.export.texts import listed_likeness

        require_at_least("count", count, 1)
        return listed_likeness(self.rank_by_likeness(_names(texts)).first(count)).record()

    def codes(self) -> list[dict[str, Any]]:
        """List your own codes in this corpus, as `codes list --json` does."""
        from polite_tui.export.texts import listed_codes

        return listed_codes(self).record()

    def sides(self, contrast: Contrast, count: int = 10) -> tuple[list[Example], list[Example]]:
        """Texts from each side of one of this study's contrasts."""
        first, second = self.uses_on_sides(contrast)
        return first.examples(count), second.examples(count)

    def examples(self, node: Node, count: int = 10, *, mistakes: bool = False) -> list[Example]:
        """The node's most typical training texts, those of its lean first; or its held-out mistakes."""
        return self.word_tree(node.word, node.kind).examples(node, count, mistakes=mistakes)

    def patterns(self, *, label: str | None = None, reversals: bool = False) -> list[Node]:
        """The confirmed clusters, the strongest first. `label` keeps those that lean to it."""
        return [branch.node for branch in self.tested_clusters(label=label, reversals=reversals)]

    def classify(self, text: str, *, classifier: Classifier = "combined") -> Classification:
        """Only the writer's own words count, as in the corpus. The result's `text` has them."""
        return self.classify_many([text], classifier=classifier)[0]

    def classify_many(
        self, texts: Iterable[str], *, classifier: Classifier = "combined"
    ) -> list[Classification]:
        """Much faster than `classify` in a loop."""
        results, stripping = [], Stripping(self.as_read.origin.strip)
        for batch in in_portions(texts_of(texts)):
            results += self.classify_as_given(list(map(stripping.own_words, batch)), classifier)
        self._remark(*stripping.account())
        return results

    def rewrite(self, text: str) -> list["Rewrite"]:
        """Offer less blunt wordings of a request. The ready scorer judges them, since no formula fools it."""
        return self.ready_scorer.rewrite(Stripping(self.as_read.origin.strip).own_words(text))

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Save the options, the design, the notes and the codes as `NAME.study`, for `open_corpus`."""
        self._write(path, overwrite, SUFFIX, self.as_study_file)

    def save_scorer(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Save the `combined` classifier, for `load_scorer`."""
        from polite_tui.analysis.classify.scorer import write_scorer

        target = self._target(path, overwrite)
        write_scorer(scorer_of(self), target)

    def export(
        self,
        *words: str | Contrast | Search | Overview,
        path: FilePath | None = None,
        format: "Format | None" = None,
        examples: int = 3,
        mistakes: bool = False,
        overwrite: bool = False,
        kind: TreeKind = "gain",
    ) -> str:
        """A table of words' leaves, ids such as `please_2`, contrasts or searches, or an overview.

        With `path`, it is also saved.
        """
        from polite_tui.export import formats
        from polite_tui.export.findings import OverviewReport
        from polite_tui.export.latex import REPLACED
        from polite_tui.export.subjects import SubjectsReport

        target = None if path is None else self._target(path, overwrite)
        format = format or formats.format_of(target)
        if len(words) == 1 and isinstance(words[0], Overview):
            text = OverviewReport(words[0]).render(format)
        else:
            subjects = [subject for each in words for subject in self.subjects_of(each, kind)]
            text = SubjectsReport(subjects, self.open_notes(), examples, mistakes).render(format)
        if formats.lacks_characters(text):
            self.warn(REPLACED)
        if target:
            formats.save_text(target, text)
        return text

    def report(
        self,
        path: FilePath,
        *,
        title: str | None = None,
        description: str | None = None,
        sentences: bool = True,
        columns: Sequence[str] = (),
        by: Sequence[str] = (),
        overwrite: bool = False,
    ) -> None:
        """Write one HTML page, which opens with the `title`, the `description` and the main findings.

        `columns` are shown beside the sentences, and the groups of `by` are compared.
        """
        page = partial(self.page, title, description, sentences, _names(columns), _names(by))
        self._write(path, overwrite, ".html", lambda _: page())

    def page(
        self,
        title: str | None = None,
        description: str | None = None,
        sentences: bool = True,
        columns: Sequence[str] = (),
        by: Sequence[str] = (),
    ) -> str:
        from polite_tui.export.page.render import PageOptions, render_page

        return render_page(self, PageOptions(title, description, sentences, columns, by))

    def figure(
        self,
        name: FigureName,
        word: str = "",
        *,
        path: FilePath | None = None,
        kind: TreeKind = "gain",
        rows: int = USUAL_ROWS,
        by: str | None = None,
        grey: bool = False,
        overwrite: bool = False,
    ) -> str:
        """Draw the `overview`, a `forest` plot, a word's `tree` or `map`, or a query's `trend`."""
        from polite_tui.export.figures import Figure, draw_figure
        from polite_tui.export.trend import trend_figure

        require_choice("The figure", name, get_args(FigureName))
        if name in ("forest", "overview"):
            self._require_testable("A plot needs")
            self._tell_if_unbuilt(_JOINS if name == "overview" else "has contrasts between senses")
        if by and name != "trend":
            raise PoliteError("Only a trend is drawn by a column.")
        if name == "trend" and not word:
            raise PoliteError("Say which query's trend to draw.")

        def draw() -> str:
            if name == "trend":
                return trend_figure(self.search(word), by or effects.time_column(self.as_read))
            return draw_figure(self, name, word, kind, rows, grey)

        return Figure(draw() if path is None else self._write(path, overwrite, ".svg", lambda _: draw()))

    # The shell and the screen also ask these. Each is a function that takes the study first.
    word_tree, early_tree, tested_clusters = growing.find_tree, growing.grow_early, growing.find_patterns
    uses_of_word, uses_of_rung, uses_on_sides, select = all_uses_of, uses_of_rung, sides_of, select
    words_beside, count_table, add_or_take_back = words_beside, count_table, add_or_take_back
    by_group, p_differs = staticmethod(effects.by_group), staticmethod(effects.p_differs)
    fullest_leaves, contrasts_within, groupable_columns = fullest_leaves, contrasts_within, groupable_columns
    classify_as_given, verdicts, classify_known = (
        classifying.classify,
        classifying.verdicts,
        classifying.classify_known,
    )
    word_map = staticmethod(classifying.map_word)
    address_of, similar_uses, rank_by_likeness = (
        classifying.address_of,
        classifying.similar_uses,
        rank_by_likeness,
    )
    require_word, open_notes, as_study_file = require_word, open_notes, study_text

    def subjects_of(
        self, given: str | Contrast | Search | Overview, kind: TreeKind = "gain"
    ) -> list[Subject]:
        if isinstance(given, Overview):
            raise PoliteError("An overview is a table of its own. Export it alone.")
        if isinstance(given, str):
            return [branch.subject for branch in growing.find_clusters(self, given, kind)]
        return [Subject.of(given) if isinstance(given, Contrast) else given.subject]

    def second(self, source: str | None) -> "Study | None":
        """Open the corpus that `--cross` names."""
        return Study.open((self.recipe or Recipe()).for_cross(source), self.warn) if source else None

    def evaluate(self, cross: str | None = None, folds: int = 0, fine_tune: bool = False) -> Evaluation:
        other = resolved((self.recipe or Recipe()).for_cross(cross)).read(as_in_paper=True) if cross else None
        return evaluate(self, other, folds, fine_tune)

    def strategy_shares(self) -> list[StrategyShare]:
        self.corpus.require_training("Unlike `groups`, this table needs")
        return strategy_shares(self.corpus, self.cues.strategies)

    def replanned(self, settings: Settings) -> Corpus:
        """Give the rows under another design, or say why it cannot be used."""
        from polite_tui.analysis.reading.planning import with_plan

        planned = with_plan(self.as_read, settings)
        Design.unpredicted(planned, self.lexicon)
        return planned

    def read_codes(self, file: Path) -> "CodeTable":
        """Read codes from a table, or else those of the corpus in that file."""
        from polite_tui.codes.table import CodeTable, read_codes

        try:
            return read_codes(file.expanduser(), self.as_read, self.codebook)
        except PoliteError:
            if theirs := self.codebook.codes_at(Recipe(str(file)).location):
                return CodeTable(*theirs)
            raise

    def coder(self, listed: Uses, first: Uses | None = None) -> "Coder":
        from polite_tui.questions.coder import Coder

        return Coder(self, listed, first)

    @step
    def ready_scorer(self) -> "Scorer":
        from polite_tui.scorer import Scorer

        if self.settings.language != "en":
            raise PoliteError(f"Rewrites are for English, and {self.as_read.name} is not.")
        return Scorer(
            "english",
            None,
            Settings(device=self.settings.device, precision=self.settings.precision),
            self.warn,
        )

    def _tell_if_unbuilt(self, what_it_adds: str) -> None:
        if not (self.has_build or self.why_unbuilt):
            self.tell(f"This is from words and phrases alone. After `build`, it also {what_it_adds}.")

    def _require_testable(self, who_needs: str) -> None:
        self.corpus.require_outcomes(who_needs)
        require_speakers(self)

    def _remark(self, *messages: str | None) -> None:
        for message in filter(None, messages) if self.warns_of_results else ():
            self.warn(message)

    def _target(self, path: FilePath, overwrite: bool) -> Path:
        target = Path(path).expanduser()
        refuse_to_replace_input(target, self.recipe.inputs if self.recipe else [])
        if not overwrite:
            refuse_to_overwrite(target, "pass overwrite=True")
        return target

    def _write(self, path: FilePath, overwrite: bool, suffix: str, make: Callable[[Path], str]) -> str:
        from polite_tui.export.formats import require_suffix, save_text

        target = self._target(path, overwrite)
        require_suffix(target, suffix)
        save_text(target, text := make(target))
        return text


def open_corpus(
    source: FilePath | Sequence[FilePath] = "sample",
    *,
    reading: Reading | None = None,
    settings: Settings | None = None,
) -> Study:
    """Open a file, a folder, a saved study, or a named corpus such as `wikipedia`. Several are joined."""
    sources = [source] if isinstance(source, str | PathLike) else source
    located = [each if isinstance(each, str) else str(Path(each).expanduser().absolute()) for each in sources]
    recipe = Recipe.of(located, reading or Reading(), settings or Settings())
    return with_skipped_told(Study.open(resolved(recipe).with_options(recipe.given), warn_caller))


def with_skipped_told(study: Study) -> Study:
    if skipped := study.as_read.skipped:
        study.warn(f"Rows skipped: {len(skipped):,}. `Study.skipped` lists them.")
    return study


def preview(recipe: Recipe) -> "Preview":
    from polite_tui.build.preview import preview_of

    return preview_of(recipe)


def _names(given: Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
