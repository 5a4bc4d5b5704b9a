"""The paper's tables: `strategies` and `evaluate`."""

from typing import Annotated

from typer import Option

from polite_tui.analysis.classify.accuracy import evaluation_warnings, strategy_shares
from polite_tui.build import evaluation
from polite_tui.build.recipe import Recipe
from polite_tui.cli.options import AsJson, takes_recipe
from polite_tui.cli.output import open_corpus, progress_bar, show, warn, write_json
from polite_tui.present.records import evaluation_record, sample_record
from polite_tui.present.summaries import evaluation_tables, strategies_table


@takes_recipe
def strategies(recipe: Recipe, as_json: AsJson = False) -> None:
    """Show how often each politeness strategy occurs, and with which labels. Loads no model."""
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
    corpus = builder.opened.corpus
    corpus.require_training("Unlike `groups`, this table needs")
    shares = strategy_shares(corpus, builder.find_cues().strategies)
    if as_json:
        write_json([{"name": row.name, "n": row.n, "shares": row.shares} for row in shares])
    else:
        show(strategies_table(corpus, shares))


@takes_recipe
def evaluate(
    recipe: Recipe,
    cross: Annotated[
        str | None, Option(metavar="CORPUS", help="Also test on this corpus's test set.")
    ] = None,
    folds: Annotated[int, Option(metavar="K", help="Also cross-validate, with new trees in each fold.")] = 0,
    fine_tune: Annotated[bool, Option("--fine-tune", help="Also fine-tune the encoder. Slow.")] = False,
    as_json: AsJson = False,
) -> None:
    """Train every classifier and measure its accuracy."""
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        other = recipe.for_cross(cross).read(progress, as_in_paper=True) if cross else None
        result = evaluation.evaluate(builder, other, folds, fine_tune, progress)
    sample = builder.opened.sample
    corpus = sample.corpus
    for warning in evaluation_warnings(corpus):
        warn(warning)
    if as_json:
        write_json(evaluation_record(corpus, result) | sample_record(sample))
    else:
        show(*(part for table in evaluation_tables(corpus, result) for part in (table, "")))
