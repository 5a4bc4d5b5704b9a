"""The monkey of the tests, for longer: each seed starts with an empty cache, and the tests' tiny model."""

import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.monkey import Monkey, write_conversations
from tests.support import ROWS, save_model, write_csv

_SEEDS, _EVENTS = range(101, 106), 4000


def _run(seed):
    """Every other seed gets conversations."""
    with tempfile.TemporaryDirectory() as folder:
        file, rows = f"{folder}/requests.csv", [(*row, "abc"[n % 3]) for n, row in enumerate(ROWS)]
        corpus = write_conversations(file) if seed % 2 else [write_csv(file, rows, ("text", "label", "team"))]
        model = str(save_model(Path(folder, "model")))
        return Monkey(seed, folder, [*corpus, "--model", model]).run(_EVENTS)


def monkey():
    """A crash, an unexpected error in a job, a stuck screen or a lost note ends it with an error."""
    with ProcessPoolExecutor(2) as pool:
        counts = sum(pool.map(_run, _SEEDS), Counter())
    yield f"The monkey, {len(_SEEDS)} seeds", ", ".join(f"{n:,} {name}" for name, n in counts.items()), "", ""
