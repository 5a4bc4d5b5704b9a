"""The `codes` commands."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError
from polite_tui.build.recipe import Recipe
from polite_tui.cli.options import AsJson, Force, Output, OutputFormat, takes_recipe
from polite_tui.cli.output import choose_format, deliver, open_corpus, progress_bar, show, warn, write_json
from polite_tui.codes.agreement import agreement_with
from polite_tui.codes.table import CodeTable, add_codes, read_codes
from polite_tui.export.codes import listed_codes, listed_disagreements, listed_suggestions
from polite_tui.study.coding.coder import Coder
from polite_tui.study.corpora import OpenCorpus
from polite_tui.study.node_selections import all_uses_of
from polite_tui.study.trees import require_word

app = typer.Typer(help="Your own categories of uses and texts.", no_args_is_help=True, rich_markup_mode=None)
TableOfCodes = Annotated[
    Path, typer.Argument(help="A table with line and code, and for a use start and end; or a coded corpus.")
]
_MOST_WARNINGS = 20


@app.command()
@takes_recipe
def add(recipe: Recipe, file: TableOfCodes, as_json: AsJson = False) -> None:
    """Copy codes from a spreadsheet or another corpus. An item that has a code gets the new one instead."""
    opened = _opened(recipe)
    table = _read(file, opened)
    added = add_codes(opened.codes, table)
    if as_json:
        write_json(asdict(added) | _skipped(table))
    else:
        show(
            f"Codes added: {added.added:,}, of which {added.replaced:,} replace another. "
            f"Already there: {added.unchanged:,}. Rows skipped: {len(table.skipped):,}."
        )


@app.command("list")
@takes_recipe
def list_codes(
    recipe: Recipe,
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """List your codes, without any suggestion. `codes add` reads the CSV back."""
    format = choose_format(format, output, as_json)
    opened = _opened(recipe)
    listing = listed_codes(opened)
    if offer := opened.codes.offer():
        warn(offer)
    if format:
        deliver(listing.render(format), output)
    else:
        show(*listing.tables())


@app.command()
@takes_recipe
def suggest(recipe: Recipe, word: str, as_json: AsJson = False) -> None:
    """List a word's uncoded uses with the product's guess, the most useful to code first."""
    word = word_key(word.strip())
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        require_word(builder.opened, word)
        built = builder.build(progress)
    coder = Coder(built, all_uses_of(built, word))
    listing = listed_suggestions(word, coder.uncoded(), can_guess=len(coder.suggestions.codes) > 1)
    if as_json:
        write_json(listing.record())
    else:
        show(*listing.tables())


@app.command()
@takes_recipe
def agree(recipe: Recipe, file: TableOfCodes, as_json: AsJson = False) -> None:
    """Compare your codes with a second coder's table: Cohen's κ, and where you differ. It changes nothing."""
    opened = _opened(recipe)
    table = _read(file, opened)
    found = agreement_with(opened.codes, table.codes)
    listing = listed_disagreements(opened, found)
    if as_json:
        write_json(asdict(found) | {"disagreements": listing.record()} | _skipped(table))
    else:
        show(*listing.tables() if found.disagreements else [listing.title])


def _opened(recipe: Recipe) -> OpenCorpus:
    with progress_bar() as progress:
        return open_corpus(recipe, progress).opened


def _read(file: Path, opened: OpenCorpus) -> CodeTable:
    try:
        table = read_codes(file.expanduser(), opened.as_read, opened.codes)
    except PoliteError:
        if theirs := opened.codes.codes_at(Recipe(str(file)).location):
            return CodeTable(*theirs)
        raise
    for row in table.skipped[:_MOST_WARNINGS]:
        warn(f"Line {row.line} of {file.name} is skipped, since it {row.reason}.")
    if len(table.skipped) > _MOST_WARNINGS:
        warn(f"{len(table.skipped) - _MOST_WARNINGS:,} more lines are skipped. --json lists them all.")
    return table


def _skipped(table: CodeTable) -> dict[str, object]:
    return {"skipped": len(table.skipped), "skipped_rows": list(map(asdict, table.skipped))}
