"""How often coordination and `p_differs` find what is not there, and what they make of what is."""

import warnings

import numpy as np

import polite_tui
from tests.talks import coordination_in, talks, teams

RUNS = 100


def coordination():
    warnings.simplefilter("ignore")
    for name, how in (
        ("replies match in length", {"matching": True}),
        ("pairs share a style", {"shared_style": 0.15}),
    ):
        found = sum(any(row.confirmed for row in coordination_in(talks(seed, **how))) for seed in range(RUNS))
        yield f"No echo, but {name}", f"{found} of {RUNS} runs confirm any", "", ""
    for name, style in (("", 0), (", and pairs share a style", 0.15)):
        runs = [coordination_in(talks(seed, echo=0.15, shared_style=style)) for seed in range(RUNS // 5)]
        own, other = (
            np.mean(
                [row.effect for run in runs for row in run if (row.replier, row.marker) == (role, "articles")]
            )
            for role in ("guest", "host")
        )
        yield f"An echo of 15 points{name}", f"{100 * own:.1f}, and {100 * other:.1f} the other way", "", ""


def differing():
    warnings.simplefilter("ignore")
    for name, effects in (
        ("only in their level", (0.4, 0.4, 0.4)),
        ("in the effect, by 0.6", (0.7, 0.4, 0.1)),
    ):
        p = [
            polite_tui.from_frame(teams(seed, effects)).compare("please", by="team").p_differs
            for seed in range(RUNS)
        ]
        yield (
            f"Groups differ {name}",
            f"{sum(each <= 0.05 for each in p)} of {RUNS} runs say that it differs",
            "",
            "",
        )
