"""How figures, corpora, codes and the design are put into words, the same on screen and on paper."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from textwrap import shorten

from polite_tui.analysis.corpus.corpus import Corpus, Repeats
from polite_tui.analysis.cues.signature import Trait
from polite_tui.analysis.statistics.figures import CONFIRMED, NOT_CONFIRMED, TOO_FEW, Evidence
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Checks, Given, is_check
from polite_tui.present.tables import Cell, Table
from polite_tui.questions.trees import Node
from polite_tui.userdata.notes import PlacedNote

_MOST_LINES_LISTED = 20
SIGNS = {CONFIRMED: "✓", NOT_CONFIRMED: "✗", TOO_FEW: "·"}
GLOSSARY = {
    "cluster": "Uses of a word whose vectors lie together. word₂⁻ is number 2, and leans to the low label.",
    "verdict": "✓ confirmed: q is at most 0.05. ✗ not confirmed. · too few to tell: under 5 held-out texts.",
    "signature": "The neighbours (_ is the word), position and @strategies that set a cluster apart.",
    "reversal": "↺ A cluster that leans against its word's overall lean.",
    "contrast": "Two ways of saying a word, and how their texts differ. The labels choose neither side.",
    "unit": "What a contrast counts: texts, rows, participants, conversations or groups. U changes it.",
    "design": "What every test allows for: groupings such as speakers, and length. U lists each column.",
    "goes with": "The effect is weaker when this column is held constant, and the weaker one is shown.",
    "phrase": "A word against all other texts, or a phrase against its part's. Please … opens a sentence.",
    "sense": "Uses whose vectors lie together, found without labels. word·b is a leaf of the sense tree.",
    "query": "could|can you · ^ so · please $ · thank* · would _ please · @hedges · please_2 · /regex/",
    "overlap": "Of the uses that a note or its node has, the share that both have. Under 50% is weak.",
}
"""The terms that head no column. `columns.py` explains those that do."""
_UNITS = {
    "text": "the distinct text, so copies count once",
    "row": "the row, so every copy of a text counts",
    "participant": "the participant, who is one speaker in one conversation",
    "conversation": "the conversation",
    "group": "the group of texts that have the same {}",
}
_MOST_NAMED = 3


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
    from polite_tui.analysis.corpus.kinship import list_templates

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


def checked_briefly(checks: Checks) -> str:
    if not checks.checked:
        return f"unchecked suggestions of {checks.code}"
    return f"suggestions of {checks.code} that agreed in {checks.agreed} of {checks.checked} random checks"


def checked_in_full(checks: Checks) -> str:
    opening = f"This rests on suggestions for “{checks.code}”, so it is never confirmed."
    if not checks.checked:
        return f"{opening} None has been checked on a random sample; r starts a check while coding."
    return (
        f"{opening} In {checks.checked} random checks, the coder and the product agreed on it "
        f"{checks.agreed} times ({checks.agreed / checks.checked:.0%}). The coder gave it to {checks.coded}, "
        f"the product to {checks.suggested}, and both to {checks.both}."
    )


def record_of_guesses(given: Sequence[Given]) -> str:
    """Offered items are the hard ones or the likely ones, so only a random check tells the true rate."""
    offered = [each.guess == each.code for each in given if each.guess and not is_check(each)]
    checks = [each.guess == each.code for each in given if each.guess and is_check(each)]
    unguessed = sum(is_check(each) and not each.guess for each in given)
    parts = [f"{sum(offered)} of {len(offered)} offered"] if offered else []
    if checks or unguessed:
        parts.append(
            f"{sum(checks)} of {len(checks)} random"
            + (f", with no guess for {unguessed}" if unguessed else "")
        )
    return f"its guess matched {'; '.join(parts)}" if parts else "it has not guessed yet"


def code_counts(counts: Mapping[str, int]) -> str:
    return " · ".join(f"{code} {count:,}" for code, count in counts.items())


def outcome(corpus: Corpus) -> str:
    if corpus.scores is not None:
        return "mean score"
    return f"the share of {corpus.labels.names[1]}" if len(corpus.labels) == 2 else "the share of each label"


def joined(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def in_one_line(as_read: Corpus) -> str:
    """Write `4,986 texts · grouped by test · length held constant · not used: id`."""
    plan = as_read.plan
    noun = as_read.noun if plan.unit == "text" else f"{plan.unit}s"
    parts = [f"{plan.units:,} {noun}" if plan.units else f"{len(as_read.texts):,} {as_read.noun}"]
    if names := plan.columns("unit"):
        parts[0] += f", one for each {joined(names)}"
    if names := plan.columns("grouping"):
        parts.append(f"grouped by {joined(names)}")
    if names := plan.columns("held constant"):
        parts.append(f"{joined(names)} held constant")
    for part in ("checked", "not used"):
        if names := plan.columns(part):
            parts.append(
                f"{part}: {', '.join(names) if len(names) <= _MOST_NAMED else f'{len(names)} columns'}"
            )
    return " · ".join(parts)


def columns_table(as_read: Corpus) -> Table:
    rows: list[list[Cell]] = [
        [each.column, each.kind, f"{each.missing:,}" if each.missing else "", each.part, each.reason]
        for each in as_read.plan.parts
    ]
    return Table(f"Design: {in_one_line(as_read)}", ["Column", "Holds", ">Missing", "Part", "Why"], rows)


def tested_on(steps: Steps) -> str:
    corpus, design = steps.corpus, steps.design
    units = f"{design.units:,} {'distinct ' if design.unit == 'text' else ''}{steps.unit_noun}"
    return f"Differences in {outcome(corpus)} on {units} in {corpus.title}"


def about_design(steps: Steps) -> str:
    """Give the design's line, and say what its parts mean."""
    design, plan = steps.design, steps.as_read.plan
    unit = _UNITS[design.unit].format(" and ".join(plan.columns("unit")))
    sentences = [f"Design: {in_one_line(steps.as_read)}.", f"The unit is {unit}."]
    if design.is_pooled and not steps.settings.unit:
        sentences.append("It is the largest unit within which the outcome never varies.")
    return " ".join([*sentences, *safeguards(steps)])


def safeguards(steps: Steps) -> list[str]:
    design, plan, sentences = steps.design, steps.as_read.plan, []
    if names := [each.name for each in design.groupings if each.kind in ("named", "found", "partners")]:
        sentences.append(f"Units that share a value of {' or '.join(names)} are not taken to be independent.")
    if any(each.kind == "template" for each in design.groupings):
        sentences.append("Near copies count as one piece of evidence.")
    if names := plan.columns("checked"):
        sentences.append(f"Each test is made with and without {joined(names)}, and the weaker result stands.")
    return sentences
