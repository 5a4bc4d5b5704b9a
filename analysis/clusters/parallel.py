"""Growing many words' trees on all cores, or on whichever joblib backend is configured."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from warnings import filterwarnings

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.grow import Growth, WordUses, grow_tree
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import Router, Tree

_USES_PER_TASK = 1000

# Cancelling a build abandons its queued tasks on purpose.
filterwarnings("ignore", message=".*adjusting the input task iterator", module="joblib")


def grow_trees(
    spool: Spool, words: Sequence[int], label_of: Array, in_training: Array, growth: Growth
) -> Iterator[dict[int, tuple[Tree, Router]]]:
    """Batches of trees by word number. `label_of` and `in_training` have a row per text."""
    lexicon = spool.lexicon

    def batches() -> Iterator[dict[int, WordUses]]:
        batch: dict[int, WordUses] = {}
        size = 0
        for word in words:
            texts = lexicon.text_of[lexicon.uses_of(word)]
            vectors = spool.vectors_of(word)
            batch[word] = WordUses(lexicon.words[word], vectors, label_of[texts], texts, in_training[texts])
            size += len(texts)
            if size >= _USES_PER_TASK:
                yield batch
                batch, size = {}, 0
        yield batch

    parallel = Parallel(n_jobs=-1, prefer="threads", batch_size=1, return_as="generator")
    tasks = (delayed(_grow_batch)(batch, growth) for batch in batches())
    with threadpool_limits(1, user_api="blas"), closing(parallel(tasks)) as results:
        yield from results


def _grow_batch(batch: dict[int, WordUses], growth: Growth) -> dict[int, tuple[Tree, Router]]:
    return {word: grow_tree(uses, growth) for word, uses in batch.items()}
