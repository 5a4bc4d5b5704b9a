"""Train the ready scorer on both Stanford corpora, and report it on their test sets.

python scripts/politeness_scorer.py
"""

import sys
from dataclasses import replace

import numpy as np

from polite_tui.analysis.classify.scorer import READY_SCORER, write_scorer
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.splits import TEST, TRAIN
from polite_tui.analysis.reading.named import MISMATCHED_ROWS, STANFORD_CREDIT
from polite_tui.analysis.settings import QUICK_LAYERS, QUICK_MODEL, Settings
from polite_tui.api import load_scorer
from polite_tui.build.embedder import Embedder
from polite_tui.build.recipe import Recipe
from polite_tui.build.scoring import with_encoder
from polite_tui.build.store import open_store

SETTINGS = Settings(model=QUICK_MODEL, layers=QUICK_LAYERS, precision="float32")
CREDIT = (
    "Learnt from two-sentence requests between strangers on Wikipedia and Stack Exchange, rated by US crowd "
    f"workers: {STANFORD_CREDIT} Encoder: {QUICK_MODEL} (Apache 2.0)."
)


def training_corpus(wikipedia: Corpus, stack_exchange: Corpus) -> Corpus:
    """Neither test set, nor a copy of a text in one."""
    both = (wikipedia, stack_exchange)
    tested = {text for corpus in both for text in corpus.texts_in(corpus.labelled_in(TEST))}
    texts = wikipedia.texts + stack_exchange.texts
    mismatched = {len(wikipedia.texts) + row for row in MISMATCHED_ROWS}
    rows = [row for row, text in enumerate(texts) if text not in tested and row not in mismatched]
    return replace(
        wikipedia,
        texts=[texts[row] for row in rows],
        lines=np.array(rows),
        label_of=np.concatenate([corpus.label_of for corpus in both])[rows],
        scores=np.concatenate([corpus.scores for corpus in both])[rows],
        split_of=np.full(len(rows), TRAIN),
        columns={},
    )


def main() -> None:
    corpora = [Recipe(name).read() for name in ("wikipedia", "stack-exchange")]
    corpus = training_corpus(*corpora)
    embedder = Embedder(SETTINGS, open_store(sys.stderr.write))
    with Spool(corpus.texts, Lexicon.of(corpus.texts), corpus.is_labelled, embedder.of_corpus) as spool:
        combined = Trainer(corpus, spool, SETTINGS).fit_combined()
    write_scorer(with_encoder(combined, corpus.labels, CREDIT, embedder), READY_SCORER)
    print(f"{len(corpus.texts):,} texts, {len(combined.phrases):,} phrases")
    scorer = load_scorer(precision="float32")
    for each in corpora:
        test = each.labelled_in(TEST)
        verdicts = each.labels.indices_of(result.label for result in scorer.score_many(each.texts_in(test)))
        print(f"{each.name}: {np.mean(verdicts == each.label_of[test]):.1%} of {test.sum()} test texts")


if __name__ == "__main__":
    main()
