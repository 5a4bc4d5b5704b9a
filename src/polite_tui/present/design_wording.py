"""How the design is put into words: its outcome, its unit, its groupings and what is held constant."""

from collections.abc import Sequence

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.present.tables import Cell, Table
from polite_tui.study.corpora import ScannedCorpus

_UNITS = {
    "text": "the distinct text, so copies count once",
    "row": "the row, so every copy of a text counts",
    "participant": "the participant, who is one speaker in one conversation",
    "conversation": "the conversation",
    "group": "the group of texts that have the same {}",
}
_MOST_NAMED = 3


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


def tested_on(scanned: ScannedCorpus) -> str:
    corpus, design = scanned.corpus, scanned.design
    units = f"{design.units:,} {'distinct ' if design.unit == 'text' else ''}{scanned.unit_noun}"
    return f"Differences in {outcome(corpus)} on {units} in {corpus.title}"


def about_design(scanned: ScannedCorpus) -> str:
    """Give the design's line, and say what its parts mean."""
    design, plan = scanned.design, scanned.as_read.plan
    unit = _UNITS[design.unit].format(" and ".join(plan.columns("unit")))
    sentences = [f"Design: {in_one_line(scanned.as_read)}.", f"The unit is {unit}."]
    if design.is_pooled and not scanned.settings.unit:
        sentences.append("It is the largest unit within which the outcome never varies.")
    if names := [each.name for each in design.groupings if each.kind in ("named", "found", "partners")]:
        sentences.append(f"Units that share a value of {' or '.join(names)} are not taken to be independent.")
    if any(each.kind == "template" for each in design.groupings):
        sentences.append("Near copies count as one piece of evidence.")
    if names := plan.columns("checked"):
        sentences.append(f"Each test is made with and without {joined(names)}, and the weaker result stands.")
    return " ".join(sentences)


def method(scanned: ScannedCorpus, corrected_over: str | None) -> str:
    correction = "p is that of a single test: it is not corrected for any other query that was tried."
    if corrected_over:
        correction = (
            f"q is corrected by Benjamini–Hochberg over {corrected_over}, and at most 0.05 is confirmed."
        )
    return (
        f"{about_design(scanned)} The effect, its 95% interval and the two-sided test are of that model, and "
        f"Raw is the plain difference. {correction} Beyond is the effect that is left when the other words "
        "are allowed for."
    )
