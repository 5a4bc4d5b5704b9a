"""A corpus's contrasts in a second corpus, whose uses go down the first one's sense trees."""

from dataclasses import replace

import numpy as np

from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.statistics.figures import Figures
from polite_tui.build import kinds
from polite_tui.build.builder import Builder
from polite_tui.build.contrasts import rows_with_senses
from polite_tui.build.sampling import sample_key
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus, TestedCorpus
from polite_tui.study.findings import Replication
from polite_tui.study.patterns import label_named
from polite_tui.study.search import Search, search


def replicate_in(
    builder: Builder, ours: TestedCorpus, other: Builder, progress: Progress = silent
) -> Replication:
    """If `ours` is built, its senses are measured too, for which our encoder embeds the other corpus."""
    from polite_tui.analysis.contrasts.phrases import own_words_of, phrase_pairs
    from polite_tui.analysis.contrasts.replication import matching_outcomes, replicate
    from polite_tui.analysis.contrasts.senses import sense_pairs

    theirs, lexicon = other.opened.corpus, other.opened.lexicon
    progress(f"Reading {theirs.name}", 0, 0)
    theirs.require_outcomes("--cross needs")
    design = other.contrasts.design()
    matches = matching_outcomes(ours.corpus, ours.design, theirs, design)
    both = [builder.contrasts.design_key.name, other.contrasts.design_key.name, list(matches.items())]

    def of_phrases() -> Figures:
        pairs = phrase_pairs(ours.phrases, lexicon, other.find_cues(), design)
        own_words = own_words_of(ours.phrases, lexicon, design)
        return replicate(ours.phrases.figures.label, pairs, design, matches, own_words)

    phrases = builder.store.memoise(kinds.REPLICATION.key(both, kinds.PHRASES.version), of_phrases)
    if not isinstance(ours, BuiltCorpus):
        return Replication(theirs.name, theirs.labels, design, {"phrase": phrases})
    forest, tested = ours.senses.forest, ours.senses.tested

    def of_senses() -> Figures:
        rows = rows_with_senses(other.opened)
        with Spool(theirs.texts, lexicon, rows, builder.embedder.of_corpus) as spool:
            spool.fill(progress)
            leaf_of = forest.routers.assign(lexicon, spool.of_word, "descend")
        of_splits = sense_pairs(forest, leaf_of, lexicon, design)
        pairs = of_splits[np.searchsorted(forest.splits[:, 0], tested.nodes)]
        return replicate(tested.figures.label, pairs, design, matches)

    choices = [ours.encoder, other.opened.settings.use_middle, *sample_key(other.opened)]
    key = kinds.REPLICATION.key(both, kinds.SENSE_TESTS.version, forest.digest, choices)
    senses = builder.store.memoise(key, of_senses)
    builder.store.settle()
    return Replication(theirs.name, theirs.labels, design, {"phrase": phrases, "sense": senses})


def replicate_search(found: Search, other: Builder) -> Contrast:
    """Give the search's contrast, with the same question's answer in the other corpus beside it."""
    from polite_tui.analysis.contrasts.replication import matching_outcomes

    contrast, ours, theirs = found.require_contrast(), found.scanned, other.scan()
    theirs.corpus.require_outcomes("--cross needs")
    matching_outcomes(ours.corpus, ours.design, theirs.corpus, theirs.design)
    if any(selection.needs(ours) is BuiltCorpus for selection in found.selections):
        raise PoliteError(
            "A cluster or a sense belongs to one corpus. `contrasts --cross` replicates senses."
        )
    label = label_named(theirs.corpus.labels, contrast.label) if len(ours.corpus.labels) > 2 else None
    return replace(
        contrast, cross=search(theirs, found.selections, label).contrast, cross_corpus=theirs.corpus.name
    )
