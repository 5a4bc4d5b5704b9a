"""Commands about clusters: `tree`, `patterns`, `notes` and `export`."""

from typing import Annotated

from rich.text import Text
from rich.tree import Tree
from typer import Argument, Option

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.settings import TreeKind
from polite_tui.build.recipe import Recipe
from polite_tui.cli.options import AsJson, Force, Output, takes_recipe
from polite_tui.cli.output import (
    build_corpus,
    choose_format,
    deliver,
    open_corpus,
    progress_bar,
    show,
    warn,
    write_json,
)
from polite_tui.export.subjects import SubjectsReport
from polite_tui.export.writers.formats import Format
from polite_tui.present import wording
from polite_tui.present.code_wording import code_counts
from polite_tui.present.contrast_wording import Units, evidence_for
from polite_tui.present.records import cluster_record, note_record, sample_record, tree_record
from polite_tui.present.summaries import notes_table, patterns_table
from polite_tui.present.tables import harmless
from polite_tui.study.coding.coded import codes_among, codes_by_use
from polite_tui.study.gain_trees import require_gain_trees
from polite_tui.study.lookup import find_clusters, find_tree
from polite_tui.study.nodes import Node
from polite_tui.study.patterns import filter_patterns, find_patterns, label_named
from polite_tui.study.subject import Subject
from polite_tui.study.trees import Branch
from polite_tui.userdata.opening import open_notes, ready_for_notes

Kind = Annotated[TreeKind, Option(help="The paper's tree, or the one grown without labels.")]


@takes_recipe
def tree(recipe: Recipe, word: str, kind: Kind = "gain", as_json: AsJson = False) -> None:
    """Show a word's tree, with the evidence for each split and cluster."""
    grown = find_tree(build_corpus(recipe, require_gain_trees if kind == "gain" else None), word, kind)
    if as_json:
        write_json(tree_record(grown))
        return
    units, by_use = Units.of(grown.opened.corpus), codes_by_use(grown.opened, grown.opened.codes.given())

    def drawn(node: Node) -> Tree:
        figures = f"  n={node.n}  "
        if node.purity:
            figures += f"{wording.share(node.counts)}  purity {node.purity:.0%}  "
        name = f"{node.name}  “{node.wording}”" if node.wording else node.name
        label = Text.assemble(
            (harmless(name), "bold"), harmless(figures + evidence_for(Branch(grown, node), units))
        )
        if not node.children and (signature := grown.signature(node)):
            label.append(f"\n  {harmless(wording.traits(signature))}", "dim")
        if not node.children and (counts := codes_among(by_use, grown.numbers_under(node))):
            label.append(f"\n  your codes: {harmless(code_counts(counts))}", "italic")
        branch = Tree(label)
        branch.children = [drawn(child) for child in node.children]
        return branch

    show(drawn(grown.root))


@takes_recipe
def patterns(
    recipe: Recipe,
    label: Annotated[
        str | None, Option(metavar="NAME", help="Only clusters that lean to this label.")
    ] = None,
    reversals: Annotated[
        bool, Option("--reversals", help="Only clusters that lean against their word.")
    ] = False,
    unconfirmed: Annotated[bool, Option("--all", help="Also the tested clusters that failed.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the clusters that held-out texts confirm, the strongest first."""
    built = build_corpus(recipe, require_gain_trees)
    lean = label_named(built.corpus.labels, label)
    found = filter_patterns(find_patterns(built, unconfirmed=unconfirmed), lean, reversals)
    if as_json:
        write_json([cluster_record(pattern) | sample_record(built.sample) for pattern in found])
    else:
        show(patterns_table(built.sample.corpus, found))


@takes_recipe
def notes(
    recipe: Recipe,
    examples: Annotated[int, Option(min=1, help="Sentences for each note.")] = 3,
    everywhere: Annotated[bool, Option("--all", help="Also the notes that belong to other corpora.")] = False,
    as_json: AsJson = False,
) -> None:
    """List your marks and notes on a corpus, each with its own sentences and the node that it is on now."""
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        corpus_notes = open_notes(builder, ready_for_notes(builder, progress), progress)
    name, found, elsewhere = builder.opened.corpus.name, corpus_notes.all(), corpus_notes.elsewhere()
    if everywhere:
        found += elsewhere
    if as_json:
        write_json([note_record(placed, examples) for placed in found])
    elif found:
        show(notes_table("All notes" if everywhere else f"Notes on {name}", found, examples))
    else:
        show(harmless(f"No notes on {name}. In the explorer, Space marks a node and n names it."))
    if elsewhere and not everywhere:
        warn(f"{len(elsewhere):,}. `notes --all` lists them.", "Notes that belong to other corpora")


@takes_recipe
def export(
    recipe: Recipe,
    words: Annotated[list[str] | None, Argument(help="Words, or ids such as please_2 or please_b.")] = None,
    output: Output = None,
    kind: Kind = "gain",
    format: Annotated[Format | None, Option(help="Default: by the file's suffix, else md.")] = None,
    marked: Annotated[bool, Option("--marked", help="What is marked in the explorer.")] = False,
    confirmed: Annotated[bool, Option("--patterns", help="All confirmed patterns.")] = False,
    examples: Annotated[int, Option(min=1, help="Examples for each cluster.")] = 3,
    mistakes: Annotated[
        bool, Option("--mistakes", help="Add the held-out texts that each gets wrong.")
    ] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write clusters as a table, with examples, evidence, names and notes."""
    if not (words or marked or confirmed):
        raise PoliteError("Say what to export: some words, --marked or --patterns.")
    format = choose_format(format, output, as_json) or "md"
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        if confirmed or mistakes:
            require_gain_trees(builder.opened.corpus)
        built = builder.build(progress) if words or confirmed else None
        corpus_notes = open_notes(builder, built or ready_for_notes(builder, progress), progress)
    subjects: list[Subject] = []
    if built and words:
        subjects += [
            leaf.subject for word in dict.fromkeys(words) for leaf in find_clusters(built, word, kind)
        ]
    if marked:
        subjects += [placed.subject for placed in corpus_notes.marked()]
    if built and confirmed:
        subjects += [pattern.subject for pattern in find_patterns(built)]
    if not subjects:
        name = builder.opened.corpus.name
        raise PoliteError(f"No cluster of {name} is {'marked' if marked else 'confirmed'}.")
    deliver(SubjectsReport(subjects, corpus_notes, examples, mistakes).render(format), output)
