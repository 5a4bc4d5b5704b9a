"""The corpora that open by name: the built-in sample, the two Stanford files and CaSiNo."""

import os
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.convokit import CONVOKIT_FILE, add_convokit_fields, sheet_file
from polite_tui.analysis.reading.sheet import Sheet
from polite_tui.analysis.settings import Settings

NAMED_CORPORA = {
    "sample": "built in; model-written and model-labelled requests, for trying the tool",
    "wikipedia": "Stanford Politeness Corpus: requests on Wikipedia talk pages",
    "stack-exchange": "Stanford Politeness Corpus: requests in Stack Exchange comments",
    "stack-overflow": "the part of stack-exchange whose ratings are known to belong to their texts",
    "casino": "CaSiNo: negotiations, scored by how much the partner liked the speaker",
}
STANFORD_ADDRESS = (
    "https://raw.githubusercontent.com/sudhof/politeness/0449a15089479ee94ecad6b1698e8f3a2e5637ce/corpora/"
)
STANFORD_SHA256 = {
    "wikipedia": "f13c1d233373b5e0f88cd503512b9f41ea4981cb31106fea82fa2d076c1806aa",
    "stack-exchange": "eba1c462fdb81b265d7e8ce3fbb4867745a857bedd477f9014c990365428a044",
}
STANFORD_FILE_OF = {name: name for name in STANFORD_SHA256} | {"stack-overflow": "stack-exchange"}
_STACK_OVERFLOW = "092011 Stack Overflow"
CASINO_ADDRESS = (
    "https://raw.githubusercontent.com/kushalchawla/CaSiNo/"
    "2f6ed4a6a55110152a7699fbaa8150d6036314be/data/split/"
)
CASINO_SHA256 = {
    "casino_train.json": "6b953d153fc8c78f27e911c1439b93b9b3519357e3ba825091b2e567845ba3a7",
    "casino_valid.json": "91f2d1f09accedf98667ac081fd5083752738390734e991601b036643da077e0",
    "casino_test.json": "bf6da2d7c105396300d85a65819c04d99304ac9abb8a590ba342fd0c86b4dd12",
}
MISMATCHED_ROWS = range(4003, 6400)
"""In roughly these rows of Stack Exchange's file, from 0, the ratings are unrelated to the texts."""
_MISMATCH = (
    "In the published Stack Exchange file, the ratings of rows 4,004 to 6,400 belong to other texts, "
    "so those rows have none here."
)
STANFORD_CREDIT = "Stanford Politeness Corpus (Danescu-Niculescu-Mizil et al. 2013), CC BY 4.0."
CASINO_CREDIT = "CaSiNo (Chawla, Ramirez, Clever, Lucas, May and Gratch 2021), CC BY 4.0."
_SAMPLE_CREDIT = "The sample is model-written and model-labelled. For real data, open wikipedia."


def load_corpus(
    sources: str | Sequence[str],
    how: Reading,
    settings: Settings,
    downloads: Path,
    progress: Progress = silent,
    *,
    as_in_paper: bool = False,
) -> Corpus:
    """Each source is a name or a path. Several sources are joined into one corpus.

    To repeat the paper's table, `as_in_paper` keeps the ratings that belong to other texts.
    """
    from polite_tui.analysis.reading.formats.choosing import add_joined_table
    from polite_tui.analysis.reading.reader import corpus_of

    listed = [sources] if isinstance(sources, str) else sources
    files = corpus_files(listed, downloads, progress)
    first, *others = files.values()
    as_published = not others and first.is_file() and digest_of(first) in STANFORD_SHA256.values()
    as_published &= "stack-overflow" not in listed
    sheet = read_sources(listed, files, how, as_in_paper)
    add_joined_table(sheet, how)
    corpus = corpus_of(sheet, " + ".join(files), how, settings, as_published=as_published)
    if "sample" in listed:
        return corpus.but(noun="requests", credit=_SAMPLE_CREDIT, model_written=not others)
    credits = [STANFORD_CREDIT] if STANFORD_FILE_OF.keys() & listed else []
    credits += [CASINO_CREDIT] if "casino" in listed else []
    return corpus.but(credit=" ".join(credits))


def read_sources(
    sources: Sequence[str], files: dict[str, Path], how: Reading, as_in_paper: bool = False
) -> Sheet:
    """Read the files that `corpus_files` gave for these sources as one sheet."""
    from polite_tui.analysis.reading.formats.choosing import combine_sheets

    sheets = {
        name: _sheet_of(source, file, how, as_in_paper)
        for source, (name, file) in zip(sources, files.items(), strict=True)
    }
    return combine_sheets(sheets, how)


def _sheet_of(source: str, file: Path, how: Reading, as_in_paper: bool) -> Sheet:
    from polite_tui.analysis.reading.formats.casino import read_casino
    from polite_tui.analysis.reading.formats.choosing import read_sheet

    if source == "casino":
        return read_casino(named_files(source, file.parent))
    sheet = read_sheet(file, how)
    if file.name == CONVOKIT_FILE:
        add_convokit_fields(sheet, file)
    if source == "stack-overflow":
        sheet.rows = [row for row in sheet.rows if row.cells[0] == _STACK_OVERFLOW]
    elif not as_in_paper and _is_stack_exchange(sheet, file):
        ratings = [at for at, title in enumerate(sheet.columns) if "Score" in title]
        for row, column in product(MISMATCHED_ROWS, ratings):
            sheet.rows[row].cells[column] = ""
        sheet.notices.append(_MISMATCH)
    return sheet


def _is_stack_exchange(sheet: Sheet, file: Path) -> bool:
    is_alike = "Normalized Score" in sheet.columns and file.is_file()
    return is_alike and digest_of(file) == STANFORD_SHA256["stack-exchange"]


def corpus_files(sources: Sequence[str], downloads: Path, progress: Progress = silent) -> dict[str, Path]:
    """Map each source's name to its file."""
    named = zip(names_of(sources), map(locate, sources), strict=True)
    return {name: _file_of(path, downloads, progress) for name, path in named}


def names_of(sources: Sequence[str]) -> list[str]:
    """A name has as much of the path as tells it apart."""
    located = list(map(locate, sources))
    if len(set(located)) < len(located):
        raise CorpusError("The same corpus is given twice. Give each once.")
    names = list(map(os.path.basename, located))
    if len(set(names)) < len(names):
        shared = os.path.commonpath([path for path in located if path not in NAMED_CORPORA])
        names = [path if path in NAMED_CORPORA else os.path.relpath(path, shared) for path in located]
    return names


def named_files(name: str, downloads: Path) -> list[Path]:
    """Say where a named corpus is kept, whether or not it has been downloaded yet."""
    if name == "casino":
        return [downloads / file for file in CASINO_SHA256]
    if name == "sample":
        return [Path(__file__).with_name("sample.tsv")]
    return [downloads / f"{STANFORD_FILE_OF[name]}.annotated.csv"]


def _file_of(source: str, downloads: Path, progress: Progress) -> Path:
    """CaSiNo's first file stands for all three, since the checksums fix the content of the others."""
    if source not in NAMED_CORPORA:
        return sheet_file(Path(source))
    files = named_files(source, downloads)
    for file in files:
        if source == "casino":
            _fetch(source, file, CASINO_ADDRESS + file.name, CASINO_SHA256[file.name], progress)
        elif source in STANFORD_FILE_OF:
            checksum = STANFORD_SHA256[STANFORD_FILE_OF[source]]
            _fetch(source, file, STANFORD_ADDRESS + file.name, checksum, progress)
    return files[0]


def locate(source: str) -> str:
    """Return a named corpus's name, or the full path of a file. A missing file is refused."""
    if source in NAMED_CORPORA:
        return source
    path = os.path.abspath(os.path.expanduser(source))
    if not source or not os.path.exists(path):
        raise CorpusError(
            f"There is no corpus or file {source!r}. Give a path, or {', '.join(NAMED_CORPORA)}."
        )
    return path


def _fetch(name: str, path: Path, address: str, checksum: str, progress: Progress) -> None:
    if path.is_file() and digest_of(path) == checksum:
        return
    import pooch

    progress(f"Downloading {name}", 0, 0)
    pooch.get_logger().disabled = True
    try:
        pooch.retrieve(address, f"sha256:{checksum}", fname=path.name, path=path.parent)
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if "SHA256" in str(error) else type(error).__name__
        raise CorpusError(
            f"Cannot download {name} ({cause}). Fetch {address} yourself and save it as {path}, "
            "or set POLITE_TUI_CORPORA to a folder that holds it."
        ) from error
