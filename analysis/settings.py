"""Every choice that shapes the vectors, the trees and the contrasts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from typing import Any, Literal, get_args

from polite_tui.analysis.errors import PoliteError

Assign = Literal["descend", "nearest"]
Precision = Literal["auto", "float32", "bfloat16", "float16"]
Classifier = Literal["combined", "context", "clusters"]
TreeKind = Literal["gain", "senses"]
Unit = Literal["text", "row", "participant", "conversation"]

QUICK_MODEL, QUICK_LAYERS = "sentence-transformers/all-MiniLM-L6-v2", "4"
"""`--quick` chooses this small encoder."""
_BERT = "google-bert/bert-base-uncased"
_FOR_OTHER_LANGUAGES = {
    _BERT: "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    QUICK_MODEL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


DESIGN_OPTIONS = ("unit", "control", "grouping", "ignore")


class ForEnglish(str):
    """Nobody chose this value, so a corpus in another language gets another."""


@dataclass(frozen=True)
class Option:
    """One declaration gives an option's flag, its keyword, its key in a study file and its picker's field."""

    help: str
    metavar: str | None = None
    flag: str = ""
    """By default it is the keyword, with hyphens."""
    kind: Any = None
    """By default this is the field's type."""
    label: str = ""
    """The explorer's picker asks for it under this name."""
    hint: str = ""
    """The picker shows this while the option is not given."""
    choices: Mapping[str, object] | None = None


def option(default: object, help: str, metavar: str | None = None, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(help, metavar, **more)})


def options_of(owner: Any) -> dict[str, Option]:
    """List the options of `Reading` or `Settings` by their keywords."""
    found = {}
    for each in fields(owner):
        declared, kind = each.metadata["option"], list[str] if each.default == () else each.type
        flag = declared.flag or f"--{each.name.replace('_', '-')}"
        found[each.name] = replace(declared, flag=flag, kind=declared.kind or kind)
    return found


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a corpus is analysed."""

    model: str = option(
        ForEnglish(_BERT), "A Hugging Face encoder, or a folder. Default: by the language.", "NAME"
    )
    layers: str | None = option(None, "The last N layers (default 6), or a range.", "N|A-B")
    min_count: int = option(3, "Training uses that a word needs for a tree.")
    assign: Assign = option("descend", "How an unseen use finds its cluster.")
    seed: int = option(0, "For the split, the sampled pairs and the shuffles.")
    device: str = option("auto", "auto, cpu, cuda or mps.", "NAME")
    precision: Precision = option("auto", "The encoder's number format.")
    use_middle: bool = option(
        True, "Embed the unlabelled scores, for classifiers and senses.", flag="--middle/--no-middle"
    )
    budget: int = option(25_000, "Past this many texts, the trees are grown from a sample.", "TEXTS")
    unit: Unit | None = option(None, "What a contrast counts. Default: the largest unit with one outcome.")
    control: Sequence[str] = option((), "Hold a column constant. Repeatable.", "NAME")
    grouping: Sequence[str] = option(
        (), "Rows with one value are not independent. Found unasked, as a rule.", "NAME"
    )
    ignore: Sequence[str] = option((), "Leave a column, or length, out of the design.", "NAME")
    lists: Sequence[str] = option((), "Word lists: a table of list and query, or a LIWC .dic.", "FILE")
    language: str = option(ForEnglish("en"), "Such as en or es. Default: told from the texts.", "CODE")

    def __post_init__(self) -> None:
        require_choice("assign", self.assign, get_args(Assign))
        require_choice("precision", self.precision, get_args(Precision))
        require_choice("unit", self.unit or "text", get_args(Unit))
        for name in ("control", "grouping", "ignore"):
            given = getattr(self, name) or ()
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        files = [self.lists] if isinstance(self.lists, str | PathLike) else self.lists or ()
        object.__setattr__(self, "lists", tuple(map(str, files)))
        if not isinstance(self.language, ForEnglish):
            object.__setattr__(self, "language", _language_code(self.language))
        require_at_least("min-count", self.min_count, 1)
        require_at_least("budget", self.budget, 1)
        require_at_least("seed", self.seed, 0)

    def for_language(self, told: str) -> "Settings":
        language = told if isinstance(self.language, ForEnglish) else self.language
        if language == "en":
            return self
        model = _FOR_OTHER_LANGUAGES[self.model] if isinstance(self.model, ForEnglish) else self.model
        return replace(self, language=language, model=model)

    def for_other_columns(self) -> "Settings":
        """The unit and the named columns belong to the corpus that they were chosen for."""
        ignored = [name for name in self.ignore if name.strip().casefold() == "length"]
        return replace(self, unit=None, control=(), grouping=(), ignore=ignored)


def _language_code(given: str) -> str:
    code = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", given.strip().lower())
    if not code:
        raise PoliteError(f"--language cannot be {given!r}. Give a code such as en, es or ja.")
    return code[1]


def quick(settings: Settings) -> Settings:
    if settings.model not in (Settings.model, QUICK_MODEL):
        raise PoliteError("--quick chooses the model itself. Give --quick or --model, not both.")
    return replace(settings, model=ForEnglish(QUICK_MODEL), layers=settings.layers or QUICK_LAYERS)


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise PoliteError(f"{name} cannot be {value!r}. Choose one of: {', '.join(choices)}.")


def require_at_least(name: str, value: int, lowest: int) -> None:
    if value < lowest:
        raise PoliteError(f"{name} must be {lowest} or more, not {value}.")
