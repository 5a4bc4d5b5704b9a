"""Trained vectors gain an encoder's meaning, a scale, registers and WordNet's synonyms.

The constants were tuned on every second row of the rated files.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading
from polite_tui.analysis.style.evaluation import read_rows
from polite_tui.analysis.style.formats import NO_WORD
from polite_tui.analysis.style.vectors import MOST_RUNGS, unit_rows

Sense = tuple[str, str]
"""A sense is a part of speech, and a synset's offset in that part's file."""
Form = tuple[Sense, str]
"""A form is a sense with an inflectional ending: `kids` and `children` share one."""

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_PARTS_BY_NUMBER = dict(zip("12345", ("noun", "verb", "adj", "adv", "adj"), strict=True))
_ENDINGS = {"noun": ("s",), "verb": ("s", "ed", "ing"), "adj": ("er", "est"), "adv": ()}
_CLOSENESS = {"&": 0.7, "^": 0.6, "$": 0.6, "@": 0.5, "~": 0.5}
"""How close each pointer leads: similar, see also, verb group, broader, narrower. The same synset is 1."""
_SIBLING_ADJECTIVES = 0.5
_MOST_SIBLINGS = 30
"""An adjective with more satellites than this heads a whole kind, as `chromatic` heads the colours."""
_NARROWER_NOUN = 0.2
"""A narrower noun counts little: a widow is a kind of woman, and not another word for one."""
_INSULTS = {"ethnic slur", "disparagement"}
_SAID_OF_INSULTS = re.compile(r"offensive (term|name|word)|derogatory|pejorative|disparaging (term|name)")
_UNMARKED_INSULTS = {"colored", "coloured", "homo", "queer"}
_MOST_INSULTING = 0.2
"""A word is never offered if more than this share of its uses are insults."""
_INFLECTED_SHARE = 0.3
FORMALITY_SEEDS = Path(__file__).with_name("formality_seeds.tsv")
_FEWEST_SEEDS = 3
_MEANING_SIZE = 256
_WHITENING = 0.25
"""Each principal component is divided by its variance to this power."""
_STYLE_WEIGHT, _LENGTH_WEIGHT = 0.4, 0.3
_WEAKEST_SYNONYM = 0.62
"""A synonym's cosine in meaning and its closeness in the thesaurus must add up to this."""


@dataclass(frozen=True)
class _Synset:
    lemmas: list[str]
    """The lemmas are as WordNet writes them, so a name has its capital."""
    pointers: list[tuple[str, Sense]]
    is_satellite: bool
    gloss: str


class WordNet:
    """`folder` holds the database's files: `data.noun`, `index.noun`, `noun.exc`, `cntlist.rev`.

    `words` may hold phrases, with spaces between their words.
    """

    def __init__(self, folder: Path, words: Sequence[str]) -> None:
        self._folder = folder
        self._synsets = dict(self._read_synsets())
        self._senses = self._read_senses()
        self._irregular = self._read_irregular()
        self._readings = {word: self._readings_of(word) for word in words}
        self._forms = {word: self._forms_of(word) for word in words}
        self._insults = _UNMARKED_INSULTS | set(filter(self._is_insult, words))
        self._words_with: dict[Form, list[tuple[str, float]]] = defaultdict(list)
        for word, forms in self._forms.items():
            if word not in self._insults:
                for form, share in forms.items():
                    self._words_with[form].append((word, share))

    def related(self, word: str) -> dict[str, float]:
        """Return the related words, each with a closeness from 0 to 1.

        It is high where a usual sense of one word is, or is next to, a usual sense of the other.
        """
        found: dict[str, float] = defaultdict(float)
        for (sense, ending), share in self._forms[word].items():
            for near, closeness in self._near(sense):
                for other, its_share in self._words_with.get((near, ending), ()):
                    found[other] = max(found[other], closeness * (share * its_share) ** 0.25)
        opposites = self.opposites(word)
        return {
            other: closeness
            for other, closeness in found.items()
            if other not in opposites and self.may_offer(word, other)
        }

    def opposites(self, word: str) -> set[str]:
        return {
            other
            for sense, ending in self._forms[word]
            for opposite in self._pointed(sense, "!")
            for other, _ in self._words_with.get((opposite, ending), ())
        }

    def may_offer(self, word: str, other: str) -> bool:
        """Whether `other` is neither an insult nor an inflection of the word."""
        return self._insults.isdisjoint(other.split()) and not self.share_a_lemma(word, other)

    def share_a_lemma(self, word: str, other: str) -> bool:
        return not self._lemmas(word).isdisjoint(self._lemmas(other))

    def _lemmas(self, word: str) -> set[str]:
        return {lemma for lemma, _, _ in self._readings[word]}

    def _near(self, sense: Sense) -> Iterator[tuple[Sense, float]]:
        yield sense, 1
        synset = self._synsets[sense]
        for kind, to in synset.pointers:
            if kind in _CLOSENESS:
                yield to, _NARROWER_NOUN if (kind, to[0]) == ("~", "noun") else _CLOSENESS[kind]
        heads = self._pointed(sense, "&") if synset.is_satellite else []
        for head in heads:
            if len(siblings := self._pointed(head, "&")) <= _MOST_SIBLINGS:
                yield from ((sibling, _SIBLING_ADJECTIVES) for sibling in siblings)

    def _pointed(self, sense: Sense, wanted: str) -> list[Sense]:
        return [to for kind, to in self._synsets[sense].pointers if kind == wanted]

    def _is_insult(self, word: str) -> bool:
        def insults(sense: Sense) -> bool:
            usages = (self._synsets[usage].lemmas for usage in self._pointed(sense, ";u"))
            is_marked = any(_INSULTS.intersection(lemmas) for lemmas in usages)
            return is_marked or bool(_SAID_OF_INSULTS.search(self._synsets[sense].gloss))

        insulting = sum(share for (sense, _), share in self._shares(word).items() if insults(sense))
        return insulting > _MOST_INSULTING

    def _forms_of(self, word: str) -> dict[Form, float]:
        """Return each form's share of the word's uses, leaving out the forms in which it is a name."""
        lemmas, shares = self._lemmas(word), self._shares(word)
        return {form: shares[form] for form in shares if lemmas.intersection(self._synsets[form[0]].lemmas)}

    def _shares(self, word: str) -> dict[Form, float]:
        """Return each form's share of the word's uses."""
        weights = {
            (sense, ending): count * (_INFLECTED_SHARE if ending else 1)
            for lemma, part, ending in self._readings[word]
            for sense, count in self._senses[lemma, part]
        }
        total = sum(weights.values())
        return {form: weight / total for form, weight in weights.items()}

    def _readings_of(self, word: str) -> list[tuple[str, str, str]]:
        """Return the ways to read a word, each as a lemma, a part of speech and an ending."""
        readings = [(word.removesuffix("men") + "man", "noun", "s")] if word.endswith("men") else []
        for part, endings in _ENDINGS.items():
            readings.append((word, part, ""))
            for ending in filter(word.endswith, endings):
                stems = [stem for stem in _stems(word, ending) if (stem, part) in self._senses]
                readings += [(stem, part, ending) for stem in stems[:1]]
            if endings:
                usual = next(filter(word.endswith, endings), {"noun": "s", "verb": "ed", "adj": "er"}[part])
                readings += [(lemma, part, usual) for lemma in self._irregular.get((word, part), ())]
        return [each for each in readings if each[:2] in self._senses]

    def _read_synsets(self) -> Iterator[tuple[Sense, _Synset]]:
        for part in PARTS_OF_SPEECH:
            for offset, _, kind, size, *rest in read_fields(self._folder / f"data.{part}"):
                gloss = " ".join(rest[rest.index("|") + 1 :])
                end = 2 * int(size, 16)
                lemmas = [_spaced(lemma.partition("(")[0]) for lemma in rest[:end:2]]
                starts = range(end + 1, end + 1 + 4 * int(rest[end]), 4)
                pointers = [(rest[at], (_PARTS[rest[at + 2]], rest[at + 1])) for at in starts]
                yield (part, offset), _Synset(lemmas, pointers, kind == "s", gloss)

    def _read_senses(self) -> dict[tuple[str, str], list[tuple[Sense, float]]]:
        """Map each lemma and part of speech to its senses and their counts.

        An unseen sense counts a little.
        """
        counts = {}
        for key, number, count in read_fields(self._folder / "cntlist.rev"):
            lemma, _, code = key.partition("%")
            counts[lemma, _PARTS_BY_NUMBER[code[0]], int(number)] = int(count)
        senses = {}
        for part in PARTS_OF_SPEECH:
            for lemma, _, size, *rest in read_fields(self._folder / f"index.{part}"):
                senses[_spaced(lemma), part] = [
                    ((part, offset), counts.get((lemma, part, number), 0) + 1 / number)
                    for number, offset in enumerate(rest[-int(size) :], start=1)
                ]
        return senses

    def _read_irregular(self) -> dict[tuple[str, str], list[str]]:
        return {
            (form, part): lemmas
            for part in PARTS_OF_SPEECH
            for form, *lemmas in read_fields(self._folder / f"{part}.exc")
        }


def read_fields(path: Path) -> list[list[str]]:
    """Split each line of a database file. The indented lines hold the licence."""
    with reading(path, "rt", encoding="latin-1") as file:
        return [line.split() for line in file if not line.startswith(" ")]


def _spaced(lemma: str) -> str:
    return lemma.replace("_", " ")


def _stems(word: str, ending: str) -> list[str]:
    """Return the stems that the word may have without its ending, the likeliest first."""
    stem = word.removesuffix(ending)
    if len(stem) < 2 or word.endswith("ss"):
        return []
    if ending == "s":
        return [stem, stem.removesuffix("e"), stem.removesuffix("ie") + "y"]
    return [stem + "e", stem, stem.removesuffix("i") + "y"]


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
