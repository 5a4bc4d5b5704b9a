"""The encoder cuts texts into the model's pieces, runs them in batches, and gives a vector a word."""

import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from tokenizers import Tokenizer

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.corpus.limits import Coverage, spread_sample
from polite_tui.analysis.corpus.words import Span, are_written_together, spelling, split_words, word_spans
from polite_tui.analysis.encoder.hardware import (
    is_out_of_memory,
    loading,
    no_memory,
    pick_device,
    pick_precision,
    unstorable_vectors,
)
from polite_tui.analysis.encoder.packed import PackedNetwork, can_pack
from polite_tui.analysis.encoder.source import ModelSource, no_tokenizer
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Settings

SpansOf = Callable[[str], list[Span]]
_UNKNOWN_PIECES = ("[UNK]", "<unk>")
_ENGLISH_WORDS = "the reluctant neighbor nevertheless arrived yesterday"
"""A vocabulary that was made for English has each of these as one piece. A multilingual one has no room."""
Network = Callable[[Sequence[list[int]]], torch.Tensor]

# A CPU is fastest while a batch stays in its cache; a GPU wants all the work it can get.
_CPU_BATCH_PIECES = 1024
_GPU_BATCH_PIECES = 16_384
_PARCEL_PIECES = _GPU_BATCH_PIECES
_FEWEST_PIECES = 10
_LARGEST_FLOAT16 = float(np.finfo(np.float16).max)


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


class Encoder:
    def __init__(self, source: ModelSource, settings: Settings) -> None:
        self._name = source.name
        self.device = pick_device(settings.device)
        self.precision = pick_precision(settings.precision, self.device)
        self.batch_pieces = _CPU_BATCH_PIECES if self.device.type == "cpu" else _GPU_BATCH_PIECES
        layers = source.layers(settings.layers)
        with loading(source, self.device):
            self.cutter = Cutter(_load_tokenizer(source), source.window)
            self.network = _load_network(source, layers, self.device, getattr(torch, self.precision))

    def encode(self, texts: Sequence[str]) -> list[Array]:
        """Return each text's vectors, as (words, size) in float16."""
        vectors = {index: array for batch in self.batches(texts) for index, array in batch.items()}
        return [vectors[index] for index in range(len(texts))]

    def encode_words(self, text: str, spans_of: SpansOf) -> Array:
        """Return a text's vectors for other words than the usual ones."""
        return next(self._word_vectors([self.cutter.cut(text, spans_of)]))

    def batches(
        self, texts: Sequence[str], progress: Progress = silent, done_meanwhile: Container[str] = ()
    ) -> Iterator[dict[int, Array]]:
        """Yield batches of vectors by text index, shortest texts first, skipping those in `done_meanwhile`.

        `done_meanwhile` may grow between batches. Given the texts that an interrupted run left, this forms
        the batches that run would have formed, so the vectors agree to the last bit.
        """
        cut = [self.cutter.cut(text) for text in texts]
        sizes = [pieces.size for pieces in cut]
        order = sorted(range(len(texts)), key=sizes.__getitem__)
        done, total = 0, sum(sizes)
        for group in self._groups([sizes[index] for index in order]):
            progress("Embedding", done, total)
            batch = [index for index in order[group] if texts[index] not in done_meanwhile]
            yield dict(zip(batch, self._word_vectors([cut[index] for index in batch]), strict=True))
            done += sum(sizes[index] for index in order[group])

    def parcels(self, texts: Sequence[str]) -> list[list[str]]:
        """Divide texts among workers, in parcels that are large enough to fill a GPU.

        A parcel consists of whole batches. So an encoder like this one forms the same batches from it
        as `batches` would, and gives the same vectors.
        """
        sizes = {text: self.cutter.cut(text).size for text in texts}
        ordered = sorted(sizes, key=sizes.__getitem__)
        starts = [group.start for group in self._groups([sizes[text] for text in ordered])]
        starts = starts[:: max(1, _PARCEL_PIECES // self.batch_pieces)]
        return [ordered[start:end] for start, end in pairwise([*starts, len(ordered)])]

    def _groups(self, sizes: list[int]) -> Iterator[slice]:
        start = filled = 0
        for index, size in enumerate(sizes):
            if filled and filled + size > self.batch_pieces:
                yield slice(start, index)
                start, filled = index, 0
            filled += size
        if filled:
            yield slice(start, len(sizes))

    def _word_vectors(self, texts: list[Pieces]) -> Iterator[Array]:
        windows = [window.ids for pieces in texts for window in pieces.windows]
        groups = self._groups([len(window) for window in windows])
        outputs = (output for group in groups for output in self._run(windows[group]))
        for pieces in texts:
            kept = np.concatenate([next(outputs)[window.keep] for window in pieces.windows])
            vectors = pieces.pool(kept)
            if not np.all(np.abs(vectors) <= _LARGEST_FLOAT16):  # NaN fails this test too.
                raise unstorable_vectors(self._name, self.precision)
            # Half precision halves the cache and moves a cosine by less than a millionth.
            yield vectors.astype(np.float16)

    def _run(self, windows: list[list[int]]) -> list[Array]:
        bounds = offsets_of(len(window) for window in windows)
        try:
            with torch.inference_mode():
                return np.split(self.network(windows).cpu().numpy(), bounds[1:-1])
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
            if len(windows) == 1:
                raise no_memory(self.device, "one text") from error
        # The retry stands outside the handler, so that the failed batch's tensors are freed first.
        self.batch_pieces = int(bounds[-1]) // 2
        half = len(windows) // 2
        return self._run(windows[:half]) + self._run(windows[half:])


def _load_tokenizer(source: ModelSource) -> Tokenizer:
    if (file := source.folder / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(file))
    else:
        from polite_tui.analysis.encoder.general import convert_tokenizer

        tokenizer = convert_tokenizer(source)
    # If transformers finds no vocabulary, it makes and saves a tokenizer of special pieces alone.
    special = sum(piece.special for piece in tokenizer.get_added_tokens_decoder().values())
    if tokenizer.get_vocab_size() - special < _FEWEST_PIECES:
        raise no_tokenizer(source.name)
    return tokenizer


def _load_network(source: ModelSource, layers: range, device: torch.device, dtype: torch.dtype) -> Network:
    if can_pack(source):
        return PackedNetwork(source, layers, device, dtype)
    from polite_tui.analysis.encoder.general import GeneralNetwork

    return GeneralNetwork(source, layers, device, dtype)
