"""Answers in words that have an order, such as "Strongly disagree" to "Strongly agree"."""

import re
from collections.abc import Sequence

_LADDERS = (
    "never, almost never, very rarely, rarely, seldom, occasionally, sometimes, often, frequently, "
    "very often, usually, almost always, always",
    "terrible, very poor, very bad, poor, bad, below average, fair, ok, okay, average, above average, good, "
    "very good, great, excellent",
    "none, very low, low, medium, moderate, high, very high",
)
_DEGREES = (
    *("not at all", "not very", "slightly", "a little", "a bit", "somewhat", "mildly"),
    *("moderately", "fairly", "rather", "quite", "mostly", ""),
    *("very", "strongly", "highly", "definitely", "extremely", "completely", "totally"),
)
_DEGREE = re.compile(rf"({'|'.join(filter(None, _DEGREES))})?\b ?(.*?)(?: (strongly|somewhat|slightly))?")
_NEGATED = re.compile(r"(?:dis|un|im|in|not )(.+)")
_OPPOSITES = {"rude": "polite", "negative": "positive", "bad": "good", "difficult": "easy", "cold": "warm"}
_MIDDLE = re.compile(r"neutral|undecided|neither\b.*")
_NUMBERED = re.compile(r"([-+]?\d+) ?(?:[-–=:.)(] ?[^\W\d].*|stars?|(?:/|out of) ?\d+)|\D+\(([-+]?\d+)\)")


def number_in(answer: str) -> float | None:
    """Read `1 - Very rude`, `Very rude (1)` or `4 stars`."""
    match = _NUMBERED.fullmatch(answer.replace("−", "-"))
    return float(match[1] or match[2]) if match else None


def ranks_of(answers: Sequence[str], levels: Sequence[str] = ()) -> dict[str, int]:
    """Rank, from 1, as many of these lower-case answers as the user's levels or one usual scale has."""
    given = {level.casefold(): rank for rank, level in enumerate(levels, start=1)}
    if len(found := {answer: given[answer] for answer in answers if answer in given}) >= 2:
        return found
    scales = [_on_ladder(answers, ladder.split(", ")) for ladder in _LADDERS] + _by_degrees(answers)
    best = max(scales, key=len)
    return best if len(best) >= 3 else {}


def _on_ladder(answers: Sequence[str], ladder: list[str]) -> dict[str, int]:
    return {step: rank for rank, step in enumerate(filter(answers.__contains__, ladder), start=1)}


def _by_degrees(answers: Sequence[str]) -> list[dict[str, int]]:
    """Give a scale for each quality, such as `satisfied`, that the answers grade or deny."""
    places: dict[str, dict[str, int]] = {}
    for answer in answers:
        if (match := _DEGREE.fullmatch(answer)) and not _MIDDLE.fullmatch(answer):
            quality, place = match[2], _DEGREES.index(match[1] or match[3] or "") + 1
            places.setdefault(quality, {})[answer] = place
            negated = _NEGATED.fullmatch(quality)
            if opposite := _OPPOSITES.get(quality) or (negated and negated[1]):
                places.setdefault(opposite, {})[answer] = -place
    scales = []
    for place_of in places.values():
        steps = set(place_of.values())
        if min(steps) < 0 < max(steps):  # It has two poles, and keeps a step that nobody happened to choose.
            place_of |= dict.fromkeys(filter(_MIDDLE.fullmatch, answers), 0)
            steps = {sign * place for place in place_of.values() for sign in (-1, 1)}
        if min(steps) >= 0 or max(steps) > 0:
            scales.append({answer: sorted(steps).index(place) + 1 for answer, place in place_of.items()})
    return scales
