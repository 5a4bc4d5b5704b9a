"""How a cell and a column's name are compared, whatever their spacing, case or Unicode form."""

import re
import unicodedata


def column_key(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b").replace("\r\n", "\n"))
