"""Telling who says what in the lines of a transcript: `Name: words`, or a name and a time above the words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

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
