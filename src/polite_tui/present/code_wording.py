"""How codes, suggestions and their checks are put into words."""

from collections.abc import Mapping, Sequence

from polite_tui.codes.agreement import Checks, is_check
from polite_tui.codes.book import Given


def checked_briefly(checks: Checks) -> str:
    if not checks.checked:
        return f"unchecked suggestions of {checks.code}"
    return f"suggestions of {checks.code} that agreed in {checks.agreed} of {checks.checked} random checks"


def checked_in_full(checks: Checks) -> str:
    opening = f"This rests on suggestions for “{checks.code}”, so it is never confirmed."
    if not checks.checked:
        return f"{opening} None has been checked on a random sample; r starts a check while coding."
    return (
        f"{opening} In {checks.checked} random checks, the coder and the product agreed on it "
        f"{checks.agreed} times ({checks.agreed / checks.checked:.0%}). The coder gave it to {checks.coded}, "
        f"the product to {checks.suggested}, and both to {checks.both}."
    )


def record_of_guesses(given: Sequence[Given]) -> str:
    """Offered items are the hard ones or the likely ones, so only a random check tells the true rate."""
    offered = [each.guess == each.code for each in given if each.guess and not is_check(each)]
    checks = [each.guess == each.code for each in given if each.guess and is_check(each)]
    unguessed = sum(is_check(each) and not each.guess for each in given)
    parts = [f"{sum(offered)} of {len(offered)} offered"] if offered else []
    if checks or unguessed:
        parts.append(
            f"{sum(checks)} of {len(checks)} random"
            + (f", with no guess for {unguessed}" if unguessed else "")
        )
    return f"its guess matched {'; '.join(parts)}" if parts else "it has not guessed yet"


def code_counts(counts: Mapping[str, int]) -> str:
    return " · ".join(f"{code} {count:,}" for code, count in counts.items())
