"""What makes functions commands: the options that say what to open, and where a result goes."""

import functools
import inspect
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.settings import Settings
from polite_tui.cli.output import check_output, choose_format, deliver, open_study, show
from polite_tui.export.formats import Exportable, Format
from polite_tui.study import OPTIONS, Recipe, resolved

AsJson = Annotated[bool, Option("--json", help="Write JSON.")]
Force = Annotated[bool, Option("--force", help="Replace the output file if it exists.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Default: standard output.")]
StyleSize = Annotated[
    int | None, Option(help="Dimensions before the meaning half (default: half; 0: a single space).")
]
CORPUS_HELP = (
    "sample, wikipedia, stack-exchange, stack-overflow, casino, a path or a .study. Several are joined."
)
_Parameters = dict[str, tuple[Any, Any]]
"""Each has its annotation and its default."""


def flag(name: str) -> Any:
    """Make the flag of a reading or analysis option. Its value is None unless it is typed."""
    declared, usual = OPTIONS[name], Recipe().options[name]
    shown = str(usual) if type(usual) in (int, str) and usual != "" else False
    return Option(declared.flag, metavar=declared.metavar, help=declared.help, show_default=shown)


_OPTIONS: _Parameters = {
    name: (Annotated[each.kind | None, flag(name)], None) for name, each in OPTIONS.items()
}
_OPTIONS["quick"] = (
    Annotated[bool | None, Option("--quick", help="A small encoder, for a far faster first build.")],
    None,
)
_CORPUS: _Parameters = {
    "corpus": (
        Annotated[list[str], Option("--corpus", "-c", metavar="CORPUS", help=CORPUS_HELP)],
        [Recipe.source],
    )
}
_OUTPUT: _Parameters = {
    "output": (Output, None),
    "format": (Annotated[Format | None, Option("--format", help="Default: by the file's suffix.")], None),
    "force": (Force, False),
    "as_json": (AsJson, False),
}


def command(function: Callable[..., Exportable | None]) -> Callable[..., None]:
    """Give a command its `study`, or its `recipe` or the typed `options`, and show what it returns.

    A command that returns a result gets -o, --format, --force and --json, and may ask for the `format`.
    """
    signature = inspect.signature(function)
    asked, has_result = signature.parameters, signature.return_annotation is not None
    added = _OPTIONS if "options" in asked else (_OUTPUT if has_result else {}) | _CORPUS | _OPTIONS

    @functools.wraps(function)
    def wrapper(**given: Any) -> None:
        given["options"] = {name: given[name] for name in _OPTIONS if given[name] not in (None, [])}
        if "options" not in asked:
            given["recipe"] = recipe = _recipe_of(given)
            if has_result:
                given["format"] = choose_format(given["format"], given["output"], given["as_json"])
            if "study" in asked:
                given["study"] = open_study(recipe)
                given["study"].warns_of_results = given.get("format") in ("json", "csv", "tsv")
        result = function(**{name: given[name] for name in asked})
        if result and given["format"]:
            deliver(result.render(given["format"]), given["output"])
        elif result:
            show(*[part for table in result.tables() for part in ("", table)][1:])

    own = [each for name, each in asked.items() if name not in ("study", "recipe", "options", *added)]
    more = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in added.items()
    ]
    wrapper.__signature__ = inspect.Signature([*own, *more])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *more)}
    return wrapper


def _recipe_of(given: dict[str, Any]) -> Recipe:
    """An output that would replace one of the corpus's files is refused here, before any work is done."""
    recipe = resolved(Recipe.of(given["corpus"], Reading(), Settings())).with_options(given["options"])
    for target in filter(None, map(given.get, ("output", "save_scorer"))):
        check_output(target, given["force"], [*recipe.inputs, *Recipe(given.get("cross") or "").inputs])
    return recipe


def app_with(modules: Mapping[str, str]) -> typer.Typer:
    """`modules` names the commands to offer, and where each is defined."""
    app = typer.Typer(
        callback=_about,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, where in modules.items():
        defined = getattr(import_module(f"{__package__}.{where}"), name)
        if isinstance(defined, typer.Typer):
            app.add_typer(defined, name=name)
        else:
            app.command()(defined)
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

    `polite-tui CORPUS` opens the explorer. CORPUS is a path, a saved study, or a named corpus: sample,
    wikipedia, stack-exchange, stack-overflow or casino.
    """
