"""The cache: every kind of value in it, each with its own format version, and how it is opened."""

import os
import re
from collections.abc import Callable

from polite_tui.analysis.classify.accuracy import Evaluation, ModelScore
from polite_tui.analysis.classify.model import Combined, LinearModel
from polite_tui.analysis.clusters.senses import SenseForest
from polite_tui.analysis.clusters.tree import Forest, Tree
from polite_tui.analysis.contrasts.tested import TestedPhrases, TestedSenses
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.limits import Coverage
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.spelling import Name
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.overview.chosen import Chosen
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import Figures, HeldOut
from polite_tui.analysis.style.options import TrainedVectors
from polite_tui.cache.keys import ARRAY, JSON, Kind, codec_of, lazily
from polite_tui.cache.store import LimitedStore
from polite_tui.folders import cache_folder

CORPUS = Kind("corpus", 14, codec_of(Corpus))
LEXICON = Kind("lexicon", 5, codec_of(Lexicon))
SAMPLE = Kind("sample", 1, ARRAY)
CUES = Kind("cues", 8, codec_of(Cues))

REVISION = Kind("revision", 1, JSON)
PRECISION = Kind("precision", 2, JSON)
ENCODER = Kind("encoder", 1, JSON)
"""Nothing is stored under it: its key names the encoder in the keys of what that encoder gave."""
VECTORS = Kind("vectors", 2, ARRAY)
COVERAGE = Kind("coverage", 1, codec_of(Coverage))

TREE = Kind("tree", 5, codec_of(Tree))
"""Single trees are kept only while a build is under way, so that it can resume."""
FOREST = Kind("forest", 5, codec_of(Forest))
CLASSIFIER = Kind("model", 4, codec_of(LinearModel))
COMBINED = Kind("combined", 5, codec_of(Combined))
EVIDENCE = Kind("evidence", 6, codec_of(HeldOut))

DESIGN = Kind("design", 2, codec_of(Design))
PHRASES = Kind("phrases", 8, codec_of(TestedPhrases))
SENSES = Kind("senses", 4, codec_of(SenseForest))
SENSE_NAMES = Kind("sense-names", 5, lazily(codec_of(list[Name])))
SENSE_TESTS = Kind("sense-tests", 8, codec_of(TestedSenses))
OVERVIEW = Kind("overview", 6, codec_of(list[Chosen]))
REPLICATION = Kind("replication", 6, codec_of(Figures))

FINISHED = Kind("finished", 1, JSON)
"""This lists the names of the keys that a finished build is loaded from."""
OF_A_BUILD = (FOREST, CLASSIFIER, COMBINED, EVIDENCE, DESIGN, PHRASES, SENSES, SENSE_NAMES, SENSE_TESTS)

EVALUATION = Kind("evaluation", 7, codec_of(Evaluation))
FINE_TUNED = Kind("fine-tuned", 2, codec_of(ModelScore))
STYLE = Kind("style", 4, codec_of(TrainedVectors))
FIRST_CLUSTERS = Kind("first-clusters", 1, JSON)
Warn = Callable[[str], None]

_DEFAULT_LIMIT = "10GB"
_BYTES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


def open_store(warn: Warn) -> LimitedStore:
    return LimitedStore(cache_folder(), warn, _limit())


def _limit() -> int:
    written = os.environ.get("POLITE_TUI_CACHE_LIMIT") or _DEFAULT_LIMIT
    size = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?([kmgt]?)b?", written.strip().lower())
    if not size:
        raise PoliteError(f"POLITE_TUI_CACHE_LIMIT cannot be {written!r}. Give a size such as 500MB or 20GB.")
    return round(float(size[1]) * _BYTES[size[2]])
