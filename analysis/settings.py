"""Every choice that shapes the vectors, the trees and the contrasts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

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


class ForEnglish(str):
    """Nobody chose this value, so a corpus in another language gets another."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a corpus is analysed."""

    model: str = ForEnglish(_BERT)
    """A Hugging Face encoder's name, or a local folder. By default the language chooses."""
    layers: str | None = None
    """`"4"` averages the last four layers, `"5-8"` a range. Default: the last six."""
    min_count: int = 3
    """The training uses that a word needs to get a tree."""
    assign: Assign = "descend"
    """How an unseen use finds its cluster: down the tree, or to the nearest cluster mean."""
    seed: int = 0
    device: str = "auto"
    precision: Precision = "auto"
    use_middle: bool = True
    """Also embed the scored texts that the cut left without a label, for classifiers and sense trees."""
    budget: int = 25_000
    """Past this many distinct texts, the trees and classifiers rest on a sample of this size."""
    unit: Unit | None = None
    """A contrast counts these. The default is the largest unit within which the outcome never varies."""
    control: Sequence[str] = ()
    """A contrast holds these columns constant, as it does length."""
    grouping: Sequence[str] = ()
    """Rows with one value in such a column are not independent. As a rule, these are found unasked."""
    ignore: Sequence[str] = ()
    """These columns, or `length`, are left out of the design."""
    language: str = ForEnglish("en")
    """This code, such as `es`, chooses the encoder and the lemmas. By default it is told from the texts."""

    def __post_init__(self) -> None:
        require_choice("assign", self.assign, get_args(Assign))
        require_choice("precision", self.precision, get_args(Precision))
        require_choice("unit", self.unit or "text", get_args(Unit))
        for name in ("control", "grouping", "ignore"):
            given = getattr(self, name) or ()
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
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
