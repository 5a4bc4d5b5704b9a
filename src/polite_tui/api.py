"""The functions and the class that notebooks use."""

import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from polite_tui.analysis.classify.by_sentence import Scored
from polite_tui.analysis.classify.explain import Classification as Classification
from polite_tui.analysis.classify.scorer import write_scorer
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError as PoliteError
from polite_tui.analysis.files import refuse_to_overwrite, refuse_to_replace_input
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.columns import Reading as Reading
from polite_tui.analysis.reading.formats.choosing import add_joined_table
from polite_tui.analysis.reading.formats.frames import sheet_of_frame, sheet_of_lists
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.reading.reader import corpus_of
from polite_tui.analysis.reading.texts_to_score import in_batches, texts_of
from polite_tui.analysis.settings import Classifier, Precision, TreeKind, require_at_least, require_choice
from polite_tui.analysis.settings import Settings as Settings
from polite_tui.analysis.style.vectors import Formality, StyleVectors
from polite_tui.analysis.style.vectors import Neighbors as Neighbors
from polite_tui.build.builder import Builder
from polite_tui.build.questions import find_adviser, find_contrasts, find_overview
from polite_tui.build.recipe import Recipe
from polite_tui.build.replication import replicate_search
from polite_tui.build.scoring import Scoring, scorer_of
from polite_tui.build.store import open_store
from polite_tui.export.codes import listed_codes, listed_likeness
from polite_tui.export.figures.choosing import FigureName, draw_figure
from polite_tui.export.figures.forest import USUAL_ROWS
from polite_tui.export.figures.notebook import ContrastList, Figure
from polite_tui.export.figures.tree import tree_figure
from polite_tui.export.flat import flat_rows
from polite_tui.export.overview import OverviewReport
from polite_tui.export.page.render import PageOptions, render_page
from polite_tui.export.subjects import SubjectsReport
from polite_tui.export.writers.formats import Exportable, Format, format_of, require_suffix, save_text
from polite_tui.export.writers.latex import REPLACED
from polite_tui.export.writers.latex_text import escape
from polite_tui.present.contrast_wording import Units, why_nothing
from polite_tui.present.overview_wording import why_no_rows
from polite_tui.study.advice import Advice
from polite_tui.study.classify import classify, classify_with_advice
from polite_tui.study.coding.similar import USUAL_COUNT, rank_by_likeness, require_examples
from polite_tui.study.contrasts import CandidateKind
from polite_tui.study.contrasts import Contrast as Contrast
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.findings import ContrastFilter
from polite_tui.study.gain_trees import require_gain_trees
from polite_tui.study.groups import Groups as Groups
from polite_tui.study.groups import find_groups
from polite_tui.study.hits import selections_of
from polite_tui.study.lookup import find_clusters, find_tree
from polite_tui.study.nodes import Node as Node
from polite_tui.study.ordering import ContrastOrder
from polite_tui.study.overview import Overview as Overview
from polite_tui.study.patterns import filter_patterns, find_patterns, label_named
from polite_tui.study.search import Search as Search
from polite_tui.study.search import search
from polite_tui.study.sides import sides_of
from polite_tui.study.style import VectorsFile
from polite_tui.study.subject import Subject
from polite_tui.study.trees import require_word
from polite_tui.userdata.opening import open_notes


class Study:
    """A corpus and its analysis. Get one from `open_corpus`, `from_frame` or `from_texts`.

    `build` does the slow work, or loads it from the cache. A method that needs it calls it first.
    """

    def __init__(self, builder: Builder, recipe: Recipe | None = None) -> None:
        self._builder, self._as_read, self._recipe = builder, builder.opened.as_read, recipe
        if skipped := self._as_read.skipped:
            warn(f"Rows skipped: {len(skipped):,}. `Study.skipped` lists them.")

    def __repr__(self) -> str:
        return f"<Study of {self._as_read.name}: {self.labels}>"

    @property
    def labels(self) -> dict[str, int]:
        """How many texts have each label."""
        return self._as_read.label_counts

    @property
    def skipped(self) -> dict[int, str]:
        """The reason for each row that was left out, by line (from lists: by position, from 1)."""
        reasons: dict[int, list[str]] = {}
        for row in self._as_read.skipped:  # Joined files share line numbers.
            reasons.setdefault(row.line, []).append(row.reason)
        return {line: "; ".join(each) for line, each in reasons.items()}

    def build(self, progress: Progress = silent) -> None:
        """Build now. `progress(stage, done, total)` may raise to stop; the next build resumes there."""
        self._builder.build(progress)

    def tree(self, word: str, *, kind: TreeKind = "gain") -> Node:
        """The root of the word's gain tree, or of its tree of `senses`."""
        if kind == "gain":
            require_gain_trees(self._as_read)
        tree = find_tree(self._builder.build(), word, kind)
        return tree.root.drawn_by(partial(tree_figure, tree))

    def overview(self, *, rows: int = USUAL_ROWS, label: str | None = None) -> Overview:
        """Find the few ways of wording that together account for most of the label."""
        wanted = label_named(self._as_read.labels, label)
        found = find_overview(self._builder, rows).of_label(wanted)
        if message := why_no_rows(found):
            warn(message)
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
    ) -> list[Contrast]:
        """The confirmed contrasts, the strongest first. `kind="phrase"` loads no model."""
        require_choice("sort", sort, get_args(ContrastOrder))
        if kind is not None:
            require_choice("kind", kind, get_args(CandidateKind))
        if word:
            require_word(self._builder.opened, word_key(word.strip()))
        wanted = ContrastFilter(kind, word, label_named(self._as_read.labels, label), punctuation)
        findings = find_contrasts(self._builder, kind, cross._builder if cross else None)
        if message := why_nothing(findings):
            warn(message)
        found = findings.listed(wanted, sort, unconfirmed=unconfirmed)
        return ContrastList(found, self._as_read.labels, Units.of(findings.scanned.corpus))

    def search(self, query: str) -> Search:
        """A query's hits. It loads no model, unless the query names a cluster or a sense."""
        selections = selections_of(query)
        return search(self._builder.ready_for(selections), selections)

    def compare(
        self,
        query: str,
        against: str | None = None,
        *,
        label: str | None = None,
        cross: "Study | None" = None,
    ) -> Contrast:
        """Test one query's texts against another's, or against all other texts. It is a single test."""
        selections, label = selections_of(query, against), label_named(self._as_read.labels, label)
        found = search(self._builder.ready_for(selections), selections, label)
        return replicate_search(found, cross._builder) if cross else found.require_contrast()

    def groups(self, by: str | Sequence[str], *, queries: str | Sequence[str] = ()) -> Groups:
        """Compare the groups of a column, or of several crossed, and give each query's rate in them.

        It loads no model, unless a query names a cluster or a sense.
        """
        scanned = self._builder.ready_for(each for query in _names(queries) for each in selections_of(query))
        found = find_groups(scanned, _names(by), _names(queries))
        for warning in found.warnings:
            warn(warning)
        return found

    def similar(self, texts: str | Sequence[str], count: int = USUAL_COUNT) -> list[dict[str, Any]]:
        """Give the `line`, `text` and `similarity` of the texts that are most like these examples."""
        require_at_least("count", count, 1)
        require_examples(_names(texts))
        return listed_likeness(rank_by_likeness(self._builder.build(), _names(texts)).first(count)).record()

    def codes(self) -> list[dict[str, Any]]:
        """List your own codes in this corpus, as `codes list --json` does."""
        return listed_codes(self._builder.opened).record()

    def sides(self, contrast: Contrast, count: int = 10) -> tuple[list[Example], list[Example]]:
        """Texts from each side of one of this study's contrasts."""
        first, second = sides_of(self._builder.ready_for(contrast.selections), contrast)
        return first.examples(count), second.examples(count)

    def examples(self, node: Node, count: int = 10, *, mistakes: bool = False) -> list[Example]:
        """The node's most typical training texts, those of its lean first; or its held-out mistakes."""
        tree = find_tree(self._builder.build(), node.word, node.kind)
        return tree.examples(node, count, mistakes=mistakes)

    def patterns(self, *, label: str | None = None, reversals: bool = False) -> list[Node]:
        """The confirmed clusters, the strongest first. `label` keeps those that lean to it."""
        lean = label_named(self._as_read.labels, label)
        found = filter_patterns(find_patterns(self._trained()), lean, reversals)
        return [pattern.node for pattern in found]

    def classify(self, text: str, *, classifier: Classifier = "context") -> Classification:
        """Only the writer's own words count, as in the corpus. The result's `text` has them."""
        return self.classify_many([text], classifier=classifier)[0]

    def classify_many(
        self, texts: Iterable[str], *, classifier: Classifier = "context"
    ) -> list[Classification]:
        """Much faster than `classify` in a loop."""
        results, stripping = [], Stripping(self._as_read.origin.strip)
        for batch in in_batches(texts_of(texts)):
            results += classify(self._trained(), list(map(stripping.own_words, batch)), classifier)
        for message in stripping.account():
            warn(message)
        return results

    def advice(self, text: str) -> list[Advice]:
        """For a text that `combined` finds blunt: name wording that it has or lacks, with real examples."""
        built = self._trained()
        return classify_with_advice(built, find_adviser(self._builder), [text], "combined")[0][1]

    def save_scorer(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Save the `combined` classifier, for `load_scorer`."""
        target = self._target(path, overwrite)
        write_scorer(scorer_of(self._builder), target)

    def export(
        self,
        *words: str | Contrast | Search | Overview,
        path: str | PathLike[str] | None = None,
        format: Format | None = None,
        examples: int = 3,
        mistakes: bool = False,
        overwrite: bool = False,
        kind: TreeKind = "gain",
    ) -> str:
        """A table of words' leaves, ids such as `please_2`, contrasts or searches, or an overview.

        With `path`, it is also saved.
        """
        target = None if path is None else self._target(path, overwrite)
        text = self._exportable(words, kind, examples, mistakes).render(format or format_of(target))
        if escape(REPLACED) in text:
            warn(REPLACED)
        if target:
            save_text(target, text)
        return text

    def report(
        self,
        path: str | PathLike[str],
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
        target = self._target(path, overwrite)
        require_suffix(target, ".html")
        options = PageOptions(
            title=title, description=description, sentences=sentences, columns=_names(columns), by=_names(by)
        )
        save_text(target, render_page(self._builder, self._recipe, options))

    def figure(
        self,
        name: FigureName,
        word: str = "",
        *,
        path: str | PathLike[str] | None = None,
        kind: TreeKind = "gain",
        rows: int = USUAL_ROWS,
        grey: bool = False,
        overwrite: bool = False,
    ) -> str:
        """Draw the `overview`, a `forest` plot of the strongest contrasts, or a word's `tree` or `map`."""
        if target := None if path is None else self._target(path, overwrite):
            require_suffix(target, ".svg")
        drawn = Figure(draw_figure(self._builder, name, word, kind, rows, grey))
        if target:
            save_text(target, drawn)
        return drawn

    def _exportable(
        self,
        given: Sequence[str | Contrast | Search | Overview],
        kind: TreeKind,
        examples: int,
        mistakes: bool,
    ) -> Exportable:
        subjects: list[Subject] = []
        for each in given:
            if isinstance(each, Overview):
                if len(given) > 1:
                    raise PoliteError("An overview is a table of its own. Export it alone.")
                return OverviewReport(each)
            if isinstance(each, str):
                subjects += [branch.subject for branch in find_clusters(self._builder.build(), each, kind)]
            else:
                subjects.append(Subject.of(each) if isinstance(each, Contrast) else each.subject)
        scanned = self._builder.ready_for(each for subject in subjects for each in subject.selections)
        return SubjectsReport(subjects, open_notes(self._builder, scanned), examples, mistakes)

    def _trained(self) -> BuiltCorpus:
        self._as_read.require_training("Gain trees and classifiers need")
        return self._builder.build()

    def _target(self, path: str | PathLike[str], overwrite: bool) -> Path:
        target = Path(path).expanduser()
        refuse_to_replace_input(target, self._recipe.inputs if self._recipe else [])
        if not overwrite:
            refuse_to_overwrite(target, "pass overwrite=True")
        return target


class Scorer:
    """A classifier that needs no corpus. Get one from `load_scorer`."""

    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring
        self.labels, self.encoder = scoring.scorer.labels.names, scoring.scorer.encoder
        self.credit = scoring.scorer.credit

    def __repr__(self) -> str:
        return f"<Scorer of {', '.join(self.labels)}, on {self.encoder}>"

    def score(self, text: str, *, strip: str | Sequence[str] = ()) -> Scored:
        """Only the writer's own words count, which `scored_text` has. `strip="none"` keeps all."""
        return self._scored([text], Stripping(strip))[0]

    def score_many(self, texts: Iterable[str], *, strip: str | Sequence[str] = ()) -> list[Scored]:
        """Much faster than `score` in a loop."""
        return self._scored(texts, Stripping(strip))

    def _scored(self, texts: Iterable[str], stripping: Stripping) -> list[Scored]:
        batches = in_batches(texts_of(texts))
        results = [result for batch in batches for result in self._scoring.scored(batch, stripping)]
        for message in (*stripping.account(), *self._scoring.account()):
            warn(message)
        return results


def load_scorer(
    path: str | PathLike[str] | None = None,
    *,
    model: str | None = None,
    device: str = "auto",
    precision: Precision = "auto",
) -> Scorer:
    """Load a saved scorer, `"english"` or `"multilingual"`. By default each text's language chooses.

    `model` is a copy of its encoder.
    """
    return Scorer(Scoring(path, model, Settings(device=device, precision=precision), warn))


def open_corpus(
    source: str | PathLike[str] | Sequence[str | PathLike[str]] = "sample",
    *,
    reading: Reading | None = None,
    settings: Settings | None = None,
) -> Study:
    """Open a file, a folder, or a named corpus such as `sample` or `wikipedia`. Several are joined."""
    sources = [source] if isinstance(source, str | PathLike) else source
    located = [each if isinstance(each, str) else str(Path(each).expanduser().absolute()) for each in sources]
    recipe = Recipe.of(located, reading or Reading(), settings or Settings())
    return Study(recipe.open(warn), recipe)


def from_frame(
    frame: object, *, reading: Reading | None = None, name: str = "frame", settings: Settings | None = None
) -> Study:
    """Open a pandas or Polars frame, a Hugging Face dataset, or a dict of columns, as a file would be."""
    reading, settings = reading or Reading(), settings or Settings()
    if reading.encoding or reading.no_header or reading.labels_file:
        raise PoliteError("A frame is no file: leave encoding, no_header and labels_file out of the Reading.")
    sheet = sheet_of_frame(frame, reading)
    sheet.drop_raters_ids()
    add_joined_table(sheet, reading)
    return Study(Builder(corpus_of(sheet, name, reading, settings), settings, open_store(warn), warn))


def to_table(results: object) -> list[dict[str, Any]]:
    """Flat rows, as `pandas.DataFrame`, `polars.DataFrame` and `Dataset.from_list` take them.

    It takes an overview, a search, groups, or a list of contrasts, examples, nodes or classifications.
    """
    return flat_rows(results)


def from_texts(
    texts: Iterable[str],
    labels: Iterable[object],
    *,
    splits: Iterable[str] | None = None,
    name: str = "texts",
    settings: Settings | None = None,
) -> Study:
    """Open a corpus from lists. Without `splits` (`train`, `dev`, `test`), a seeded split is drawn."""
    settings = settings or Settings()
    columns: dict[str, list[object]] = {"text": list(texts), "label": list(labels)}
    if splits is not None:
        columns["split"] = list(splits)
    corpus = corpus_of(sheet_of_lists(columns), name, Reading(label_column="label"), settings)
    return Study(Builder(corpus, settings, open_store(warn), warn))


def style_neighbors(
    word: str, *, count: int = 10, vectors: str | PathLike[str] | None = None, style_size: int | None = None
) -> Neighbors:
    """The words nearest in style and in meaning. `vectors` is a word2vec file; default: built-in English."""
    require_at_least("count", count, 1)
    return _style_vectors(vectors, style_size).neighbors(word, count)


def formality(text: str, *, vectors: str | PathLike[str] | None = None) -> Formality:
    """How formal a text is, and each of its words. With your own `vectors`, its place on their scale."""
    return _style_vectors(vectors, None).formality(texts_of([text])[0])


def _style_vectors(vectors: str | PathLike[str] | None, style_size: int | None) -> StyleVectors:
    path = None if vectors is None else Path(vectors).expanduser().absolute()
    changed = path.stat().st_mtime_ns if path and path.exists() else 0
    return _opened(VectorsFile(path, style_size), changed)


@lru_cache(maxsize=1)
def _opened(file: VectorsFile, changed: int) -> StyleVectors:
    return file.open()


def _names(given: Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)
