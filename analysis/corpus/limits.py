"""How large a corpus may be. Past these, a refusal is kinder than an hour's wait."""

from polite_tui.analysis.errors import CorpusError

MAX_CHARACTERS = 100_000
MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000
MAX_LABELS = 50
MAX_BYTES = 1 << 29


def check_length(text: str, where: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise CorpusError(
            f"{where} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Split it into parts."
        )


def check_size(name: str, *, size: int = 0, rows: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES:
        raise CorpusError(
            f"{name} unpacks to more than the limit of {MAX_BYTES >> 20} MiB. Use a part of it."
        )
    if rows > MAX_ROWS:
        raise CorpusError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Use a part of it.")
    if cells > MAX_CELLS:
        raise CorpusError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Use a part of it.")
