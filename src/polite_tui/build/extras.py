"""Trained vectors can gain an encoder's meaning, a scale and a thesaurus's synonyms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.reading.texts_to_score import in_batches
from polite_tui.analysis.settings import Settings
from polite_tui.analysis.style import enrich
from polite_tui.analysis.style.extras import FORMALITY, Extras
from polite_tui.analysis.style.wordnet import WordNet
from polite_tui.build.embedder import Embedder
from polite_tui.build.store import Warn, open_store


@dataclass(frozen=True, kw_only=True)
class Enrichment:
    encoders: Sequence[Settings] = ()
    seeds: list[tuple[str, str]] | None = None
    """The word pairs that define the scale. None means the built-in pairs, for formality in English."""
    ends: tuple[str, str] = FORMALITY
    wordnet: Path | None = None

    def extras(self, words: list[str], matrix: Array, warn: Warn, progress: Progress) -> Extras:
        """Make the extras for a (words, size) matrix whose style half comes first."""
        style, syntax = np.hsplit(matrix, [matrix.shape[1] // 2])
        seeds = self._seed_rows(words, warn)
        encoded = [encode_alone(words, settings, warn, progress) for settings in self.encoders]
        meaning = enrich.meaning_of(encoded) if encoded else None
        scale = register = synonyms = None
        if seeds is not None:
            scale = enrich.scale_of(words, style, encoded, seeds)
            register = enrich.register_of(style, syntax, meaning, scale)
        if self.wordnet and meaning is not None:
            progress("Reading WordNet", 0, 0)
            synonyms = enrich.synonyms_of(words, meaning, WordNet(self.wordnet, words).related)
        return Extras(
            encoders=tuple(settings.model for settings in self.encoders),
            meaning=meaning,
            ends=self.ends,
            scale=scale,
            register=register,
            synonyms=synonyms,
        )

    def _seed_rows(self, words: list[str], warn: Warn) -> Array | None:
        if self.seeds is not None:
            return enrich.seed_rows(words, self.seeds, warn)
        try:
            return enrich.seed_rows(words, enrich.read_seeds(enrich.FORMALITY_SEEDS), warn)
        except PoliteError:
            warn("Too few of the English seed words occur, so there is no scale of formality. Give --seeds.")
            return None


def encode_alone(words: list[str], settings: Settings, warn: Warn, progress: Progress) -> Array:
    """Embed each word or phrase as a text of its own, and return (words, size)."""
    embedder = Embedder(settings, open_store(warn))
    embedder.load(progress)
    sums: list[Array] = []
    for batch in in_batches(words):
        progress("Embedding the words", len(sums), len(words))
        sums += [vectors.sum(axis=0, dtype=np.float32) for vectors in embedder.of_typed(batch)]
    return np.array(sums)
