"""The errors that a user can cure."""


class PoliteError(Exception):
    """A mistake in the input or the set-up. The message names the cause and the cure."""


class CorpusError(PoliteError):
    """A corpus cannot be found, read or used."""


class ModelError(PoliteError):
    """An encoder cannot be found, loaded or run as asked."""


class UnknownWordError(PoliteError):
    """A word has no tree or no vector."""
