"""Opening style vectors, and asking them about a word or a text. No corpus is needed."""

from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from polite_tui.analysis.corpus.limits import texts_of
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.settings import require_at_least

if TYPE_CHECKING:
    from polite_tui.analysis.style.formats import Extras
    from polite_tui.analysis.style.vectors import Formality, Neighbors, StyleVectors


JAPANESE = Path("japanese")


@dataclass(frozen=True)
class VectorsFile:
    path: Path | None = None
    """None for the built-in vectors."""
    style_size: int | None = None

    def open(self, word: str = "") -> "StyleVectors":
        """A Japanese word chooses the Japanese ones among the built-in vectors."""
        from polite_tui.analysis.style.formats import read_word2vec
        from polite_tui.analysis.style.vectors import StyleVectors, is_japanese

        if self.path is None or self.path == JAPANESE:
            return _built_in(bool(self.path) or is_japanese(word), self.style_size)
        path = self.path.expanduser()
        return StyleVectors(path.name, *read_word2vec(path), self.style_size, extras=_extras_of(path))


@lru_cache(maxsize=2)
def _built_in(japanese: bool, style_size: int | None) -> "StyleVectors":
    from polite_tui.analysis.style import formats
    from polite_tui.analysis.style.vectors import StyleVectors

    words, matrix, own_size, topical = formats.read_built_in(
        formats.JAPANESE if japanese else formats.BUILT_IN
    )
    size = own_size if style_size is None else style_size
    if japanese:
        return StyleVectors("the built-in Japanese vectors", words, matrix, size, topical)
    extras = formats.read_extras(formats.extras_path(formats.BUILT_IN))
    return StyleVectors(
        "the built-in English vectors", words, matrix, size, topical, extras, formats.read_senses()
    )


def _extras_of(vectors: Path) -> "Extras | None":
    """Those of an earlier file of the same name would belong to other words."""
    from polite_tui.analysis.style.formats import extras_path, read_extras

    if not extras_path(vectors).is_file():
        return None
    extras = read_extras(extras_path(vectors))
    return extras if extras.of_vectors == digest_of(vectors) else None


def style_neighbors(
    word: str, *, count: int = 10, vectors: str | PathLike[str] | None = None, style_size: int | None = None
) -> "Neighbors":
    """The words nearest in style and in meaning. `vectors` is a word2vec file; default: the built-in ones."""
    require_at_least("count", count, 1)
    return _style_vectors(vectors, style_size, word).neighbors(word, count)


def formality(text: str, *, vectors: str | PathLike[str] | None = None) -> "Formality":
    """How formal a text is, and each of its words. With your own `vectors`, its place on their scale."""
    return _style_vectors(vectors, None).formality(texts_of([text])[0])


def _style_vectors(
    vectors: str | PathLike[str] | None, style_size: int | None, word: str = ""
) -> "StyleVectors":
    if vectors in (None, JAPANESE.name):
        return VectorsFile(JAPANESE if vectors else None, style_size).open(word)
    assert vectors is not None
    path = Path(vectors).expanduser().absolute()
    return _opened(VectorsFile(path, style_size), path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=1)
def _opened(file: VectorsFile, changed: int) -> "StyleVectors":
    return file.open()
