"""Evaluations, cached like everything else that takes time."""

from dataclasses import replace

import numpy as np

from polite_tui.analysis.classify.accuracy import Evaluation, ModelScore, folds_of
from polite_tui.analysis.classify.cross import CrossTest
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import ModelError, PoliteError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.build import kinds
from polite_tui.build.builder import Builder
from polite_tui.build.sampling import open_for_analysis
from polite_tui.codes.book import Codebook


def evaluate(
    builder: Builder,
    cross: Corpus | None = None,
    folds: int = 0,
    fine_tune: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """The corpus is built first, since the evaluation scores the model of that build."""
    sample, settings = builder.opened.sample, builder.opened.settings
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
    if fine_tune and (builder.embedder.recall() or builder.embedder.prepare(progress)).source.is_decoder:
        raise ModelError(
            f"--fine-tune needs an encoder, and {settings.model} is a decoder. "
            "Leave the option out, or choose another --model."
        )
    crossed = _cross_test(builder, cross) if cross else None
    built = builder.build(progress)
    tested = [corpus.fingerprint, settings.seed, crossed and [crossed.texts, crossed.label_of.tolist()]]

    def compute() -> Evaluation:
        from polite_tui.analysis.classify.evaluation import Evaluator

        forest = replace(built.forest, uses=np.searchsorted(sample.uses, built.forest.uses))
        with builder.spool() as spool:
            evaluator = Evaluator(corpus, builder.find_sample_cues(), spool, settings, progress)
            return evaluator.evaluate(built.model, forest, crossed, builder.embedder.of_corpus, folds)

    choices = [settings.min_count, settings.assign, settings.use_middle, folds]
    encoding = builder.embedder.recall() or builder.embedder.prepare(progress)
    key = kinds.EVALUATION.key(tested, encoding.key, built.forest.digest, choices)
    evaluation = builder.store.memoise(key, compute)

    def tune() -> ModelScore:
        progress("Loading the model", 0, 0)
        from polite_tui.analysis.classify.fine_tune import fine_tune

        return fine_tune(corpus, crossed, encoding.source, settings, progress)

    if fine_tune:
        key_of_tuned = kinds.FINE_TUNED.key(tested, encoding.source.revision, encoding.precision)
        evaluation = replace(evaluation, rows=[*evaluation.rows, builder.store.memoise(key_of_tuned, tune)])
    builder.store.settle()
    return evaluation


def _cross_test(builder: Builder, cross: Corpus) -> CrossTest:
    """The budget holds for the second corpus too."""
    theirs = open_for_analysis(
        cross, builder.opened.settings, builder.store, Codebook(cross, "", builder.warn)
    ).sample
    theirs.require_enough_labels()
    if not theirs.is_whole:
        builder.warn(f"--cross uses the test texts in {theirs.corpus.name}.")
    return CrossTest.of(builder.opened.corpus, theirs.corpus)
