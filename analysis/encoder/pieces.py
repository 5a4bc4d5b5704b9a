"""A text is cut into the model's pieces and windows, and the pieces are matched to our words."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.suitability import Coverage, spread_sample
from polite_tui.analysis.corpus.words import Span, are_written_together, spelling, split_words, word_spans

SpansOf = Callable[[str], list[Span]]
_UNKNOWN_PIECES = ("[UNK]", "<unk>")
_ENGLISH_WORDS = "the reluctant neighbor nevertheless arrived yesterday"
"""A vocabulary that was made for English has each of these as one piece. A multilingual one has no room."""


@dataclass(frozen=True)
class Window:
    ids: list[int]
    keep: slice
    """Only these rows of the window's vectors count. Over a text's windows, they hold each piece once."""


@dataclass(frozen=True)
class Pieces:
    windows: list[Window]
    first: Array
    """(words,) The index of each word's first piece."""
    last: Array
    """(words,) The index after each word's last piece. A piece that straddles two words serves both."""
    unknown_words: int

    @property
    def size(self) -> int:
        return sum(len(window.ids) for window in self.windows)

    def pool(self, piece_vectors: Array) -> Array:
        """Average each word's pieces, which turns (pieces, size) into (words, size)."""
        vectors = np.take(piece_vectors, self.first, axis=0)
        for word in np.flatnonzero(self.last - self.first > 1):
            vectors[word] = piece_vectors[self.first[word] : self.last[word]].mean(axis=0)
        return vectors


class Cutter:
    """Threads may share a cutter, since its tokenizer is configured only once."""

    def __init__(self, tokenizer: Tokenizer, window: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A typed "[SEP]" is plain text.
        self._tokenizer = tokenizer
        probe = tokenizer.encode("a")
        body = [place for place, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self._opening, self._closing = probe.ids[: body[0]], probe.ids[body[-1] + 1 :]
        self._room = window - len(self._opening) - len(self._closing)
        unknown = map(tokenizer.token_to_id, _UNKNOWN_PIECES)
        self._unknown = [number for number in unknown if number is not None]

    def cut(self, text: str, spans_of: SpansOf = word_spans) -> Pieces:
        plain, starts, ends = _as_the_model_reads(text, spans_of(text))
        encoding = self._tokenizer.encode(plain, add_special_tokens=False)
        # A tokenizer may drop a character altogether; its word then borrows the nearest piece.
        ids = encoding.ids or self._unknown[:1] or [0]
        offsets = np.array(encoding.offsets or [(0, 0)])
        first = np.minimum(np.searchsorted(offsets[:, 1], starts, side="right"), len(ids) - 1)
        last = np.maximum(np.searchsorted(offsets[:, 0], ends, side="left"), first + 1)
        unknown_before = np.cumsum([0, *(piece in self._unknown for piece in ids)])
        unknown_words = int(np.count_nonzero(unknown_before[last] - unknown_before[first]))
        return Pieces(self._windows(ids), first, last, unknown_words)

    def coverage(self, texts: Sequence[str]) -> Coverage:
        sample = spread_sample(texts)
        cut = [self.cut(text) for text in sample]
        lengths = np.concatenate([pieces.last - pieces.first for pieces in cut])
        is_letters = np.array([word.isalpha() for text in sample for word in split_words(text)])
        english = self.cut(_ENGLISH_WORDS)
        return Coverage(
            unknown=sum(pieces.unknown_words for pieces in cut) / len(lengths),
            cut_up=int((lengths[is_letters] > 1).sum()) / max(int(is_letters.sum()), 1),
            is_english=not english.unknown_words and bool(np.all(english.last - english.first == 1)),
        )

    def _windows(self, ids: list[int]) -> list[Window]:
        """Cut the pieces into windows that overlap, so that each piece has context on both sides."""
        margin = self._room // 8
        windows: list[Window] = []
        done = 0
        while done < len(ids):
            start = max(0, min(done - margin, len(ids) - self._room))
            end = min(start + self._room, len(ids))
            kept_to = end if end == len(ids) else end - margin
            shift = len(self._opening) - start
            keep = slice(done + shift, kept_to + shift)
            windows.append(Window(self._opening + ids[start:end] + self._closing, keep))
            done = kept_to
        return windows


def _as_the_model_reads(text: str, spans: list[Span]) -> tuple[str, list[int], list[int]]:
    """Return the text as the tokenizer gets it, and where each word starts and ends in it.

    The spelling is normalised, and a space parts words that a tokenizer would fuse (`thanks🙏`). Japanese
    stays without spaces, as the model learnt it.
    """
    plain, previous, previous_end = "", "", 0
    starts, ends = [], []
    for start, end in spans:
        word = spelling(text[start:end])
        if previous and (start > previous_end or _need_parting(previous, word)):
            plain += " "
        starts.append(len(plain))
        plain += word
        ends.append(len(plain))
        previous, previous_end = word, end
    return plain, starts, ends


def _need_parting(previous: str, word: str) -> bool:
    if _splits_off(previous[-1]) or _splits_off(word[0]):
        return False
    return not (previous[0].isalnum() and word[0].isalnum() and are_written_together(previous, word))


def _splits_off(character: str) -> bool:
    return not character.isalnum() and (character.isascii() or unicodedata.category(character)[0] == "P")
