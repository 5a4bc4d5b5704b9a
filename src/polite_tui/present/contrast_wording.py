"""How contrasts and overviews, and what was tested to find them, are put into words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from polite_tui.analysis.contrasts.tested import FEWEST_FOR_A_PHRASE, FEWEST_FOR_A_SENSE
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.statistics.figures import TESTED
from polite_tui.present.wording import checked_briefly, held_out, joined, probability, split_test, tested_on
from polite_tui.questions.contrasts import Contrast, Estimate, Side
from polite_tui.questions.findings import Findings
from polite_tui.questions.overview import Overview
from polite_tui.questions.trees import Branch

if TYPE_CHECKING:
    from polite_tui.questions.findings import Findings
    from polite_tui.questions.search import Summary

_REPLICATIONS = {
    "holds": "it holds: it leans the same way, and its interval leaves out zero",
    "leans": "it leans the same way, but does not hold: chance could give that",
    "reverses": "it does not lean the same way, and so does not hold",
    None: "one of the sides has no text",
}
NAMES_OF_SENSES = (
    "A sense is a group of a word's uses that the encoder places together. Its name fits all of those uses, "
    "or the share in brackets, and “/” and “·” mean “or”. A side that shows “e.g.” and a snippet is one that "
    "no phrases describe."
)
_CANDIDATES = {"phrase": "words and phrases", "sense": "sense splits"}
OVERVIEW_METHOD = (
    "Each row starts from a confirmed word or phrase, which wordings of like meaning may join. What is "
    "explained is R², of the variance that the design leaves, on texts that had no part in the choice, over "
    "five folds. A capital and “…” mark a sentence's opening, and “·” means “or”."
)


class Measured(Protocol):
    """A contrast and a row of an overview both have an effect, in a score or in a share."""

    @property
    def effect(self) -> float: ...

    @property
    def interval(self) -> tuple[float, float]: ...

    @property
    def lean(self) -> str | None: ...

    @property
    def share_of(self) -> str | None: ...

    @property
    def strategy(self) -> str | None: ...


@dataclass(frozen=True)
class Units:
    """Shares are written in per cent and points, and scores with the decimals that their spread needs."""

    decimals: int
    has_scores: bool
    is_signed: bool
    """On a scale of 1 to 5, `+2` would look like praise."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Units":
        if (scores := corpus.scores) is None:
            return cls(2, has_scores=False, is_signed=True)
        decimals = max(0, 2 - math.floor(math.log10(3 * float(np.nanstd(scores)))))
        return cls(decimals, has_scores=True, is_signed=bool(np.nanmin(scores) < 0))

    def score(self, value: float) -> str:
        signed = self._signed(value)
        return signed if self.is_signed else signed.removeprefix("+")

    def _signed(self, value: float) -> str:
        return f"{value:+z.{self.decimals}f}".replace("-", "−")

    def mean(self, contrast: Contrast, value: float) -> str:
        if contrast.share_of is None:
            return self.score(value)
        return f"{value:.1%}" if contrast.strategy else f"{value:.0%}"

    def difference(self, contrast: Measured, value: float | None) -> str:
        if value is None:
            return "–"
        if contrast.share_of is None:
            return self._signed(value)
        return f"{100 * value:+z.{1 if contrast.strategy else 0}f}".replace("-", "−")

    def interval(self, contrast: Measured, estimate: Estimate | Contrast | None = None) -> str:
        """Write the interval of an estimate, which by default is the effect."""
        if estimate is None and isinstance(contrast, Contrast) and contrast.untested:
            return "no interval"
        return " to ".join(self.difference(contrast, bound) for bound in (estimate or contrast).interval)

    def estimate(self, contrast: Contrast, estimate: Estimate | Contrast | None) -> str:
        if estimate is None:
            return "–"
        return f"{self.difference(contrast, estimate.effect)} ({self.interval(contrast, estimate)})"

    def effect(self, contrast: Measured) -> str:
        """Write `−0.81 (−1.10 to −0.52)`, or `+23 points polite (+10 to +35)`."""
        unit = "" if contrast.share_of is None else f" points {contrast.share_of}"
        return f"{self.difference(contrast, contrast.effect)}{unit} ({self.interval(contrast)})"

    def summary(self, contrast: Contrast) -> str:
        parts = [f"{self.effect(contrast)}, {verdict(contrast)}"]
        parts += caveats(contrast)
        if self.difference(contrast, contrast.raw.effect) != self.difference(contrast, contrast.effect):
            parts.append(f"raw {self.difference(contrast, contrast.raw.effect)}")
        if contrast.beyond:
            parts.append(f"beyond {self.estimate(contrast, contrast.beyond)}")
        return " · ".join(parts)

    def outcomes(self, summary: "Summary") -> str:
        """Write `mean +0.48 · 85% polite`. Of many labels, the three commonest are shown."""
        parts = [] if not self.has_scores or summary.mean is None else [f"mean {self.score(summary.mean)}"]
        shares = list(summary.shares.items())
        shown = shares[1:] if len(shares) == 2 else sorted(shares, key=lambda each: -each[1])[:3]
        return " · ".join([*parts, *(f"{share:.0%} {label}" for label, share in shown)])


def side_name(side: Side) -> str:
    """A name that does not fit all of its side says how much it does fit."""
    return f"{side.wording} ({side.covers:.0%})" if side.query and side.covers < 1 else side.wording


def how_true(side: Side) -> str | None:
    """Say how far a side's name can be trusted, unless the side is exactly what it says."""
    if side.selection.address is None and not 0 < side.covers < 1:
        return None
    return f"the name fits {side.covers:.0%}" if side.query else "no phrases describe these"


def verdict(contrast: Contrast) -> str:
    if contrast.untested:
        return f"not tested, since {contrast.untested}"
    if contrast.checks:
        figure = f"p {probability(contrast.p)}" if contrast.q is None else f"q {probability(contrast.q)}"
        return f"{figure}, on {' and '.join(map(checked_briefly, contrast.checks))}"
    if contrast.q is None:
        return f"p {probability(contrast.p)}, a single test"
    return f"q {probability(contrast.q)}: {'confirmed' if contrast.confirmed else 'not confirmed'}"


def caveats(contrast: Contrast) -> list[str]:
    """Say what a reader must know of this one contrast."""
    found = [f"within {contrast.within}, varying in {contrast.varies_in:,}"] if contrast.within else []
    if contrast.goes_with:
        found.append(f"goes with {joined(contrast.goes_with)}")
    if contrast.inseparable_from:
        found.append(f"cannot be told apart from {joined(contrast.inseparable_from)}")
    if contrast.lost_codes:
        found.append(f"lacks {contrast.lost_codes:,} of your codes, whose texts are gone")
    return found


def evidence_for(branch: Branch, units: Units) -> str:
    """A sense is set against its sibling, so that the figure stands beside the wording that it is about."""
    node = branch.node
    if branch.tree.is_early and not (node.kind == "gain" and node.children):
        return "the evidence is waiting for the whole corpus"
    if node.kind == "gain":
        return held_out(node.evidence) if node.evidence else split_test(node)
    if not node.counts:
        return ""
    parts = []
    if contrast := branch.against_sibling:
        parts.append(f"against its sibling {units.summary(contrast)}")
    elif node.index:
        parts.append("too few texts to test against its sibling")
    if node.children:
        parts.append(f"splits with {split_test(node)}")
    return " · ".join(parts)


def caption(findings: "Findings") -> str:
    """Say what was tested, on how many texts, and among how many candidates."""
    corpus = findings.steps.corpus
    among = " and ".join(
        f"{len(each.figures):,} {_CANDIDATES[kind]}" for kind, each in findings.tested.items()
    )
    if corpus.scores is None and len(corpus.labels) > 2:
        among += ", counted once for each label"
    return f"{tested_on(findings.steps)}: {findings.confirmed:,} confirmed among {among}"


def why_nothing(findings: "Findings") -> str | None:
    """Say why no contrast is confirmed, or give None if one is."""
    corpus, texts = findings.steps.corpus, findings.steps.design.units
    noun = findings.steps.unit_noun
    if findings.confirmed:
        return None
    untested = sum(
        int(np.count_nonzero(each.figures.untested != TESTED)) for each in findings.tested.values()
    )
    if untested > findings.candidates / 2:
        reason = findings.first_untested()
        share = f"{untested:,} of {findings.candidates:,}"
        return f"Nothing is confirmed: {share} candidates cannot be tested, since {reason}."
    if not findings.candidates:
        needs = {
            "phrase": f"a word or a phrase needs {FEWEST_FOR_A_PHRASE} on each side",
            "sense": f"a sense needs {FEWEST_FOR_A_SENSE} on each side",
        }
        return (
            f"{corpus.name} is too small to test: in its {texts:,} {noun} nothing recurs "
            f"often enough, for {', and '.join(needs[kind] for kind in findings.tested)}. Add texts."
        )
    decimals = Units.of(corpus).decimals

    def size(effect: float) -> str:
        if corpus.scores is not None:
            return f"{effect:.{decimals}f} in mean score"
        return f"{100 * effect:.0f} points" if effect <= 1 else "more than 100 points, which cannot be"

    best, typical = map(size, findings.detectable())
    return (
        f"None of {findings.candidates:,} candidates is confirmed, which does not show that the wording is "
        f"without effect. To be confirmed four times in five on these {texts:,} {noun}, the "
        f"commonest wording would need a difference of {best}, and a typical one {typical}."
    )


def replicated(contrasts: Sequence[Contrast], where: str) -> str:
    """Tell those that only lean the same way in the second corpus from those that hold there."""
    if len(contrasts) == 1:
        return f"In {where} {_REPLICATIONS[contrasts[0].replication]}."
    common = [
        each.replication
        for each in contrasts
        if each.confirmed and each.cross and min(each.cross.a.n, each.cross.b.n) >= FEWEST_FOR_A_PHRASE
    ]
    return (
        f"Of these confirmed contrasts, {where} has {len(common):,} with {FEWEST_FOR_A_PHRASE} or more on "
        f"each side. Of those, {len(common) - common.count('reverses'):,} lean the same way there, as half "
        f"would by chance, and {common.count('holds'):,} hold there: their 95% interval leaves out zero."
    )


def overview_headline(overview: Overview) -> str:
    """Write `12 ways of wording explain 29% of the remaining variance; all words, 36%`."""
    corpus, count = overview.steps.corpus, len(overview.rows)
    if not count:
        return f"No wording stands out for {overview.label}" if overview.label else "No wording stands out"
    is_remaining = overview.steps.as_read.plan.columns("held constant", "grouping")
    what = "the remaining variance" if is_remaining else "the variance"
    if overview.label and len(corpus.labels) > 2:
        what += f" in “{overview.label}”"
    ways = "1 way of wording explains" if count == 1 else f"{count} ways of wording explain"
    by_rows, by_all = overview_share(overview.explained), overview_share(overview.explained_by_all_words)
    return f"{ways} {by_rows} of {what}; all words, {by_all}"


def overview_share(explained: float) -> str:
    """R² is below zero when the predictions do worse than the mean, which is to explain nothing."""
    return f"{max(explained, 0):.0%}"


def why_no_rows(overview: Overview) -> str | None:
    """Say why the overview is empty, or give None if it has rows."""
    if overview.rows:
        return None
    return why_nothing(Findings(overview.steps, "phrase")) or (
        "No confirmed word or phrase accounts for enough of this outcome to make a row. "
        "The list of contrasts has all that is confirmed."
    )


def differing(p: float | None) -> str:
    if p is None:
        return "too few groups can be tested to compare them"
    return f"{'the effect differs' if p <= 0.05 else 'no sure difference in the effect'}, p {probability(p)}"
