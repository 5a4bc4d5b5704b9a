"""WordNet also says which phrases are set ones, and which near words cannot stand for each other."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from polite_tui.analysis.style.enrich import PARTS_OF_SPEECH, Form, WordNet, read_fields

_SERIES = {"cardinal", "ordinal", "chromatic"}
"""The satellites of these adjectives, the numbers and the colours, exclude each other."""
_USUAL_SHARE = 0.2


class Thesaurus(WordNet):
    def __init__(self, folder: Path, words: Sequence[str]) -> None:
        super().__init__(folder, words)
        self._grammar = {word: _grammar_of(forms) for word, forms in self._forms.items()}

    def are_in_one_series(self, word: str, other: str) -> bool:
        return not self._series_of(word).isdisjoint(self._series_of(other))

    def _series_of(self, word: str) -> set[str]:
        usual = (sense for (sense, _), share in self._forms[word].items() if share > _USUAL_SHARE)
        heads = (head for sense in usual for head in self._pointed(sense, "&"))
        return _SERIES.intersection(self._synsets[head].lemmas[0] for head in heads)

    def lists(self, word: str) -> bool:
        return bool(self._forms[word])

    def shared_part(self, word: str, other: str) -> str | None:
        """Return the part of speech in which WordNet relates the two most closely."""
        theirs = self._forms[other]
        ties = {
            (closeness * share * theirs[near, ending], sense[0])
            for (sense, ending), share in self._forms[word].items()
            for near, closeness in self._near(sense)
            if (near, ending) in theirs
        }
        return max(ties)[1] if ties else None

    def shared_forms(self, word: str, other: str) -> float:
        """Return the share of two words' uses that agree in part of speech and ending."""
        ours, theirs = self._grammar[word], self._grammar[other]
        return sum(min(share, theirs.get(kind, 0)) for kind, share in ours.items())


def phrases_in(folder: Path) -> set[str]:
    """Return the phrases that WordNet lists, such as `give up`."""
    lemmas = (lemma for part in PARTS_OF_SPEECH for lemma, *_ in read_fields(folder / f"index.{part}"))
    return {lemma.replace("_", " ") for lemma in lemmas if "_" in lemma}


def _grammar_of(forms: dict[Form, float]) -> dict[tuple[str, str], float]:
    """Add up the shares of each part of speech and ending."""
    shares: dict[tuple[str, str], float] = defaultdict(float)
    for ((part, _), ending), share in forms.items():
        shares[part, ending] += share
    return shares
