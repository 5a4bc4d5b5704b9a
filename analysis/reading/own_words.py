"""The writer's own words in a text, and the account of what was left out."""

from collections.abc import Sequence

from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.mail import without_replies
from polite_tui.analysis.reading.markup import without_html
from polite_tui.analysis.settings import require_choice

# HTML goes first, since a signature is known by its lines.
_STRIPPERS = {"html": without_html, "replies": without_replies}
_NAMES = {"html": "HTML markup", "replies": "quoted mail or a signature"}
NOTHING = "none"


def kinds_to_strip(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """Check the user's choices, and give each once. No choice stands for all kinds."""
    kinds = [given] if isinstance(given, str) else given or ()
    for kind in kinds:
        require_choice("--strip", kind, (*_STRIPPERS, NOTHING))
    if NOTHING in kinds and set(kinds) != {NOTHING}:
        raise PoliteError("--strip none keeps everything, so give no other --strip beside it.")
    return tuple(kind for kind in (*_STRIPPERS, NOTHING) if kind in kinds)


class Stripping:
    """This strips texts and counts them, so that nothing is left out without a word."""

    def __init__(self, kinds: str | Sequence[str] | None = ()) -> None:
        self._kinds = [kind for kind in kinds_to_strip(kinds) or _STRIPPERS if kind != NOTHING]
        self._texts = self._emptied = self.changed = 0
        self._found: set[str] = set()

    def own_words(self, text: str) -> str:
        own = text
        for kind in self._kinds:
            if (shorter := _STRIPPERS[kind](own)) != own:
                own = shorter
                self._found.add(kind)
        self._texts += 1
        if own != text:
            self.changed += 1
            self._emptied += not has_words(own)
        return own

    @property
    def left_out(self) -> str:
        return " and ".join(name for kind, name in _NAMES.items() if kind in self._found)

    def account(self) -> list[str]:
        """Give one sentence, or none if no text has changed."""
        emptied = f", which left {self._emptied:,} without words" if self._emptied else ""
        counted = f"Leaving out {self.left_out} changed {self.changed:,} of {self._texts:,} texts{emptied}"
        return [f"{counted}; --strip none keeps them as written."] if self.changed else []
