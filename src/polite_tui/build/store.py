"""The cache is opened where the user keeps it, under the size limit that they set."""

import os
import re
from collections.abc import Callable

from polite_tui.analysis.errors import PoliteError
from polite_tui.cache.eviction import LimitedStore
from polite_tui.folders import cache_folder

Warn = Callable[[str], None]

_DEFAULT_LIMIT = "10GB"
_BYTES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


def open_store(warn: Warn) -> LimitedStore:
    return LimitedStore(cache_folder(), warn, _limit())


def _limit() -> int:
    written = os.environ.get("POLITE_TUI_CACHE_LIMIT") or _DEFAULT_LIMIT
    size = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?([kmgt]?)b?", written.strip().lower())
    if not size:
        raise PoliteError(f"POLITE_TUI_CACHE_LIMIT cannot be {written!r}. Give a size such as 500MB or 20GB.")
    return round(float(size[1]) * _BYTES[size[2]])
