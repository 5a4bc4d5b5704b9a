"""An overview is a dozen queries that together account for most of the label."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from polite_tui.analysis.arrays import Array, joined_ranges
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.phrases import Phrase, query_of
from polite_tui.analysis.overview.chosen import Chosen
from polite_tui.build.answers import choose_overviews
from polite_tui.build.steps import Steps
from polite_tui.questions.contrasts import Contrast, Subject, lean_of_effect
from polite_tui.questions.queries import QuerySelection
from polite_tui.questions.search import Search, search
from polite_tui.questions.selection import Everything

_WITHIN = 0.5
"""A contrast lies within a row if the row's hits hold this share of one of its sides."""


@dataclass(frozen=True, kw_only=True)
class OverviewRow:
    query: str
    wording: str
    """The screen shows this, such as `could · Would …`."""
    n: int
    """This many of the design's units have a hit."""
    effect: float
    """This is the difference that the wording makes beside the other rows and the controls."""
    interval: tuple[float, float]
    """It ignores that the row was chosen for its effect."""
    stability: float
    """This share of five folds chose a row like it."""
    label: str | None
    """The effect is in the share of this label. It is None for scores."""
    lean: str | None
    phrases: tuple[Phrase, ...] = field(repr=False)

    # With these, a row's figures are written as a contrast's are.
    @property
    def share_of(self) -> str | None:
        return self.label

    @property
    def strategy(self) -> None:
        return None

    @property
    def subject(self) -> Subject:
        return Subject((QuerySelection(self.query),), self.query)

    def search(self, steps: Steps) -> Search:
        """Find its hits, and its plain contrast with all other units."""
        return search(steps, (QuerySelection(self.query),), self.label)


@dataclass(frozen=True, kw_only=True, eq=False)
class Overview:
    """With three labels or more, each has its own overview in `by_label`, and this one joins them."""

    rows: list[OverviewRow]
    explained: float
    """The rows explain this share of the outcome in units that had no part in choosing them."""
    explained_by_all_words: float
    label: str | None = None
    by_label: dict[str, "Overview"] = field(default_factory=dict)
    steps: Steps = field(repr=False)
    has_alternatives: bool = field(repr=False)
    """Without the encoder, nothing is known of meanings, so each row is one word or phrase."""

    @classmethod
    def of(cls, steps: Steps, rows: int, with_alternatives: bool = True) -> "Overview":
        has_alternatives = with_alternatives and bool(steps.phrases.figures.confirmed.any())
        chosen = choose_overviews(steps, rows, has_alternatives)
        each = [cls._of_outcome(steps, outcome, has_alternatives) for outcome in chosen]
        if len(each) == 1:
            return each[0]
        pooled = partial(np.average, weights=[outcome.variance + 1e-12 for outcome in chosen])
        return cls(
            rows=[row for overview in each for row in overview.rows],
            explained=float(pooled([overview.explained for overview in each])),
            explained_by_all_words=float(pooled([overview.explained_by_all_words for overview in each])),
            by_label={overview.label or "": overview for overview in each},
            steps=steps,
            has_alternatives=has_alternatives,
        )

    @classmethod
    def _of_outcome(cls, steps: Steps, chosen: Chosen, has_alternatives: bool) -> "Overview":
        labels = steps.corpus.labels
        rows = [
            OverviewRow(
                query=" | ".join(map(query_of, row.phrases)),
                wording=" · ".join(map(steps.speller.phrase, row.phrases)),
                n=row.n,
                effect=row.effect,
                interval=row.interval,
                stability=row.stability,
                label=labels.name_of(chosen.label),
                lean=labels.name_of(lean_of_effect(row.effect, chosen.label, labels)),
                phrases=tuple(row.phrases),
            )
            for row in chosen.rows
        ]
        return cls(
            rows=rows,
            explained=chosen.explained,
            explained_by_all_words=chosen.explained_by_all_words,
            label=labels.name_of(chosen.label),
            steps=steps,
            has_alternatives=has_alternatives,
        )

    @property
    def parts(self) -> list["Overview"]:
        """List the overview of each label, or else this one alone."""
        return list(self.by_label.values()) or [self]

    def of_label(self, label: str | None) -> "Overview":
        """Two labels share one overview, since more of one is less of the other."""
        return self.by_label.get(label, self) if label else self


def contrasts_within(steps: Steps, row: OverviewRow, listed: list[Contrast]) -> list[Contrast]:
    """Keep the listed contrasts that are about the row's hits, and add single tests of its own wordings."""
    is_hit = np.zeros(len(steps.lexicon.word_of), bool)
    is_hit[_words_of(steps, QuerySelection(row.query).uses(steps))[1]] = True
    its_words = {word for phrase in row.phrases for word in phrase}

    def is_within(contrast: Contrast) -> bool:
        if its_words.isdisjoint(contrast.words) or contrast.label != row.label:
            return False
        for side in (contrast.a, contrast.b):
            if side.selection != Everything():
                uses = side.selection.uses(steps)
                use_of, words = _words_of(steps, uses)
                if len(np.unique(use_of[is_hit[words]])) >= _WITHIN * len(uses):
                    return True
        return False

    wordings = [QuerySelection(query_of(phrase)) for phrase in row.phrases]
    pairs = [(QuerySelection(row.query),), *((wordings[0], other) for other in wordings[1:])]
    single_tests = (search(steps, pair, row.label).contrast for pair in pairs)
    found = [*filter(is_within, listed), *filter(None, single_tests)]
    return sorted(found, key=lambda each: each.kind == "sense" and not (each.a.query and each.b.query))


def _words_of(steps: Steps, uses: Uses) -> tuple[Array, Array]:
    """Pair each of the uses with the lexicon's number for each of its words."""
    first, last = uses.runs_in(steps.lexicon)
    sizes = last - first + 1
    return np.arange(len(uses)).repeat(sizes), joined_ranges(first, sizes)
