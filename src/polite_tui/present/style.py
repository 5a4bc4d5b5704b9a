"""The tables of a word's ladder and neighbours."""

from itertools import zip_longest

from polite_tui.analysis.style.vectors import Listed, Neighbors, StyleVectors
from polite_tui.present.tables import Cell, Table

ONLY_A_LADDER = "A phrase has a ladder, but no neighbours."


def place_on_scale(place: float) -> str:
    return f"{round(place, 1) + 0:+.1f}".replace("-", "−")


def no_ladder(word: str) -> str:
    return f"No word is near enough to {word!r} in meaning to stand on a ladder."


def neighbors_tables(found: Neighbors, vectors: StyleVectors) -> list[Table]:
    columns = ["same style", ">cosine", "same meaning", ">cosine", "same meaning, other style", ">gap"]
    lists = [_with_figures(each) for each in (found.style, found.meaning, found.other_style)]
    notes = [f"From {vectors.name}. The gap is the meaning cosine less the style cosine."]
    title = f"Neighbours of {found.word}"
    if vectors.lacks:
        notes.append(vectors.lacks)
    if found.formality is None:
        return [Table(title, columns, _side_by_side(lists), notes)]
    halves = Table(f"{title} in each half", columns, _side_by_side(lists), notes)
    low, high = found.scale
    ladder = [[f"▸ {word}" if word == found.word else word, place_on_scale(at)] for word, at in found.ladder]
    register = [[word, place_on_scale(at)] for word, at in found.register]
    notes = [
        f"{found.word}: {place_on_scale(found.formality)} from {low} (−) to {high} (+). "
        "Zero is ordinary text, and the unit a standard deviation of the vocabulary."
    ]
    if not (ladder or vectors.lacks):
        notes.append(no_ladder(found.word))
    columns = ["ladder", f">{high}", "same register", f">{high}"]
    if found.word in vectors.extras.phrases:
        return [Table(title, columns[:2], _side_by_side([ladder]), [*notes, ONLY_A_LADDER])]
    return [Table(title, columns, _side_by_side([ladder, register]), notes), halves]


def _with_figures(listed: Listed) -> list[list[str]]:
    return [[word, f"{figure:.2f}"] for word, figure in listed]


def _side_by_side(lists: list[list[list[str]]]) -> list[list[Cell]]:
    return [[cell for pair in row for cell in pair] for row in zip_longest(*lists, fillvalue=["", ""])]
