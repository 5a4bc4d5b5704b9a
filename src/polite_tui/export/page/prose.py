"""The pieces of the page's sentences that depend on the corpus. None of them claims a cause."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.classify.accuracy import Evaluation, is_the_papers, published
from polite_tui.analysis.corpus.corpus import LENGTH, Corpus
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.cues.strategies import STRATEGIES, Strategy
from polite_tui.analysis.reading.labelling import BY_VERDICT, BY_ZERO
from polite_tui.analysis.reading.named import NAMED_CORPORA
from polite_tui.build.steps import Steps
from polite_tui.present import wording
from polite_tui.present.columns import CONTRAST
from polite_tui.present.contrast_wording import Measured, Units, caveats
from polite_tui.present.tables import Cell, Table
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
_MODELS = {
    "majority": "nothing: it always guesses the commonest label",
    "unigrams": "single words",
    "strategies": "21 politeness strategies, such as greetings and hedges",
    "clusters-politeness": "the nearest clusters of the strategies' words",
    "unigrams+strategies": "single words and the strategies",
    "unigrams+clusters-politeness": "single words and the nearest clusters of the strategies' words",
    "clusters-nearest": "the nearest clusters of all words",
    "clusters+strategies": "the nearest clusters of all words, and the strategies",
    "clusters": "the clusters of all words, as polite-tui assigns them",
    "clusters-best": "the clusters found down the trees, and the strategies with more weight",
    "context": "a language model's picture of the whole text",
    "combined": "words, phrases and that picture",
}
_PLACES = {
    "anywhere": "",
    "start": " as a sentence's first word",
    "later": " after a sentence's first word",
    "opening": " as a sentence's first or second word",
}


def _illustration(strategy: Strategy) -> str:
    if not strategy.patterns:
        return f"words that {'approve' if strategy.sentiment > 0 else 'disapprove'}"
    words = ("/".join(place.split("|")[:3]) for place in strategy.patterns[0].split())
    return f"such as “{' '.join(words)}”{_PLACES[strategy.where]}"


STRATEGY_KEY = {strategy.name: _illustration(strategy) for strategy in STRATEGIES}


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
        if LENGTH in self.controls:
            held += " Length is the number of words."
        units = _COUNTING[design.unit].format(self.steps.unit_noun)
        return f"The figures rest on {design.units:,} {units}.{held}"

    @property
    def cut(self) -> str:
        """Say how the labels were made from the scores, if they were."""
        corpus = self.steps.as_read
        if not (cut := corpus.origin.cut):
            return ""
        low, high = (f"“{name}”" for name in corpus.labels.names)
        if cut == "quartiles":
            return f"The lowest quarter of the scores were labelled {low}, and the highest quarter {high}."
        if cut == BY_ZERO:
            return f"A score of zero was labelled {low}, and any other {high}."
        edge = {"median": "the median", "sign": "zero", BY_VERDICT: "zero"}.get(cut, cut)
        return f"Scores below {edge} were labelled {low}, and those above it {high}."

    @property
    def figures_key(self) -> dict[str, str]:
        """Explain the figures that every table of contrasts has."""
        corpus = self.steps.corpus
        what = wording.outcome(corpus) if len(corpus.labels) <= 2 else "the share of the label named"
        points = ", in percentage points" if corpus.scores is None else ""
        allowing = f", allowing for {joined(self.controls)}" if self.controls else ""
        return {
            "Effect": f"The first side less the second in {what}{points}{allowing}. "
            "Its 95% interval is the range in which the true difference is likely to lie.",
            "Beyond": f"{CONTRAST['adjusted'].meaning} It is missing if the other words alone tell the sides "
            "apart.",
            "q": CONTRAST["q"].meaning,
        }

    def notes_key(self, notes: str) -> dict[str, str]:
        """Explain those kinds of note on a contrast that occur."""
        meanings = {
            "no phrase tells": "Where no phrase tells the sides apart, only their sentences show how they "
            "differ. Such rows come last.",
            "varying in": "“Within X, varying in 20” means that the sides are compared only where X is the "
            "same, and that 20 values of X have both sides.",
            "goes with": "“Goes with X” means that allowing for X weakens the effect, and that the weaker "
            "one is shown.",
            "cannot be told apart": "“Cannot be told apart from X” means that the effect may as well be X's.",
        }
        found = " ".join(meaning for note, meaning in meanings.items() if note in notes)
        return {"Note": found} if found else {}

    def key(self, contrasts: list[Contrast]) -> dict[str, str]:
        """Explain the table of contrasts, for the page and for its CSV file."""
        noun = self.steps.unit_noun
        names = (
            "“Please …” is “please” at the start of a sentence, “other please” is every other use of it, "
            "and “(80%)” means that a name fits 80% of its side."
        )
        if any(each.kind == "sense" for each in contrasts):
            names += (
                " Some sides are senses, which are groups of a word's uses that a language model "
                "finds alike. In their names, “/” and “·” mean “or”."
            )
        if any(each.a.wording.startswith("e.g.") or each.b.wording.startswith("e.g.") for each in contrasts):
            names += " “e.g.” gives one typical use of a side that no phrase describes."
        return {
            "No.": "The surest contrasts that have clear names come first. A row marked ↳5 shares most of "
            f"one side's {noun} with row 5, so it is no separate finding, and its sign may differ.",
            "Word": "The word whose uses are compared.",
            "Wording": f"The first side, against the second. {names}",
            noun.capitalize(): CONTRAST["sizes"].meaning,
            **self.figures_key,
            **self.notes_key(" ".join(note for each in contrasts for note in remarks(each))),
        }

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


def is_told_apart(contrast: Contrast) -> bool:
    """Say whether the names of the sides are enough to tell what is compared."""
    a, b = contrast.a, contrast.b
    return bool(a.query or b.query) and a.wording != b.wording


def remarks(contrast: Contrast) -> list[str]:
    unnamed = [] if is_told_apart(contrast) else ["no phrase tells these sides apart"]
    return [*unnamed, *caveats(contrast)]


def accuracy_table(corpus: Corpus, evaluation: Evaluation) -> Table:
    """The first row always guesses the commonest label, and the last is the one that ships."""
    rows: list[list[Cell]] = [
        [
            row.model,
            _MODELS[row.model],
            wording.percent(row.test, 1),
            wording.interval(row.test_interval),
            wording.percent(row.macro_f1, 1),
            wording.percent(paper[0], 1) if (paper := published(corpus, row.model)) else "",
        ]
        for row in evaluation.rows
    ]
    columns = ["Model", "What it reads", ">Right", ">95% interval", ">Macro-F1", ">Published"]
    notes = [
        "Macro-F1 gives each label the same weight, and is high only if the model finds a label's texts and "
        "gives it to few others. Go by it where one label is much commoner than the rest."
    ]
    if is_the_papers(corpus):
        notes.append("Published is the share that Aljanaideh et al. (2020) got right with the like model.")
    tested = np.sum(evaluation.rows[0].confusion, axis=1)
    if absent := [f"“{name}”" for name, count in zip(corpus.labels.names, tested, strict=True) if not count]:
        notes.append(f"The figures say nothing about {joined(absent)}, which no test text has.")
    return Table("How often each model gives the right label", columns, rows, notes).filled()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
