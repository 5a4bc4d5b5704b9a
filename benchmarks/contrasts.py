"""What contrasts find on Wikipedia, how stable sense trees are, and what both cost."""

import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.measure import seconds, wikipedia
from polite_tui import Reading, Settings
from polite_tui.analysis.clusters.grow import WordVectors
from polite_tui.analysis.clusters.senses import grow_sense_tree
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.contrasts.phrases import contrast_phrases
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.reading.formats.frames import sheet_of_lists
from polite_tui.analysis.reading.reader import corpus_of
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.style.trainer import lines_of
from polite_tui.build.recipe import Recipe
from polite_tui.cache.store import LimitedStore
from polite_tui.study import Study

ROUNDING_COSINE = 0.99996
"""Between bfloat16's vectors and float32's."""
CONTRAST_STAGES = ("Testing phrases", "Growing sense trees", "Naming senses", "Testing senses")


def findings():
    study = wikipedia()
    found = study.findings(None, Study.open(Recipe("stack-overflow"), print))
    for kind, tested in found.tested.items():
        confirmed = [each for each in found.listed() if each.kind == kind]
        common = [each for each in confirmed if each.cross and min(each.cross.a.n, each.cross.b.n) >= 10]
        same = sum(each.replication != "reverses" for each in common)
        held = sum(each.replication == "holds" for each in common)
        yield f"Confirmed: {kind}", f"{len(confirmed)} of {len(tested.figures):,}", "", ""
        yield "  the same way on Stack Overflow", f"{same} of {len(common)}", "", f"{same / len(common):.0%}"
        yield "  hold there", f"{held} of {len(common)}", "", f"{held / len(common):.0%}"


def stability():
    """Over every second word with 30 training uses or more."""
    study, rng = wikipedia(), np.random.default_rng(0)
    corpus, lexicon = study.corpus, study.lexicon
    counts = np.bincount(lexicon.word_of[corpus.in_training[lexicon.text_of]], minlength=len(lexicon.words))
    is_kept = rng.random(len(corpus.texts)) >= 0.1
    rounded, dropped = [], []
    with Spool(corpus.texts, lexicon, np.ones(len(corpus.texts), bool), study.embedder.of_corpus) as spool:
        spool.fill()
        for word in np.flatnonzero(counts >= 30)[::2]:
            uses, vectors = spool.of_word(word)
            wide = vectors.astype(np.float32)
            size = np.sqrt(2 * (1 - ROUNDING_COSINE) * np.mean(wide**2))
            noisy = (wide + rng.normal(0, size, wide.shape)).astype(np.float16)
            kept = is_kept[lexicon.text_of[uses]]
            leaves = _leaves(uses, vectors)
            rounded.append(adjusted_rand_score(leaves, _leaves(uses, noisy)))
            dropped.append(adjusted_rand_score(leaves[kept], _leaves(uses[kept], vectors[kept])))
    yield f"Sense trees of {len(rounded)} words after rounding noise", f"{np.mean(rounded):.3f}", "", ""
    yield "  after dropping a tenth of the texts", f"{np.mean(dropped):.3f}", "", ""


def _leaves(uses, vectors):
    return grow_sense_tree(WordVectors("", uses, vectors)).leaf_of


def added_time():
    """All that follows the first of these stages in a cold build is theirs."""
    starts = []
    with tempfile.TemporaryDirectory() as folder:
        recipe = Recipe("wikipedia")
        study = Study(recipe.read(), recipe.settings, LimitedStore(Path(folder), print, 10**10), print)
        launched = time.perf_counter()
        study.build(lambda stage, done, total: starts.append((stage, time.perf_counter())))
        finished = time.perf_counter()
    added = finished - next(when for stage, when in starts if stage in CONTRAST_STAGES)
    before = finished - launched - added
    yield (
        "Senses and contrasts in a first build",
        f"{added:.1f} s",
        f"{before:.1f} s",
        f"{added / before:.1%} more",
    )


def ten_times(utterances):
    texts = list(dict.fromkeys(line.strip() for line in lines_of(utterances)))
    rng = np.random.default_rng(0)

    def time_for(count):
        chosen = [texts[number] for number in rng.choice(len(texts), count, replace=False)]
        sheet = sheet_of_lists({"text": chosen, "score": rng.normal(size=count).tolist()})
        corpus = corpus_of(sheet, "texts", Reading(), Settings()).for_analysis()

        def scan():
            lexicon = Lexicon.of(corpus.texts)
            contrast_phrases(lexicon, Cues.of(corpus.texts, lexicon), Design.of(corpus, lexicon))

        return median(seconds(scan) for _ in range(5))

    small, large = time_for(2_200), time_for(22_000)
    yield (
        "Phrase contrasts, 22,000 texts against 2,200",
        f"{large:.2f} s",
        f"{small:.2f} s",
        f"{large / small:.1f}× the time",
    )
