"""Finding a query's hits in a corpus."""

import difflib
import fnmatch
import glob
import time
from collections.abc import Callable, Sequence

import numpy as np

from polite_tui.analysis.arrays import Array, is_new
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.unspaced import UNSPACED_LETTER
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.lemmas import forms_of
from polite_tui.analysis.cues.query import Option, Query, Word, Wording
from polite_tui.analysis.cues.runs import Runs, any_of, either, in_order, one_after_another, spelling_out
from polite_tui.analysis.cues.strategies import STRATEGIES, query_for
from polite_tui.analysis.errors import PoliteError, QueryError

REGEX_SECONDS = 2.0
_STRATEGY_QUERIES = [query_for(strategy.name) for strategy in STRATEGIES]

UsesOfCluster = Callable[[str], Array]


def names_a_cluster(query: Query, lexicon: Lexicon) -> bool:
    return any(option.kind == "cluster" and not _is_a_word(option, lexicon) for option in query.options)


class Matcher:
    def __init__(
        self, corpus: Corpus, lexicon: Lexicon, cues: Cues, language: str, uses_of_cluster: UsesOfCluster
    ) -> None:
        self._corpus, self._lexicon, self._cues = corpus, lexicon, cues
        self._language, self._uses_of_cluster = language, uses_of_cluster

    @classmethod
    def of_texts(cls, texts: list[str], language: str, uses_of_cluster: UsesOfCluster) -> "Matcher":
        """Make a matcher for texts that are not those of an open corpus."""
        unset = np.zeros(len(texts), int)
        corpus = Corpus(name="", texts=texts, lines=unset, labels=Labels(()), label_of=unset, split_of=unset)
        lexicon = Lexicon.of(texts)
        return cls(corpus, lexicon, Cues.of(texts, lexicon), language, uses_of_cluster)

    def find(self, query: Query) -> Uses:
        """The hits come in reading order. Of the hits that start at one word, the longest counts."""
        if query.pattern is not None:
            return self._by_pattern(query)
        if not query.wordings:
            return Uses.whole_texts(self._corpus, np.arange(len(self._corpus.texts)))
        first, last = either([self._wording(query, wording) for wording in query.wordings])
        if not (is_longest := is_new(first[::-1])[::-1]).all():
            first, last = first[is_longest], last[is_longest]
        return Uses.between(self._corpus, self._lexicon, first, last)

    def _wording(self, query: Query, wording: Wording) -> Runs:
        first, last = one_after_another(self._cues, (self._term(query, term) for term in wording.terms))
        if wording.at_start:
            opens = self._cues.at_start[first]
            first, last = first[opens], last[opens]
        if wording.at_end:
            ends = self._cues.ends_sentence[last]
            first, last = first[ends], last[ends]
        return in_order(first, last)

    def _term(self, query: Query, term: Sequence[Option]) -> Runs | None:
        if all(option.kind == "any" for option in term):
            return None
        return either([self._option(query, option) for option in term])

    def _option(self, query: Query, option: Option) -> Runs:
        if option.kind == "any":
            every_use = np.arange(len(self._lexicon.word_of), dtype=np.int32)
            return every_use, every_use
        if option.kind == "lemma":
            return any_of(self._lexicon, forms_of(option.words[0].parts[0], self._lexicon, self._language))
        name = option.typed.casefold().replace("-", "_")
        if option.kind == "strategy" and name in _STRATEGY_QUERIES:
            return in_order(*self._cues.matches_of(_STRATEGY_QUERIES.index(name)))
        if (whole := word_key(option.typed)).endswith("'") and whole in self._lexicon.numbers:
            return any_of(self._lexicon, [whole])  # Only the word after it shows that `l'` is one word.
        if option.kind == "words" or _is_a_word(option, self._lexicon):
            return one_after_another(self._cues, map(self._word, option.words))
        if option.kind == "strategy":
            near = difflib.get_close_matches(name, _STRATEGY_QUERIES) or _STRATEGY_QUERIES
            problem = f"{option.typed} is no strategy, nor a word of this corpus. Try {', '.join(near)}."
            raise QueryError(problem, query.text, option.place)
        try:
            uses = np.sort(self._uses_of_cluster(option.typed))
        except PoliteError as error:
            raise QueryError(f"{error} Write \\_ for a plain underscore.", query.text, option.place) from None
        return uses, uses

    def _word(self, word: Word) -> Runs:
        if len(word.parts) == 1:
            if word.parts[0] not in self._lexicon.numbers and UNSPACED_LETTER.search(word.parts[0]):
                return spelling_out(self._lexicon, self._cues, word.parts[0])
            return any_of(self._lexicon, word.parts)
        pattern = "*".join(map(glob.escape, word.parts))
        return any_of(self._lexicon, fnmatch.filter(self._lexicon.words, pattern))

    def _by_pattern(self, query: Query) -> Uses:
        assert query.pattern is not None
        deadline = time.monotonic() + REGEX_SECONDS * max(1, len(self._corpus.texts) / 20_000)
        hits: list[tuple[int, int, int]] = []
        try:
            for row, text in enumerate(self._corpus.texts):
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError
                hits += [(row, *hit.span()) for hit in query.pattern.finditer(text, timeout=left) if hit[0]]
        except (TimeoutError, MemoryError):
            problem = "The regular expression takes too long, and was stopped. Avoid repeats inside repeats."
            raise QueryError(problem, query.text, 1) from None
        found = np.array(hits, int).reshape(-1, 3)
        return Uses(self._corpus, found[:, 0], found[:, 1:])


def _is_a_word(option: Option, lexicon: Lexicon) -> bool:
    return len(option.words) == 1 and option.words[0].parts[0] in lexicon.numbers
