"""How a cell and a column's name are compared, whatever their spacing, case or Unicode form."""

import re
import unicodedata


def column_key(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def bare_key(name: str) -> str:
    """Give a column's key without the `meta.` that ConvoKit puts before its name."""
    return column_key(name.removeprefix("meta."))


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b").replace("\r\n", "\n"))


def words_of_title(name: str) -> list[str]:
    """`meta.userID2` has the words meta, user and id."""
    return [word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
