"""GitHub-flavoured Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable

from polite_tui.present.tables import Cell, Table, around, harmless

_SPECIAL = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def to_markdown(tables: Iterable[Table]) -> str:
    blocks = []
    for table in tables:
        rule = ["---:" if numeric else "---" for numeric in table.is_numeric]
        lines = [list(map(_cell, table.headings)), rule, *(list(map(_cell, row)) for row in table.rows)]
        blocks.append(f"## {_cell(table.title).replace('#', '&#35;')}")
        blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
        blocks += map(_cell, table.notes)
    return "\n\n".join(blocks) + "\n"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _escape(harmless(cell))
    before, word, after = around(cell)
    if not word.strip():
        return _escape(before + word + after)
    # Asterisks around punctuation are not emphasis when a letter touches them: `stop**?**`.
    is_plain = (
        word == word.strip()
        and (word[0].isalnum() or not before[-1:].strip())
        and (word[-1].isalnum() or not after[:1].strip())
    )
    opening, closing = ("**", "**") if is_plain else ("<b>", "</b>")
    return f"{_escape(before)}{opening}{_escape(word)}{closing}{_escape(after)}"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
