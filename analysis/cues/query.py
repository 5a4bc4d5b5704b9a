"""The query language: parsing a query, finding its hits, and hints when it has none."""

import difflib
import fnmatch
import glob
import math
import sys
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
import regex

from polite_tui.analysis.arrays import Array, is_new
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.language import UNSPACED_LETTER
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import unsegmented_spans, word_key
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.lists import WordLists, list_name
from polite_tui.analysis.cues.phrases import (
    Runs,
    any_of,
    either,
    in_order,
    merged,
    one_after_another,
    spelling_out,
)
from polite_tui.analysis.cues.spelling import forms_of
from polite_tui.analysis.cues.strategies import STRATEGIES, query_for
from polite_tui.analysis.errors import PoliteError, QueryError

_TERM = regex.compile(r"(?:\\.|[^\s\\])+|\\", regex.DOTALL)
_CHARACTER = regex.compile(r"\\.|.", regex.DOTALL)
_REGEX = regex.compile(r"/(.*(?<!\\)(?:\\\\)*)/(i?)", regex.DOTALL)
_LEADING_REGEX = regex.compile(r"/.*/i?(?!\S)", regex.DOTALL)
_QUALIFIER_NAMES = ("where", "after", "with", "without", "code", "suggested")
"""`questions/queries.py` finds the rows of each."""
_HOLDING_A_QUERY = ("after", "with", "without")
_QUALIFIER = regex.compile(
    rf'(?<!\S)({"|".join(_QUALIFIER_NAMES)}):((?:\\"|"(?:\\.|[^"\\])*"|\S)+)', regex.IGNORECASE
)
_QUOTATION_MARK = regex.compile(r'\\.(*SKIP)(*FAIL)|"')
"""A backslash keeps a quotation mark plain."""
_LEMMA, _LIST = "lemma:", "list:"
_CLUSTER_ID = regex.compile(r"[^\\*]+_(?:[0-9]+|[a-z])")
_Term = tuple[int, str]
"""A term is typed at a place in the query, and has no space in it."""
_MOST_NESTED = 20
_MOST_REPEATS = 100_000
"""The library unrolls counted repeats as it compiles, where no time limit applies."""
_ANY_QUALIFIER = regex.compile(r'(?<!\S)\w+:(?:"[^"]*"|\S)+')
_HINTS = (
    (r"(?<!\S)(AND|&&)(?!\S)", "AND is read as a word. For texts that have both, write: could with:please"),
    (r"(?<!\S)OR(?!\S)", "OR is read as a word. For either, write: thanks | thank you"),
    (r"(?<!\S)NOT(?!\S)", "NOT is read as a word. To leave texts out, write: could without:please"),
    (
        r"""(?<!\S)["“„«'‘].+["”“»'’](?!\S)""",
        "Quotation marks are searched for like words. A phrase needs none: could you",
    ),
    (
        r"\.[*+?]|\\[bdsw]|\[.+\]|\(.*\|.*\)|\(\?|\{\d|\w[?+]\w",
        "This looks like a regular expression, which goes between slashes: /thank(s|ed)/",
    ),
)
REGEX_SECONDS = 2.0
_STRATEGY_QUERIES = [query_for(strategy.name) for strategy in STRATEGIES]

UsesOfCluster = Callable[[str], Array]


@dataclass(frozen=True)
class Word:
    parts: tuple[str, ...]
    """They are in lower case. Any letters may stand between two parts: `thank*` is ("thank", "")."""


@dataclass(frozen=True)
class Alternative:
    kind: Literal["words", "any", "lemma", "list", "strategy", "cluster"]
    """The last two are only what it looks like: `@name` may be a word of the corpus."""
    words: tuple[Word, ...]
    """`I've` and `:)` are several words each."""
    typed: str
    place: int


@dataclass(frozen=True)
class Wording:
    """A wording is some words in a row. Each term lists the options for one place."""

    terms: tuple[tuple[Alternative, ...], ...]
    at_start: bool
    at_end: bool


@dataclass(frozen=True)
class Qualifier:
    """A qualifier, such as `where:team=sales` or `after:why`, keeps only the hits in some rows."""

    name: str
    value: str
    place: int
    value_place: int
    query: "Query | None" = None
    """The value of some qualifiers is a query itself."""


@dataclass(frozen=True)
class Query:
    text: str
    wordings: tuple[Wording, ...] = ()
    """A hit of any one of them is a hit of the query."""
    pattern: "regex.Pattern[str] | None" = None
    """A regular expression stands in place of wordings."""
    qualifiers: tuple[Qualifier, ...] = ()
    """With neither a wording nor a pattern, they select whole texts."""

    @property
    def options(self) -> list[Alternative]:
        """List the options of its wordings, and of the queries in its qualifiers."""
        own = [option for wording in self.wordings for term in wording.terms for option in term]
        inner = (each.query for each in self.qualifiers if each.query)
        return own + [option for query in inner for option in query.options]

    def values_of(self, name: str) -> list[str]:
        """List the values of its qualifiers of this name, and of those within its qualifiers."""
        own = [each.value for each in self.qualifiers if each.name == name]
        return own + [value for each in self.qualifiers if each.query for value in each.query.values_of(name)]


@lru_cache(maxsize=256)
def parse_query(typed: str) -> Query:
    text = typed.strip()
    qualifiers, rest = _take_qualifiers(text)
    if qualifiers and not rest:
        return Query(text, qualifiers=qualifiers)
    if rest.lstrip().startswith("/") and rest.strip(" /"):
        return Query(text, pattern=_pattern(rest.strip()), qualifiers=qualifiers)
    alternatives: list[list[_Term]] = [[]]
    for match in _TERM.finditer(rest):
        if match[0] != "|":
            alternatives[-1].append((match.start(), match[0]))
        elif alternatives[-1] and match.end() < len(rest):
            alternatives.append([])
        else:
            raise QueryError(
                "| needs a phrase on each side. Write \\| for the sign itself.", text, match.start()
            )
    return Query(text, tuple(_wording(text, terms) for terms in alternatives), qualifiers=qualifiers)


@contextmanager
def errors_within(text: str, place: int) -> Iterator[None]:
    """Make a mistake in a qualifier's own query point at its place in the whole."""
    try:
        yield
    except QueryError as error:
        raise QueryError(error.problem, text, place + error.place) from None


def _take_qualifiers(text: str) -> tuple[tuple[Qualifier, ...], str]:
    """Spaces take the place of the qualifiers, so that the rest keeps its places in the query."""
    qualifiers, rest = [], text
    pattern = _LEADING_REGEX.match(text)
    for match in _QUALIFIER.finditer(text, pos=pattern.end() if pattern else 0):
        if len(_QUOTATION_MARK.findall(match[2])) % 2:
            raise QueryError("This quotation mark is never closed.", text, text.rindex('"', 0, match.end()))
        name, value = match[1].lower(), _QUOTATION_MARK.sub("", match[2])
        value_place = match.start(2) + match[2].startswith('"')
        if name in _HOLDING_A_QUERY and value.count(":") > _MOST_NESTED:
            raise QueryError("This query is nested too deeply. Simplify it.", text, value_place)
        with errors_within(text, value_place):
            inner = parse_query(value) if name in _HOLDING_A_QUERY else None
        qualifiers.append(Qualifier(name, value, match.start(), value_place, inner))
        rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
    return tuple(qualifiers), rest.rstrip()


def _wording(text: str, terms: list[_Term]) -> Wording:
    spelt = " ".join(term for _, term in terms)
    at_start = bool(regex.match(r"\^(\s|[\p{L}\p{N}@]|$)", spelt))
    at_end = bool(regex.search(r"(^|(?<!\\)\s|[\p{L}*])\$$", spelt))
    if at_start:
        terms[0] = (terms[0][0] + 1, terms[0][1][1:])
    if at_end:
        terms[-1] = (terms[-1][0], terms[-1][1][:-1])
    options = tuple(_options(text, place, term) for place, term in terms if term)
    if not options:
        raise QueryError("A word is missing. Try `could you` or `^ so`; `\\$` finds the sign itself.", text)
    return Wording(options, at_start, at_end)


def _pattern(text: str) -> "regex.Pattern[str]":
    if not (match := _REGEX.fullmatch(text)):
        raise QueryError("This regular expression has no closing /. Write \\/ for a plain slash.", text)
    counts = [max(int(count[:9]), 1) for count in regex.findall(r"\{\s*([0-9]+)", match[1])]
    if math.prod(counts) > _MOST_REPEATS:
        raise QueryError("These repeats are too many. Use + or * instead.", text, text.index("{"))
    try:
        return regex.compile(match[1], regex.IGNORECASE if match[2] else 0)
    except regex.error as error:
        place = min(1 + (error.pos or 0), len(text) - 1)  # type: ignore[attr-defined]
        raise QueryError(f"The regular expression is wrong: {error.msg}.", text, place) from None  # type: ignore[attr-defined]
    except (RecursionError, ValueError, KeyError) as error:
        raise QueryError("The regular expression cannot be compiled. Simplify it.", text, 1) from error


def _options(text: str, place: int, term: str) -> tuple[Alternative, ...]:
    if term in ("^", "$"):
        end = "start" if term == "^" else "end"
        raise QueryError(
            f"{term} belongs at the query's {end}. Write \\{term} for the sign itself.", text, place
        )
    if term == "\\":
        raise QueryError(
            "A backslash needs a character after it. Write two for the sign itself.", text, place
        )
    alternatives: list[list[str]] = [[]]
    for character in _CHARACTER.findall(term):
        if character == "|":
            alternatives.append([])
        else:
            alternatives[-1].append(character)
    options: list[Alternative] = []
    for characters in alternatives:
        if not characters:
            at = place - 1 if options else place
            raise QueryError(
                "| needs a word on each side, or a space on each. Write \\| for the sign itself.", text, at
            )
        options.append(_option(text, place, characters))
        place += len(options[-1].typed) + 1
    return tuple(options)


def _option(text: str, place: int, characters: list[str]) -> Alternative:
    typed = "".join(characters)
    if typed == "_":
        return Alternative("any", (), typed, place)
    if typed.lower().startswith(_LEMMA) and len(typed) > len(_LEMMA):
        lemma = _option(text, place + len(_LEMMA), characters[len(_LEMMA) :])
        if len(lemma.words) != 1 or len(lemma.words[0].parts) != 1:
            raise QueryError("lemma: takes one plain word, as in lemma:ask.", text, lemma.place)
        return Alternative("lemma", lemma.words, typed, place)
    if typed.lower().startswith(_LIST) and len(typed) > len(_LIST):
        return Alternative("list", (), typed, place)
    if not typed.strip("*"):
        raise QueryError("* needs letters beside it. _ is any word, and \\* the sign itself.", text, place)
    # A star counts as a letter, so that it stays within its word.
    spelt = "".join("a" if character == "*" else character[-1] for character in characters)
    words = tuple(_word(characters[start:end]) for start, end in unsegmented_spans(spelt))
    if not words:
        raise QueryError("There is no word here.", text, place)
    if regex.fullmatch(r"@[\w-]+", typed):
        return Alternative("strategy", words, typed, place)
    return Alternative("cluster" if _CLUSTER_ID.fullmatch(typed) else "words", words, typed, place)


def _word(characters: list[str]) -> Word:
    parts = [""]
    for character in characters:
        if character != "*":
            parts[-1] += character[-1]
        elif parts[-1] or len(parts) == 1:
            parts.append("")
    return Word(tuple(word_key(part) for part in parts))


def hint_for(query: str) -> str | None:
    """Say what a query without hits may have meant."""
    wording = _ANY_QUALIFIER.sub("", query).strip()
    if wording.startswith("/"):
        return None
    return next((hint for pattern, hint in _HINTS if regex.search(pattern, wording)), None)


def cure_for(query: str) -> str:
    return hint_for(query) or "Try a wider query."


def names_a_cluster(query: Query, lexicon: Lexicon) -> bool:
    return any(option.kind == "cluster" and not _is_a_word(option, lexicon) for option in query.options)


class Matcher:
    def __init__(
        self, corpus: Corpus, lexicon: Lexicon, cues: Cues, language: str, uses_of_cluster: UsesOfCluster
    ) -> None:
        self._corpus, self._lexicon, self._cues = corpus, lexicon, cues
        self._lists: WordLists = {}
        self._language, self._uses_of_cluster = language, uses_of_cluster

    @classmethod
    def of_texts(cls, texts: list[str], language: str, uses_of_cluster: UsesOfCluster) -> "Matcher":
        """Make a matcher for texts that are not those of an open corpus."""
        unset = np.zeros(len(texts), int)
        corpus = Corpus(name="", texts=texts, lines=unset, labels=Labels(()), label_of=unset, split_of=unset)
        lexicon = Lexicon.of(texts)
        return cls(corpus, lexicon, Cues.of(texts, lexicon), language, uses_of_cluster)

    def with_lists(self, lists: WordLists) -> "Matcher":
        self._lists = lists
        return self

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

    def _term(self, query: Query, term: Sequence[Alternative]) -> Runs | None:
        if all(option.kind == "any" for option in term):
            return None
        return either([self._option(query, option) for option in term])

    def _option(self, query: Query, option: Alternative) -> Runs:
        if option.kind == "any":
            every_use = np.arange(len(self._lexicon.word_of), dtype=np.int32)
            return every_use, every_use
        if option.kind == "lemma":
            return any_of(self._lexicon, forms_of(option.words[0].parts[0], self._lexicon, self._language))
        if option.kind == "list":
            return self._list(query, option)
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

    def _list(self, query: Query, option: Alternative) -> Runs:
        """Entries that overlap make one hit."""
        if (name := list_name(option.typed[len(_LIST) :])) not in self._lists:
            near = difflib.get_close_matches(name, self._lists, 8, 0)
            cure = f"Try {', '.join(near)}." if near else "Give a file of them with --lists."
            raise QueryError(f"There is no word list {name!r}. {cure}", query.text, option.place)
        found = []
        for entry in map(parse_query, self._lists[name]):
            try:
                if names_a_cluster(entry, self._lexicon):
                    raise QueryError("A list holds no clusters. Write \\_ for an underscore.", entry.text)
                found.append(self.find(entry).runs_in(self._lexicon))
            except QueryError as error:
                problem = f"The list's entry “{entry.text}” is wrong. {error.problem}"
                raise QueryError(problem, query.text, option.place) from None
        return merged(*either(found))

    def _word(self, word: Word) -> Runs:
        if len(word.parts) == 1:
            if word.parts[0] not in self._lexicon.numbers and UNSPACED_LETTER.search(word.parts[0]):
                return spelling_out(self._lexicon, self._cues, word.parts[0])
            return any_of(self._lexicon, word.parts)
        words, start = self._lexicon.words, word.parts[0]
        starting_so = words[bisect_left(words, start) : bisect_left(words, start + chr(sys.maxunicode))]
        if word.parts[1:] == ("",):  # A dictionary has thousands of these, and a pattern is slow to make.
            return any_of(self._lexicon, starting_so)
        return any_of(self._lexicon, fnmatch.filter(starting_so, "*".join(map(glob.escape, word.parts))))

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


def _is_a_word(option: Alternative, lexicon: Lexicon) -> bool:
    return len(option.words) == 1 and option.words[0].parts[0] in lexicon.numbers
