"""Style vectors are opened here, and the rungs of their ladders are found in a corpus."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.files import digest_of
from polite_tui.study.corpora import OpenCorpus

if TYPE_CHECKING:
    from polite_tui.analysis.style.extras import Extras
    from polite_tui.analysis.style.vectors import StyleVectors


@dataclass(frozen=True)
class VectorsFile:
    path: Path | None = None
    """None for the built-in English vectors."""
    style_size: int | None = None

    def open(self) -> "StyleVectors":
        from polite_tui.analysis.style.extras import extras_path, read_extras
        from polite_tui.analysis.style.formats import BUILT_IN, read_built_in, read_word2vec
        from polite_tui.analysis.style.vectors import StyleVectors

        if self.path is None:
            words, matrix, topical = read_built_in()
            extras = read_extras(extras_path(BUILT_IN))
            return StyleVectors(
                "the built-in English vectors", words, matrix, self.style_size, topical, extras
            )
        path = self.path.expanduser()
        return StyleVectors(path.name, *read_word2vec(path), self.style_size, extras=_extras_of(path))


def uses_of_rung(opened: OpenCorpus, rung: str) -> Uses:
    """Find a word or a phrase in every text, whether the text has a label or not."""
    lexicon, words = opened.lexicon, rung.split(" ")
    is_known = all(word in lexicon.numbers for word in words)
    first = lexicon.uses_of(lexicon.numbers[words[0]]) if is_known else np.zeros(0, int)
    for step, word in enumerate(words[1:] if is_known else [], start=1):
        first = first[lexicon.neighbours(first, step) == lexicon.numbers[word]]
    return Uses.between(opened.corpus, lexicon, first, first + len(words) - 1)


def _extras_of(vectors: Path) -> "Extras | None":
    """Those of an earlier file of the same name would belong to other words."""
    from polite_tui.analysis.style.extras import extras_path, read_extras

    if not extras_path(vectors).is_file():
        return None
    extras = read_extras(extras_path(vectors))
    return extras if extras.of_vectors == digest_of(vectors) else None
