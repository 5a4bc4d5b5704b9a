"""A word list is a name for some queries. It is read from a table, or from a dictionary in LIWC's format."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError, QueryError

WordLists = Mapping[str, Sequence[str]]
_Entry = tuple[int, str, str]
"""A line of the file gives a list's name and a query."""
_SPECIAL = re.compile(r"[\\^$|_@/:\"]")
_WITH_CONDITION = re.compile(r"\(\w+\)\s|\s\(\w+\)")


def list_name(typed: str) -> str:
    """A name is typed in a query, and so has no spaces."""
    return "_".join(map(word_key, re.split(r"[\s|\\*\"_]+", typed.strip())))


def joined_lists(*sources: WordLists) -> dict[str, list[str]]:
    names = dict.fromkeys(name for source in sources for name in source)
    return {name: list({each: None for source in sources for each in source.get(name, ())}) for name in names}


def require_entry(query: str) -> None:
    from polite_tui.analysis.cues.query import parse_query

    parsed = parse_query(query)
    if parsed.qualifiers or any(option.kind == "list" for option in parsed.options):
        raise QueryError("A list holds wordings, and no other list, where: or the like.", query)


def read_lists(files: Iterable[str], warn: Callable[[str], None]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for path in (Path(file).expanduser() for file in files):
        entries = list(_in_dictionary(path, warn) if path.suffix.lower() == ".dic" else _in_table(path))
        if not entries:
            raise PoliteError(f"{path.name} has no entries, so it makes no word list.")
        for query, line in {query: line for line, _, query in reversed(entries)}.items():
            try:
                require_entry(query)
            except QueryError as error:
                raise PoliteError(f"{path.name}, line {line}, “{query}”: {error.problem}") from None
        for _, name, query in entries:
            lists.setdefault(list_name(name), []).append(query)
    return lists


def _in_table(path: Path) -> Iterator[_Entry]:
    from polite_tui.analysis.reading.columns import Reading
    from polite_tui.analysis.reading.formats.choosing import read_sheet

    sheet = read_sheet(path, Reading(text_column="query"))
    titles = [title.strip().casefold() for title in sheet.columns]
    if not {"list", "query"} <= set(titles):
        raise PoliteError(
            f"{path.name} needs the columns list and query, but has: {', '.join(sheet.columns)}."
        )
    for row in sheet.rows:
        if row.fault:
            raise PoliteError(f"{path.name}, line {row.line}, {row.fault}.")
        name, query = (row.cells[titles.index(title)].strip() for title in ("list", "query"))
        if query and not name:
            raise PoliteError(f"{path.name}, line {row.line}: “{query}” is in no list. Give the list's name.")
        if query:
            yield row.line, name, query


def _in_dictionary(path: Path, warn: Callable[[str], None]) -> Iterator[_Entry]:
    """The numbered lists stand between two lines of `%`. A later line has a word and its numbers."""
    from polite_tui.analysis.reading.formats.source import Source

    lines = [line.strip() for line in Source(path, None).text.splitlines()]
    marks = [at for at, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise PoliteError(f"{path.name} is no LIWC dictionary: it lacks the two lines of % around its lists.")
    numbered = (re.fullmatch(r"0*(\d+)\s+([^(\t]+).*", line) for line in lines[marks[0] : marks[1]])
    names, conditional = {found[1]: found[2] for found in numbered if found}, []
    for number, line in enumerate(lines[marks[1] + 1 :], marks[1] + 2):
        word, *its_lists = re.split(r"\t\s*" if "\t" in line else r"\s+(?=[\d\s]+$)", line)
        if _WITH_CONDITION.search(word) or any(each[0] in "(<" for each in its_lists):
            conditional.append(word)
            continue
        for each in " ".join(its_lists).split():
            if each.lstrip("0") not in names:
                raise PoliteError(f"{path.name}, line {number}: its heading has no list {each}.")
            yield number, names[each.lstrip("0")], _SPECIAL.sub(r"\\\g<0>", word.strip())
    if conditional:
        warn(f"Entries of {path.name} that depend on their context are left out: {', '.join(conditional)}.")
