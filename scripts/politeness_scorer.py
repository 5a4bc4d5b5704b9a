"""Train the ready scorers on both Stanford corpora. `python -m benchmarks.scorers` measures them.

python scripts/politeness_scorer.py [english] [multilingual]
"""

import sys
from dataclasses import replace

import numpy as np

from polite_tui.analysis.classify.model import Combined
from polite_tui.analysis.classify.scorer import MULTILINGUAL, MULTILINGUAL_SCORER, READY_SCORER, write_scorer
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import TEST, TRAIN
from polite_tui.analysis.reading.named import MISMATCHED_ROWS, STANFORD_CREDIT
from polite_tui.analysis.settings import QUICK_LAYERS, QUICK_MODEL, Settings, require_choice
from polite_tui.build.answers import with_encoder
from polite_tui.build.embedder import Embedder
from polite_tui.build.kinds import open_store
from polite_tui.build.recipe import Recipe

ENGLISH_ENCODER = Settings(model=QUICK_MODEL, layers=QUICK_LAYERS, precision="float32")
MULTILINGUAL_ENCODER = Settings(
    model="sentence-transformers/paraphrase-multilingual-mpnet-base-v2", layers="7-10"
)
"""The model and its layers were chosen by leave-one-out on the English texts that the scorer learns from."""
CREDIT = (
    "Learnt from two-sentence requests between strangers on Wikipedia and Stack Exchange, rated by US crowd "
    f"workers: {STANFORD_CREDIT} Encoder: {{}} (Apache 2.0)."
)


def fit_tone(trainer: Trainer) -> Combined:
    """Fit `combined` without phrases, so that it serves every language that its encoder knows."""
    fitted = trainer.fit_anonymous(lambda phrase: False)
    # It has no list of words, so no share of new words is unusual.
    return replace(fitted, norms=replace(fitted.norms, unknown_share=1.0))


SCORERS = {
    "english": (ENGLISH_ENCODER, Trainer.fit_combined, READY_SCORER),
    MULTILINGUAL: (MULTILINGUAL_ENCODER, fit_tone, MULTILINGUAL_SCORER),
}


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
        text_numbers=None,
        lines=np.array(rows),
        label_of=np.concatenate([corpus.label_of for corpus in both])[rows],
        scores=np.concatenate([corpus.scores for corpus in both])[rows],
        split_of=np.full(len(rows), TRAIN),
        columns={},
    )


def train(name: str, corpus: Corpus) -> None:
    settings, fit, path = SCORERS[name]
    embedder = Embedder(settings, open_store(sys.stderr.write))
    with Spool(corpus.texts, Lexicon.of(corpus.texts), corpus.is_labelled, embedder.of_corpus) as spool:
        combined = fit(Trainer(corpus, spool, settings))
    write_scorer(with_encoder(combined, corpus.labels, CREDIT.format(settings.model), embedder), path)
    print(f"{name}: {len(corpus.texts):,} texts, {len(combined.phrases):,} phrases")


def main(names: list[str]) -> None:
    for name in names:
        require_choice("The scorer", name, tuple(SCORERS))
    corpus = training_corpus(Recipe("wikipedia").read(), Recipe("stack-exchange").read(as_in_paper=True))
    for name in names:
        train(name, corpus)


if __name__ == "__main__":
    main(sys.argv[1:] or list(SCORERS))
