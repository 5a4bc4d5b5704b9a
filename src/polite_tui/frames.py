"""Studies of what is already in memory: data frames, datasets and lists."""

from collections.abc import Iterable

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import PoliteError, warn_caller
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.choosing import add_joined_table
from polite_tui.analysis.reading.formats.frames import sheet_of_frame, sheet_of_lists
from polite_tui.analysis.reading.reader import corpus_of
from polite_tui.analysis.settings import Settings
from polite_tui.build.kinds import open_store
from polite_tui.study import Study, with_skipped_told


def from_frame(
    frame: object, *, reading: Reading | None = None, name: str = "frame", settings: Settings | None = None
) -> Study:
    """Open a pandas or Polars frame, a Hugging Face dataset, or a dict of columns, as a file would be."""
    reading, settings = reading or Reading(), settings or Settings()
    if reading.encoding or reading.no_header or reading.labels_file:
        raise PoliteError("A frame is no file: leave encoding, no_header and labels_file out of the Reading.")
    sheet = sheet_of_frame(frame, reading)
    sheet.drop_raters_ids()
    add_joined_table(sheet, reading)
    return _in_memory(corpus_of(sheet, name, reading, settings), settings)


def from_texts(
    texts: Iterable[str],
    labels: Iterable[object],
    *,
    splits: Iterable[str] | None = None,
    name: str = "texts",
    settings: Settings | None = None,
) -> Study:
    """Open a corpus from lists. Without `splits` (`train`, `dev`, `test`), a seeded split is drawn."""
    settings = settings or Settings()
    columns: dict[str, list[object]] = {"text": list(texts), "label": list(labels)}
    if splits is not None:
        columns["split"] = list(splits)
    corpus = corpus_of(sheet_of_lists(columns), name, Reading(label_column="label"), settings)
    return _in_memory(corpus, settings)


def _in_memory(as_read: Corpus, settings: Settings) -> Study:
    for notice in as_read.notices:
        warn_caller(notice)
    return with_skipped_told(Study(as_read, settings, open_store(warn_caller), warn_caller))
