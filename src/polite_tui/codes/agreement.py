"""How far two coders agree, and how far the product's suggestions agree with the user."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from polite_tui.analysis.errors import PoliteError
from polite_tui.codes.book import Codebook, Given, Item


@dataclass(frozen=True)
class Agreement:
    n: int
    """Both coders have coded this many items."""
    agreement: float
    kappa: float | None
    """Cohen's κ is undefined when both have used one code alone."""
    disagreements: list[tuple[Item, str, str]]
    """Each has the user's code, and then the other coder's."""


def agreement_with(book: Codebook, theirs: Mapping[Item, Given]) -> Agreement:
    from sklearn.metrics import cohen_kappa_score

    ours = book.given()
    both = [(item, ours[item].code, theirs[item].code) for item in sorted(ours.keys() & theirs.keys())]
    if not both:
        raise PoliteError(
            f"None of the file's {len(theirs):,} codes is on an item that you have coded, "
            "so there is no agreement to measure. Both of you must code the same lines and spans."
        )
    _, first, second = zip(*both, strict=True)
    kappa = float(cohen_kappa_score(first, second)) if len({*first, *second}) > 1 else None
    disagreements = [each for each in both if each[1] != each[2]]
    return Agreement(len(both), 1 - len(disagreements) / len(both), kappa, disagreements)


@dataclass(frozen=True)
class Checks:
    """The user has coded some items that were drawn at random, without seeing what was suggested."""

    code: str
    checked: int
    coded: int
    """The user gave the code to this many of them."""
    suggested: int
    both: int

    @classmethod
    def of(cls, code: str, given: Iterable[Given]) -> "Checks":
        checks = [(each.code == code, each.guess == code) for each in given if is_check(each)]
        coded, suggested = sum(mine for mine, _ in checks), sum(guessed for _, guessed in checks)
        return cls(code, len(checks), coded, suggested, checks.count((True, True)))

    @property
    def agreed(self) -> int:
        """In this many, the user and the product agree on whether the code applies."""
        return self.checked - self.coded - self.suggested + 2 * self.both


def is_check(given: Given) -> bool:
    return given.how == "random" and given.guess is not None
