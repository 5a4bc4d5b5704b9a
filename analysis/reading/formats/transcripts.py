"""Who says what in subtitles, Word documents and plain transcripts."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from polite_tui.analysis.errors import CorpusError, PoliteError
from polite_tui.analysis.reading.columns import Reading, count_names
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, limited

_TIME = r"[\[(]?(?P<{}>\d{{1,2}}:\d{{1,2}}(?::\d{{1,2}})?)(?:[.,]\d{{1,3}})?(?: ?[AaPp][Mm])?[\])]?"
_SPAN = rf"{_TIME.format('first')}(?:\s*(?:-->|[-–])\s*{_TIME.format('last')})?"
_NAME = r"(?P<name>[^\W\d_](?:[\w .,'’&/#-]|\([^\W\d][^()]*\)){0,48}?)"
_ONLY_TIME = re.compile(_SPAN)
_STARTS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf"(?:{_SPAN}[\s:–-]*)?\[?{_NAME}\]?\s*{_TIME.format('time')}(?::\s+(?P<words>.*)|:?)",
        rf"(?:{_SPAN}[\s:–-]*)?(?:>> ?|- )?{_NAME}\s?(?::\s+|:$|:(?=[^\W\d])|：)"
        rf"(?:(?=[\[(]){_TIME.format('time')})?(?P<words>.*)",
    )
]
_NO_SPEAKER = re.compile(
    r"(?i)date|time|place|location|title|duration|participants|attendees|speakers|present|transcript|project|topic"
    r"|file|notes?|nb|ps|example|remember|warning|subject|from|to|cc|sent|re|https?|first|second|third"
)
_PARTICLES = {"de", "van", "von", "der", "den", "da", "di", "la", "del", "bin", "al"}
_MOST_WORDS = 5
TRANSCRIPT_SUFFIXES = (".vtt", ".srt", ".docx")
"""A .txt file may be one too."""
_NUMBERED = re.compile(r"(?i)(?:unknown )?speaker[ _]?\w{0,2}")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^>]+)>")
_CUE_TAG = re.compile(r"</?(?:[vcibu]|font|lang|ruby|rt)\b[^>]*>|<[\d:.]+>|\{\\[^}]*\}")
_LINES_TRIED, _LONGEST_HEADING, _LINES_PER_TURN, _FILES_TRIED = 400, 15, 12, 5


@dataclass
class Said:
    """One line, paragraph or cue."""

    line: int
    written: str
    words: str
    speaker: str = ""
    time: str = ""


@dataclass
class Turns:
    turns: list[Said] = field(default_factory=list)
    starts: int = 0
    """This many lines name their speaker."""
    before: list[Said] = field(default_factory=list)
    """These lines, such as a title, stand before anyone speaks."""

    @classmethod
    def of(cls, lines: Sequence[Said]) -> "Turns":
        """A line without a name goes on from the one before, and so does one by the same speaker."""
        found, time = cls(), ""
        for said in _with_speakers(lines):
            if only_time := _ONLY_TIME.fullmatch(said.words) if not said.speaker else None:
                time = only_time["first"]
                continue
            found.starts += bool(said.speaker)
            if found.turns and said.speaker in ("", found.turns[-1].speaker):
                found.turns[-1].words = f"{found.turns[-1].words} {said.words}".strip()
            else:
                said.time = said.time or time
                (found.turns if said.speaker else found.before).append(said)
            time = ""
        found.turns = [turn for turn in found.turns if turn.words]
        return found

    @property
    def speakers(self) -> set[str]:
        return {turn.speaker for turn in self.turns}


def _with_speakers(lines: Sequence[Said]) -> list[Said]:
    """What stands before a colon is a name if it looks like one, or if it keeps coming back."""
    starts = [None if each.speaker else _start_of(each.words) for each in lines]
    counts = Counter(start["name"].strip().casefold() for start in starts if start)
    spelling: dict[str, str] = {}
    found = []
    for said, start in zip(lines, starts, strict=True):
        name = start["name"].strip(" ,-") if start else ""
        if start and (_looks_like_a_name(name) or (counts[name.casefold()] > 1 and len(name.split()) < 3)):
            speaker, words = spelling.setdefault(name.casefold(), name), (start["words"] or "").strip()
            time = said.time or start["first"] or start["time"] or ""
            found.append(replace(said, words=words, speaker=speaker, time=time))
        else:
            found.append(said)
    return found


def _start_of(line: str) -> re.Match[str] | None:
    for start in filter(None, (pattern.fullmatch(line) for pattern in _STARTS)):
        if len(start["name"].split()) <= _MOST_WORDS and not _NO_SPEAKER.fullmatch(start["name"].strip()):
            return start
    return None


def _looks_like_a_name(name: str) -> bool:
    return all(not word[0].islower() or word in _PARTICLES for word in name.split())


def is_transcript(source: Source, how: Reading) -> bool:
    if source.suffix != ".txt" or how.labels_file:
        return source.suffix in TRANSCRIPT_SUFFIXES
    lines = _numbered(source.opening.splitlines()[:_LINES_TRIED])
    if not lines or count_names(re.split("[\t,;|]", lines[0].written), how.known_names):
        return False
    found = Turns.of(lines)
    people = len(found.speakers)
    take_turns = people == 2 or 2 <= people <= 0.6 * found.starts
    is_early = len(found.before) <= min(_LONGEST_HEADING, len(lines) / 2)
    is_dense = found.starts * (_LINES_PER_TURN if len(found.turns) > 3 else 2) >= len(lines)
    return (take_turns or 2 <= found.starts == len(lines) <= 10) and is_early and is_dense


def transcripts_in(folder: Path, how: Reading) -> list[Path]:
    """List a folder's transcripts, at any depth. A folder of other texts has none."""

    def is_one(file: Path) -> bool:
        with suppress(PoliteError):
            return is_transcript(Source(file, how.encoding), how)
        return True  # Reading it says what is wrong.

    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in (*TRANSCRIPT_SUFFIXES, ".txt")
        and not any(part.startswith((".", "__", "~$")) for part in file.relative_to(folder).parts)
    )
    tried = files[:: max(len(files) // _FILES_TRIED, 1)]
    return list(filter(is_one, files)) if 2 * sum(map(is_one, tried)) >= len(tried) else []


def read_transcript(source: Source, how: Reading) -> Sheet:
    sheet = _empty_sheet(["text", "speaker", "time", "conversation"])
    sheet.rows = limited(_rows_of(source, source.name, sheet), source.name)
    return sheet


def read_transcripts(folder: Path, files: list[Path], how: Reading) -> Sheet:
    """Each file is a conversation, and the folder that it lies in is its label."""
    sheet = _empty_sheet(["text", "speaker", "time", "conversation", "label"])

    def rows() -> Iterator[SheetRow]:
        for file in files:
            *above, _ = file.relative_to(folder).parts
            for row in _rows_of(Source(file, how.encoding), file.relative_to(folder).as_posix(), sheet):
                set_apart(row, row.cells[3])
                row.cells.append("".join(above[-1:]))
                yield row

    sheet.rows = limited(rows(), folder.name)
    for number, row in enumerate(sheet.rows, 1):
        row.line = number
    if len(set(sheet.cells_of(4))) == 1:
        sheet.blank(4)
    sheet.notes.append("Each file is one conversation; a line is a turn's position, from 1.")
    visible = (each for each in folder.rglob("[!.~]*") if each.is_file())
    if others := sorted(set(visible) - set(files)):
        sheet.notices.append(f"Not read, being no transcript: {len(others):,}, such as {others[0].name}.")
    return sheet


def set_apart(turn: SheetRow, name: str) -> None:
    """Among several files, each is a conversation of this name, and has its own Speaker 1."""
    turn.cells[3] = name
    if _NUMBERED.fullmatch(turn.cells[1]):
        turn.cells[1] += f" in {name}"


def _empty_sheet(columns: list[str]) -> Sheet:
    return Sheet(
        columns,
        [],
        ["Read as a transcript: what one speaker says at a stretch is one turn."],
        defaults={"speaker_column": "speaker", "conversation_column": "conversation"},
        set_aside={"time": "it says when a turn starts"},
    )


def _rows_of(source: Source, name: str, sheet: Sheet) -> Iterator[SheetRow]:
    try:
        lines = _lines_of(source)
    except PoliteError:
        raise
    except Exception as error:  # Zip, XML and subtitle errors share no base class.
        raise CorpusError(f"{name} is not a readable {source.suffix} file ({error}).") from error
    found = Turns.of(lines)
    if not found.turns:
        raise CorpusError(
            f"{name} names no speaker. Start each turn with “Name: ”, "
            "or save the texts as a table with a row for each."
        )
    if found.before:
        sheet.notes.append(f"Lines of {name} before anyone speaks, passed over: {len(found.before):,}.")
    return (
        SheetRow(turn.line, [turn.words, turn.speaker, turn.time, name], written=turn.written)
        for turn in found.turns
    )


def _lines_of(source: Source) -> list[Said]:
    if source.suffix == ".docx":
        return _numbered(_paragraphs(source))
    return _numbered(source.lines) if source.suffix == ".txt" else list(_cues(source))


def _numbered(paragraphs: list[str]) -> list[Said]:
    lines = ((number, line.strip()) for number, each in enumerate(paragraphs, 1) for line in each.split("\n"))
    return [Said(number, line, line) for number, line in lines if line]


def _paragraphs(source: Source) -> list[str]:
    """A table's row of a name and some words counts as a paragraph."""
    from docx import Document
    from docx.table import Table

    found = []
    for part in Document(io.BytesIO(source.data)).iter_inner_content():
        if isinstance(part, Table):
            rows = ([cell.text.strip() for cell in row.cells if cell.text.strip()] for row in part.rows)
            found += [": ".join([*(each.rstrip(":") for each in cells[:-1]), *cells[-1:]]) for cells in rows]
        else:
            found.append(part.text)
    return found


def _cues(source: Source) -> Iterator[Said]:
    """A line's number is its cue's, from 1."""
    import webvtt

    for number, cue in enumerate(webvtt.from_buffer(source.lines, format=source.suffix[1:]).captions, 1):
        for line in cue.lines:
            before, *voiced = _VOICE.split(line)
            for speaker, part in [("", before), *zip(voiced[::2], voiced[1::2], strict=True)]:
                words = html.unescape(_CUE_TAG.sub("", part)).strip()
                if words or speaker:
                    yield Said(number, line, words, html.unescape(speaker).strip(), cue.start[:8])
