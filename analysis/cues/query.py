"""The query language: from what was typed to terms, or to a regular expression."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import regex

from polite_tui.analysis.corpus.words import unsegmented_spans, word_key
from polite_tui.analysis.errors import QueryError

_TERM = regex.compile(r"(?:\\.|[^\s\\])+|\\", regex.DOTALL)
_CHARACTER = regex.compile(r"\\.|.", regex.DOTALL)
_REGEX = regex.compile(r"/(.*(?<!\\)(?:\\\\)*)/(i?)", regex.DOTALL)
_LEADING_REGEX = regex.compile(r"/.*/i?(?!\S)", regex.DOTALL)
_QUALIFIER_NAMES = ("where", "after", "with", "without", "code", "suggested")
"""`study/hits.py` finds the rows of each."""
_HOLDING_A_QUERY = ("after", "with", "without")
_QUALIFIER = regex.compile(
    rf'(?<!\S)({"|".join(_QUALIFIER_NAMES)}):((?:\\"|"(?:\\.|[^"\\])*"|\S)+)', regex.IGNORECASE
)
_QUOTATION_MARK = regex.compile(r'\\.(*SKIP)(*FAIL)|"')
"""A backslash keeps a quotation mark plain."""
_LEMMA = "lemma:"
_CLUSTER_ID = regex.compile(r"[^\\*]+_(?:[0-9]+|[a-z])")
_Term = tuple[int, str]
"""A term is typed at a place in the query, and has no space in it."""
_MOST_NESTED = 20
_MOST_REPEATS = 100_000
"""The library unrolls counted repeats as it compiles, where no time limit applies."""


@dataclass(frozen=True)
class Word:
    parts: tuple[str, ...]
    """They are in lower case. Any letters may stand between two parts: `thank*` is ("thank", "")."""


@dataclass(frozen=True)
class Option:
    kind: Literal["words", "any", "lemma", "strategy", "cluster"]
    """The last two are only what it looks like: `@name` may be a word of the corpus."""
    words: tuple[Word, ...]
    """`I've` and `:)` are several words each."""
    typed: str
    place: int


@dataclass(frozen=True)
class Wording:
    """A wording is some words in a row. Each term lists the options for one place."""

    terms: tuple[tuple[Option, ...], ...]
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
    def options(self) -> list[Option]:
        """List the options of its wordings, and of the queries in its qualifiers."""
        own = [option for wording in self.wordings for term in wording.terms for option in term]
        inner = (each.query for each in self.qualifiers if each.query)
        return own + [option for query in inner for option in query.options]

    def values_of(self, name: str) -> list[str]:
        """List the values of its qualifiers of this name, and of those within its qualifiers."""
        own = [each.value for each in self.qualifiers if each.name == name]
        return own + [value for each in self.qualifiers if each.query for value in each.query.values_of(name)]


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


def _options(text: str, place: int, term: str) -> tuple[Option, ...]:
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
    options: list[Option] = []
    for characters in alternatives:
        if not characters:
            at = place - 1 if options else place
            raise QueryError(
                "| needs a word on each side, or a space on each. Write \\| for the sign itself.", text, at
            )
        options.append(_option(text, place, characters))
        place += len(options[-1].typed) + 1
    return tuple(options)


def _option(text: str, place: int, characters: list[str]) -> Option:
    typed = "".join(characters)
    if typed == "_":
        return Option("any", (), typed, place)
    if typed.lower().startswith(_LEMMA) and len(typed) > len(_LEMMA):
        lemma = _option(text, place + len(_LEMMA), characters[len(_LEMMA) :])
        if len(lemma.words) != 1 or len(lemma.words[0].parts) != 1:
            raise QueryError("lemma: takes one plain word, as in lemma:ask.", text, lemma.place)
        return Option("lemma", lemma.words, typed, place)
    if not typed.strip("*"):
        raise QueryError("* needs letters beside it. _ is any word, and \\* the sign itself.", text, place)
    # A star counts as a letter, so that it stays within its word.
    spelt = "".join("a" if character == "*" else character[-1] for character in characters)
    words = tuple(_word(characters[start:end]) for start, end in unsegmented_spans(spelt))
    if not words:
        raise QueryError("There is no word here.", text, place)
    if regex.fullmatch(r"@[\w-]+", typed):
        return Option("strategy", words, typed, place)
    return Option("cluster" if _CLUSTER_ID.fullmatch(typed) else "words", words, typed, place)


def _word(characters: list[str]) -> Word:
    parts = [""]
    for character in characters:
        if character != "*":
            parts[-1] += character[-1]
        elif parts[-1] or len(parts) == 1:
            parts.append("")
    return Word(tuple(word_key(part) for part in parts))
