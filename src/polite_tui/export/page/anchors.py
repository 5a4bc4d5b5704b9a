"""The names by which a link finds a finding or a row. They do not depend on its place in the page."""

import hashlib
import json

from polite_tui.study.contrasts import Contrast
from polite_tui.study.overview import OverviewRow
from polite_tui.study.subject import Subject


def finding_anchor(row: OverviewRow) -> str:
    return f"finding-{_digest(row.query, row.label)}"


def contrast_anchor(contrast: Contrast) -> str:
    return f"row-{_digest(contrast.kind, contrast.word, contrast.a.name, contrast.b.name, contrast.label)}"


def note_anchor(subject: Subject) -> str:
    return f"note-{_digest(subject.note_id)}"


def _digest(*names: str | None) -> str:
    return hashlib.blake2b(json.dumps(names).encode(), digest_size=5).hexdigest()
