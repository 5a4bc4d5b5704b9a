"""The errors that a user can cure."""

import warnings


class PoliteError(Exception):
    """A mistake in the input or the set-up. The message names the cause and the cure."""


class CorpusError(PoliteError):
    """A corpus cannot be found, read or used."""


class QueryError(PoliteError):
    """A query cannot be understood, or takes too long."""

    def __init__(self, problem: str, query: str = "", place: int = 0) -> None:
        super().__init__(f"In the query “{query}”, at character {place + 1}: {problem}")
        self.problem, self.query, self.place = problem, query, place


class ModelError(PoliteError):
    """An encoder cannot be found, loaded or run as asked."""


class UnknownWordError(PoliteError):
    """A word has no tree or no vector."""


def warn_caller(message: str) -> None:
    """In Python, a notice is a warning."""
    warnings.warn(message, stacklevel=4)
