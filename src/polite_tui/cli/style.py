"""The `style` commands."""

import os
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import digest_of, refuse_to_replace_input, writing
from polite_tui.analysis.reading.named import NAMED_CORPORA, named_files
from polite_tui.analysis.settings import QUICK_MODEL, Settings
from polite_tui.analysis.style.enrich import read_seeds
from polite_tui.analysis.style.evaluation import read_classes, read_pairs, score_classes, score_pairs
from polite_tui.analysis.style.formats import TEXT_SUFFIXES, extras_path, pack_extras, write_word2vec
from polite_tui.analysis.style.options import Mode, Training
from polite_tui.cli.options import AsJson, Force, StyleSize
from polite_tui.cli.output import check_output, show, warn, write, write_json
from polite_tui.export.formats import to_markdown
from polite_tui.folders import corpora_folder
from polite_tui.present.summaries import neighbors_tables
from polite_tui.present.tables import Cell, Table
from polite_tui.study import Recipe
from polite_tui.style import VectorsFile
from polite_tui.style_training import Enrichment, smallness_warning, train_style
from polite_tui.tui.draw.verdict import formality_line

style = typer.Typer(help="Style-sensitive word vectors.", no_args_is_help=True, rich_markup_mode=None)
VectorsPath = Annotated[
    Path | None, Option(help="A word2vec file, or japanese. Default: the built-in vectors.")
]


@style.command()
def neighbors(
    word: str,
    vectors: VectorsPath = None,
    style_size: StyleSize = None,
    count: Annotated[int, Option("--count", "-n", min=1, help="Neighbours in each list.")] = 10,
    markdown: Annotated[bool, Option("--markdown", help="Write a Markdown table.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a word's ladder of synonyms, and the words nearest in style and in meaning."""
    opened = VectorsFile(vectors, style_size).open(word)
    found = opened.neighbors(word, count)
    if as_json:
        write_json(asdict(found))
    elif markdown:
        write(to_markdown(neighbors_tables(found, opened)))
    else:
        show(*neighbors_tables(found, opened))


@style.command()
def formality(
    texts: list[str], vectors: VectorsPath = None, style_size: StyleSize = None, as_json: AsJson = False
) -> None:
    """Show how formal each text is, word by word."""
    opened = VectorsFile(vectors, style_size).open()
    for found in map(opened.formality, texts):
        if as_json:
            write_json(asdict(found))
        else:
            show(formality_line(found))


@style.command()
def train(
    files: Annotated[list[str], Argument(help="One utterance a line (plain, .gz, .xz), or a corpus's name.")],
    output: Annotated[
        Path, Option("--output", "-o", help="word2vec binary; text if it ends in .txt or .vec.")
    ],
    mode: Annotated[Mode, Option(help="The two-part model, or a baseline.")] = Training.mode,
    size: Annotated[int, Option(help="Dimensions of both halves together.")] = Training.size,
    epochs: int = Training.epochs,
    window: Annotated[int, Option(help="How far the near context reaches.")] = Training.window,
    negatives: int = Training.negatives,
    min_count: int = Training.min_count,
    threads: Annotated[int | None, Option(help="Default: all cores. One thread is reproducible.")] = None,
    seed: int = Training.seed,
    pretokenized: Annotated[bool, Option("--pretokenized", help="Split at spaces only.")] = False,
    endings: Annotated[
        int, Option(help="Merge this many frequent sentence-final phrases.")
    ] = Training.endings,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The files' encoding, if not UTF-8.")] = None,
    add_meaning: Annotated[
        bool, Option("--add-meaning", help="Add an encoder's meaning, a scale of formality and ladders.")
    ] = False,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="The encoder for --add-meaning. Default: MiniLM, for English."),
    ] = None,
    seeds: Annotated[
        Path | None, Option(help="Pairs for a scale of your own: the low word, then the high one.")
    ] = None,
    axis: Annotated[str | None, Option(metavar="LOW,HIGH", help="Names for the ends of that scale.")] = None,
    wordnet: Annotated[Path | None, Option(help="WordNet's folder, for better English ladders.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Train style vectors."""
    start = time.perf_counter()
    training = Training(
        mode=mode,
        size=size,
        epochs=epochs,
        window=window,
        negatives=negatives,
        min_count=min_count,
        seed=seed,
        threads=(os.cpu_count() or 1) if threads is None else threads,
        pretokenized=pretokenized,
        endings=endings,
    )
    inputs = [Path(name) for name in files if name not in NAMED_CORPORA]
    inputs += [
        file for name in files if name in NAMED_CORPORA for file in named_files(name, corpora_folder())
    ]
    inputs += [Path(each).expanduser() for each in (seeds, wordnet, model) if each]
    check_output(output, force, inputs)
    enrichment = _enrichment(model or (QUICK_MODEL if add_meaning else None), seeds, axis, wordnet)
    if enrichment and not training.style_size:
        raise PoliteError("--add-meaning and --seeds need a style half, which only --mode separated has.")
    if enrichment:
        refuse_to_replace_input(extras_path(output), inputs)
    # The output is opened first, so that a wrong folder does not cost a whole training.
    with writing(output) as file:
        sources = [Recipe(name).read() if name in NAMED_CORPORA else Path(name) for name in files]
        trained = train_style(sources, training, warn, encoding)
        words = trained.words
        write_word2vec(file, words, trained.matrix, as_text=output.suffix.lower() in TEXT_SUFFIXES)
        extras = enrichment.extras(words, trained.matrix, warn) if enrichment else None
    if extras:
        with writing(extras_path(output)) as file:
            file.write(pack_extras(replace(extras, of_vectors=digest_of(output))))
        warn(f"{extras_path(output)}. Keep it beside the vectors.", "Wrote")
    if warning := smallness_warning(trained):
        warn(warning)
    tokens, seconds = int(trained.counts.sum()), round(time.perf_counter() - start, 2)
    if as_json:
        write_json(
            {"words": len(words), "tokens": tokens, "seconds": seconds, "style_size": training.style_size}
        )
    else:
        show(f"Wrote {len(words):,} vectors to {output}, from {tokens:,} tokens in {seconds:.0f} s.")
        if not training.style_size:
            show("A baseline has one space, not two halves: read it with --style-size 0.")


def _enrichment(
    model: str | None, seeds: Path | None, axis: str | None, wordnet: Path | None
) -> Enrichment | None:
    if axis and not seeds:
        raise PoliteError("--axis names the scale that --seeds makes. Give --seeds too.")
    if wordnet and not model:
        raise PoliteError("--wordnet is for ladders, which need --add-meaning.")
    if not (model or seeds):
        return None
    encoders = [Settings(model=model, layers="1")] if model else []
    if seeds is None:
        return Enrichment(encoders=encoders, wordnet=wordnet)
    low, _, high = map(str.strip, (axis or "low,high").partition(","))
    if not (low and high) or "," in high:
        raise PoliteError("--axis takes two names, the low end first: lay,technical.")
    return Enrichment(encoders=encoders, seeds=read_seeds(seeds), ends=(low, high), wordnet=wordnet)


@style.command()
def evaluate(
    vectors: VectorsPath = None,
    style_size: StyleSize = None,
    pairs: Annotated[Path | None, Option(help="Two words and a rating on each row.")] = None,
    classes: Annotated[Path | None, Option(help="A word and its class on each row.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score each half against rated word pairs, or against word classes."""
    if not (pairs or classes):
        raise PoliteError("Give --pairs, --classes or both to evaluate against.")
    rated, classed = read_pairs(pairs) if pairs else [], read_classes(classes) if classes else {}
    words = [*(word for word, *_ in rated), *classed]
    opened = VectorsFile(vectors, style_size).open(words[len(words) // 2] if words else "")
    scores: dict[str, dict[str, float]] = {}
    for half, space in (("style", opened.style), ("meaning", opened.meaning)):
        scores[half] = asdict(score_pairs(opened, space, rated)) if pairs else {}
        scores[half] |= asdict(score_classes(opened, space, classed)) if classes else {}
    if as_json:
        write_json(scores)
    else:
        rows: list[list[Cell]] = [
            [half, *(f"{v:.3f}".removesuffix(".000") for v in s.values())] for half, s in scores.items()
        ]
        show(Table(f"Scores of {opened.name}", ["half", *(f">{name}" for name in scores["style"])], rows))
