"""Style vectors give each word neighbours in style and in meaning, and a ladder of synonyms."""

import difflib
import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import word_key, word_spans
from polite_tui.analysis.errors import PoliteError, UnknownWordError
from polite_tui.analysis.style.formats import FORMALITY, NO_WORD, Extras
from polite_tui.analysis.style.grammar import WEIGHTS, grammar_of
from polite_tui.analysis.style.senses import Beside, Senses

MOST_RUNGS = 10
WEAKEST_COSINE = 0.45
_NEGATIONS = ("un", "in", "im", "ir", "il", "dis", "non", "anti", "de", "mis")
_STEM_LETTERS = 3
_ALIKE = 0.66
_CLOSE_IN_MEANING = 40
_JAPANESE = re.compile(r"[ぁ-ゟァ-ヿ一-鿿々]")
_PLAIN_KANA = str.maketrans("ぁぃぅぇぉァィゥェォ", "あいうえお" * 2) | {
    code: code - 0x60 for code in range(ord("ア"), ord("ン") + 1) if chr(code) not in "ィゥェォ"
}
"""Speech is spelt freely: テメェ is てめえ."""

Listed = list[tuple[str, float]]


def is_japanese(word: str) -> bool:
    return bool(_JAPANESE.search(word))


def is_mere_variant(word: str, other: str) -> bool:
    """Whether one word inflects, negates or looks like the other.

    An encoder finds such words close by their letters alone.
    """
    shorter, longer = sorted((word, other), key=len)
    shares_stem = longer.startswith(shorter[: max(_STEM_LETTERS, len(shorter) - 2)])
    is_negation = longer.removesuffix(shorter) in _NEGATIONS
    return shares_stem or is_negation or SequenceMatcher(None, word, other).ratio() >= _ALIKE


@dataclass(frozen=True, kw_only=True)
class Neighbors:
    """The neighbours of `word` are listed with their cosines to it, the nearest first."""

    word: str
    style: Listed
    """The nearest words in the style half alone, as in the paper."""
    meaning: Listed
    other_style: Listed
    """The words close in meaning and far in style, each with its meaning cosine less its style cosine."""
    formality: float | None = None
    """The word's place on the scale; None for vectors that have none."""
    ladder: Listed = field(default_factory=list)
    """The word and its near-synonyms, with their places on the scale, the highest first."""
    register: Listed = field(default_factory=list)
    """Words of the same register, the nearest first, with their places on the scale."""
    scale: tuple[str, str] = FORMALITY
    """The names of the scale's ends, the low one first."""


@dataclass(frozen=True, kw_only=True)
class FormalWord:
    text: str
    start: int
    end: int
    formality: float | None


@dataclass(frozen=True, kw_only=True)
class Formality:
    text: str
    formality: float | None
    """The mean of the text's known words, plus its `grammar`. Higher is more formal."""
    words: list[FormalWord]
    grammar: dict[str, float] = field(default_factory=dict)
    """What contractions, capitals, punctuation and length add. Only the built-in scale counts them."""
    scale: tuple[str, str] = FORMALITY


class StyleVectors:
    def __init__(
        self,
        name: str,
        words: list[str],
        matrix: Array,
        style_size: int | None = None,
        topical: Array | None = None,
        extras: Extras | None = None,
        senses: Senses | None = None,
    ) -> None:
        """`style_size` is how many dimensions come before the meaning half; 0 means a single space.

        Words that are `topical` can be looked up, but are not offered as style neighbours.
        """
        self._topical = np.zeros(len(words), bool) if topical is None else topical
        size = matrix.shape[1]
        style_size = size // 2 if style_size is None else style_size
        if not 0 <= style_size <= size:
            raise PoliteError(f"--style-size cannot be {style_size}: the vectors have {size} dimensions.")
        self.name, self.words, self._senses = name, words, senses
        self.is_built_in = topical is not None
        self.extras = extras or Extras()
        self.style = unit_rows(matrix[:, : style_size or size])
        if self.extras.meaning is not None:
            self.meaning = unit_rows(self.extras.meaning)
        else:
            self.meaning = unit_rows(matrix[:, style_size:]) if 0 < style_size < size else self.style
        self._rows = {word: row for row, word in reversed(list(enumerate(words)))}
        self._rows = {word_key(word): row for word, row in self._rows.items() if "ß" in word} | self._rows

    def find(self, word: str) -> int | None:
        row = self._rows.get(word, self._rows.get(word_key(word)))
        if row is None and is_japanese(word):
            spellings = (word_key(word).translate(_PLAIN_KANA), word.rstrip("ーっッ〜～"))
            return next((self._rows[each] for each in spellings if each in self._rows), None)
        return row

    def complete(self, prefix: str) -> str | None:
        """Return the most frequent word that starts with the prefix, or None if the prefix is a word."""
        if self.find(prefix) is not None:
            return None
        return next((word for word in self.words if word.startswith(prefix)), None)

    def neighbors(self, word: str, count: int = 10, uses: Beside = ()) -> Neighbors:
        """The ladder is that of the word's usual sense, or of the sense that its `uses` show."""
        row = self.find(word.strip())
        if row is None:
            phrase = " ".join(map(word_key, word.split()))
            if phrase in self.extras.phrases:
                return self._of_phrase(phrase)
            near = difflib.get_close_matches(word_key(word), self.words, n=6, cutoff=0.7)
            hint = f"Did you mean: {', '.join(near)}?" if near else "Try another word, or other --vectors."
            raise UnknownWordError(f"{word!r} has no vector in {self.name}. {hint}")
        style, meaning = self.style @ self.style[row], self.meaning @ self.meaning[row]
        others = self._has_letters[self._has_letters != row]
        not_topical = others[~self._topical[others]]
        close = _best(meaning, others, max(count, _CLOSE_IN_MEANING))

        def listed(scores: Array, among: Array) -> Listed:
            return [(self.words[i], round(float(scores[i]), 4)) for i in _best(scores, among, count)]

        return Neighbors(
            word=self.words[row],
            style=listed(style, not_topical),
            meaning=listed(meaning, others),
            other_style=listed(meaning - style, close),
            formality=self.place_of(self.words[row]),
            ladder=self.ladder(self.words[row], uses),
            register=self._same_register(row, not_topical, count),
            scale=self.extras.ends,
        )

    def _of_phrase(self, phrase: str) -> Neighbors:
        """A phrase has no vector, and so no neighbours. Its ladder has the words whose rung it is."""
        assert self.extras.synonyms is not None
        number = self._terms.index(phrase, len(self.words))
        rows, ranks = np.nonzero(self.extras.synonyms == number)
        closest = rows[np.argsort(ranks, kind="stable")][:MOST_RUNGS].tolist()
        return Neighbors(
            word=phrase,
            style=[],
            meaning=[],
            other_style=[],
            formality=self.extras.phrases[phrase],
            ladder=self._in_order([number, *closest]),
            scale=self.extras.ends,
        )

    @property
    def lacks(self) -> str | None:
        """A message on what these vectors cannot show and how to get it, or None if they lack nothing."""
        if self.is_built_in and self.extras.scale is None:
            return "Formality and ladders are built in for English alone."
        if self.extras.scale is None:
            return (
                f"{self.name} has no scale of formality, and so no ladders or registers. "
                "`style train --add-meaning` adds them; --seeds gives a scale of your own."
            )
        if self.extras.meaning is None:
            return f"{self.name} lacks an encoder's meaning, and so ladders. Train with --add-meaning."
        return None

    def place_of(self, word: str) -> float | None:
        row, scale = self.find(word), self.extras.scale
        return None if row is None or scale is None else round(float(scale[row]), 3)

    def formality(self, text: str) -> Formality:
        if self.extras.scale is None:
            raise PoliteError(self.lacks)
        words = [
            FormalWord(text=text[start:end], start=start, end=end, formality=self.place_of(text[start:end]))
            for start, end in word_spans(text)
            if any(map(str.isalpha, text[start:end]))
        ]
        known = [word.formality for word in words if word.formality is not None]
        # A word alone is looked up, and has no grammar.
        marks = grammar_of(text, len(words)) if self.is_built_in and known and len(words) > 1 else {}
        grammar = {name: round(WEIGHTS[name] * amount, 3) for name, amount in marks.items()}
        total = round(sum(known) / len(known) + sum(grammar.values()), 3) if known else None
        return Formality(text=text, formality=total, words=words, grammar=grammar, scale=self.extras.ends)

    def ladder(self, word: str, uses: Beside = ()) -> Listed:
        """Return the word and its synonyms by their places on the scale, or nothing if it has no synonym."""
        row = self.find(word)
        if row is None or self.lacks or not (synonyms := self._synonyms(row, uses)):
            return []
        return self._in_order([row, *synonyms])

    def _in_order(self, rungs: list[int]) -> Listed:
        return sorted(self._placed(rungs), key=lambda rung: -rung[1])

    def _synonyms(self, row: int, uses: Beside) -> list[int]:
        if self.extras.synonyms is not None:
            shown = self._senses.rungs_for(row, uses) if self._senses else None
            rungs = self.extras.synonyms[row] if shown is None else shown
            return [other for other in rungs.tolist() if other != NO_WORD]
        cosines, word = self.meaning @ self.meaning[row], self.words[row]
        close = _best(
            cosines, self._has_letters[cosines[self._has_letters] >= WEAKEST_COSINE], _CLOSE_IN_MEANING
        )
        synonyms = [other for other in close.tolist() if not is_mere_variant(word, self.words[other])]
        return synonyms[:MOST_RUNGS]

    def _same_register(self, row: int, among: Array, count: int) -> Listed:
        if self.extras.register is None:
            return []
        distances = np.square(self._register - self._register[row]).sum(axis=1)
        near = _best(-distances, among, 2 * count).tolist()
        return self._placed([other for other in near if not self._inflects(row, other)][:count])

    def _inflects(self, row: int, other: int) -> bool:
        shorter, longer = sorted((self.words[row], self.words[other]), key=len)
        return len(shorter) > 2 and longer.startswith(shorter)

    def _placed(self, rows: list[int]) -> Listed:
        return [(self._terms[row], round(self._places[row], 3)) for row in rows]

    @cached_property
    def _terms(self) -> list[str]:
        """The words and then the phrases, as the synonyms number them."""
        return [*self.words, *self.extras.phrases]

    @cached_property
    def _places(self) -> list[float]:
        assert self.extras.scale is not None
        return [*self.extras.scale.tolist(), *self.extras.phrases.values()]

    @cached_property
    def _register(self) -> Array:
        return np.asarray(self.extras.register, np.float32)

    @cached_property
    def _has_letters(self) -> Array:
        """The rows of the words that have letters. Punctuation and numbers say little as neighbours."""
        return np.flatnonzero([word != "</s>" and any(map(str.isalpha, word)) for word in self.words])


def unit_rows(matrix: Array) -> Array:
    rows = np.nan_to_num(matrix.astype(np.float32), copy=False)
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
    return rows


def _best(scores: Array, among: Array, count: int) -> Array:
    if count < len(among):
        among = among[np.argpartition(-scores[among], count)[:count]]
    return among[np.argsort(-scores[among], kind="stable")]
