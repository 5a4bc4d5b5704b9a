"""The encoder takes texts in batches, and gives one vector for each word."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from tokenizers import Tokenizer

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.encoder.failures import loading, no_memory, unstorable_vectors
from polite_tui.analysis.encoder.hardware import is_out_of_memory, pick_device, pick_precision
from polite_tui.analysis.encoder.layout import no_tokenizer
from polite_tui.analysis.encoder.packed import PackedNetwork, can_pack
from polite_tui.analysis.encoder.pieces import Cutter, Pieces, SpansOf
from polite_tui.analysis.encoder.source import ModelSource
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Settings

Network = Callable[[Sequence[list[int]]], torch.Tensor]

# A CPU is fastest while a batch stays in its cache; a GPU wants all the work it can get.
_CPU_BATCH_PIECES = 1024
_GPU_BATCH_PIECES = 16_384
_PARCEL_PIECES = _GPU_BATCH_PIECES
_FEWEST_PIECES = 10
_LARGEST_FLOAT16 = float(np.finfo(np.float16).max)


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
