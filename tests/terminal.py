"""The explorer in a real pseudo-terminal, for tests and benchmarks."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from contextlib import contextmanager

import pyte

KEYS = {
    "Enter": "\r",
    "Tab": "\t",
    "Space": " ",
    "Escape": "\x1b[27u",  # A bare ESC before another key would be Alt.
    "Backspace": "\x7f",
    "Up": "\x1b[A",
    "Down": "\x1b[B",
    "Right": "\x1b[C",
    "Left": "\x1b[D",
    "Home": "\x1b[H",
    "End": "\x1b[F",
    "PageUp": "\x1b[5~",
    "PageDown": "\x1b[6~",
    "Shift+Tab": "\x1b[Z",
    "F1": "\x1bOP",
    **{f"Ctrl+{letter}": chr(ord(letter) - 64) for letter in "ACFGKLNOPRSTUWYZ"},
    **{f"Alt+{digit}": f"\x1b{digit}" for digit in "123456"},
}
_OVERLAP = 2000
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


class Terminal:
    def __init__(self, descriptor, process):
        self._descriptor, self.process = descriptor, process

    def wait_for(self, *texts):
        """Only the latest output is searched each time, or a long wait would take a core from the program."""
        missing, latest = set(texts), b""
        while missing:
            if not self._has_output(60):
                raise TimeoutError(f"{missing} never appeared")
            latest = latest[-_OVERLAP:] + os.read(self._descriptor, 1 << 20)
            shown = _ESCAPES.sub("", latest.decode(errors="ignore"))
            missing = {text for text in missing if text not in shown}

    def _has_output(self, seconds):
        # Unlike select, poll takes the high descriptors that a long run of tests reaches.
        poller = select.poll()
        poller.register(self._descriptor, select.POLLIN)
        return bool(poller.poll(1000 * seconds))

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def press(self, keys, *texts):
        """Seconds from the keys to the texts on screen, after the screen has come to rest."""
        self._drain()
        start = time.perf_counter()
        self.type(keys)
        self.wait_for(*texts)
        return time.perf_counter() - start

    def redraw(self, keys, quiet=0.15):
        """Seconds from the keys to the last byte that they bring, and how many cells were written."""
        start = time.perf_counter()
        self.type(keys)
        if not self._has_output(60):
            raise TimeoutError(f"{keys!r} changed nothing")
        written = b""
        while self._has_output(quiet):
            written += os.read(self._descriptor, 1 << 20)
            end = time.perf_counter()
        return end - start, len(_ESCAPES.sub("", written.decode(errors="ignore")).replace("\r\n", ""))

    def settle(self):
        """Wait until nothing has been written for a second."""
        while self._has_output(1):
            os.read(self._descriptor, 1 << 20)

    def exit_status(self):
        while self.process.poll() is None:
            self._drain()
        return self.process.returncode

    def _drain(self):
        while self._has_output(0.1):
            os.read(self._descriptor, 1 << 20)


class Display(Terminal):
    """It keeps what is on screen now, which is too slow for a benchmark."""

    def __init__(self, descriptor, process):
        super().__init__(descriptor, process)
        self._screen = pyte.Screen(140, 40)
        self._stream = pyte.ByteStream(self._screen)

    @property
    def text(self):
        rows = (self._screen.buffer[y] for y in range(self._screen.lines))
        return "\n".join("".join(row[x].data for x in range(self._screen.columns)) for row in rows)

    def watch(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if self._has_output(left):
                self._stream.feed(os.read(self._descriptor, 1 << 20))

    def _drain(self):
        self.watch(0.1)

    def until(self, condition, seconds=60):
        """Whether it came true in time, and before the program ended."""
        end = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > end or self.process.poll() is not None:
                return False
            self.watch(0.05)
        return True

    def shows(self, text, seconds=60):
        return self.until(lambda: text in self.text, seconds)

    def resize(self, width, height):
        fcntl.ioctl(self._descriptor, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))
        self._screen.resize(height, width)
        self.process.send_signal(signal.SIGWINCH)


@contextmanager
def terminal(*command, kind=Terminal, cwd=None, **variables):
    """140 columns by 40 lines."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 40, 140, 0, 0))
    env = os.environ | {
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "COLUMNS": "",
        "LINES": "",
        **variables,
    }
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=cwd, env=env) as process:
        try:
            yield kind(ours, process)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
