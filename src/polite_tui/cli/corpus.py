"""Commands about a whole corpus: `info` and `build`."""

import time
from pathlib import Path
from typing import Annotated

from typer import Option

from polite_tui.analysis.classify.scorer import write_scorer
from polite_tui.build.recipe import Recipe
from polite_tui.build.scoring import scorer_of
from polite_tui.cli.options import AsJson, Force, takes_recipe
from polite_tui.cli.output import open_corpus, progress_bar, show, warn, write_json
from polite_tui.present.design_wording import columns_table
from polite_tui.present.records import corpus_record, sample_record
from polite_tui.present.tables import harmless
from polite_tui.present.wording import about_corpus


@takes_recipe
def info(recipe: Recipe, as_json: AsJson = False) -> None:
    """Say how a corpus is read, what each column is used for, and which rows are skipped. Loads no model."""
    with progress_bar() as progress:
        corpus = recipe.read(progress)
    corpus = corpus.but(language=str(recipe.settings.for_language(corpus.language).language))
    for notice in corpus.notices:
        warn(notice)
    if as_json:
        write_json(corpus_record(corpus))
    else:
        lines = list(map(harmless, about_corpus(corpus)))
        blank = lines.index("")
        show("\n".join(lines[: blank + 1]), columns_table(corpus), "\n".join(lines[blank:]))


@takes_recipe
def build(
    recipe: Recipe,
    save_scorer: Annotated[
        Path | None, Option(metavar="FILE", help="Save the classifier, for `score --scorer`.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Embed and grow the trees on this Dask cluster.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Fill the cache: vectors, trees, evidence and classifiers."""
    start = time.perf_counter()
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        if save_scorer:
            builder.opened.corpus.require_training("A scorer needs")
        built = builder.build(progress, scheduler)
        if save_scorer:
            write_scorer(scorer_of(builder, progress), save_scorer)
    if save_scorer:
        warn(str(save_scorer), "Wrote")
    routers = built.model.routers if built.trained else built.senses.forest.routers
    words, clusters, embedded = len(routers.words), routers.cluster_count, builder.embedder.embedded
    seconds = round(time.perf_counter() - start, 2)
    if as_json:
        record = {"words": words, "clusters": clusters, "embedded": embedded, "seconds": seconds}
        write_json(record | sample_record(built.sample))
    else:
        leaves = "clusters" if built.trained else "senses"
        show(f"{words:,} words in {clusters:,} {leaves}. Embedded {embedded:,} texts; took {seconds:.1f} s.")
