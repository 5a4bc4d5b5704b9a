"""Evaluations, cached like everything else that takes time."""

from contextlib import closing
from dataclasses import asdict, replace
from typing import Any

from polite_tui.analysis.classify.report import (
    PUBLISHED,
    Evaluation,
    ModelScore,
    StrategyShare,
    strategy_shares,
)
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.cache.codecs import JSON
from polite_tui.cache.keys import key_of
from polite_tui.workspace.build import middle_of
from polite_tui.workspace.workspace import Workspace

_PAPER_TEXTS = 2176


def evaluate(
    workspace: Workspace,
    cross: Corpus | None = None,
    folds: int = 0,
    fine_tune: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    corpus, settings, embedder = workspace.corpus, workspace.settings, workspace.embedder
    most_folds = min(corpus.label_counts.values())
    if folds and not 2 <= folds <= most_folds:
        raise PoliteError(f"--folds cannot be {folds}. For {corpus.name}, give 2 to {most_folds}.")
    embedder.fetch(progress)
    crossed = cross and (cross.fingerprint, cross.labels.polar)

    def compute() -> dict[str, Any]:
        from polite_tui.analysis.classify.evaluation import Evaluator, Trial

        trial = Trial.of(corpus, cross)
        middle = middle_of(corpus, settings, embedder, progress)
        with closing(Spool(Lexicon.of(trial.texts), embedder.each(trial.texts, progress))) as spool:
            return asdict(Evaluator(trial, spool, middle, settings).evaluate(folds, progress))

    def tune() -> dict[str, Any]:
        progress("Loading the model", 0, 0)
        from polite_tui.analysis.classify.evaluation import Trial
        from polite_tui.analysis.classify.fine_tune import fine_tune

        return asdict(fine_tune(Trial.of(corpus, cross), embedder.source, settings, progress))

    key = key_of(
        "evaluation", workspace.keys.context_model, settings.min_count, settings.seed, crossed, folds
    )
    evaluation = Evaluation.from_dict(workspace.store.memoise(key, JSON, compute))
    if fine_tune:
        model = [embedder.source.revision, embedder.precision]
        key = key_of("fine-tuned", corpus.fingerprint, model, settings.seed, crossed)
        tuned = ModelScore(**workspace.store.memoise(key, JSON, tune))
        evaluation = replace(evaluation, rows=[*evaluation.rows, tuned])
    return evaluation


def strategies(workspace: Workspace) -> list[StrategyShare]:
    return strategy_shares(workspace.corpus, workspace.cues.strategies)


def is_the_papers(corpus: Corpus) -> bool:
    """Whether the published figures are about this very corpus."""
    return corpus.name == "wikipedia" and bool(corpus.credit) and len(corpus.texts) == _PAPER_TEXTS


def published(corpus: Corpus, model: str) -> tuple[float, float] | None:
    return PUBLISHED.get(model) if is_the_papers(corpus) else None
