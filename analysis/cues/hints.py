"""A query that finds nothing was often written for another search engine."""

import regex

_ANY_QUALIFIER = regex.compile(r'(?<!\S)\w+:(?:"[^"]*"|\S)+')
_HINTS = (
    (r"(?<!\S)(AND|&&)(?!\S)", "AND is read as a word. For texts that have both, write: could with:please"),
    (r"(?<!\S)OR(?!\S)", "OR is read as a word. For either, write: thanks | thank you"),
    (r"(?<!\S)NOT(?!\S)", "NOT is read as a word. To leave texts out, write: could without:please"),
    (
        r"""(?<!\S)["“„«'‘].+["”“»'’](?!\S)""",
        "Quotation marks are searched for like words. A phrase needs none: could you",
    ),
    (
        r"\.[*+?]|\\[bdsw]|\[.+\]|\(.*\|.*\)|\(\?|\{\d|\w[?+]\w",
        "This looks like a regular expression, which goes between slashes: /thank(s|ed)/",
    ),
)


def hint_for(query: str) -> str | None:
    """Say what a query without hits may have meant."""
    wording = _ANY_QUALIFIER.sub("", query).strip()
    if wording.startswith("/"):
        return None
    return next((hint for pattern, hint in _HINTS if regex.search(pattern, wording)), None)


def cure_for(query: str) -> str:
    return hint_for(query) or "Try a wider query."
