"""The figures by name, for the command line and the API."""

from typing import Literal, get_args

from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.anonymity import Anonymity
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import TreeKind, require_at_least, require_choice
from polite_tui.build.builder import Builder
from polite_tui.build.questions import find_contrasts, find_overview
from polite_tui.export.figures.forest import forest_plot, overview_plot
from polite_tui.export.figures.map import map_figure
from polite_tui.export.figures.tree import tree_figure
from polite_tui.present.contrast_wording import Units, why_nothing
from polite_tui.present.overview_wording import why_no_rows
from polite_tui.study.findings import ContrastFilter
from polite_tui.study.folding import Folding
from polite_tui.study.lookup import find_tree
from polite_tui.study.nearness import map_word
from polite_tui.study.trees import WordTree, require_word
from polite_tui.userdata.corpus_notes import CorpusNotes
from polite_tui.userdata.opening import open_notes

FigureName = Literal["tree", "map", "forest", "overview"]


def draw_figure(
    builder: Builder,
    name: FigureName,
    word: str,
    kind: TreeKind,
    rows: int,
    grey: bool,
    progress: Progress = silent,
) -> str:
    require_choice("The figure", name, get_args(FigureName))
    if word:
        require_word(builder.opened, word_key(word.strip()))
    if name == "forest":
        return _strongest(builder, word, rows, grey, progress)
    if name == "overview":
        overview = find_overview(builder, rows, progress)
        if reason := why_no_rows(overview):
            raise PoliteError(f"There is nothing to plot. {reason}")
        return overview_plot(overview, grey)
    if not word:
        raise PoliteError(f"Say which word's {name} to draw.")
    built = builder.build(progress)
    tree = find_tree(built, word, kind)
    if name == "map":
        return map_figure(map_word(tree, builder.embedder), grey)
    return named_tree_figure(tree, open_notes(builder, built, progress), grey)


def named_tree_figure(
    tree: WordTree, notes: CorpusNotes, grey: bool = False, anonymity: Anonymity | None = None
) -> str:
    names = {node.index: notes.note_on(tree.branch(node.index).subject).name for node in tree.nodes}
    return tree_figure(tree, grey, names, anonymity)


def _strongest(builder: Builder, word: str, rows: int, grey: bool, progress: Progress) -> str:
    require_at_least("rows", rows, 1)
    findings, corpus = find_contrasts(builder, None, progress=progress), builder.opened.corpus
    folded_rows = Folding(findings.scanned, findings.listed()).folded(ContrastFilter(word=word))
    if not folded_rows:
        cause = "No contrast of these words is confirmed. `contrasts --all` lists the others."
        raise PoliteError(f"There is nothing to plot. {why_nothing(findings) or cause}")
    return forest_plot(
        [folded.contrast for folded in folded_rows[:rows]], corpus.labels, Units.of(corpus), grey
    )
