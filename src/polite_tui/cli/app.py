"""The commands' names. A first argument that is none of them is a corpus to explore."""

import difflib
import os
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

_MODULES = {
    "explore": "explore",
    "info": "corpus",
    "build": "corpus",
    "tree": "words",
    "classify": "classify",
    "export": "words",
    "patterns": "words",
    "strategies": "evaluate",
    "evaluate": "evaluate",
    "style": "style",
    "cache": "cache",
}
_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


def run(arguments: list[str]) -> None:
    first = arguments[0] if arguments else ""
    is_mistyped = difflib.get_close_matches(first, _MODULES, cutoff=0.8) and not os.path.exists(first)
    names: Iterable[str]
    if first in _MODULES:
        names = [first]
    elif first in _OWN_OPTIONS or is_mistyped or "_POLITE_TUI_COMPLETE" in os.environ:
        names = _MODULES
    else:
        names, arguments = ["explore"], ["explore", *arguments]
    _app_with(names)(arguments, prog_name="polite-tui")


def _app_with(names: Iterable[str]) -> typer.Typer:
    """Only the commands that may be needed: setting up all of them takes a fifth of a warm start."""
    app = typer.Typer(
        callback=_about,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        module = import_module(f"{__package__}.{_MODULES[name]}")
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

    `polite-tui CORPUS` opens the explorer. CORPUS is sample, wikipedia, stack-exchange or a path.
    """
