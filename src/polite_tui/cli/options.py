"""The options that say which corpus to open and how to analyse it, declared once for every command."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.settings import Assign, ForEnglish, Precision, Settings, Unit, quick
from polite_tui.build.recipe import Recipe
from polite_tui.export.writers.formats import Format

AsJson = Annotated[bool, Option("--json", help="Write JSON.")]
OutputFormat = Annotated[Format | None, Option("--format", help="Default: by the file's suffix.")]
Force = Annotated[bool, Option("--force", help="Replace the output file if it exists.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Default: standard output.")]
StyleSize = Annotated[
    int | None, Option(help="Dimensions before the meaning half (default: half; 0: a single space).")
]
Strip = Annotated[
    list[str] | None,
    Option(
        metavar="none|html|replies", help="Default: leave out both markup and quoted mail with signatures."
    ),
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="Such as en or es. Default: told from the texts.")
]
CORPUS_HELP = "sample, wikipedia, stack-exchange, stack-overflow, casino or a path. Several are joined."

_READING = {
    "text_column": Annotated[str | None, Option(metavar="NAME", help="The column of texts.")],
    "label_column": Annotated[str | None, Option(metavar="NAME", help="The column of labels.")],
    "score_column": Annotated[
        str | None, Option(metavar="NAME", help="A column of scores to cut into labels.")
    ],
    "split_column": Annotated[str | None, Option(metavar="NAME", help="A column of train, dev and test.")],
    "encoding": Annotated[str | None, Option(metavar="NAME", help="The file's encoding, if not UTF-8.")],
    "cut": Annotated[
        str | None, Option(metavar="CUT", help="quartiles (default), median, sign, zero or a threshold.")
    ],
    "label_names": Annotated[
        str | None,
        Option(metavar="LOW,HIGH", help="Names for the two sides of the cut, or for numbered classes."),
    ],
    "speaker_column": Annotated[
        str | None, Option(metavar="NAME", help="Who wrote each text, for turns and participants.")
    ],
    "no_header": Annotated[bool, Option("--no-header", help="The columns have no names: call them 1, 2…")],
    "labels_file": Annotated[
        list[str] | None, Option(metavar="FILE", help="A label on each line; once for each file of texts.")
    ],
    "where": Annotated[
        list[str] | None,
        Option(metavar="COLUMN=VALUE", help="Only such rows; also !=, >, >=, < and <=. Repeatable."),
    ],
    "conversation_column": Annotated[
        str | None, Option(metavar="NAME", help="The conversation that each row is a turn of.")
    ],
    "id_column": Annotated[str | None, Option(metavar="NAME", help="Each row's id, for --reply-column.")],
    "reply_column": Annotated[
        str | None, Option(metavar="NAME", help="The id that each row answers. Default: by their order.")
    ],
    "turns_column": Annotated[
        str | None, Option(metavar="NAME", help="In JSON, a list of turns: each becomes a row.")
    ],
    "join": Annotated[str | None, Option(metavar="FILE", help="A second table, whose columns are added.")],
    "on": Annotated[str | None, Option(metavar="NAME,…", help="The columns by which --join matches rows.")],
    "outcome_of": Annotated[
        str | None, Option(metavar="reply", help="Each text takes the label or score of its first answer.")
    ],
    "strip": Strip,
    "missing": Annotated[
        list[str] | None,
        Option(metavar="VALUE", help="One more spelling of a missing cell; none takes all at their word."),
    ],
    "levels": Annotated[
        str | None, Option(metavar="A,B,…", help="The order of a score's worded answers, the lowest first.")
    ],
}
_SETTINGS = {
    "model": Annotated[
        str | None,
        Option(metavar="NAME", help="A Hugging Face encoder, or a folder. Default: by the language."),
    ],
    "layers": Annotated[
        str | None, Option(metavar="N|A-B", help="The last N layers (default 6), or a range.")
    ],
    "min_count": Annotated[int, Option(help="Training uses that a word needs for a tree.")],
    "assign": Annotated[Assign, Option(help="How an unseen use finds its cluster.")],
    "seed": Annotated[int, Option(help="For the split, the sampled pairs and the shuffles.")],
    "device": Annotated[str, Option(metavar="NAME", help="auto, cpu, cuda or mps.")],
    "precision": Annotated[Precision, Option(help="The encoder's number format.")],
    "use_middle": Annotated[
        bool,
        Option("--middle/--no-middle", help="Embed the unlabelled scores, for classifiers and senses."),
    ],
    "budget": Annotated[
        int, Option(metavar="TEXTS", help="Past this many texts, the trees are grown from a sample.")
    ],
    "unit": Annotated[
        Unit | None,
        Option(help="What a contrast counts. Default: the largest unit with one outcome."),
    ],
    "control": Annotated[
        list[str] | None, Option(metavar="NAME", help="Hold a column constant. Repeatable.")
    ],
    "grouping": Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Rows with one value are not independent. Found unasked, as a rule."),
    ],
    "ignore": Annotated[
        list[str] | None, Option(metavar="NAME", help="Leave a column, or length, out of the design.")
    ],
    "language": Language,
}
_WRITTEN_FILES = ("output", "save_scorer")
_QUICK = Annotated[bool, Option("--quick", help="A small encoder, for a far faster first build.")]
_CORPUS = Annotated[list[str], typer.Option("--corpus", "-c", metavar="CORPUS", help=CORPUS_HELP)]


def takes_recipe(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `recipe` parameter by the options that make one.

    A command that declares `corpus` itself keeps it, and its recipe has no source.
    An output that would replace one of the corpus's files is refused here, before any work is done.
    """
    own = {name: each for name, each in inspect.signature(command).parameters.items() if name != "recipe"}
    shared: dict[str, tuple[Any, Any]] = {} if "corpus" in own else {"corpus": (_CORPUS, [Recipe.source])}
    for kind, annotations in ((Reading, _READING), (Settings, _SETTINGS)):
        shared |= {
            field.name: (
                annotations[field.name],
                None if field.default == () or isinstance(field.default, ForEnglish) else field.default,
            )
            for field in fields(kind)
        }
    shared["quick"] = (_QUICK, False)

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        reading = Reading(**{name: given[name] for name in _READING})
        settings = Settings(**{name: given[name] for name in _SETTINGS if given[name] is not None})
        if given["quick"]:
            settings = quick(settings)
        recipe = Recipe.of(given["corpus"] if "corpus" in shared else [""], reading, settings)
        for target in filter(None, map(given.get, _WRITTEN_FILES)):
            from polite_tui.cli.output import check_output

            crossed = Recipe(given.get("cross") or "").inputs
            check_output(target, given["force"], [*recipe.inputs, *crossed])
        command(recipe=recipe, **{name: given[name] for name in own})

    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in shared.items()
    ]
    parameters = [*own.values(), *added]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def is_given(context: typer.Context, kind: type[Reading | Settings]) -> bool:
    """Say whether any of its options was typed, even with its usual value."""
    names = list(_READING) if kind is Reading else [*_SETTINGS, "quick"]
    sources = map(context.get_parameter_source, names)
    return any(source and source.name == "COMMANDLINE" for source in sources)
