"""A million texts go from a CSV to an open explorer with trees. This reads the peak memory from Linux.

For a smaller trial: python -m benchmarks.million UTTERANCES TEXTS
"""

import csv
import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.explorer import TREE_DRAWN
from benchmarks.measure import COMMAND
from polite_tui.analysis.style.trainer import lines_of
from tests.terminal import Display, terminal

TEXTS = 1_000_000
_HOURS = 3


def write_corpus(utterances, count, path):
    """Join the halves of two utterances, so that the texts differ and are as long as real ones.

    The labels are arbitrary. That is the worst case, since no node turns pure.
    """
    lines = [words for line in lines_of(utterances) if len(words := line.split()) > 1]
    rng, texts = np.random.default_rng(0), {}
    while len(texts) < count:
        for first, second in rng.integers(len(lines), size=(count - len(texts), 2)).tolist():
            opening, ending = lines[first], lines[second]
            texts[" ".join(opening[: len(opening) // 2] + ending[len(ending) // 2 :])] = None
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((text, ["even", "odd"][len(text) % 2]) for text in texts)
        csv.writer(file).writerows([("text", "label"), *rows])


def to_the_explorer(utterances, count=TEXTS):
    with tempfile.TemporaryDirectory() as folder:
        path, cache = Path(folder, "texts.csv"), Path(folder, "cache")
        write_corpus(utterances, count, path)
        for launch in ("with an empty cache", "again"):
            seconds, memory, size = _launch(path, cache)
            figures = f"{seconds:,.0f} s, {memory / 1e9:.2f} GB of memory, {size / 1e9:.2f} GB of cache"
            yield f"{count:,} texts to an explorer with trees, `--quick`, {launch}", figures, "", ""


def _launch(path, cache):
    """Give the seconds until a finished tree is drawn, and the peaks of the memory and of the cache."""
    folders = {"POLITE_TUI_CACHE": str(cache), "POLITE_TUI_DATA": str(path.with_name("data"))}
    start, size = time.perf_counter(), 0
    with terminal(*COMMAND, str(path), "--quick", kind=Display, **folders) as screen:
        while not _shows_a_finished_tree(screen.text):
            if screen.process.poll() is not None or time.perf_counter() - start > 3600 * _HOURS:
                raise RuntimeError(f"No finished tree was drawn:\n{screen.text}")
            screen.watch(0.5)
            size = max(size, _size_of(cache))
        status = Path(f"/proc/{screen.process.pid}/status").read_text()
        return time.perf_counter() - start, 1024 * int(re.search(r"VmHWM:\s+(\d+)", status)[1]), size


def _shows_a_finished_tree(text):
    """A tree that is grown ahead of the build says that its evidence is waiting."""
    return all(part in text for part in TREE_DRAWN) and "waiting" not in text


def _size_of(folder):
    size = 0
    for file in folder.rglob("*"):
        with suppress(FileNotFoundError):  # The explorer may have removed it meanwhile.
            size += file.stat().st_size
    return size


if __name__ == "__main__":
    for work, figures, *_ in to_the_explorer(Path(sys.argv[1]), int(sys.argv[2])):
        print(f"{work}: {figures}")
