"""Eleven ways in which real texts get scores that no wording has caused. The headers give nothing away.

The tests and the benchmark share them. Each gives the texts, their scores and the other columns.
"""

import csv
import warnings
from datetime import date, timedelta
from functools import cache

import numpy as np

import polite_tui
from tests.support import SHARED

TEXTS, PLANTED, PLANTED_TEXTS = 1500, "prithee", 100
PLANTED_EFFECT = 0.4


@cache
def requests(name="wikipedia"):
    with open(SHARED / f"stanford/{name}.annotated.csv", newline="", encoding="utf-8") as file:
        return sorted({row["Request"] for row in csv.DictReader(file)})


def drawn(rng, count=TEXTS, name="wikipedia"):
    """They come in alphabetical order, so neighbours open alike."""
    return [requests(name)[at] for at in np.sort(rng.choice(len(requests(name)), count, replace=False))]


def with_pet_words(rng, texts, group_of, share):
    pets = (f" word{group}x" if rng.random() < share else "" for group in group_of)
    return [text + pet for text, pet in zip(texts, pets, strict=True)]


def levels(rng, group_of, spread):
    return rng.normal(0, spread, max(group_of) + 1)[group_of]


def named(group_of):
    return [f"k{group}" for group in group_of]


def dates(days):
    return [str(date(2021, 1, 1) + timedelta(int(day))) for day in days]


def no_structure(rng):
    return drawn(rng), rng.normal(size=TEXTS), []


def speakers(rng):
    speaker_of = rng.integers(30, size=TEXTS)
    texts = with_pet_words(rng, drawn(rng), speaker_of, 0.5)
    return texts, rng.normal(levels(rng, speaker_of, 0.7), 0.8), [named(speaker_of)]


def length(rng):
    texts = drawn(rng)
    words = np.array([len(text.split()) for text in texts])
    return texts, rng.normal(0.5 * (words - words.mean()) / words.std(), 0.9), []


def sources(rng):
    source_of = np.arange(TEXTS) // (TEXTS // 2)
    texts = drawn(rng, TEXTS // 2) + drawn(rng, TEXTS // 2, "stack-exchange")
    return texts, rng.normal(0.8 * source_of), [named(source_of)]


def dialogues(rng):
    dialogue_of = np.arange(TEXTS) // 5
    texts = with_pet_words(rng, drawn(rng), rng.integers(60, size=300)[dialogue_of], 0.7)
    return texts, levels(rng, dialogue_of, 1), [named(dialogue_of)]


def threads(rng):
    thread_of = np.arange(TEXTS) // 5
    texts = with_pet_words(rng, drawn(rng), rng.integers(60, size=300)[thread_of], 0.7)
    return texts, rng.normal(levels(rng, thread_of, 0.7), 0.8), [named(thread_of)]


def topics(rng):
    thread_of, topic_of = np.arange(TEXTS) // 5, np.arange(TEXTS) // 100
    scores = rng.normal(levels(rng, thread_of, 0.5) + levels(rng, topic_of, 0.5), 0.8)
    return with_pet_words(rng, drawn(rng), topic_of, 0.3), scores, [named(thread_of), named(topic_of)]


def raters(rng):
    rater_of = rng.integers(12, size=30)[np.arange(TEXTS) // 50]
    return drawn(rng), rng.normal(levels(rng, rater_of, 0.7), 0.8), [named(rater_of)]


def rewrites(rng):
    """A rewrite keeps the first half of its original, and takes the second from another text."""
    pair_of, texts = np.arange(TEXTS) // 2, []
    for original, other in np.reshape(rng.permutation(drawn(rng)), (-1, 2)).tolist():
        words, others = original.split(), other.split()
        texts += [original, " ".join(words[: len(words) * 2 // 3] + others[len(others) * 2 // 3 :])]
    return texts, rng.normal(levels(rng, pair_of, 0.9), 0.5), [named(pair_of)]


def drift(rng):
    days = (np.arange(TEXTS) * 1095 / TEXTS + rng.normal(0, 60, TEXTS)).clip(0, 1094)
    return drawn(rng), rng.normal(1.5 * days / 1095, 0.9), [dates(days)]


def wave(rng):
    in_year = (np.arange(TEXTS) * 365 / TEXTS + rng.normal(0, 20, TEXTS)) % 365
    days = in_year + 365 * rng.integers(3, size=TEXTS)
    return drawn(rng), rng.normal(0.6 * np.sin(2 * np.pi * in_year / 365), 0.9), [dates(days)]


DESIGNS = {
    "No structure": no_structure,
    "30 speakers, each with a level and a pet word": speakers,
    "The score follows length": length,
    "Two sources with different means": sources,
    "One outcome for each dialogue": dialogues,
    "Threads with a level each": threads,
    "Topics above threads": topics,
    "Lenient raters, who rate in batches": raters,
    "An original and its rewrite": rewrites,
    "A drift over three years": drift,
    "A yearly wave": wave,
}


def table_of(design, seed, *, planted=False):
    rng = np.random.default_rng([seed, list(DESIGNS.values()).index(design)])
    texts, scores, others = design(rng)
    if planted:
        rows = rng.choice(TEXTS, PLANTED_TEXTS, replace=False)
        is_raised = np.isin(np.arange(TEXTS), rows)
        if design is dialogues:  # All turns of a dialogue keep their one outcome.
            is_raised = np.isin(others[0], np.take(others[0], rows))
        scores = scores + PLANTED_EFFECT * is_raised
        for row in rows:
            texts[row] += f" {PLANTED}"
    return {"text": texts, "score": scores.tolist()} | {f"c{at}": each for at, each in enumerate(others, 1)}


def contrasts_in(table, **options):
    with warnings.catch_warnings(action="ignore"):
        return polite_tui.from_frame(table, **options).contrasts(kind="phrase", punctuation=True)


def confirms(table, **options):
    """Say whether a word is confirmed, and whether a phrase is."""
    sizes = [len(each.a.name.split()) for each in contrasts_in(table, **options)]
    return 1 in sizes, max(sizes, default=0) > 1
