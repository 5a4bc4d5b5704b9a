"""A file for each text, in a folder for each label. Folders called train, dev and test may stand above."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from polite_tui.analysis.corpus.splits import SPLIT_OF_NAME
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, limited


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
