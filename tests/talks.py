"""Made-up conversations and groups, with a known echo or effect or with none."""

import numpy as np

import polite_tui

MARKERS = ("the", "is", "and", "very", "it", "you", "of", "some")
FILLERS = ("tent", "river", "bread", "stone", "apple", "cloud", "paper", "chair", "road", "lamp")


def _turn(rng, length, has):
    words = [*(marker for marker, is_there in zip(MARKERS, has, strict=True) if is_there)]
    return " ".join([*words, *rng.choice(FILLERS, max(length - len(words), 1))])


def talks(seed, echo=0.0, matching=False, shared_style=0.0, conversations=200):
    """The guest echoes the host's articles by `echo`. With `matching`, a reply is as long as its turn."""
    rng, rows = np.random.default_rng(seed), []
    for talk in range(conversations):
        style, length, had = rng.normal(0, shared_style, len(MARKERS)), rng.integers(4, 40), False
        for turn in range(10):
            length = int(np.clip(length + rng.integers(-3, 4), 3, 45) if matching else rng.integers(10, 30))
            chances = style + (1 - 0.95**length if matching else 0.4)
            chances[0] += echo * had * (turn % 2)
            has = rng.random(len(MARKERS)) < chances
            had, role = has[0], ("host", "guest")[turn % 2]
            rows.append((_turn(rng, length, has), f"t{talk}", f"{role}{talk}", role))
    return dict(zip(("text", "talk", "who", "role"), map(list, zip(*rows, strict=True)), strict=True))


def coordination_in(table):
    reading = polite_tui.Reading(conversation_column="talk", speaker_column="who")
    return polite_tui.from_frame(table, reading=reading).coordination("role")


def teams(seed, effects=(0.4, 0.4, 0.4), size=900):
    """Each team has a level, a spread and a rate of `please` of its own. Speakers differ too."""
    rng = np.random.default_rng(seed)
    speaker = rng.integers(45, size=size)
    team = speaker % len(effects)
    has = rng.random(size) < 0.15 + 0.1 * team
    scores = (
        team
        + np.take(effects, team) * has
        + rng.normal(0, 0.5, 45)[speaker]
        + rng.normal(0, 0.7 + 0.3 * team)
    )
    texts = [" ".join([*rng.choice(FILLERS, rng.integers(6, 14)), *["please"] * int(each)]) for each in has]
    return {
        "text": texts,
        "score": scores.tolist(),
        "team": [f"team {each}" for each in team],
        "author": [f"s{each}" for each in speaker],
    }
