"""The typer app."""

from collections.abc import Mapping
from importlib import import_module
from typing import Annotated

import typer


def app_with(modules: Mapping[str, str]) -> typer.Typer:
    """`modules` names the commands to offer, and where each is defined."""
    app = typer.Typer(
        callback=_about,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, where in modules.items():
        module = import_module(f"{__package__}.{where}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"polite-tui {version('polite-tui')}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """See how a word's uses differ in a labelled corpus.

    `polite-tui CORPUS` opens the explorer. CORPUS is a path, or a named corpus: sample, wikipedia,
    stack-exchange, stack-overflow or casino.
    """
