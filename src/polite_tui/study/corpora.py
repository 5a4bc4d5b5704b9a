"""A corpus goes through four stages, each with all that the one before has: open, scanned, tested, built."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.model import FittedModel
from polite_tui.analysis.clusters.forest import Forest
from polite_tui.analysis.clusters.senses import SenseForest
from polite_tui.analysis.contrasts.tested import TestedPhrases, TestedSenses
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.sample import Sample
from polite_tui.analysis.cues.anonymity import Anonymity
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.names import Name
from polite_tui.analysis.cues.spelling import Speller
from polite_tui.analysis.settings import Settings
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.evidence import HeldOut
from polite_tui.codes.book import Codebook


class Vectors(Protocol):
    """This gives each text's (words, size) vectors. It may load the encoder, so a screen asks from a job."""

    def of_corpus(self, texts: Sequence[str]) -> Iterator[Array]: ...

    def of_typed(self, texts: Sequence[str]) -> list[Array]: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class OpenCorpus:
    as_read: Corpus
    """Every row of the file is here, with its own line, columns and outcome. Selections choose rows."""
    corpus: Corpus
    """Each text is here once. The lexicon and the trees number these rows."""
    lexicon: Lexicon
    settings: Settings
    codes: Codebook
    sample: Sample
    """Only these texts are ever embedded. Within the budget, they are all of them."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ScannedCorpus(OpenCorpus):
    """A scanned corpus can be searched, and any two selections in it compared."""

    cues: Cues
    design: Design
    speller: Speller

    def describe(self) -> str:
        """Name the corpus, for the foot of a table."""
        return f"Corpus: {self.corpus.title}. {self.corpus.credit}".strip()

    def anonymity(self) -> Anonymity:
        return Anonymity(self.lexicon, self.speller, self.settings.language)

    @property
    def unit_noun(self) -> str:
        """A side's `n` counts these, such as `requests` or `participants`."""
        return self.corpus.noun if self.design.unit == "text" else f"{self.design.unit}s"


@dataclass(frozen=True, kw_only=True, eq=False)
class TestedCorpus(ScannedCorpus):
    """Its phrases have been tested, which is the last step that needs no encoder."""

    phrases: TestedPhrases


@dataclass(frozen=True, eq=False)
class Senses:
    forest: SenseForest
    names: Sequence[Name]
    """Each of the forest's nodes has a name."""
    tested: TestedSenses


@dataclass(frozen=True, eq=False)
class Trained:
    model: FittedModel
    forest: Forest
    evidence: HeldOut


@dataclass(frozen=True, kw_only=True, eq=False)
class BuiltCorpus(TestedCorpus):
    """It is all in memory, so its trees and their evidence stay together whatever happens to the cache."""

    trained: Trained | None
    """A corpus without labels has None, and says so when its model, forest or evidence is asked for."""
    senses: Senses
    vectors: Vectors
    encoder: str
    """This names the encoder, its layers and its precision."""

    @property
    def model(self) -> FittedModel:
        return self._require_trained().model

    @property
    def forest(self) -> Forest:
        return self._require_trained().forest

    @property
    def evidence(self) -> HeldOut:
        return self._require_trained().evidence

    def _require_trained(self) -> Trained:
        self.corpus.require_training("Gain trees and classifiers need")
        assert self.trained is not None
        return self.trained

    def describe(self) -> str:
        """Name the corpus, the model and the settings, for the foot of a table."""
        corpus, settings = self.corpus, self.settings
        size = f"{corpus.is_labelled.sum():,} {corpus.noun}, {corpus.in_training.sum():,} in training"
        if corpus.untrainable:
            size = f"{len(corpus.texts):,} {corpus.noun}"
        sentences = [
            f"Corpus: {corpus.title} ({size}). Model: {self.encoder}.",
            f"Settings: min-count {settings.min_count}, assign {settings.assign}, seed {settings.seed}.",
            self.sample.notice,
            corpus.credit,
        ]
        return " ".join(filter(None, sentences))
