"""Commands about clusters: `tree`, `patterns` and `export`."""

from pathlib import Path
from typing import Annotated

from rich.text import Text
from rich.tree import Tree
from typer import Argument, Option

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import refuse_to_overwrite
from polite_tui.cli.options import AsJson, Force, takes_recipe
from polite_tui.cli.output import built_workspace, show, warn, write, write_json
from polite_tui.export import wording
from polite_tui.export.records import cluster_record, tree_record
from polite_tui.export.report import Format, Report, format_of, save_text
from polite_tui.export.summaries import patterns_table
from polite_tui.export.tables import harmless
from polite_tui.workspace.notebook import Notebook
from polite_tui.workspace.patterns import filter_patterns, find_patterns, label_named
from polite_tui.workspace.recipe import Recipe
from polite_tui.workspace.trees import Node, WordTree, find_clusters


@takes_recipe
def tree(recipe: Recipe, word: str, as_json: AsJson = False) -> None:
    """Show a word's tree, with the evidence for each split and cluster."""
    grown = WordTree(built_workspace(recipe), word)
    if as_json:
        write_json(tree_record(grown))
        return

    def drawn(node: Node) -> Tree:
        figures = f"  n={node.n}  {wording.share(node.counts)}  purity {node.purity:.0%}  "
        figures += wording.held_out(node.evidence) if node.evidence else wording.split_test(node)
        label = Text.assemble((harmless(node.name), "bold"), harmless(figures))
        if not node.children and (signature := grown.signature(node)):
            label.append(f"\n  {harmless(wording.traits(signature))}", "dim")
        branch = Tree(label)
        branch.children = [drawn(child) for child in node.children]
        return branch

    show(drawn(grown.root))


@takes_recipe
def patterns(
    recipe: Recipe,
    label: Annotated[str | None, Option(metavar="NAME", help="Only clusters with this label.")] = None,
    reversals: Annotated[
        bool, Option("--reversals", help="Only clusters that lean against their word.")
    ] = False,
    unconfirmed: Annotated[bool, Option("--all", help="Also the tested clusters that failed.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the clusters that held-out texts confirm, the strongest first."""
    workspace = built_workspace(recipe)
    found = filter_patterns(
        find_patterns(workspace, unconfirmed=unconfirmed), label_named(workspace, label), reversals
    )
    if as_json:
        write_json([cluster_record(pattern) for pattern in found])
    else:
        show(patterns_table(workspace.corpus, found))


@takes_recipe
def export(
    recipe: Recipe,
    words: Annotated[list[str] | None, Argument(help="Words, or cluster ids such as please_2.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Default: standard output.")] = None,
    format: Annotated[Format | None, Option(help="Default: by the file's suffix, else md.")] = None,
    marked: Annotated[bool, Option("--marked", help="The clusters marked in the explorer.")] = False,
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
    if output and not force:
        refuse_to_overwrite(output, "add --force to replace it")
    workspace, notebook = built_workspace(recipe), Notebook().load()
    clusters = [cluster for word in dict.fromkeys(words or []) for cluster in find_clusters(workspace, word)]
    clusters += notebook.marked(workspace) if marked else []
    clusters += find_patterns(workspace) if confirmed else []
    if not clusters:
        raise PoliteError(f"No cluster of {workspace.corpus.name} is {'marked' if marked else 'confirmed'}.")
    report = Report(workspace, clusters, notebook, examples, mistakes)
    text = report.render("json" if as_json else format or format_of(output))
    if output:
        save_text(output, text)
        warn(str(output), "Wrote")
    else:
        write(text)
