"""How an overview is put into words."""

from polite_tui.present.contrast_wording import why_nothing
from polite_tui.study.findings import Findings
from polite_tui.study.overview import Overview

METHOD = (
    "Each row starts from a confirmed word or phrase, which wordings of like meaning may join. Its effect "
    "is the difference that it makes beside the other rows. The 95% intervals ignore that the rows were "
    "chosen for their effects, so expect less in new data. What is explained is R², of the variance that the "
    "design leaves, on texts that had no part "
    "in the choice, over five folds, and stability is the share of those folds that chose a like row. "
    "A capital and “…” mark a sentence's opening, and “·” means “or”."
)


def headline(overview: Overview) -> str:
    """Write `12 ways of wording explain 29% of the remaining variance; all words, 36%`."""
    corpus, count = overview.scanned.corpus, len(overview.rows)
    if not count:
        return f"No wording stands out for {overview.label}" if overview.label else "No wording stands out"
    is_remaining = overview.scanned.as_read.plan.columns("held constant", "grouping")
    what = "the remaining variance" if is_remaining else "the variance"
    if overview.label and len(corpus.labels) > 2:
        what += f" in “{overview.label}”"
    ways = "1 way of wording explains" if count == 1 else f"{count} ways of wording explain"
    by_rows, by_all = share(overview.explained), share(overview.explained_by_all_words)
    return f"{ways} {by_rows} of {what}; all words, {by_all}"


def share(explained: float) -> str:
    """R² is below zero when the predictions do worse than the mean, which is to explain nothing."""
    return f"{max(explained, 0):.0%}"


def why_no_rows(overview: Overview) -> str | None:
    """Say why the overview is empty, or give None if it has rows."""
    if overview.rows:
        return None
    return why_nothing(Findings(overview.scanned, "phrase")) or (
        "No confirmed word or phrase accounts for enough of this outcome to make a row. "
        "The list of contrasts has all that is confirmed."
    )
