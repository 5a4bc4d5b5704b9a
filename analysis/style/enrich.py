"""The extras of trained vectors are made here.

The constants were tuned on every second row of the rated files.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.style.evaluation import read_rows
from polite_tui.analysis.style.extras import NO_WORD
from polite_tui.analysis.style.ladders import MOST_RUNGS
from polite_tui.analysis.style.vectors import unit_rows

FORMALITY_SEEDS = Path(__file__).with_name("formality_seeds.tsv")
_FEWEST_SEEDS = 3
_MEANING_SIZE = 256
_WHITENING = 0.25
"""Each principal component is divided by its variance to this power."""
_STYLE_WEIGHT, _LENGTH_WEIGHT = 0.4, 0.3
_WEAKEST_SYNONYM = 0.62
"""A synonym's cosine in meaning and its closeness in the thesaurus must add up to this."""


def read_seeds(path: Path) -> list[tuple[str, str]]:
    """Read pairs of words, each with the word at the scale's low end first."""
    return [(low, high) for _, (low, high, *_) in read_rows(path, 2)]


def seed_rows(words: Sequence[str], seeds: list[tuple[str, str]], warn: Callable[[str], None]) -> Array:
    """Return the rows, as (pairs, 2), of the seed pairs whose words both have a vector."""
    rows = {word: row for row, word in enumerate(words)}
    found = [[rows.get(word, rows.get(word_key(word))) for word in pair] for pair in seeds]
    usable = [pair for pair in found if None not in pair and pair[0] != pair[1]]
    if len(usable) < _FEWEST_SEEDS:
        raise PoliteError(
            f"Only {len(usable)} of the {len(seeds)} seed pairs have vectors for two words; "
            f"{_FEWEST_SEEDS} are needed, and 20 or more are good. Add pairs, or lower --min-count."
        )
    if lost := ["/".join(pair) for pair, its_rows in zip(seeds, found, strict=True) if None in its_rows]:
        warn(f"Seed pairs left out, since a word has no vector: {len(lost)}, such as {lost[0]}.")
    return np.array(usable)


def meaning_of(encoded: Sequence[Array]) -> Array:
    """Reduce the encoders' vectors of the words to one (words, size) matrix in int8."""
    joined = np.hstack([centred(vectors) for vectors in encoded])
    components, variances = _principal(joined, _MEANING_SIZE)
    reduced = components / variances**_WHITENING
    largest = np.maximum(np.abs(reduced).max(axis=1, keepdims=True), 1e-12)
    return np.asarray(np.rint(127 * reduced / largest), np.int8)


def scale_of(words: Sequence[str], style: Array, encoded: Sequence[Array], seeds: Array) -> Array:
    """Place each word along the seeds' mean difference, in each space and in word length.

    `words` has the most frequent first.
    """

    def gap(values: Array) -> Array:
        return np.asarray((values[seeds[:, 1]] - values[seeds[:, 0]]).mean(axis=0))

    def along(space: Array) -> Array:
        vectors = centred(space)
        return _standard(vectors @ gap(vectors))

    length = _standard(np.log([max(len(word), 1) for word in words]))
    # Length counts as far as it tells the seeds apart, and in their direction.
    total = _STYLE_WEIGHT * along(style) + _LENGTH_WEIGHT * gap(length) * length
    if encoded:
        total += np.mean([along(vectors) for vectors in encoded], axis=0)
    return _from_ordinary_text(_standard(total)).astype(np.float32)


def _from_ordinary_text(scale: Array) -> Array:
    """Move the scale's zero to the mean of ordinary text, weighing the words by Zipf's law.

    Rare words are the formal ones, so a text lies below the vocabulary's mean.
    """
    return np.asarray(scale - np.average(scale, weights=1 / (np.arange(len(scale)) + 10)))


def register_of(style: Array, syntax: Array, meaning: Array | None, scale: Array) -> Array:
    """Join each space's main directions, which tell the register and the kind of word.

    The lesser directions tell topics, and are left out.
    """
    parts = [_main_directions(style, 8), 0.5 * scale[:, None], 0.5 * _main_directions(syntax, 16)]
    if meaning is not None:
        parts.append(0.7 * unit_rows(meaning[:, :24]))
    return np.hstack(parts).astype(np.float16)


def synonyms_of(words: Sequence[str], meaning: Array, related: Callable[[str], dict[str, float]]) -> Array:
    """Return each word's synonyms, as (words, MOST_RUNGS).

    A synonym is a word that the thesaurus relates and the encoder finds close.
    """
    rows, unit = {word: row for row, word in enumerate(words)}, unit_rows(meaning)
    synonyms = np.full((len(words), MOST_RUNGS), NO_WORD, np.int32)
    for row, word in enumerate(words):
        closeness = related(word)
        others = np.array([rows[other] for other in closeness], int)
        scores = unit[others] @ unit[row] + list(closeness.values())
        best = [other for other in np.argsort(-scores)[:MOST_RUNGS] if scores[other] >= _WEAKEST_SYNONYM]
        synonyms[row, : len(best)] = others[best]
    return synonyms


def centred(vectors: Array) -> Array:
    unit = unit_rows(vectors)
    return unit_rows(unit - unit.mean(axis=0))


def _main_directions(vectors: Array, count: int) -> Array:
    return unit_rows(_principal(centred(vectors), count)[0])


def _principal(rows: Array, most: int) -> tuple[Array, Array]:
    """Return the first principal components of centred rows, and the variance of each."""
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    kept = np.flatnonzero(variances > 1e-6)[::-1][:most]
    return rows @ axes[:, kept], variances[kept]


def _standard(values: Array) -> Array:
    return np.asarray((values - values.mean()) / (values.std() + 1e-12))
