"""`--strip` on a corpus: its texts become the writers' own words, and a column keeps them as written."""

from collections import Counter
from collections.abc import Sequence

from polite_tui.analysis.corpus.suitability import spread_sample
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.reading.own_words import STRIPPABLE, Stripping, left_to_strip
from polite_tui.analysis.reading.sheet import Sheet
from polite_tui.analysis.reading.usable_rows import CheckedRow

ORIGINAL_TEXT = "original_text"
_WORTH_A_WARNING = 0.05
"""Below this share of the texts, tags and quotations are more likely to be what people write about."""


def strip_texts(sheet: Sheet, entries: list[CheckedRow], column: int, kinds: Sequence[str]) -> None:
    """Strip each entry's text. `column` is the sheet's column of texts."""
    stripping = Stripping(kinds)
    for entry in entries:
        if entry.text:
            entry.text = stripping.own_words(entry.text)
            if not has_words(entry.text):
                entry.text = ""
                entry.refuse("has no text once stripped")
    title = ORIGINAL_TEXT
    while title in sheet.columns:
        title += "_2"
    sheet.add_column(title, sheet.cells_of(column))
    sheet.notices.append(f"{stripping.account()} The column {title!r} has them as they were written.")


def suggest_stripping(sheet: Sheet, texts: list[str], stripped: Sequence[str]) -> None:
    sample = spread_sample(texts)
    for kind, count in Counter(kind for text in sample for kind in left_to_strip(text, stripped)).items():
        if (share := count / len(sample)) >= _WORTH_A_WARNING:
            sheet.notices.append(
                f"About {share:.0%} of the texts have {STRIPPABLE[kind]}. "
                f"Give --strip {kind} to study only the writers' own words."
            )
