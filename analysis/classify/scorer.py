"""A classifier that can leave its corpus: weights and the name of an encoder, in one safetensors file."""

import hashlib
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.combined import Combined
from polite_tui.analysis.classify.linear import LinearModel
from polite_tui.analysis.classify.model import FittedModel
from polite_tui.analysis.classify.unusual import Norms
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading, writing

READY_SCORER = Path(__file__).with_name("politeness.safetensors")
ENGLISH, MULTILINGUAL = "english", "multilingual"
MULTILINGUAL_SCORER = Path(__file__).with_name("multilingual.safetensors")
PROBE = "Could you please look at this again? Thanks!"
"""This sentence's vectors tell whether an encoder is the scorer's own. It is part of the file format."""
_FORMAT, _VERSION = "polite-tui scorer", 1
_CHECKED = ("about", "bias", "centre", "probe", "weights")
_LARGEST = 1 << 27
_SAME_ENCODER = 0.995
"""Two encoders count as the same if their vectors of the probe have at least this cosine.

The same weights in another number format lie far above it, and other weights lie far below.
"""


@dataclass(frozen=True, kw_only=True, eq=False)
class SavedScorer(FittedModel):
    """A fitted model that has only its `combined` classifier, and that knows which encoder it needs."""

    encoder: str
    """The encoder's name on Hugging Face, or its folder."""
    revision: str
    layers: str
    probe: Array
    """(words, size) The vectors that the encoder gives for `PROBE`."""
    credit: str
    """A sentence that says which data the scorer learnt from."""
    for_other_languages: str = ""
    """The advice for a text in another language. It is no part of the file."""

    def suits(self, probe: Array) -> bool:
        if probe.shape != self.probe.shape:
            return False
        ours, theirs = (np.ravel(each - self.combined.centre) for each in (self.probe, probe))
        return bool(ours @ theirs >= _SAME_ENCODER * np.linalg.norm(ours) * np.linalg.norm(theirs))


class _Heading(msgspec.Struct):
    """The fields that every version of the format has."""

    format: str
    version: int


class _Description(_Heading):
    """The file's fields are listed here, so that a change to a class elsewhere cannot change the format."""

    credit: str
    encoder: str
    revision: str
    layers: str
    labels: tuple[str, ...]
    polar: bool
    padding: float
    most_words: int
    most_unknown: float
    most_symbols: float
    phrases: list[str]


def write_scorer(scorer: SavedScorer, path: Path) -> None:
    combined, norms = scorer.combined, scorer.combined.norms
    about = _Description(
        format=_FORMAT,
        version=_VERSION,
        credit=scorer.credit,
        encoder=scorer.encoder,
        revision=scorer.revision,
        layers=scorer.layers,
        labels=scorer.labels.names,
        polar=scorer.labels.polar,
        padding=combined.padding,
        most_words=norms.words,
        most_unknown=norms.unknown_share,
        most_symbols=norms.symbol_share,
        phrases=combined.phrases,
    )
    arrays = {
        "about": np.frombuffer(msgspec.json.encode(about), np.uint8),
        "bias": combined.linear.bias,
        "centre": combined.centre,
        "probe": scorer.probe,
        "weights": combined.linear.weights,
    }
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    arrays["sha256"] = np.frombuffer(_checksum(arrays), np.uint8)
    with writing(path) as file:
        file.write(save(arrays))


def open_scorer(given: str | PathLike[str]) -> tuple[SavedScorer, Path]:
    """Read the scorer that a user asks for, and give its file. Only a string can name a ready one."""
    if given == ENGLISH:
        advice = f"for another language, give --scorer {MULTILINGUAL}"
        return replace(read_scorer(READY_SCORER), for_other_languages=advice), READY_SCORER
    path = MULTILINGUAL_SCORER if given == MULTILINGUAL else Path(given).expanduser()
    if not path.exists():
        raise PoliteError(
            f"There is no scorer {path}. Give {ENGLISH}, {MULTILINGUAL}, or a file from "
            "`build --save-scorer`."
        )
    return read_scorer(path), path


def read_scorer(path: Path) -> SavedScorer:
    with reading(path) as file:
        data = file.read(_LARGEST)
    try:
        arrays = load(data)
        heading = msgspec.json.decode(arrays["about"].tobytes(), type=_Heading)
        if heading.format == _FORMAT and heading.version > _VERSION:
            raise PoliteError(
                f"{path} was saved by a newer polite-tui: its format is version {heading.version}, and this "
                f"one reads up to {_VERSION}. Upgrade polite-tui."
            )
        if heading.format != _FORMAT or arrays["sha256"].tobytes() != _checksum(arrays):
            raise ValueError("its checksum is wrong")
        return _assembled(msgspec.json.decode(arrays["about"].tobytes(), type=_Description), arrays)
    except (SafetensorError, msgspec.DecodeError, KeyError, ValueError) as error:
        raise PoliteError(
            f"{path} is no scorer, or it is damaged. Copy it again, or save it anew with "
            "`polite-tui build --save-scorer`."
        ) from error


def _assembled(about: _Description, arrays: dict[str, Array]) -> SavedScorer:
    weights, bias, centre, probe = (arrays[name] for name in ("weights", "bias", "centre", "probe"))
    # The checksum covers the arrays' bytes, but not the types and shapes that the file's header gives them.
    if not all(each.dtype.kind == "f" and np.isfinite(each).all() for each in (weights, bias, centre, probe)):
        raise ValueError("its arrays are not all finite floating-point numbers")
    size, labels = centre.size, len(about.labels)
    shapes = [weights.shape, bias.shape, centre.shape, probe.shape[1:]]
    if labels < 2 or shapes != [(len(about.phrases) + size, labels), (labels,), (size,), (size,)]:
        raise ValueError("its arrays do not fit together")
    norms = Norms(about.most_words, about.most_unknown, about.most_symbols)
    return SavedScorer(
        labels=Labels(about.labels, about.polar),
        combined=Combined(about.phrases, centre, about.padding, LinearModel(weights, bias), norms),
        encoder=about.encoder,
        revision=about.revision,
        layers=about.layers,
        probe=probe,
        credit=about.credit,
    )


def _checksum(arrays: dict[str, Array]) -> bytes:
    return hashlib.sha256(b"".join(arrays[name].tobytes() for name in _CHECKED)).digest()
