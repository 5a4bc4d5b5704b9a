"""Commands about clusters: `tree`, `patterns`, `notes` and `export`."""

from typing import Annotated

from rich.text import Text
from rich.tree import Tree
from typer import Argument, Option

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.settings import TreeKind
from polite_tui.cli.options import AsJson, command
from polite_tui.cli.output import deliver, show, warn, write_json
from polite_tui.export.formats import Exportable, Format, Tables
from polite_tui.export.subjects import SubjectsReport
from polite_tui.present import wording
from polite_tui.present.contrast_wording import Units, evidence_for
from polite_tui.present.records import cluster_record, note_record, sample_record, tree_record
from polite_tui.present.summaries import notes_table, patterns_table
from polite_tui.present.tables import harmless
from polite_tui.present.wording import code_counts
from polite_tui.study import Branch, CodesInView, Node, Study

WhichTree = Annotated[TreeKind, Option(help="The paper's tree, or the one grown without labels.")]


@command
def tree(study: Study, word: str, kind: WhichTree = "gain", as_json: AsJson = False) -> None:
    """Show a word's tree, with the evidence for each split and cluster."""
    grown = study.word_tree(word, kind)
    if as_json:
        write_json(tree_record(grown))
        return
    units, codes = Units.of(study.corpus), CodesInView(study)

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
        if not node.children and (counts := codes.under(Branch(grown, node))):
            label.append(f"\n  your codes: {harmless(code_counts(counts))}", "italic")
        branch = Tree(label)
        branch.children = [drawn(child) for child in node.children]
        return branch

    show(drawn(grown.root))


@command
def patterns(
    study: Study,
    label: Annotated[
        str | None, Option(metavar="NAME", help="Only clusters that lean to this label.")
    ] = None,
    reversals: Annotated[
        bool, Option("--reversals", help="Only clusters that lean against their word.")
    ] = False,
    unconfirmed: Annotated[bool, Option("--all", help="Also the tested clusters that failed.")] = False,
) -> Exportable:
    """List the clusters that held-out texts confirm, the strongest first."""
    found = study.tested_clusters(unconfirmed=unconfirmed, label=label, reversals=reversals)
    records = [cluster_record(pattern) | sample_record(study.sample) for pattern in found]
    return Tables([patterns_table(study.sample.corpus, found)], records)


@command
def notes(
    study: Study,
    examples: Annotated[int, Option(min=1, help="Sentences for each note.")] = 3,
    everywhere: Annotated[bool, Option("--all", help="Also the notes that belong to other corpora.")] = False,
    as_json: AsJson = False,
) -> None:
    """List your marks and notes on a corpus, each with its own sentences and the node that it is on now."""
    corpus_notes = study.open_notes(may_build=True)
    name, found, elsewhere = study.corpus.name, corpus_notes.all(), corpus_notes.elsewhere()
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


@command
def export(
    study: Study,
    format: Format | None,
    words: Annotated[list[str] | None, Argument(help="Words, or ids such as please_2 or please_b.")] = None,
    kind: WhichTree = "gain",
    marked: Annotated[bool, Option("--marked", help="What is marked in the explorer.")] = False,
    confirmed: Annotated[bool, Option("--patterns", help="All confirmed patterns.")] = False,
    examples: Annotated[int, Option(min=1, help="Examples for each cluster.")] = 3,
    mistakes: Annotated[
        bool, Option("--mistakes", help="Add the held-out texts that each gets wrong.")
    ] = False,
) -> Exportable | None:
    """Write clusters as a table, with examples, evidence, names and notes."""
    if not (words or marked or confirmed):
        raise PoliteError("Say what to export: some words, --marked or --patterns.")
    if mistakes:
        study.corpus.require_training("Mistakes need")
    subjects = [each for word in dict.fromkeys(words or ()) for each in study.subjects_of(word, kind)]
    patterns = study.tested_clusters() if confirmed else []
    corpus_notes = study.open_notes(may_build=True)
    subjects += [placed.subject for placed in corpus_notes.marked() if marked]
    subjects += [pattern.subject for pattern in patterns]
    if not subjects:
        raise PoliteError(f"No cluster of {study.corpus.name} is {'marked' if marked else 'confirmed'}.")
    report = SubjectsReport(subjects, corpus_notes, examples, mistakes)
    if format:
        return report
    deliver(report.render("md"), None)
    return None
