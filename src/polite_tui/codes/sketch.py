"""A sketch recognises a corpus after it has been renamed, sorted, cut down or edited."""

import zlib
from collections.abc import Sequence

import numpy as np

_SIZE = 256
_TYPE = "<u4"
_SAME_CORPUS = 0.5


def sketch_of(texts: Sequence[str]) -> bytes:
    """Keep the lowest checksums of the texts. Saved codes hold these, so this must never change."""
    checksums = [zlib.crc32(text.encode(errors="surrogatepass")) for text in texts]
    return np.unique(np.array(checksums, _TYPE))[:_SIZE].tobytes()


def are_one_corpus(first: bytes, second: bytes) -> bool:
    """Two corpora count as one if the larger has half of the smaller one's texts."""
    sketches = [np.frombuffer(each, _TYPE) for each in (first, second)]
    # A full sketch says nothing of the checksums above its last.
    highest = min((each[-1] for each in sketches if len(each) == _SIZE), default=np.inf)
    ours, theirs = (each[each <= highest] for each in sketches)
    shared = len(np.intersect1d(ours, theirs))
    return shared > 0 and shared >= _SAME_CORPUS * min(len(ours), len(theirs))
