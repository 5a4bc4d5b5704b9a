"""Past the budget, only a sample of the texts is embedded. Trees, senses and classifiers rest on it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array, joined_ranges, marked
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import TEST
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.errors import CorpusError

_FEWEST_USES = 10
"""A word with fewer uses draws no text into the sample, since its tree would show little anyway."""
_COMMON_USES = 400
"""Words with more uses count as equally common, so that a text such as `Thanks!` keeps its chance."""


class Sample:
    """A sample is some rows of an analysed corpus, or all of them if the corpus is within the budget.

    It is drawn only when it is first needed, so that a search does not wait for it.
    """

    def __init__(
        self,
        whole: Corpus,
        whole_lexicon: Lexicon,
        budget: int,
        draw: Callable[[], Array],
        lexicon_of: Callable[[Corpus], Lexicon],
    ) -> None:
        self._whole, self._whole_lexicon = whole, whole_lexicon
        self._draw, self._lexicon_of = draw, lexicon_of
        self.drawn_from = len(whole.texts)
        self.size = min(budget, self.drawn_from)
        self.is_whole = self.size == self.drawn_from

    def __str__(self) -> str:
        return f"a sample of {self.size:,} of the {self.drawn_from:,} {self._whole.noun}"

    @cached_property
    def rows(self) -> Array:
        """These rows of the whole corpus are in the sample, in ascending order."""
        return np.arange(self.size) if self.is_whole else self._draw()

    @cached_property
    def has_row(self) -> Array:
        """This says of each row of the whole corpus whether it is in the sample."""
        return marked(self.rows, self.drawn_from)

    @cached_property
    def uses(self) -> Array:
        """Each use of the sample's own lexicon has this number in the lexicon of the whole corpus."""
        lexicon = self._whole_lexicon
        return joined_ranges(lexicon.text_offsets[self.rows], lexicon.lengths[self.rows]).astype(np.int32)

    @cached_property
    def corpus(self) -> Corpus:
        """This is the sample as a corpus of its own. Each text keeps its label and its split."""
        whole, rows = self._whole, self.rows
        if self.is_whole:
            return whole
        texts = [whole.texts[row] for row in rows.tolist()]
        return replace(whole.part(rows, texts), name=f"{self} of {whole.name}")

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._whole_lexicon if self.is_whole else self._lexicon_of(self.corpus)

    @property
    def notice(self) -> str | None:
        """This tells the user what rests on the sample. It is None if the sample is the whole corpus."""
        if self.is_whole:
            return None
        return (
            f"Trees, senses and classifiers rest on {self}, which favours texts with rarer words. "
            "A larger --budget adds more."
        )

    def named_in(self, title: str) -> str:
        """Add the sample's size to the title of something that rests on it."""
        return title if self.is_whole else f"{title} · sample of {self.size:,} {self._whole.noun}"

    def keep(self, uses: Uses) -> Uses:
        """Keep the uses whose texts are in the sample."""
        return uses[self.has_row[uses.analysed_rows]]

    def require_enough_labels(self) -> None:
        """The sample is drawn without the labels, so a small one may miss a rare label."""
        if self.is_whole:
            return
        corpus = self.corpus
        shares = corpus.label_shares(corpus.in_training)
        if missed := [name for name, share in zip(corpus.labels.names, shares, strict=True) if not share]:
            raise CorpusError(
                f"No training text in {self} has the label {missed[0]!r}. "
                "Raise --budget, or leave that label out with --where."
            )
        if not corpus.labelled_in(TEST).any():
            raise CorpusError(f"There is no test text in {self}. Raise --budget.")


def draw_rows(as_read: Corpus, texts: Sequence[str], lexicon: Lexicon, budget: int, seed: int) -> Array:
    """Draw rows of the analysed corpus, whose texts and lexicon are given.

    The texts queue in an order that the budget does not change, so a larger sample holds every smaller one.
    A text's chance grows with the rarity of its rarest word. No label or score is read, but the texts
    that have one go first, since a corpus may have only a few of those.
    """
    has_outcome = marked(as_read.analysed_row[as_read.has_outcome], len(texts))
    queue = np.lexsort((_lots(texts, seed) * _uses_of_rarest_word(lexicon), ~has_outcome))
    return np.sort(queue[:budget])


def _lots(texts: Sequence[str], seed: int) -> Array:
    """A lot comes from the text itself, so that an edited corpus keeps most of its sample.

    The split is drawn by other lots, or the sample would consist of test texts.
    """
    spelt = (f"sample {seed} {text}".encode(errors="surrogatepass") for text in texts)
    digests = b"".join(hashlib.blake2b(each, digest_size=8).digest() for each in spelt)
    return np.frombuffer(digests, "<u8").astype(np.float64)


def _uses_of_rarest_word(lexicon: Lexicon) -> Array:
    uses = np.diff(lexicon.word_offsets)
    counted = np.where(uses < _FEWEST_USES, _COMMON_USES, uses.clip(max=_COMMON_USES)).astype(np.int16)
    rarest = np.full(len(lexicon.lengths), _COMMON_USES, np.int16)
    np.minimum.at(rarest, lexicon.text_of, counted[lexicon.word_of])
    return rarest
