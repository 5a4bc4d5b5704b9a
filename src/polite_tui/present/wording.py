"""How figures are put into words, the same on screen and on paper."""

from collections.abc import Iterable
from itertools import groupby
from textwrap import shorten

from polite_tui.analysis.corpus.corpus import Corpus, Repeats
from polite_tui.analysis.cues.signature import Trait
from polite_tui.analysis.statistics.evidence import Evidence
from polite_tui.study.nodes import Node
from polite_tui.userdata.placing import PlacedNote

_MOST_LINES_LISTED = 20
GLOSSARY = {
    "cluster": "Uses of a word whose vectors lie together. word₂⁻ is number 2, and leans to the low label.",
    "lean": "The label that a node has more of than the corpus has. A name without a sign has no lean.",
    "n": "How many of the word's uses in the training texts lie in the node.",
    "purity": "The share of those uses that have the majority label. Search inflates it: trust the evidence.",
    "IG": "Information gain: how many bits the split tells about the label.",
    "chance": "The IG that the same search reaches, on average, when the labels are shuffled.",
    "p": "How often shuffled labels gain as much as the real ones. 0.005 is the lowest it can be.",
    "held out": "How many of the cluster's dev and test texts have its lean, with a 95% Wilson interval.",
    "q": "A p-value, corrected for testing many clusters, phrases or senses.",
    "verdict": "✓ confirmed: q is at most 0.05. ✗ not confirmed. · too few to tell: under 5 held-out texts.",
    "signature": "The neighbours (_ is the word), position and @strategies that set a cluster apart.",
    "reversal": "↺ A cluster that leans against its word's overall lean.",
    "contrast": "Two ways of saying a word, and how their texts differ. The labels choose neither side.",
    "unit": "What a contrast counts: texts, rows, participants, conversations or groups. U changes it.",
    "design": "What every test allows for: groupings such as speakers, and length. U lists each column.",
    "goes with": "The effect is weaker when this column is held constant, and the weaker one is shown.",
    "phrase": "A word against all other texts, or a phrase against its part's. Please … opens a sentence.",
    "sense": "Uses whose vectors lie together, found without labels. word·b is a leaf of the sense tree.",
    "diff.": "This side's mean score or share less the other's, under the design, with its 95% interval.",
    "beyond": "What is left of the difference when the other words are allowed for.",
    "there": "The difference in the second corpus: ✓ holds there, = only leans the same way, ≠ does not.",
    "query": "could|can you · ^ so · please $ · thank* · would _ please · @hedges · please_2 · /regex/",
    "overlap": "Of the uses that a note or its node has, the share that both have. Under 50% is weak.",
}


def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


def interval(bounds: tuple[float, float] | None) -> str:
    return "–" if bounds is None else f"{100 * bounds[0]:.0f}–{bounds[1]:.0%}"


def probability(value: float | None) -> str:
    if value is None:
        return "–"
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def quoted_share(counts: dict[str, int]) -> tuple[str, float]:
    """Give the second of two labels, or the commonest of more, with its share."""
    label = list(counts)[1] if len(counts) == 2 else max(counts, key=counts.__getitem__)
    return label, counts[label] / max(sum(counts.values()), 1)


def share(counts: dict[str, int]) -> str:
    if not counts:
        return "no labels"
    label, fraction = quoted_share(counts)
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
    if node.p_value is None:
        return f"IG {node.gain:.2f}"
    return f"IG {node.gain:.2f}, chance {node.chance_gain:.2f}, p {node.p_value:.3f}"


def size_of(corpus: Corpus) -> str:
    if corpus.items == len(corpus.texts):
        return f"{corpus.items:,} {corpus.noun}"
    return f"{len(corpus.texts):,} rows, {corpus.items:,} labelled"


def count_conversations(corpus: Corpus) -> int:
    return len(set(corpus.conversations.of_row.tolist())) if corpus.conversations else 0


def count_speakers(corpus: Corpus) -> int:
    return len(set(corpus.speakers or ()) - {""})


def about_people(corpus: Corpus) -> list[str]:
    counts = {"Conversations": count_conversations(corpus), "Speakers": count_speakers(corpus)}
    return [f"{name}: {count:,}" for name, count in counts.items() if count]


def about_corpus(corpus: Corpus) -> list[str]:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{name} {count:,}" for name, count in counts.items())

    lines = [
        f"{corpus.title}: {size_of(corpus)}",
        f"Labels: {listed(corpus.label_counts) or 'none'}",
        f"Nothing is trained: {corpus.untrainable}"
        if corpus.untrainable
        else f"Splits: {listed(corpus.split_counts)}",
    ]
    lines += about_people(corpus)
    if corpus.language != "en":
        lines.append(f"Language: {corpus.language}, which chooses the encoder and the lemmas.")
    if corpus.outcome_meaning:
        lines.append(corpus.outcome_meaning)
    if corpus.credit:
        lines.append(corpus.credit)
    lines += [
        "",
        *corpus.reading,
        *corpus.notices,
        *about_repeats(corpus),
        *about_templates(corpus),
        f"Rows skipped: {len(corpus.skipped):,}",
    ]
    for reason, run in groupby(corpus.skipped, lambda row: row.reason):
        skipped = [row.line for row in run]
        if len(skipped) > _MOST_LINES_LISTED and skipped[-1] - skipped[0] < len(skipped):
            lines.append(f"  Each of lines {skipped[0]} to {skipped[-1]} {reason}.")
        else:
            lines += [f"  Line {line} {reason}." for line in skipped]
    return lines


def about_repeats(corpus: Corpus) -> list[str]:
    repeats = Repeats.of(corpus)
    if not repeats.repeated:
        return []
    counting = "Each counts once as evidence." if corpus.as_published else "Each counts once."
    lines = [f"Distinct texts: {repeats.distinct:,}. Repeated: {repeats.repeated:,}. {counting}"]
    if repeats.conflicting:
        lines.append(
            f"Texts with conflicting labels: {repeats.conflicting:,}. The majority decides; "
            f"left without a label by a tie: {repeats.tied:,}."
        )
    if repeats.across_splits:
        lines.append(
            f"Texts that are both trained on and held out, and so no evidence: {repeats.across_splits:,}."
        )
    return lines


def about_templates(corpus: Corpus) -> list[str]:
    from polite_tui.analysis.corpus.near_copies import list_templates

    if not (templates := list_templates(corpus)):
        return []
    rows = sum(template.n for template in templates)
    largest = [
        f"  {each.n:,} rows like: {shorten(each.example, 60, placeholder=' …')}" for each in templates[:5]
    ]
    return [f"Groups of near copies: {len(templates):,}, with {rows:,} rows in all. The largest:", *largest]


def standing(placed: PlacedNote) -> str:
    """Say how well a note fits what it is on."""
    if not placed.is_here:
        return f"in {placed.note.corpus or 'another corpus'}"
    if not placed.subject.selections:
        return "on no node" if len(placed.uses) else "its texts are gone"
    if placed.overlap == 1:
        return "exact"
    overlap = f"{min(max(placed.overlap, 0.01), 0.99):.0%} overlap"
    return f"weak: {overlap}" if placed.is_weak else overlap


def traits(signature: Iterable[Trait]) -> str:
    return " · ".join(map(str, signature))
