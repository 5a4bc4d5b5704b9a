"""Finding one of the columns that a corpus has beside its text and its label."""

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import CorpusError


def column_named(corpus: Corpus, name: str) -> str:
    """The name may differ in case and spacing, and may leave out ConvoKit's `meta.`."""
    if name in corpus.columns:
        return name
    found = [each for each in corpus.columns if column_key(name) in _keys_of(each)]
    if len(found) == 1:
        return found[0]
    cause = f"Several columns are called {name!r}." if found else f"There is no column {name!r}."
    listed = ", ".join(map(repr, corpus.columns)) or "none"
    raise CorpusError(f"{cause} Beside the text and the label there are: {listed}.")


def _keys_of(column: str) -> tuple[str, str]:
    return column_key(column), column_key(column.removeprefix("meta."))
