"""Train the ready scorers. `python -m benchmarks.scorers` and `python -m benchmarks.courtesy` measure them.

python -m scripts.politeness_scorer english FOLDER
python -m scripts.politeness_scorer multilingual

FOLDER holds the tables of other genres that courtesy/texts.py reads and NOTICE credits.
"""

import sys
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.explain import Terms
from polite_tui.analysis.classify.fit import TrainingSet, fit_combined, fit_middle
from polite_tui.analysis.classify.manner import MANNERS
from polite_tui.analysis.classify.model import Combined, with_stand_ins
from polite_tui.analysis.classify.scorer import (
    ENGLISH,
    MULTILINGUAL,
    MULTILINGUAL_SCORER,
    READY_SCORER,
    write_scorer,
)
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import TEST, TRAIN
from polite_tui.analysis.corpus.words import sentences, word_spans
from polite_tui.analysis.progress import silent
from polite_tui.analysis.reading.named import MISMATCHED_ROWS, STANFORD_CREDIT
from polite_tui.analysis.settings import Settings, require_choice
from polite_tui.build.answers import with_encoder
from polite_tui.build.embedder import Embedder
from polite_tui.build.kinds import open_store
from polite_tui.build.recipe import Recipe
from scripts.courtesy.groups import STAND_INS
from scripts.courtesy.network import fit_manners
from scripts.courtesy.texts import Text, texts_of_manners

ENGLISH_ENCODER = Settings(model="intfloat/e5-small-v2", layers="4-7", precision="float32")
EFFECTS = {
    "request": (1, 1, 0),
    "plain": (0.5, 0.5, 0),
    "warm": (1, 0.1, 5),
    "blunt": (0.5, 1, -4),
    "hostile": (0, 1, -6),
}
"""The encoder and these were chosen on the held-out quarter of the training texts."""
MULTILINGUAL_ENCODER = Settings(
    model="sentence-transformers/paraphrase-multilingual-mpnet-base-v2", layers="7-10"
)
"""The model and its layers were chosen by leave-one-out on the English texts that the scorer learns from."""
CREDIT = (
    "Learnt from two-sentence requests between strangers on Wikipedia and Stack Exchange, rated by US crowd "
    f"workers: {STANFORD_CREDIT}"
)
OTHER_GENRES = (
    "Its manners were learnt from Civil Comments, GoEmotions, ParaDetox, GitHub threads, replies rated for "
    "receptiveness, and model-written sentences; NOTICE credits them."
)


def fit_tone(trainer: Trainer) -> Combined:
    """Fit `combined` without phrases, so that it serves every language that its encoder knows."""
    fitted = trainer.fit_anonymous(lambda phrase: False)
    # It has no list of words, so no share of new words is unusual.
    return replace(fitted, norms=replace(fitted.norms, unknown_share=1.0))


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


def as_read(text: str) -> str:
    return with_stand_ins(text, STAND_INS)


def is_held_out(family: str) -> bool:
    return zlib.crc32(family.encode()) % 4 == 0


def fit_english(corpus: Corpus, others: list[Text], vectors_of: dict[str, Array], keeps) -> Combined:
    """Learn from the texts whose family `keeps` accepts."""
    rows = sorted(
        (row for row, text in enumerate(corpus.texts) if keeps(text)),
        key=lambda row: corpus.label_of[row] < 0,
    )
    texts, label_of = [as_read(corpus.texts[row]) for row in rows], corpus.label_of[rows]
    means = np.array([vectors_of[text].mean(axis=0, dtype=np.float32) for text in texts])
    lengths = np.array([len(vectors_of[text]) for text in texts])
    requests = TrainingSet(texts, means, lengths, label_of[label_of >= 0], corpus.scores[rows])
    kept = [each for each in others if keeps(each.family)]
    read = [as_read(each.text) for each in kept]
    manners = fit_manners(
        [vectors_of[text] for text in read],
        [list(sentences(text, word_spans(text))) for text in read],
        [MANNERS.index(each.manner) for each in kept],
        [each.weight for each in kept],
        [EFFECTS[manner] for manner in MANNERS],
    )
    return replace(fit_combined(requests, 0, silent), manners=manners, stand_ins=STAND_INS)


def english(corpus: Corpus, embedder: Embedder, folder: Path) -> Combined:
    """The three verdicts are calibrated on requests that a first fit has not seen."""
    others = texts_of_manners(folder, corpus.texts, corpus.scores)
    read = list(dict.fromkeys(map(as_read, [*corpus.texts, *(each.text for each in others)])))
    vectors_of = dict(zip(read, embedder.of_corpus(read), strict=True))
    first = fit_english(corpus, others, vectors_of, lambda family: not is_held_out(family))
    held = np.array(list(map(is_held_out, corpus.texts)))
    texts, label_of = map(as_read, corpus.texts_in(held)), corpus.label_of[held]
    logits = np.array(
        [Terms.of_combined(first, text, word_spans(text), vectors_of[text]).logits for text in texts]
    )
    middle = fit_middle(logits[:, 1] - logits[:, 0], np.where(label_of < 0, 1, 2 * label_of))
    return replace(fit_english(corpus, others, vectors_of, lambda _: True), middle=middle)


def multilingual(corpus: Corpus, embedder: Embedder) -> Combined:
    with Spool(corpus.texts, Lexicon.of(corpus.texts), corpus.is_labelled, embedder.of_corpus) as spool:
        return fit_tone(Trainer(corpus, spool, MULTILINGUAL_ENCODER))


def main(name: str, folder: str = "") -> None:
    require_choice("The scorer", name, (ENGLISH, MULTILINGUAL))
    corpus = training_corpus(Recipe("wikipedia").read(), Recipe("stack-exchange").read(as_in_paper=True))
    settings = ENGLISH_ENCODER if name == ENGLISH else MULTILINGUAL_ENCODER
    embedder = Embedder(settings, open_store(sys.stderr.write))
    if name == ENGLISH:
        combined, path = english(corpus, embedder, Path(folder)), READY_SCORER
        credit = f"{CREDIT} {OTHER_GENRES} Encoder: {settings.model} (MIT)."
    else:
        combined, path = multilingual(corpus, embedder), MULTILINGUAL_SCORER
        credit = f"{CREDIT} Encoder: {settings.model} (Apache 2.0)."
    write_scorer(with_encoder(combined, corpus.labels, credit, embedder), path)
    print(f"{name}: {len(corpus.texts):,} requests, {len(combined.phrases):,} phrases, {combined.middle}")


if __name__ == "__main__":
    main(*sys.argv[1:])
