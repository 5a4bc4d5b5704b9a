"""What `--strip` leaves of a text, and the account of what it did or would do."""

from collections import Counter
from collections.abc import Sequence

from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.reading.mail import without_replies
from polite_tui.analysis.reading.markup import without_html
from polite_tui.analysis.settings import require_choice

# HTML goes first, since a signature is known by its lines.
_STRIPPERS = {"html": without_html, "replies": without_replies}
STRIPPABLE = {"html": "HTML markup", "replies": "quoted mail or a signature"}


def kinds_to_strip(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """Check the user's choices, and give each once, in the order in which they are applied."""
    kinds = [given] if isinstance(given, str) else given or ()
    for kind in kinds:
        require_choice("--strip", kind, tuple(_STRIPPERS))
    return tuple(kind for kind in _STRIPPERS if kind in kinds)


def own_words(text: str, kinds: Sequence[str]) -> str:
    for kind in kinds:
        text = _STRIPPERS[kind](text)
    return text


def left_to_strip(text: str, stripped: Sequence[str] = ()) -> list[str]:
    """Name the kinds that would change the text, apart from those that were stripped already."""
    found = []
    for kind, strip in _STRIPPERS.items():
        if kind not in stripped and (shorter := strip(text)) != text:
            found.append(kind)
            text = shorter
    return found


def options_for(kinds: Sequence[str]) -> str:
    return " ".join(f"--strip {kind}" for kind in kinds)


class Stripping:
    """This strips texts and counts them, so that nothing is left out, or left in, without a word."""

    def __init__(self, kinds: str | Sequence[str] | None = ()) -> None:
        self.kinds = kinds_to_strip(kinds)
        self._texts = self._changed = self._emptied = 0
        self._left_in: Counter[str] = Counter()

    def own_words(self, text: str) -> str:
        own = own_words(text, self.kinds)
        self._texts += 1
        self._changed += own != text
        self._emptied += own != text and not has_words(own)
        self._left_in.update(left_to_strip(own, self.kinds))
        return own

    def account(self) -> str:
        emptied = f", and left {self._emptied:,} without words" if self._emptied else ""
        return f"{options_for(self.kinds)} changed {self._changed:,} of {self._texts:,} texts{emptied}."

    def warnings(self) -> list[str]:
        """Say what was stripped, and which option would strip the rest."""
        return ([self.account()] if self._changed else []) + [
            f"Texts with {STRIPPABLE[kind]}: {count:,} of {self._texts:,}. "
            f"Give --strip {kind} to score only the writer's own words."
            for kind, count in self._left_in.items()
        ]
