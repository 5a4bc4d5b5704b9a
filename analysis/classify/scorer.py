"""A classifier that can leave its corpus: its file, and its verdict on texts as people write them."""

import hashlib
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.explain import (
    Classification,
    ClassifiedWord,
    Terms,
    Verdict,
    explain,
    verdict_on,
)
from polite_tui.analysis.classify.manner import MANNERS, Manners
from polite_tui.analysis.classify.model import (
    Combined,
    FittedModel,
    LinearModel,
    Middle,
    Norms,
    all_reasons,
    with_stand_ins,
)
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.words import Span, sentences, word_key, word_spans
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading, writing

READY_SCORER = Path(__file__).with_name("politeness.safetensors")
ENGLISH, MULTILINGUAL = "english", "multilingual"
MULTILINGUAL_SCORER = Path(__file__).with_name("multilingual.safetensors")
PROBE = "Could you please look at this again? Thanks!"
"""This sentence's vectors tell whether an encoder is the scorer's own. It is part of the file format."""
_FORMAT, _VERSION = "polite-tui scorer", 2
_CHECKED = ("about", "bias", "centre", "probe", "weights")
_OF_MANNERS = ("hidden", "output", "effects")
_LARGEST = 1 << 27
_SAME_ENCODER = 0.995
"""Two encoders count as the same if their vectors of the probe have at least this cosine.

The same weights in another number format lie far above it, and other weights lie far below.
"""
_LINK = re.compile(r"https?://|www\.", re.IGNORECASE)
_EMOJI_CODES = re.compile(r"(?<![\w:])(?::(?:[a-z][a-z0-9_-]+|[+-]1):)+(?![\w:])")
_MOST_NAMED, _LONGEST_NAMED = 5, 30
_SENTENCES_OF_A_SHORT_TEXT = 2
"""The ready scorer learnt from requests of two sentences, so only longer texts are scored by sentence."""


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
    middle: tuple[float, float, float] | None = None
    """Version 1 has neither this nor the stand-ins."""
    stand_ins: dict[str, str] = {}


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
        middle=astuple(combined.middle) if combined.middle else None,
        stand_ins=combined.stand_ins,
    )
    arrays = {
        "about": np.frombuffer(msgspec.json.encode(about), np.uint8),
        "bias": combined.linear.bias,
        "centre": combined.centre,
        "probe": scorer.probe,
        "weights": combined.linear.weights,
    }
    arrays |= vars(combined.manners) if combined.manners else {}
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
    of_manners = [arrays[name] for name in _OF_MANNERS if name in arrays]
    numbers = (weights, bias, centre, probe, *of_manners)
    if not all(each.dtype.kind == "f" and np.isfinite(each).all() for each in numbers):
        raise ValueError("its arrays are not all finite floating-point numbers")
    size, labels = centre.size, len(about.labels)
    shapes = [weights.shape, bias.shape, centre.shape, probe.shape[1:]]
    if labels < 2 or shapes != [(len(about.phrases) + size, labels), (labels,), (size,), (size,)]:
        raise ValueError("its arrays do not fit together")
    if of_manners:
        units = of_manners[0].shape[-1]
        if [each.shape for each in of_manners] != [
            (size + 1, units),
            (units + 1, len(MANNERS)),
            (len(MANNERS), 3),
        ]:
            raise ValueError("its manners do not fit together")
    if labels != 2 and (of_manners or about.middle):
        raise ValueError("it has a middle, but no scale")
    manners, middle = Manners(*of_manners) if of_manners else None, about.middle and Middle(*about.middle)
    norms = Norms(about.most_words, about.most_unknown, about.most_symbols)
    return SavedScorer(
        labels=Labels(about.labels, about.polar),
        combined=Combined(
            about.phrases,
            centre,
            about.padding,
            LinearModel(weights, bias),
            norms,
            middle,
            manners,
            about.stand_ins,
        ),
        encoder=about.encoder,
        revision=about.revision,
        layers=about.layers,
        probe=probe,
        credit=about.credit,
    )


def _checksum(arrays: dict[str, Array]) -> bytes:
    return hashlib.sha256(
        b"".join(arrays[name].tobytes() for name in (*_CHECKED, *_OF_MANNERS) if name in arrays)
    ).digest()


def find_unread(text: str, learnt: Container[str], is_unknown: Callable[[str], bool]) -> list[Span]:
    """`is_unknown` asks the encoder. A word that has a weight of its own in `learnt` is always read."""
    spans = [match.span() for match in _EMOJI_CODES.finditer(text)]
    for start, end in word_spans(blanked(text, spans)):
        word = text[start:end]
        if word_key(word) not in learnt and (_LINK.match(word) or is_unknown(word)):
            spans.append((start, end))
    return sorted(spans)


def without_links_and_codes(text: str) -> str:
    """Unknown words stay, since they tell that a text is in another language."""
    return blanked(text, find_unread(text, (), lambda _: False))


def blanked(text: str, spans: list[Span]) -> str:
    """Write spaces over the spans, so that every other word keeps its place."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def name_unread(text: str, spans: list[Span]) -> str | None:
    if not spans:
        return None
    words = (text[start:end] for start, end in spans)
    names = list(dict.fromkeys("a link" if _LINK.match(word) else word[:_LONGEST_NAMED] for word in words))
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"the scorer leaves out what it cannot read: {', '.join(names[:_MOST_NAMED])}{more}"


@dataclass(frozen=True, kw_only=True)
class Sentence(Verdict):
    """The verdict on one sentence of a text, scored as if it stood alone."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Scored(Classification):
    sentences: list[Sentence]
    """The list is empty for a short text, which is only scored whole."""
    scored_text: str
    """These are the writer's own words in `text`. Every `start` and `end` counts in this."""

    scorer: str = ""
    """This is `english`, `multilingual`, or the name of a scorer's file."""

    @property
    def lowest(self) -> Sentence | None:
        """The sentence that speaks least for `toward`."""
        return min(self.sentences, key=lambda sentence: sentence.probabilities[self.toward], default=None)


def score_texts(
    model: FittedModel, texts: Sequence[str], embed: Callable[[list[str]], Iterable[Array]]
) -> Iterator[Scored]:
    """Only one text's vectors are in memory at a time, provided that `embed` yields them one by one."""
    words_of, sentences_of = [], []
    to_embed: list[str] = []
    for text in texts:
        spans = word_spans(text)
        words_of.append(np.array(spans))
        sentences_of.append(_sentences_to_score(text, spans))
        to_embed += [text, *(text[start:end] for start, end in sentences_of[-1])]
    vectors = iter(embed([with_stand_ins(text, model.combined.stand_ins) for text in to_embed]))
    for text, words, its_sentences in zip(texts, words_of, sentences_of, strict=True):
        whole = explain(model, "combined", text, words, next(vectors), leaves=np.full(len(words), NONE))
        scored = []
        for start, end in its_sentences:
            sentence = text[start:end]
            terms = Terms.of_combined(model.combined, sentence, word_spans(sentence), next(vectors))
            scored.append(Sentence(**vars(verdict_on(model.labels, sentence, terms)), start=start, end=end))
        yield Scored(**vars(whole), sentences=scored, scored_text=text)


def _sentences_to_score(text: str, spans: list[Span]) -> list[Span]:
    """Find where each sentence of a long text starts and ends. A short text is only scored whole."""
    found = [(spans[words[0]][0], spans[words[-1]][1]) for words in sentences(text, spans)]
    return found if len(found) > _SENTENCES_OF_A_SHORT_TEXT else []


def score_as_written(
    scorer: SavedScorer,
    owns: Sequence[str],
    embed: Callable[[list[str]], Iterable[Array]],
    is_unknown: Callable[[str], bool],
) -> Iterator[Scored]:
    """`is_unknown` says whether the encoder lacks a piece of a word."""
    unreads = [find_unread(own, scorer.combined.rows, is_unknown) for own in owns]
    results = score_texts(scorer, list(map(blanked, owns, unreads)), embed)
    for own, unread, result in zip(owns, unreads, results, strict=True):
        prose = without_links_and_codes(own) if unread else own
        unusual = all_reasons(
            scorer.combined.unusual(prose, word_spans(prose), scorer.for_other_languages),
            name_unread(own, unread),
        )
        yield replace(_with_unread(result, own, unread), text=own, scored_text=own, unusual=unusual)


def _with_unread(result: Scored, text: str, unread: list[Span]) -> Scored:
    """Put back what was blanked, as words that add nothing to the score."""
    if not unread:
        return result
    silent = [
        ClassifiedWord(text=text[start:end], start=start, end=end, contribution=0.0) for start, end in unread
    ]
    return replace(
        result,
        words=sorted(result.words + silent, key=lambda word: word.start),
        phrases=[replace(each, text=text[each.start : each.end]) for each in result.phrases],
        sentences=[replace(each, text=text[each.start : each.end]) for each in result.sentences],
    )
