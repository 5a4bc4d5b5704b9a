"""How figures are put into words, the same on screen and on paper."""

from collections.abc import Iterable, Mapping, Sequence

from polite_tui.analysis.clusters.evidence import Evidence
from polite_tui.analysis.clusters.signature import Trait
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.workspace.trees import Node

GLOSSARY = {
    "cluster": "Uses of a word whose vectors lie together. word₂⁻ is number 2, and leans to the low label.",
    "n": "How many of the word's uses in the training texts lie in the node.",
    "purity": "The share of those uses that have the majority label. Search inflates it: trust the evidence.",
    "IG": "Information gain: how many bits the split tells about the label.",
    "chance": "The IG that the same search reaches, on average, when the labels are shuffled.",
    "p": "How often shuffled labels gain as much as the real ones. 0.005 is the lowest it can be.",
    "held out": "How many of the cluster's dev and test texts have its label, with a 95% Wilson interval.",
    "q": "The p-value of that record against the label's base rate, corrected for testing many clusters.",
    "verdict": "✓ confirmed: q is at most 0.05. ✗ not confirmed. · too few to tell: under 5 held-out texts.",
    "signature": "The neighbours (_ is the word), position and strategies that set a cluster apart.",
    "reversal": "↺ A cluster that leans against its word's overall lean.",
}


def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


def interval(bounds: tuple[float, float] | None) -> str:
    return "–" if bounds is None else f"{100 * bounds[0]:.0f}–{bounds[1]:.0%}"


def probability(value: float | None) -> str:
    return "–" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def lean(counts: dict[str, int]) -> tuple[str, float]:
    """The label whose share is shown, and that share: the second of two labels, else the majority."""
    label = list(counts)[1] if len(counts) == 2 else max(counts, key=counts.__getitem__)
    return label, counts[label] / max(sum(counts.values()), 1)


def share(counts: dict[str, int]) -> str:
    label, fraction = lean(counts)
    return f"{fraction:.0%} {label}"


def record(evidence: Evidence) -> str:
    return f"{evidence.right}/{evidence.n}" if evidence.n else "–"


def held_out(evidence: Evidence) -> str:
    if not evidence.n:
        return f"no held-out text: {evidence.verdict}"
    tested = "" if evidence.q is None else f", q {probability(evidence.q)}"
    figures = f"{percent(evidence.accuracy)} ({record(evidence)}, {interval(evidence.interval)})"
    return f"held out {figures}{tested}: {evidence.verdict}"


def split_test(node: Node) -> str:
    return f"IG {node.gain:.2f}, chance {node.chance_gain:.2f}, p {node.p_value:.3f}"


def about_corpus(corpus: Corpus) -> list[str]:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{name} {count:,}" for name, count in counts.items())

    return [
        f"{corpus.name}: {len(corpus.texts):,} {corpus.noun}",
        f"Labels: {listed(corpus.label_counts)}",
        f"Splits: {listed(corpus.split_counts)}",
        *filter(None, [corpus.credit]),
        "",
        *corpus.reading,
        f"Rows skipped: {len(corpus.skipped):,}",
        *(f"  Line {row.line} {row.reason}." for row in corpus.skipped),
    ]


def detached(entries: Sequence[Mapping[str, object]]) -> list[str]:
    """Notes on clusters that other texts or settings gave."""
    heading = ["", "Kept, but not attached, since the present texts and settings give other clusters:"]
    lines = [
        f"  {e.get('cluster')}: {e.get('name', '')} {e.get('note', '')} ({e.get('example')})" for e in entries
    ]
    return heading + lines if lines else []


def traits(signature: Iterable[Trait]) -> str:
    return " · ".join(map(str, signature))
