"""The answers that take long enough to be cached: evaluations, overviews and replications."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.classify.accuracy import CrossTest, Evaluation, ModelScore, folds_of
from polite_tui.analysis.classify.model import Combined
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.errors import ModelError, PoliteError
from polite_tui.analysis.overview.chosen import Chosen
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.statistics.figures import Figures
from polite_tui.build import kinds
from polite_tui.build.embedder import Embedder
from polite_tui.build.steps import Steps

if TYPE_CHECKING:
    from polite_tui.analysis.classify.scorer import SavedScorer


def evaluate(
    steps: Steps,
    cross: Corpus | None = None,
    folds: int = 0,
    fine_tune: bool = False,
) -> Evaluation:
    """The corpus is built first, since the evaluation scores the model of that build."""
    sample, settings = steps.sample, steps.settings
    corpus = sample.corpus
    corpus.require_training("An evaluation needs")
    sample.require_enough_labels()
    if cross:
        cross.require_training("--cross needs")
    most_folds = min(corpus.label_counts.values())
    if folds and not 2 <= folds <= most_folds:
        raise PoliteError(f"--folds cannot be {folds}. For {corpus.name}, give 2 to {most_folds}.")
    if folds:
        folds_of(corpus, folds, settings.seed)  # If they cannot be dealt, it says so before the long build.
    if fine_tune and steps.embedder.encoding().source.is_decoder:
        raise ModelError(
            f"--fine-tune needs an encoder, and {settings.model} is a decoder. "
            "Leave the option out, or choose another --model."
        )
    crossed = _cross_test(steps, cross) if cross else None
    model, grown = steps.model, steps.forest
    tested = [corpus.fingerprint, settings.seed, crossed and [crossed.texts, crossed.label_of.tolist()]]

    def compute() -> Evaluation:
        from polite_tui.analysis.classify.evaluation import Evaluator

        forest = replace(grown, uses=np.searchsorted(sample.uses, grown.uses))
        with steps.spool(corpus.is_labelled) as spool:
            evaluator = Evaluator(corpus, steps.sample_cues, spool, settings, report_progress)
            return evaluator.evaluate(model, forest, crossed, steps.embedder.of_corpus, folds)

    choices = [settings.min_count, settings.assign, settings.use_middle, folds]
    encoding = steps.encoding
    key = kinds.EVALUATION.key(tested, encoding.key, grown.digest, choices)
    evaluation = steps.store.memoise(key, compute)

    def tune() -> ModelScore:
        report_progress("Loading the model", 0, 0)
        from polite_tui.analysis.classify.fine_tune import fine_tune

        return fine_tune(corpus, crossed, encoding.source, settings, report_progress)

    if fine_tune:
        key_of_tuned = kinds.FINE_TUNED.key(tested, encoding.source.revision, encoding.precision)
        evaluation = replace(evaluation, rows=[*evaluation.rows, steps.store.memoise(key_of_tuned, tune)])
    steps.store.settle()
    return evaluation


def _cross_test(steps: Steps, cross: Corpus) -> CrossTest:
    """The budget holds for the second corpus too."""
    theirs = Steps(cross, steps.settings, steps.store, steps.warn).sample
    theirs.require_enough_labels()
    if not theirs.is_whole:
        steps.warn(f"--cross uses the test texts in {theirs.corpus.name}.")
    return CrossTest.of(steps.corpus, theirs.corpus)


def choose_overviews(steps: Steps, rows: int, with_alternatives: bool) -> list[Chosen]:
    """Alternatives need the build, whose vectors say what is near in meaning."""

    def choose() -> list[Chosen]:
        report_progress("Choosing the overview", 0, 0)
        from polite_tui.analysis.contrasts.phrases import Candidates
        from polite_tui.analysis.overview import choosing as measuring
        from polite_tui.analysis.overview.wordings import Wordings, meanings_of

        candidates = Candidates.of(steps.lexicon, steps.cues, steps.design, measuring.MOST_CANDIDATES)
        meanings = None
        if with_alternatives:
            embedded, vectors = steps.rows_with_senses, steps.embedder.of_corpus
            meanings = meanings_of(candidates, steps.lexicon, embedded, steps.corpus.texts, vectors)
        candidates.phrases.forget_occurrences()
        wordings = Wordings(candidates, steps.speller, meanings)
        return measuring.choose_overviews(
            candidates, steps.phrases, steps.design, wordings, rows, report_progress
        )

    vectors_key = [str(steps.encoding), steps.senses.forest.digest] if with_alternatives else None
    return steps.store.memoise(kinds.OVERVIEW.key(steps.design_key.name, vectors_key, rows), choose)


def replicated_phrases(steps: Steps, other: Steps) -> Figures:
    """Measure the tested phrases in a second corpus. Each row's `pair` is its row in the first."""
    from polite_tui.analysis.contrasts.phrases import own_words_of, phrase_pairs, replicate

    matches = matching_outcomes_of(steps, other)

    def measure() -> Figures:
        pairs = phrase_pairs(steps.phrases, other.lexicon, other.cues, other.design)
        own_words = own_words_of(steps.phrases, other.lexicon, other.design)
        return replicate(steps.phrases.figures.label, pairs, other.design, matches, own_words)

    both = [steps.design_key.name, other.design_key.name, list(matches.items())]
    return steps.store.memoise(kinds.REPLICATION.key(both, kinds.PHRASES.version), measure)


def replicated_senses(steps: Steps, other: Steps) -> Figures:
    """Our encoder embeds the other corpus, whose uses go down our sense trees."""
    from polite_tui.analysis.contrasts.phrases import replicate
    from polite_tui.analysis.contrasts.senses import sense_pairs

    matches = matching_outcomes_of(steps, other)
    forest, tested, lexicon = steps.senses.forest, steps.senses.tested, other.lexicon

    def measure() -> Figures:
        with Spool(other.corpus.texts, lexicon, other.rows_with_senses, steps.embedder.of_corpus) as spool:
            spool.fill(report_progress)
            leaf_of = forest.routers.assign(lexicon, spool.of_word, "descend")
        of_splits = sense_pairs(forest, leaf_of, lexicon, other.design)
        pairs = of_splits[np.searchsorted(forest.splits[:, 0], tested.nodes)]
        return replicate(tested.figures.label, pairs, other.design, matches)

    both = [steps.design_key.name, other.design_key.name, list(matches.items())]
    choices = [str(steps.encoding), other.settings.use_middle, *other.sample_key]
    key = kinds.REPLICATION.key(both, kinds.SENSE_TESTS.version, forest.digest, choices)
    figures = steps.store.memoise(key, measure)
    steps.store.settle()
    return figures


def matching_outcomes_of(steps: Steps, other: Steps) -> dict[int, int]:
    from polite_tui.analysis.contrasts.phrases import matching_outcomes

    other.corpus.require_outcomes("--cross needs")
    return matching_outcomes(steps.corpus, steps.design, other.corpus, other.design)


def scorer_of(steps: Steps) -> "SavedScorer":
    """Fit `combined` again without the phrases that could identify anyone."""
    corpus = steps.sample.corpus
    corpus.require_training("A scorer needs")
    steps.build()
    with steps.spool(corpus.is_labelled) as spool:
        combined = Trainer(corpus, spool, steps.settings, report_progress).fit_anonymous(
            steps.anonymity().allows
        )
    credit = (
        f"Learnt from {' + '.join(map(os.path.basename, corpus.name.split(' + ')))}. {corpus.credit}".strip()
    )
    return with_encoder(combined, corpus.labels, credit, steps.embedder)


def with_encoder(combined: Combined, labels: Labels, credit: str, embedder: Embedder) -> "SavedScorer":
    from polite_tui.analysis.classify.scorer import PROBE, SavedScorer

    (probe,) = embedder.of_corpus([PROBE])
    encoding = embedder.encoding()
    source = encoding.source
    return SavedScorer(
        labels=labels,
        combined=combined,
        encoder=str(source.folder.resolve()) if source.is_local else source.name,
        revision=source.revision,
        layers=f"{encoding.layers[0]}-{encoding.layers[-1]}",
        probe=probe,
        credit=credit,
    )
