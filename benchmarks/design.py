"""What the design that is read from the columns makes of noise, and what it costs. No option is given."""

import warnings

import numpy as np
import pandas

import polite_tui
from tests import designs
from tests.support import SHARED

RUNS, RANDOM_COLUMNS = 100, 20


def eleven_designs():
    warnings.simplefilter("ignore")
    for name, design in designs.DESIGNS.items():
        words, phrases = np.sum([designs.confirms(designs.table_of(design, seed)) for seed in range(RUNS)], 0)
        found, effect = np.mean([_planted(design, seed) for seed in range(RUNS)], axis=0)
        row = f"of {RUNS} runs, {words} confirm a word and {phrases} a phrase"
        yield name, f"{row}; a planted 0.4 is confirmed in {found:.0%}, as {effect:.2f}", "", ""


def _planted(design, seed):
    study = polite_tui.from_frame(designs.table_of(design, seed, planted=True))
    listed = study.contrasts(kind="phrase", word=designs.PLANTED, unconfirmed=True)
    (found,) = (each for each in listed if each.a.name == designs.PLANTED)
    return found.confirmed, found.effect


def headlines():
    names = {"headline": "text", "click_rate": "score"}
    table, rng = (
        pandas.read_csv(SHARED / "upworthy/headlines.csv").rename(columns=names),
        np.random.default_rng(0),
    )
    shuffles = (table.groupby("test")["score"].transform(rng.permutation) for _ in range(RUNS))
    words, phrases = np.sum([designs.confirms(table.assign(score=each)) for each in shuffles], axis=0)
    yield (
        "Headlines, shuffled within tests",
        f"of {RUNS} runs, {words} confirm a word and {phrases} a phrase",
        "",
        "",
    )


def added_columns():
    rows, rng = pandas.read_csv(SHARED / "stanford/wikipedia.annotated.csv"), np.random.default_rng(0)
    table = pandas.DataFrame({"text": rows["Request"], "score": rows["Normalized Score"]})
    plain = {each.a.name for each in designs.contrasts_in(table)}

    def lost(**column):
        return len(plain - {each.a.name for each in designs.contrasts_in(table.assign(**column))}) / len(
            plain
        )

    thanks = np.where(table["text"].str.contains("thank", case=False), "positive", "neutral")
    yield "Wikipedia with an annotation", f"{lost(c1=thanks):.1%} of its contrasts are lost", "", ""
    yield "Wikipedia with a second rating", f"{lost(c1=rows['Score1']):.1%} are lost", "", ""
    for values in (2, 5, 30, 1000):
        shares = [
            lost(c1=designs.named(rng.integers(values, size=len(table)))) for _ in range(RANDOM_COLUMNS)
        ]
        yield (
            f"Wikipedia with {values} random names",
            f"{np.mean(shares):.1%} are lost, at most {max(shares):.1%}",
            "",
            "",
        )
