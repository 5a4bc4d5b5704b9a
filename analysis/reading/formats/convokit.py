"""What a ConvoKit folder knows beside its texts: speakers, conversations, replies and their metadata."""

from pathlib import Path

from polite_tui.analysis.corpus.cells import bare_key, column_key
from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import USUAL_NAMES
from polite_tui.analysis.reading.sheet import Sheet

CONVOKIT_FILE = "utterances.jsonl"
_FIELDS = {
    "speaker": ("speaker", "user"),
    "conversation": ("conversation_id", "root"),
    "id": ("id",),
    "reply": ("reply-to", "reply_to"),
}
_DESCRIBED_BY = {"speakers.json": "speaker", "users.json": "speaker", "conversations.json": "conversation"}
_RESERVED = {name for role, names in USUAL_NAMES.items() if role != "split" for name in names}
"""Metadata with such a name would be taken for the text or the label."""


def sheet_file(path: Path) -> Path:
    """Return the one file that is read from a ConvoKit folder, or else the path itself."""
    return path / CONVOKIT_FILE if (path / CONVOKIT_FILE).is_file() else path


def metadata_files(file: Path) -> list[Path]:
    beside = map(file.with_name, _DESCRIBED_BY) if file.name == CONVOKIT_FILE else ()
    return [each for each in beside if each.is_file()]


def add_convokit_fields(sheet: Sheet, file: Path) -> None:
    title_of = {role: name for role, names in _FIELDS.items() for name in names if name in sheet.columns}
    cells = {role: sheet.cells_of(sheet.columns.index(title)) for role, title in title_of.items()}
    for metadata in metadata_files(file):
        if (role := _DESCRIBED_BY[metadata.name]) in cells:
            _add_metadata(sheet, metadata, role, cells[role])
    # A corpus of separate texts has one placeholder speaker, and a conversation for each text.
    roles = ["speaker"] if len(set(cells.get("speaker", ())) - {""}) > 1 else []
    conversations = list(filter(None, cells.get("conversation", ())))
    if len(set(conversations)) < len(conversations):
        roles.append("conversation")
    if "id" in cells and any(cells.get("reply", ())):
        roles += ["id", "reply"]
    sheet.defaults |= {f"{role}_column": title_of[role] for role in roles}


def _add_metadata(sheet: Sheet, file: Path, role: str, owners: list[str]) -> None:
    from polite_tui.analysis.reading.formats.records import document_in, flattened
    from polite_tui.analysis.reading.formats.source import Source

    document = document_in(Source(file, None))
    if not isinstance(document, dict):
        raise CorpusError(f"{file} must hold one JSON object, with an entry for each {role}.")
    described = {}
    for owner, entry in document.items():
        # Older folders have the metadata directly in the entry.
        fields = entry.get("meta", entry) if isinstance(entry, dict) else None
        described[owner] = flattened(fields) if isinstance(fields, dict) else {}
    keys = list({key: None for fields in described.values() for key in fields})
    if not keys:
        return
    check_size(file.name, cells=len(sheet.rows) * (len(sheet.columns) + len(keys)))
    taken = _RESERVED | {bare_key(title) for title in sheet.columns}
    titles = [f"{role}.{key}" if column_key(key) in taken else key for key in keys]
    for key, title in zip(keys, titles, strict=True):
        sheet.add_column(title, [described.get(owner, {}).get(key, "") for owner in owners])
    sheet.notes.append(f"Columns from {file.name}: {', '.join(titles)}.")
    unknown = [row for row, owner in enumerate(owners) if owner and owner not in described]
    sheet.report(f"Rows whose {role} is not in {file.name}", unknown, "Its columns are empty there.")
