"""The paper measures vectors by their agreement with rated word pairs, and with word classes."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.values import parse_number
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.formats.delimited import find_separator, split_rows
from polite_tui.analysis.reading.formats.source import Source, split_lines
from polite_tui.analysis.style.vectors import StyleVectors

_BLOCK = 1024
_COMMENT = re.compile(r"^#+( [^\r\n]*)?(?=\r|$)", re.MULTILINE)


@dataclass(frozen=True)
class PairScore:
    rho: float
    covered: int
    pairs: int


@dataclass(frozen=True)
class ClassScore:
    at5: float
    at10: float
    words: int


def read_pairs(path: Path) -> list[tuple[str, str, float]]:
    """Read two words and a rating from each row. The authors' file tags each word, as `word/pos`."""
    rows = read_rows(path, 3)
    tagged = rows[0][1][0].startswith("word/pos")
    pairs = []
    for line, (first, second, rating, *_) in rows:
        score = parse_number(rating)
        if score is None and line != rows[0][0]:
            raise PoliteError(f"{path}, line {line}: the rating {rating!r} is not a number.")
        if tagged:
            first, second = first.rsplit("/", 1)[0], second.rsplit("/", 1)[0]
        if score is not None:
            pairs.append((first, second, score))
    return pairs


def read_classes(path: Path) -> dict[str, str]:
    rows = [cells for _, cells in read_rows(path, 2)]
    if rows[0][0].casefold() == "word":
        del rows[0]
    return {word: kind for word, kind, *_ in rows}


def score_pairs(vectors: StyleVectors, space: Array, pairs: list[tuple[str, str, float]]) -> PairScore:
    from scipy.stats import spearmanr

    found = [(vectors.find(first), vectors.find(second), score) for first, second, score in pairs]
    covered = [
        (float(space[i] @ space[j]), score) for i, j, score in found if i is not None and j is not None
    ]
    if len(covered) < 3 or any(len(set(column)) < 2 for column in zip(*covered, strict=True)):
        raise PoliteError(
            f"{vectors.name} covers {len(covered)} of the {len(pairs)} pairs: too few different ratings "
            "to correlate. Are both in the same language?"
        )
    return PairScore(float(spearmanr(covered).statistic), len(covered), len(pairs))


def score_classes(vectors: StyleVectors, space: Array, classes: dict[str, str]) -> ClassScore:
    """Measure the share of each word's nearest neighbours, among the classed words, that have its class."""
    known = {row: kind for word, kind in classes.items() if (row := vectors.find(word)) is not None}
    if len(known) <= 10:
        raise PoliteError(f"{vectors.name} has only {len(known)} of the classed words; 11 are needed.")
    rows, kinds = space[list(known)], np.unique(list(known.values()), return_inverse=True)[1]
    agreeing = []
    for start in range(0, len(rows), _BLOCK):
        distance = -(rows[start : start + _BLOCK] @ rows.T)
        np.fill_diagonal(distance[:, start:], np.inf)
        nearest = np.argpartition(distance, (4, 9), axis=1)[:, :10]
        agreeing.append(kinds[nearest] == kinds[start : start + _BLOCK, None])
    agrees = np.concatenate(agreeing)
    return ClassScore(float(agrees[:, :5].mean()), float(agrees.mean()), len(known))


def read_rows(path: Path, width: int) -> list[tuple[int, list[str]]]:
    text = _COMMENT.sub("", Source(path, None).text)
    lines = split_lines([text], path.name)
    rows = [row for row in split_rows(lines, find_separator(text, set()), path.name) if any(row.cells)]
    if not rows:
        raise PoliteError(f"{path} is empty.")
    for row in rows:
        if len(row.cells) < width:
            raise PoliteError(
                f"{path}, line {row.line}: expected {width} columns, separated by tabs or commas."
            )
    return [(row.line, [cell.strip() for cell in row.cells]) for row in rows]
