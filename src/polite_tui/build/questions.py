"""Building as much as a list of contrasts needs, and no more."""

from polite_tui.analysis.progress import Progress, silent
from polite_tui.build.builder import Builder
from polite_tui.build.replication import replicate_in
from polite_tui.study.contrasts import CandidateKind
from polite_tui.study.findings import Findings, require_speakers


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
