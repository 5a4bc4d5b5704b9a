"""A corpus's texts become the writers' own words, and a column keeps them as written."""

from collections.abc import Sequence
from itertools import chain, count

from polite_tui.analysis.corpus.corpus import ORIGINAL_TEXT
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.reading.own_words import NOTHING, Stripping
from polite_tui.analysis.reading.sheet import Sheet
from polite_tui.analysis.reading.usable_rows import CheckedRow


def strip_texts(
    sheet: Sheet, entries: list[CheckedRow], kinds: Sequence[str], as_published: bool
) -> str | None:
    """Give the title of the column for the originals, if any. A paper's file keeps its own columns."""
    stripping = Stripping(kinds)
    for entry in entries:
        if entry.text and (own := stripping.own_words(entry.text)) != entry.text:
            entry.text = own if has_words(own) else ""
            if not entry.text:
                entry.refuse("has no text once stripped")
    if as_published and not kinds:
        sheet.notes += stripping.account()
        return None
    title = _title_of_originals(sheet)
    sheet.notices += [f"{each} The column {title!r} has the originals." for each in stripping.account()]
    return title if stripping.changed or set(kinds) - {NOTHING} else None


def _title_of_originals(sheet: Sheet) -> str:
    titles = chain([ORIGINAL_TEXT], (f"{ORIGINAL_TEXT}_{number}" for number in count(2)))
    return next(title for title in titles if title not in sheet.columns)
