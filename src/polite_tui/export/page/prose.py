"""The pieces of the page's sentences that depend on the corpus. None of them claims a cause."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.reading.named import NAMED_CORPORA
from polite_tui.build.steps import Steps
from polite_tui.present.contrast_wording import Measured, Units
from polite_tui.present.wording import count_conversations, count_speakers, joined
from polite_tui.questions.contrasts import Contrast, Side
from polite_tui.questions.trees import Node

_COUNTING = {
    "text": "distinct {}",
    "row": "{}; every copy of a text counts",
    "participant": "{}; a participant is one speaker in one conversation",
    "group": "{}, each of texts that have one outcome",
    "conversation": "{}",
}


@dataclass(frozen=True)
class Prose:
    steps: Steps
    units: Units

    @property
    def outcome(self) -> str:
        return "label" if self.steps.corpus.scores is None else "score"

    @property
    def material(self) -> str:
        """Write `11,919 turns by 2,060 speakers in 1,030 conversations from talks.csv`."""
        corpus = self.steps.as_read
        parts = [f"{len(corpus.texts):,} {corpus.noun}"]
        if speakers := count_speakers(corpus):
            parts.append(f"by {counted(speakers, 'speaker')}")
        if conversations := count_conversations(corpus):
            parts.append(f"in {counted(conversations, 'conversation')}")
        parts.append(f"from {corpus.title}")
        # A user's file may be called `wikipedia` too, but it has no credit.
        if corpus.name in NAMED_CORPORA and corpus.credit and not corpus.model_written:
            parts.append(f"({NAMED_CORPORA[corpus.name]})")
        return " ".join(parts)

    @property
    def scale(self) -> str:
        """Say which values the outcome takes, and name its column if that name says anything."""
        corpus = self.steps.as_read
        column = corpus.origin.outcome_column or self.outcome
        source = "" if column.lower() == self.outcome else f", from the column “{column}”,"
        if corpus.scores is None:
            return f"The labels{source} are {joined([f'“{name}”' for name in corpus.labels.names])}."
        scores = corpus.scores[~np.isnan(corpus.scores)]
        low, mean, high = map(self.units.score, (scores.min(), scores.mean(), scores.max()))
        return f"The scores{source} run from {low} to {high}, and their mean is {mean}."

    @property
    def yardstick(self) -> str:
        """Give the reader something to measure a difference in score by. A share needs nothing."""
        if (scores := self.steps.as_read.scores) is None:
            return ""
        low, high = map(self.units.score, np.nanpercentile(scores, [25, 75]))
        return "" if low == high else f"For scale, the middle half of the scores runs from {low} to {high}."

    @property
    def controls(self) -> list[str]:
        return [*self.steps.design.held_constant, *self.steps.as_read.plan.columns("grouping")]

    @property
    def counting(self) -> str:
        """Say what the unit is and what is held constant."""
        design = self.steps.design
        held = f" They allow for {joined(self.controls)}." if self.controls else ""
        units = _COUNTING[design.unit].format(self.steps.unit_noun)
        return f"The figures rest on {design.units:,} {units}.{held}"

    @property
    def those_with(self) -> str:
        """Write `Requests with`, or `Participants who write`."""
        having = "who write" if self.steps.design.unit == "participant" else "with"
        return f"{self.steps.unit_noun.capitalize()} {having}"

    def leaning(self, label: str | None, effect: float) -> str:
        """Write `score higher`, or `are more often labelled “polite”`."""
        labels, is_rising = self.steps.corpus.labels, effect > 0
        if label is None and labels.is_politeness:
            return f"score as {'more' if is_rising else 'less'} polite"
        if label is None:
            return f"score {'higher' if is_rising else 'lower'}"
        if len(labels) == 2:
            return f"are more often labelled “{labels.names[is_rising]}”"
        return f"are {'more' if is_rising else 'less'} often labelled “{label}”"

    def size(self, measured: Measured) -> str:
        """Write an effect without its sign, since the sentence gives the direction."""
        effect = abs(measured.effect)
        if measured.share_of is None:
            return f"{effect:.{self.units.decimals}f}"
        return counted(round(100 * effect), "percentage point")

    def mean(self, contrast: Contrast, side: Side) -> str:
        """Write `mean score +0.48`, or `85% polite`."""
        mean = self.units.mean(contrast, side.mean)
        return f"mean score {mean}" if contrast.share_of is None else f"{mean} {contrast.share_of}"

    def outcome_of(self, example: Example) -> str:
        """A text that lies between the labels is shown by its score alone."""
        if example.score is not None:
            return f"score {self.units.score(example.score)}"
        return example.label or ("not labelled" if self.steps.corpus.labels.names else "")

    def uses_in(self, node: Node) -> str:
        """Say which of the word's uses a node counts, since a contrast on the same node counts others."""
        uses = counted(node.n, "use")
        if not node.counts:
            return uses
        return f"{uses} in the {'training' if node.kind == 'gain' else 'labelled'} {self.steps.corpus.noun}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
