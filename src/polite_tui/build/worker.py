"""This runs on a Dask worker, which keeps its encoder from one task to the next."""

import platform
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.encoder.source import content_digest, fetch_model
from polite_tui.analysis.errors import ModelError, PoliteError
from polite_tui.analysis.settings import Settings
from polite_tui.build import kinds

if TYPE_CHECKING:
    from polite_tui.analysis.encoder.encoder import Encoder

_loading = threading.Lock()


@dataclass(frozen=True)
class WantedEncoder:
    """A worker's vectors go into the sender's cache, so they must come from the very same encoder."""

    settings: Settings
    revision: str
    versions: tuple[int, ...]


def versions_of_results() -> tuple[int, ...]:
    """Two installations compute the same vectors and trees if these agree."""
    return kinds.VECTORS.version, kinds.TREE.version, kinds.SENSES.version


def encode(texts: list[str], wanted: WantedEncoder) -> dict[str, Array]:
    try:
        with _loading:  # The worker's threads share one encoder.
            encoder = _load(wanted)
        return dict(zip(texts, encoder.encode(texts), strict=True))
    except PoliteError as error:
        raise ModelError(f"The worker on {platform.node()} cannot embed. {error}") from error


@lru_cache(maxsize=1)
def _load(wanted: WantedEncoder) -> "Encoder":
    from polite_tui.analysis.encoder.encoder import Encoder

    if wanted.versions != versions_of_results():
        raise ModelError("It has another version of polite-tui. Install the same one everywhere.")
    source = fetch_model(wanted.settings.model)
    if (content_digest(source.folder) if source.is_local else source.revision) != wanted.revision:
        raise ModelError(f"Its copy of {source.name} differs from this machine's. Give both the same files.")
    return Encoder(source, wanted.settings)
