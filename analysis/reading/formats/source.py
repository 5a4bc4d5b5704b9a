"""A file's bytes, and its text."""

import codecs
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import webencodings

from polite_tui.analysis.corpus.limits import MAX_BYTES, check_size
from polite_tui.analysis.files import plain_suffix, reading
from polite_tui.analysis.reading.columns import ReadingError

_CURE = "Give --encoding: Excel writes cp1252 on Windows and mac-roman on a Mac. Or save it as UTF-8."


@dataclass(frozen=True)
class Source:
    name: str
    suffix: str
    data: bytes
    encoding: str | None

    @classmethod
    def of(cls, path: Path, encoding: str | None) -> "Source":
        with reading(path) as file:
            data = file.read(MAX_BYTES + 1)
        check_size(path.name, size=len(data))
        return cls(path.name, plain_suffix(path), data, encoding)

    @property
    def text(self) -> str:
        return self._decoded[0]

    @property
    def encoding_used(self) -> str:
        return self._decoded[1]

    @property
    def lines(self) -> list[str]:
        """Up to the last that is not blank."""
        text = self.text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
        return text.split("\n") if text else []

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        """A byte-order mark decides; an encoding is never guessed."""
        try:
            codec = codecs.lookup(self.encoding or "utf-8")
            text, used = webencodings.decode(self.data, webencodings.Encoding(codec.name, codec), "strict")
        except LookupError as error:
            raise ReadingError(
                f"There is no encoding called {self.encoding!r}. Try utf-8 or cp1252."
            ) from error
        except UnicodeDecodeError as error:
            line = len(error.object[: error.start + 1].splitlines())
            raise ReadingError(
                f"{self.name} is not in the encoding {codec.name}: see line {line}. {_CURE}"
            ) from error
        if "\0" in text:
            raise ReadingError(
                f"{self.name} holds zero bytes: it is not text, or it needs --encoding utf-16-le."
            )
        return text, used.name.upper()
