"""The `codes` commands."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polite_tui.cli.options import AsJson, command
from polite_tui.cli.output import show, warn, write_json
from polite_tui.export.formats import Exportable
from polite_tui.export.texts import listed_codes, listed_disagreements, listed_suggestions
from polite_tui.study import Study

if TYPE_CHECKING:
    from polite_tui.study import CodeTable

codes = typer.Typer(
    help="Your own categories of uses and texts.", no_args_is_help=True, rich_markup_mode=None
)
TableOfCodes = Annotated[
    Path, typer.Argument(help="A table with line and code, and for a use start and end; or a coded corpus.")
]
_MOST_WARNINGS = 20


@codes.command()
@command
def add(study: Study, file: TableOfCodes, as_json: AsJson = False) -> None:
    """Copy codes from a spreadsheet or another corpus. An item that has a code gets the new one instead."""
    table = _read(study, file)
    added = table.add_to(study.codebook)
    if as_json:
        write_json(asdict(added) | _skipped(table))
    else:
        show(
            f"Codes added: {added.added:,}, of which {added.replaced:,} replace another. "
            f"Already there: {added.unchanged:,}. Rows skipped: {len(table.skipped):,}."
        )


@codes.command("list")
@command
def list_codes(
    study: Study,
) -> Exportable:
    """List your codes, without any suggestion. `codes add` reads the CSV back."""
    if offer := study.codebook.offer():
        warn(offer)
    return listed_codes(study)


@codes.command()
@command
def suggest(study: Study, word: str) -> Exportable:
    """List a word's uncoded uses with the product's guess, the most useful to code first."""
    word = study.require_word(word)
    coder = study.coder(study.uses_of_word(word))
    return listed_suggestions(word, coder.uncoded(), can_guess=len(coder.suggestions.codes) > 1)


@codes.command()
@command
def agree(study: Study, file: TableOfCodes, as_json: AsJson = False) -> None:
    """Compare your codes with a second coder's table: Cohen's κ, and where you differ. It changes nothing."""
    table = _read(study, file)
    found = table.agreement_with(study.codebook)
    listing = listed_disagreements(study, found)
    if as_json:
        write_json(asdict(found) | {"disagreements": listing.record()} | _skipped(table))
    else:
        show(*listing.tables() if found.disagreements else [listing.title])


def _read(study: Study, file: Path) -> "CodeTable":
    table = study.read_codes(file)
    for row in table.skipped[:_MOST_WARNINGS]:
        warn(f"Line {row.line} of {file.name} is skipped, since it {row.reason}.")
    if len(table.skipped) > _MOST_WARNINGS:
        warn(f"{len(table.skipped) - _MOST_WARNINGS:,} more lines are skipped. --json lists them all.")
    return table


def _skipped(table: "CodeTable") -> dict[str, object]:
    return {"skipped": len(table.skipped), "skipped_rows": list(map(asdict, table.skipped))}
