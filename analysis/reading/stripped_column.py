"""`--strip` on a corpus: its texts become the writers' own words, and a column keeps them as written."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, count

from polite_tui.analysis.corpus.cells import tidy
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.suitability import spread_sample
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.reading.own_words import STRIPPABLE, Stripping, left_to_strip
from polite_tui.analysis.reading.sheet import Sheet
from polite_tui.analysis.reading.usable_rows import CheckedRow

_ORIGINAL_TEXT = "original_text"
_WORTH_A_WARNING = 0.05
"""Below this share of the texts, tags and quotations are more likely to be what people write about."""


def strip_texts(sheet: Sheet, entries: list[CheckedRow], kinds: Sequence[str]) -> None:
    stripping = Stripping(kinds)
    for entry in entries:
        if entry.text:
            entry.text = stripping.own_words(entry.text)
            if not has_words(entry.text):
                entry.text = ""
                entry.refuse("has no text once stripped")
    title = title_of_originals(sheet)
    sheet.notices.append(f"{stripping.account()} The column {title!r} has them as they were written.")


def title_of_originals(sheet: Sheet) -> str:
    titles = chain([_ORIGINAL_TEXT], (f"{_ORIGINAL_TEXT}_{number}" for number in count(2)))
    return next(title for title in titles if title not in sheet.columns)


def first_stripped(corpus: Corpus) -> tuple[str, str] | None:
    """Give the first text that was changed, before and after. A stripped corpus ends with the originals."""
    *_, originals = corpus.columns.values()
    pairs = zip(map(tidy, originals), corpus.texts, strict=True)
    return next(((written, own) for written, own in pairs if written != own), None)


def suggest_stripping(sheet: Sheet, texts: list[str], stripped: Sequence[str]) -> None:
    sample = spread_sample(texts)
    for kind, found in Counter(kind for text in sample for kind in left_to_strip(text, stripped)).items():
        if (share := found / len(sample)) >= _WORTH_A_WARNING:
            sheet.notices.append(
                f"About {share:.0%} of the texts have {STRIPPABLE[kind]}. "
                f"Give --strip {kind} to study only the writers' own words."
            )
