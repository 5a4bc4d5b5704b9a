"""Several files as one sheet: one under another, line for line, or matched by a key."""

import re
from collections import defaultdict

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.corpus.pools import SPLIT_OF_NAME
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import USUAL_NAMES, Reading, ReadingError, find_column
from polite_tui.analysis.reading.formats.records import RECORD_NUMBER
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.formats.transcripts import set_apart
from polite_tui.analysis.reading.sheet import Sheet, SheetRow


def join_sheets(sheets: dict[str, Sheet], how: Reading) -> Sheet:
    """Each row gets its file's name as a column, and the split that the name tells."""
    check_size("The joined corpus", rows=sum(len(sheet.rows) for sheet in sheets.values()))
    joined = Sheet([], [], [], has_header_row=any(sheet.has_header_row for sheet in sheets.values()))
    names_tell_splits = any(map(split_named_by, sheets))
    places: dict[object, int] = {}
    for name, sheet in sheets.items():
        if "split" not in _roles_in(sheet, how).values() and names_tell_splits:
            sheet.add_column("split", [split_named_by(name) or "train"] * len(sheet.rows))
            joined.notes.append(f"{name} is {split_named_by(name) or 'train'}, by the files' names.")
        sheet.add_column("source file" if "file" in sheet.columns else "file", [name] * len(sheet.rows))
        if how.turns_column and RECORD_NUMBER in sheet.columns:
            column = sheet.columns.index(RECORD_NUMBER)
            for row in sheet.rows:
                row.cells[column] += f" of {name}"  # Each file numbers its records from 1.
        keys = _keys_of(sheet, how)
        for key, title in zip(keys, sheet.columns, strict=True):
            if places.setdefault(key, len(places)) == len(joined.columns):
                joined.columns.append(title)
        for row in sheet.rows:
            if row.written:
                set_apart(row, name)
            cells = [""] * len(joined.columns)
            for key, cell in zip(keys, row.cells, strict=True):
                cells[places[key]] = cell
            joined.rows.append(SheetRow(row.line, cells, row.fault, name, row.extra_cells, row.written))
        joined.notes += [f"{name}: {note}" for note in sheet.notes]
        joined.notices += [f"{name}: {notice}" for notice in sheet.notices]
        joined.class_names |= sheet.class_names
        joined.defaults |= sheet.defaults
        joined.set_aside |= sheet.set_aside
    marks = {sheet.decimal_mark for sheet in sheets.values()} - {None}
    joined.decimal_mark = marks.pop() if len(marks) == 1 else None
    for row in joined.rows:
        row.cells += [""] * (len(joined.columns) - len(row.cells))
    return joined


def split_named_by(file: str) -> str | None:
    """Find the split in a file's name, such as `dev` in `sst.dev.tsv`."""
    told = [word for word in re.findall("[a-z]+", file.casefold()) if word in SPLIT_OF_NAME]
    return told[-1] if told else None


def add_labels(sheet: Sheet, name: str, labels: Source) -> None:
    """Add a column from a file that has a label on each line, in the order of the texts."""
    cells, title = [line.strip() for line in labels.lines], "label"
    if cells and column_key(cells[0]) in USUAL_NAMES["label"] + USUAL_NAMES["score"]:
        has_heading = len(cells) == len(sheet.rows) + 1
        title = cells.pop(0) if has_heading else title
    if len(cells) != len(sheet.rows):
        raise CorpusError(
            f"{name} has {len(sheet.rows):,} texts, but {labels.name} has {len(cells):,} labels. "
            "They must match line for line."
        )
    if column_key(title) in map(column_key, sheet.columns):
        raise CorpusError(f"{name} has a column {title!r} already. Leave out --labels-file, or rename it.")
    sheet.add_column(title, cells)
    sheet.notes.append(f"Column {title!r} is {labels.name}, line for line.")


def _keys_of(sheet: Sheet, how: Reading) -> list[object]:
    """Give each column a key, by which it is matched in other files: its role, or else its name."""
    roles, names = _roles_in(sheet, how), list(map(column_key, sheet.columns))
    return [roles.get(at) or (name, names[:at].count(name)) for at, name in enumerate(names)]


def _roles_in(sheet: Sheet, how: Reading) -> dict[int, str]:
    roles = {}
    for role in USUAL_NAMES:
        try:
            column = find_column(sheet.columns, role, how.column(role))
        except ReadingError:
            continue  # The error is raised again for the joined sheet, if it still applies.
        if column is not None:
            roles[column] = role
    return roles


def add_by_key(sheet: Sheet, table: Sheet, name: str, how: Reading) -> None:
    """A row whose key matches no row of the table, or several, stays, and its new cells are empty."""
    on = how.on or ""
    _, keys = _keys(sheet, "The corpus", how)
    key_columns, table_keys = _keys(table, name, how)
    rows_of: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, key in enumerate(table_keys):
        if all(key) and not table.rows[row].fault:
            rows_of[key].append(row)
    matches = [rows_of.get(key, []) for key in keys]
    if not any(matches):
        raise ReadingError(f"No row of {name} has the same {on} as a row of the corpus. Check --on.")
    added = [column for column, title in enumerate(table.columns) if title and column not in key_columns]
    check_size(f"The corpus with {name}", cells=len(sheet.rows) * (len(sheet.columns) + len(added)))

    used = {row for rows in matches for row in rows}
    unmatched = [row for row, rows in enumerate(matches) if not rows and any(sheet.rows[row].cells)]
    ambiguous = [row for row, rows in enumerate(matches) if len(rows) > 1]
    rivals = [row for row in sorted(used) if len(rows_of[table_keys[row]]) > 1]
    unused = [at for at, row in enumerate(table.rows) if at not in used and any(row.cells)]
    sheet.report(f"Rows whose key matches no row of {name}", unmatched, "Its columns are empty there.")
    sheet.report(f"Rows whose key matches several rows of {name}", ambiguous, "Its columns are empty there.")
    table.report("Rows that share a key", rivals, "Keep one for each key, or add a column to --on.")
    table.report("Rows that match no row of the corpus", unused, "They are not used.")
    sheet.notices += [f"{name}: {notice}" for notice in table.notices]

    taken = {column_key(title) for title in sheet.columns}
    for column in added:
        title, cells = table.columns[column], table.cells_of(column)
        if column_key(title) in taken:
            title = f"{name.partition('.')[0]}.{title}"
            sheet.notes.append(f"Both tables have a column {table.columns[column]!r}; {name}'s is {title!r}.")
        sheet.add_column(title, [cells[rows[0]] if len(rows) == 1 else "" for rows in matches])
    sheet.notes.append(f"Columns joined from {name}, on {on}: {len(added):,}.")


def _keys(sheet: Sheet, name: str, how: Reading) -> tuple[list[int], list[tuple[str, ...]]]:
    on = how.on or ""
    titles = [on] if on in sheet.columns else [title.strip() for title in on.split(",")]
    try:
        if not all(titles):
            raise ReadingError(f"--on takes columns with commas between them, not {on!r}.")
        columns = [at for title in titles if (at := find_column(sheet.columns, "on", title)) is not None]
    except ReadingError as error:
        raise sheet.asking(f"{name}: {error}") from None
    return columns, list(zip(*(sheet.ids_in(column, how).keys() for column in columns), strict=True))
