"""`--join`: the columns of a second table, added to the rows that have the same key."""

from collections import defaultdict

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.reading.columns import Reading, ReadingError, find_column
from polite_tui.analysis.reading.sheet import Sheet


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
