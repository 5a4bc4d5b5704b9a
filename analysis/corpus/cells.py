"""How a cell and a column's name are compared, whatever their spacing, case or Unicode form."""

import math
import re
import unicodedata


def column_key(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b").replace("\r\n", "\n"))


def parse_number(cell: str) -> float | None:
    try:
        # Python would read 1_000 as a number, so an underscore is made invalid.
        number = float(cell.replace("−", "-").replace(",", ".").replace("_", "?"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
