import threading
import tracemalloc

import numpy as np
import pytest

from polite_tui.analysis.clusters import parallel
from polite_tui.analysis.clusters.grow import PERMUTATIONS, Growth, WordUses, grow_tree, memory_to_grow
from polite_tui.analysis.clusters.senses import grow_sense_tree

USES, SIZE = parallel.USES_PER_TASK, 32


def word(name, uses=USES):
    numbers = np.arange(uses)
    vectors = np.random.default_rng(0).standard_normal((uses, SIZE)).astype(np.float16)
    return WordUses(name, numbers, vectors, numbers % 2, numbers, np.ones(uses, bool))


@pytest.mark.parametrize(("room_for", "at_once"), [(0.5, 1), (2, 2), (6, 6)])
def test_the_memory_budget_decides_how_many_trees_grow_at_once(monkeypatch, room_for, at_once):
    monkeypatch.setattr(parallel, "cpu_count", lambda: 8)
    monkeypatch.setattr(parallel, "MEMORY_BUDGET", room_for * memory_to_grow(USES, SIZE))
    together, read, grown = threading.Barrier(at_once, timeout=60), [], []

    def words():
        for number in range(12):
            read.append(number)
            assert len(read) - len(grown) <= at_once + 1
            yield word(str(number))

    for batch in parallel.grow_trees(words(), lambda uses: together.wait()):
        grown += batch
    assert sorted(map(int, grown)) == list(range(12))


def test_an_error_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(parallel.grow_trees([word("a")], lambda uses: 1 / 0))


def test_a_tree_takes_no_more_memory_than_is_set_aside_for_it():
    uses = word("a", 210)
    grow_sense_tree(uses)  # This imports what it needs.
    tracemalloc.start()
    grow_tree(uses, Growth(2, permutations=PERMUTATIONS))
    grow_sense_tree(uses)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < memory_to_grow(*uses.vectors.shape)
