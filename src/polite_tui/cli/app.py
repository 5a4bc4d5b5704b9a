"""The commands' names. A first argument that is none of them is a corpus to explore."""

import difflib
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from polite_tui.cli import cache, classify, corpus, evaluate, explore, style, words

_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


class _ExploresByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        is_mistyped = difflib.get_close_matches(first, self.commands, cutoff=0.8) and not Path(first).exists()
        if not (first in self.commands or first in _OWN_OPTIONS or is_mistyped or ctx.resilient_parsing):
            args = ["explore", *args]
        return super().parse_args(ctx, args)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"polite-tui {version('polite-tui')}")
        raise typer.Exit


app = typer.Typer(
    cls=_ExploresByDefault,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """See how a word's uses differ in a labelled corpus.

    `polite-tui CORPUS` opens the explorer. CORPUS is sample, wikipedia, stack-exchange or a path.
    """


for _command in (
    *(explore.explore, corpus.info, corpus.build, words.tree, classify.classify, words.export),
    *(words.patterns, evaluate.strategies, evaluate.evaluate),
):
    app.command()(_command)
app.add_typer(style.app, name="style")
app.add_typer(cache.app, name="cache")
