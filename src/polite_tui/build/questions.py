"""Building as much as a list of contrasts or an overview needs, and no more."""

from polite_tui.analysis.overview.chosen import USUAL_ROWS
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import require_at_least
from polite_tui.build.builder import Builder
from polite_tui.build.replication import replicate_in
from polite_tui.study.advice import Adviser
from polite_tui.study.contrasts import CandidateKind
from polite_tui.study.findings import Findings, has_one_speaker, require_speakers
from polite_tui.study.overview import Overview


def find_contrasts(
    builder: Builder, kind: CandidateKind | None, other: Builder | None = None, progress: Progress = silent
) -> Findings:
    """Phrases alone load no encoder."""
    builder.opened.corpus.require_outcomes("Contrasts need")
    require_speakers(builder.scan())
    tested = builder.test_phrases(progress)
    if other:  # First without the senses, so that labels which do not match are refused before a build.
        replicate_in(builder, tested, other, progress)
    ours = tested if kind == "phrase" else builder.build(progress)
    return Findings(ours, kind, replicate_in(builder, ours, other, progress) if other else None)


def find_overview(
    builder: Builder, rows: int = USUAL_ROWS, progress: Progress = silent, *, with_alternatives: bool = True
) -> Overview:
    """Without alternatives, it loads no encoder."""
    require_at_least("rows", rows, 1)
    builder.opened.corpus.require_outcomes("An overview needs")
    require_speakers(builder.scan())
    tested = builder.test_phrases(progress)
    if with_alternatives and tested.phrases.figures.confirmed.any():
        tested = builder.build(progress)
    return Overview.of(tested, builder.contrasts.overviews(tested, rows, progress))


def find_adviser(builder: Builder) -> Adviser:
    built = builder.build()
    has_low_end = built.corpus.labels.polar and not has_one_speaker(built)
    return Adviser(built, find_overview(builder) if has_low_end else None)
