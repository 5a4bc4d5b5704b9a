"""Building as much as a question needs, and no more."""

from collections.abc import Iterable

from polite_tui.analysis.cues.matching import names_a_cluster
from polite_tui.analysis.cues.query import parse_query
from polite_tui.analysis.progress import Progress, silent
from polite_tui.build.builder import Builder
from polite_tui.build.replication import replicate_in
from polite_tui.study.contrasts import CandidateKind
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.findings import Findings, require_speakers


def find_contrasts(
    builder: Builder, kind: CandidateKind | None, other: Builder | None = None, progress: Progress = silent
) -> Findings:
    """Phrases alone load no encoder."""
    builder.opened.corpus.require_outcomes("Contrasts need")
    scanned = builder.scan(progress)
    require_speakers(scanned)
    if other:  # First without the senses, so that labels which do not match are refused before a build.
        replicate_in(builder, scanned, other, progress)
    ours = scanned if kind == "phrase" else builder.build(progress)
    return Findings(ours, kind, replicate_in(builder, ours, other, progress) if other else None)


def ready_for(builder: Builder, queries: Iterable[str], progress: Progress = silent) -> ScannedCorpus:
    """Only a query that names a cluster or a sense needs the encoder."""
    needs_trees = [names_a_cluster(parse_query(query), builder.opened.lexicon) for query in queries]
    return builder.build(progress) if any(needs_trees) else builder.scan(progress)
