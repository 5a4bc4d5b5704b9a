"""How the comparison is put into words: its outcome, its unit, its controls and what they may have missed."""

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.statistics.comparison import Comparison, controls_for
from polite_tui.analysis.statistics.controls import LENGTH
from polite_tui.analysis.statistics.units import usual_unit
from polite_tui.study.corpora import OpenCorpus, ScannedCorpus

_UNITS = {
    "text": "the distinct text, so copies count once",
    "row": "the row, so every copy of a text counts",
    "participant": "the participant, who is one speaker in one conversation",
    "conversation": "the conversation",
}


def outcome(corpus: Corpus) -> str:
    if corpus.scores is not None:
        return "mean score"
    return f"the share of {corpus.labels.names[1]}" if len(corpus.labels) == 2 else "the share of each label"


def in_brief(opened: OpenCorpus) -> str:
    """Write a few words that can stay in view, such as `by participant, given length`."""
    unit = opened.settings.unit or usual_unit(opened.as_read)
    controls = controls_for(unit, opened.settings.control)
    return f"by {unit}, given {', '.join(controls)}" if controls else f"by {unit}"


def tested_on(scanned: ScannedCorpus) -> str:
    corpus, comparison = scanned.corpus, scanned.comparison
    units = f"{comparison.units:,} {'distinct ' if comparison.unit == 'text' else ''}{scanned.unit_noun}"
    speakers = (
        f" by {comparison.speakers:,} speakers" if comparison.speakers and not comparison.is_pooled else ""
    )
    controls = f", controlled for {_controls(comparison)}" if comparison.controls else ""
    return f"Differences in {outcome(corpus)} on {units}{speakers} in {corpus.title}{controls}"


def about_unit(scanned: ScannedCorpus) -> str:
    """Say what the unit is and why, which units are not independent, and what is held constant."""
    comparison, has_conversations = scanned.comparison, scanned.as_read.conversations is not None
    sentences = [f"The unit is {_UNITS[comparison.unit]}."]
    if scanned.settings.unit:
        sentences.append("It was chosen with --unit.")
    elif has_conversations:
        sentences.append("It is the largest unit within which the outcome never varies.")
    if shared := [f"a {each.kind}" for each in comparison.clusterings]:
        sentences.append(f"Units that share {' or '.join(shared)} are not taken to be independent.")
    if comparison.controls:
        sentences.append(
            f"The test and its interval are of the difference controlled for {_controls(comparison)}."
        )
    if comparison.is_pooled:
        sentences.append("A longer unit has more of every wording, so length is always controlled for.")
    return " ".join(sentences)


def method(scanned: ScannedCorpus, corrected_over: str | None) -> str:
    correction = "p is that of a single test: it is not corrected for any other query that was tried."
    if corrected_over:
        correction = (
            f"q is corrected by Benjamini–Hochberg over {corrected_over}, and at most 0.05 is confirmed."
        )
    return (
        f"Each row is a two-sided permutation test, with a 95% interval. {about_unit(scanned)} {correction} "
        "Beyond is the difference that is left when the other words are allowed for."
    )


def confounds(scanned: ScannedCorpus) -> list[str]:
    """Warn of each thing that goes with the outcome and is not controlled for."""
    what = "label" if scanned.corpus.scores is None else "score"
    return [
        f"The {what} goes with {'the length of a text' if each.name == LENGTH else 'the file'}, "
        f"which explains {each.explained:.1%} of its variance, so a wording may only mark that. "
        f"--control {each.name} holds it constant."
        for each in scanned.comparison.confounds
    ]


def _controls(comparison: Comparison) -> str:
    *others, last = (control.name for control in comparison.controls)
    return f"{', '.join(others)} and {last}" if others else last
