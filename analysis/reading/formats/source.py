"""A file's bytes and its text. The text is read piece by piece, so that a limit stops the reading early."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import webencodings

from polite_tui.analysis.corpus.limits import MAX_BYTES, check_size
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.files import plain_suffix, reading
from polite_tui.analysis.reading.columns import ReadingError

LONGEST_LINE = 10_000_000
_PIECE_BYTES = 1 << 20
_CURE = "Give --encoding: Excel writes cp1252 on Windows and mac-roman on a Mac. Or save it as UTF-8."


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str | None

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def suffix(self) -> str:
        return plain_suffix(self.path)

    @cached_property
    def data(self) -> bytes:
        with reading(self.path) as file:
            data: bytes = file.read(MAX_BYTES + 1)
        check_size(self.name, size=len(data))
        return data

    @property
    def text(self) -> str:
        return "".join(self.pieces())

    @cached_property
    def opening(self) -> str:
        """The first piece of the text, which is enough to tell its format."""
        return next(filter(None, self.pieces()), "")

    @cached_property
    def encoding_used(self) -> str:
        decoder = self._decoder()
        with suppress(UnicodeError):  # `pieces` reports it, with the line.
            decoder.decode(next(self._chunks()), final=True)
        return str(decoder.encoding.name.upper())

    @property
    def lines(self) -> list[str]:
        """The lines up to the last that is not blank. Each counts as a row against the limit."""
        lines: list[str] = []
        for line in self.each_line():
            check_size(self.name, rows=len(lines))
            lines.append(line)
        while lines and not lines[-1].strip():
            lines.pop()
        return [*lines[:-1], lines[-1].rstrip()] if lines else []

    def each_line(self) -> Iterator[str]:
        return split_lines(self.pieces(), self.name)

    def pieces(self) -> Iterator[str]:
        """Yield the text in pieces, from its start."""
        decoder, size, lines = self._decoder(), 0, 0
        for chunk in self._chunks():
            size += len(chunk)
            check_size(self.name, size=size)
            try:
                piece = decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                read = error.object[: error.start + 1] if isinstance(error, UnicodeDecodeError) else b" "
                line = lines + len(read.splitlines())
                encoding = self.encoding_used.lower()
                raise ReadingError(
                    f"{self.name} is not in the encoding {encoding}: see line {line}. {_CURE}"
                ) from error
            if "\0" in piece:
                raise self._zero_byte(piece, lines)
            lines += piece.count("\n") or piece.count("\r")
            yield piece

    def _zero_byte(self, piece: str, lines_before: int) -> ReadingError:
        """UTF-16 has zero bytes from its first line on, and one in every line break."""
        line = lines_before + len(piece[: piece.index("\0") + 1].encode(errors="replace").splitlines())
        if line == 1 and piece.count("\0") > max(piece.count("\n"), 1):
            encoding = "utf-16-be" if piece.startswith("\0") else "utf-16-le"
            return ReadingError(
                f"{self.name} holds zero bytes: it is not text, or it needs --encoding {encoding}."
            )
        return ReadingError(
            f"{self.name}, line {line} holds a zero byte (NUL), which is no part of a text. "
            "Delete it in a text editor, or export the file again."
        )

    def _chunks(self) -> Iterator[bytes]:
        """The last chunk is empty. A pipe can be read only once, so its bytes are kept."""
        with reading(self.path) if self.path.is_file() else nullcontext(io.BytesIO(self.data)) as file:
            while chunk := file.read(_PIECE_BYTES):
                yield chunk
        yield b""

    def _decoder(self) -> Any:
        """A byte-order mark overrules the encoding that was given. An encoding is never guessed."""
        codec = text_codec(self.encoding or "utf-8")
        if codec.name in ("utf-16", "utf-32"):  # Their decoders insist on a byte-order mark.
            codec = codecs.lookup(f"{codec.name}-le")
        return webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), "strict")


def text_codec(encoding: str) -> codecs.CodecInfo:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # It refuses a codec such as `hex`, which gives no text.
    except (LookupError, ValueError) as error:
        raise ReadingError(
            f"There is no encoding called {encoding!r} for text. Try utf-8 or cp1252."
        ) from error
    return codecs.lookup(encoding)


def split_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    """Yield the lines of a text that comes in pieces, without their line breaks."""
    breaks, rest = io.IncrementalNewlineDecoder(None, translate=True), ""
    for piece in pieces:
        *lines, rest = (rest + breaks.decode(piece)).split("\n")
        if max(map(len, [*lines, rest])) > LONGEST_LINE:
            raise CorpusError(
                f"{name} has a line of more than the limit of {LONGEST_LINE:,} characters. "
                "Give each row a line of its own."
            )
        yield from lines
    if breaks.decode("", final=True) or rest:
        yield rest
