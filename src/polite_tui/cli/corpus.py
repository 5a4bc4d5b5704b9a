"""Commands about a whole corpus: opening, building, saving and reporting it, and the cache."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from polite_tui.analysis.classify.accuracy import evaluation_warnings
from polite_tui.analysis.settings import TreeKind
from polite_tui.cli.launch import launch
from polite_tui.cli.options import CORPUS_HELP, AsJson, Force, Output, StyleSize, command
from polite_tui.cli.output import deliver, open_study, show, warn, write_json
from polite_tui.export.formats import Exportable, Tables, require_suffix
from polite_tui.present.records import corpus_record, evaluation_record, sample_record
from polite_tui.present.summaries import evaluation_tables, strategies_table
from polite_tui.present.tables import harmless
from polite_tui.present.wording import about_corpus, columns_table, joined
from polite_tui.study import USUAL_ROWS, FigureName, Recipe, Study, open_store
from polite_tui.style import VectorsFile

cache = typer.Typer(help="Inspect or empty the cache.", no_args_is_help=True, rich_markup_mode=None)


@command
def explore(
    options: dict[str, Any],
    corpus: Annotated[list[str] | None, Argument(help=f"{CORPUS_HELP} Default: the last one.")] = None,
    named: Annotated[list[str] | None, Option("--corpus", "-c", hidden=True)] = None,
    vectors: Annotated[Path | None, Option(help="Style vectors in word2vec format.")] = None,
    style_size: StyleSize = None,
) -> None:
    """Open the explorer. The word `explore` may be left out."""
    launch([*(corpus or []), *(named or [])], options, VectorsFile(vectors, style_size))


@command
def info(recipe: Recipe, as_json: AsJson = False) -> None:
    """Say how a corpus is read, what each column is used for, and which rows are skipped. Loads no model."""
    study = Study.open(recipe, warn)
    corpus = study.as_read.but(language=str(study.settings.language))
    if as_json:
        write_json(corpus_record(corpus))
    else:
        lines = list(map(harmless, about_corpus(corpus)))
        blank = lines.index("")
        show("\n".join(lines[: blank + 1]), columns_table(corpus), "\n".join(lines[blank:]))


@command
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
    start, study = time.perf_counter(), open_study(recipe)
    if save_scorer:
        study.corpus.require_training("A scorer needs")
    study.build(scheduler=scheduler)
    if save_scorer:
        study.save_scorer(save_scorer, overwrite=True)
        warn(str(save_scorer), "Wrote")
    leaves = "senses" if study.corpus.untrainable else "clusters"
    routers = study.senses.forest.routers if study.corpus.untrainable else study.model.routers
    words, clusters, embedded = len(routers.words), routers.cluster_count, study.embedder.embedded
    seconds = round(time.perf_counter() - start, 2)
    if as_json:
        record = {"words": words, "clusters": clusters, "embedded": embedded, "seconds": seconds}
        write_json(record | sample_record(study.sample))
    else:
        show(f"{words:,} words in {clusters:,} {leaves}. Embedded {embedded:,} texts; took {seconds:.1f} s.")


@command
def save(
    study: Study,
    recipe: Recipe,
    output: Annotated[Path, Option("--output", "-o", metavar="NAME.study", help="`-c NAME.study` opens it.")],
    force: Force = False,
) -> None:
    """Save the options, the design, your notes and your codes as one file. Loads no model."""
    study.save(output, overwrite=True)
    names = [Path(path).name for path in recipe.paths]
    warn(f"{output}. Hand it on with {joined(names)}." if names else str(output), "Wrote")


@command
def strategies(study: Study) -> Exportable:
    """Show how often each politeness strategy occurs, and with which labels. Loads no model."""
    shares = study.strategy_shares()
    records = [{"name": row.name, "n": row.n, "shares": row.shares} for row in shares]
    return Tables([strategies_table(study.corpus, shares)], records)


@command
def evaluate(
    study: Study,
    cross: Annotated[
        str | None, Option(metavar="CORPUS", help="Also test on this corpus's test set.")
    ] = None,
    folds: Annotated[int, Option(metavar="K", help="Also cross-validate, with new trees in each fold.")] = 0,
    fine_tune: Annotated[bool, Option("--fine-tune", help="Also fine-tune the encoder. Slow.")] = False,
) -> Exportable:
    """Train every classifier and measure its accuracy."""
    result, corpus = study.evaluate(cross, folds, fine_tune), study.sample.corpus
    for warning in evaluation_warnings(corpus):
        warn(warning)
    return Tables(
        evaluation_tables(corpus, result), evaluation_record(corpus, result) | sample_record(study.sample)
    )


@command
def report(
    study: Study,
    output: Output = None,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="The page's heading. By default it names the corpus.")
    ] = None,
    description: Annotated[
        str | None, Option(metavar="TEXT", help="Say what the corpus is, and what its score or label means.")
    ] = None,
    sentences: Annotated[
        bool, Option("--sentences/--no-sentences", help="Leave them out for a confidential corpus.")
    ] = True,
    column: Annotated[
        list[str] | None, Option(metavar="NAME", help="Show this column beside each sentence. Repeatable.")
    ] = None,
    by: Annotated[list[str] | None, Option(metavar="COLUMN", help="Compare its groups. Repeatable.")] = None,
    force: Force = False,
) -> None:
    """Write one HTML page: the main findings, your marked ones, contrasts, accuracy and methods."""
    if output:
        require_suffix(output, ".html")
    deliver(study.page(title, description, sentences, column or (), by or ()), output)


@command
def figure(
    study: Study,
    name: Annotated[
        FigureName, Argument(help="A word's tree or map, the strongest contrasts, the overview, or a trend.")
    ],
    word: Annotated[str, Argument(help="The word, or a trend's query.", show_default=False)] = "",
    output: Output = None,
    kind: Annotated[TreeKind, Option(help="Of the tree or the map.")] = "gain",
    rows: Annotated[int, Option(min=1, help="Of a forest plot or the overview.")] = USUAL_ROWS,
    by: Annotated[str | None, Option(metavar="COLUMN", help="Of a trend. Default: the dates.")] = None,
    grey: Annotated[bool, Option("--grey", "--gray", help="Without colour.")] = False,
    force: Force = False,
) -> None:
    """Draw a figure for a paper, as SVG."""
    if output:
        require_suffix(output, ".svg")
    deliver(study.figure(name, word, kind=kind, rows=rows, by=by, grey=grey), output)


@cache.command("info")
def cache_info(as_json: AsJson = False) -> None:
    """Show where the cache is, and what it holds."""
    store = open_store(warn)
    entries, size = store.entries(), store.size()
    if as_json:
        write_json({"folder": str(store.folder), "bytes": size, "limit": store.limit, "entries": entries})
    else:
        show(
            f"{store.folder}: {size / 1e6:,.1f} MB of at most {store.limit / 1e6:,.0f} MB",
            *(f"{n:>9,} {kind}" for kind, n in sorted(entries.items())),
        )


@cache.command()
def clear(as_json: AsJson = False) -> None:
    """Empty the cache. Marks, notes and codes are kept."""
    removed = open_store(warn).clear()
    if as_json:
        write_json({"removed": removed})
    else:
        show(f"Removed {removed:,} entries.")
