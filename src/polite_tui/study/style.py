"""Opening style vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from polite_tui.analysis.files import digest_of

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


def _extras_of(vectors: Path) -> "Extras | None":
    """Those of an earlier file of the same name would belong to other words."""
    from polite_tui.analysis.style.extras import extras_path, read_extras

    if not extras_path(vectors).is_file():
        return None
    extras = read_extras(extras_path(vectors))
    return extras if extras.of_vectors == digest_of(vectors) else None
