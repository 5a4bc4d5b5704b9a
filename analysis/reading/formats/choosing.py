"""Choosing the reader for a file or a folder, and reading folders that have a file for each text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from polite_tui.analysis.corpus.pools import SPLIT_OF_NAME
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.files import plain_suffix
from polite_tui.analysis.reading.columns import Reading, ReadingError
from polite_tui.analysis.reading.formats.convokit import sheet_file
from polite_tui.analysis.reading.formats.delimited import (
    evident_separator,
    is_fasttext,
    read_delimited,
    read_fasttext,
    read_lines,
)
from polite_tui.analysis.reading.formats.joining import add_by_key, add_labels, join_sheets, split_named_by
from polite_tui.analysis.reading.formats.records import read_json
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.formats.transcripts import (
    is_transcript,
    read_transcript,
    read_transcripts,
    transcripts_in,
)
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, limited

_DELIMITED, _JSON, _WORKBOOKS = (".csv", ".tsv", ".tab"), (".jsonl", ".ndjson", ".json"), (".xlsx", ".xlsm")
SHEET_SUFFIXES = (*_DELIMITED, *_JSON, *_WORKBOOKS, ".parquet")
_CONLL_OPENINGS = ("# text =", "# sent_id", "# newdoc")
_REFUSED = {
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save the table as .xlsx or .csv."),
    **dict.fromkeys((".zip", ".tar", ".tgz"), "Unpack it, and give the file or the folder inside."),
    **dict.fromkeys((".doc", ".pdf", ".xml"), "Save the texts as a table, with a row for each."),
}


def read_folders(root: Path, how: Reading) -> Sheet:
    parts = {part.name: part for part in _folders_in(root) if part.name.casefold() in SPLIT_OF_NAME}
    folders = [
        (folder, "" if folder is part else folder.name, split)
        for split, part in (parts or {"": root}).items()
        for folder in _folders_in(part) or [part]
    ]
    read: set[Path] = set()

    def rows() -> Iterator[SheetRow]:
        for folder, label, split in folders:
            for file in filter(_is_a_text, entries_of(folder)):
                read.add(file)
                cells = [Source(file, how.encoding).text, file.relative_to(root).as_posix()]
                yield SheetRow(len(read), [*cells, label, split])

    sheet = Sheet(["text", "file", "label", "split"], limited(rows(), root.name), [])
    if not read:
        raise CorpusError(
            f"{root} is a folder without a corpus. It needs a folder of .txt files for each label, tables, "
            "or ConvoKit's utterances.jsonl. Or give a file."
        )
    for column in range(len(sheet.columns)):
        if not any(sheet.cells_of(column)):
            sheet.blank(column)
    sheet.notes.append("A file for each text, labelled by its folder; a line is a file's position, from 1.")
    listed = {root, *parts.values(), *(folder for folder, _, _ in folders)}
    if others := sorted({entry for folder in listed for entry in entries_of(folder)} - listed - read):
        first = others[0].relative_to(root)
        sheet.notices.append(f"Not read, being no .txt file of a label: {len(others):,}, such as {first}.")
    return sheet


def has_texts(root: Path, at_least: int) -> bool:
    return len(list(islice(filter(_is_a_text, root.rglob("*")), at_least))) == at_least


def entries_of(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "__")))
    except OSError as error:
        raise CorpusError(f"Cannot read {folder}: {error.strerror}.") from error


def _folders_in(folder: Path) -> list[Path]:
    return [entry for entry in entries_of(folder) if entry.is_dir()]


def _is_a_text(file: Path) -> bool:
    return file.is_file() and (file.suffix.lower() == ".txt" or file.name.isdecimal())


def combine_sheets(sheets: dict[str, Sheet], how: Reading) -> Sheet:
    """Make one sheet of several, with the files that the options add. Messages use the keys as names."""
    if how.labels_file and len(how.labels_file) != len(sheets):
        raise CorpusError(
            f"Give one --labels-file for each file of texts, in the same order: {len(sheets)}, "
            f"not {len(how.labels_file)}."
        )
    for (name, sheet), labels in zip(sheets.items(), how.labels_file, strict=False):
        add_labels(sheet, name, Source(Path(labels).expanduser(), how.encoding))
    return _stacked(sheets, how)


def add_joined_table(sheet: Sheet, how: Reading) -> None:
    if how.join and how.on:
        path = Path(how.join).expanduser()
        # The key's first column tells the table's header from any title above it.
        by_key = Reading(encoding=how.encoding, no_header=how.no_header, id_column=how.on.partition(",")[0])
        add_by_key(sheet, read_sheet(path, by_key), path.name, how)
    elif how.join or how.on:
        raise ReadingError("--join and --on go together: a second table, and the columns that both have.")


def _stacked(sheets: dict[str, Sheet], how: Reading) -> Sheet:
    return join_sheets(sheets, how) if len(sheets) > 1 else next(iter(sheets.values()))


def read_sheet(path: Path, how: Reading) -> Sheet:
    path = sheet_file(path)
    sheet = _read_folder(path, how) if path.is_dir() else _read_file(Source(path, how.encoding), how)
    sheet.drop_raters_ids()
    return sheet


def _read_folder(folder: Path, how: Reading) -> Sheet:
    tables = [file for file in entries_of(folder) if plain_suffix(file) in SHEET_SUFFIXES]
    if how.join:
        tables = [file for file in tables if file.resolve() != Path(how.join).expanduser().resolve()]
    parts = {file.name: file for file in tables if split_named_by(file.name)}
    if not parts and len(transcripts := transcripts_in(folder, how)) >= max(len(tables), 1):
        return read_transcripts(folder, transcripts, how)
    if not parts and not has_texts(folder, at_least=len(tables)):
        parts = {file.name: file for file in tables}
    if parts:
        sheet = _stacked({name: read_sheet(file, how) for name, file in parts.items()}, how)
        if others := [file.name for file in tables if file.name not in parts]:
            sheet.notices.append(f"Not read, since their names tell no split: {', '.join(others)}.")
        elif others := [entry.name for entry in entries_of(folder) if entry not in tables]:
            sheet.notes.append(f"Not read as tables of texts: {len(others):,}, such as {others[0]}.")
        return sheet
    sheet = read_folders(folder, how)
    if how.no_header:
        sheet.notices.append("--no-header has no effect on a folder of texts.")
    return sheet


def refuse_other_formats(name: str, suffix: str) -> None:
    if suffix in _REFUSED:
        raise CorpusError(f"{name}: {suffix} files cannot be read. {_REFUSED[suffix]}")


def _read_file(source: Source, how: Reading) -> Sheet:
    refuse_other_formats(source.name, source.suffix)
    if how.turns_column and source.suffix not in _JSON:
        raise ReadingError(
            f"--turns-column is for JSON, and {source.name} is not. If each of its rows is a turn, "
            "give --conversation-column instead."
        )
    if is_transcript(source, how):
        sheet = read_transcript(source, how)
    elif source.suffix in (*_WORKBOOKS, ".parquet") and source.data:
        sheet = _read_packed(source, how)
    else:
        sheet = _read_text(source, how)
    if how.no_header and source.suffix in (*_JSON, ".parquet"):
        sheet.notices.append(f"--no-header has no effect on {source.name}, which names its own columns.")
    if how.encoding and source.suffix in _WORKBOOKS:
        sheet.notices.append(f"--encoding has no effect on {source.name}, which states its own.")
    return sheet


def _read_packed(source: Source, how: Reading) -> Sheet:
    try:
        if source.suffix == ".parquet":
            from polite_tui.analysis.reading.formats.parquet import read_parquet

            return read_parquet(source, how)
        from polite_tui.analysis.reading.formats.workbook import read_workbook

        return read_workbook(source, how)
    except (CorpusError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Errors of Zip and XML, and Rust's panics, share no other base class.
        raise CorpusError(f"{source.name} is not a readable {source.suffix} file ({error}).") from error


def _read_text(source: Source, how: Reading) -> Sheet:
    if source.suffix in _JSON:
        return read_json(source, how)
    if source.suffix in (".conllu", ".conll") or source.opening.startswith(_CONLL_OPENINGS):
        raise CorpusError(
            f"{source.name}: CoNLL-U is not read, since it has a row for each word. Save its sentences, "
            "which stand after '# text =', one on each line, and open that file with --no-header."
        )
    if is_fasttext(source):
        return read_fasttext(source)
    if source.suffix in _DELIMITED:
        return read_delimited(source, how)
    is_plain = how.labels_file or (how.no_header and not evident_separator(source.lines, source.suffix))
    return read_lines(source, how) if is_plain and not how.text_column else read_delimited(source, how)
