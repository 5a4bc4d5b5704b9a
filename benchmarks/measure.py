"""Clocks, and a terminal to run the explorer in."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager
from functools import cache

from polite_tui.workspace.recipe import Recipe

COMMAND = [sys.executable, "-m", "polite_tui"]
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def wikipedia():
    workspace = Recipe("wikipedia").open(print)
    workspace.build()
    return workspace


class Terminal:
    def __init__(self, descriptor):
        self._descriptor = descriptor

    def wait_for(self, *texts):
        seen = b""
        while not all(text in _ESCAPES.sub("", seen.decode(errors="ignore")) for text in texts):
            if not select.select([self._descriptor], [], [], 60)[0]:
                raise TimeoutError(f"{texts} never appeared")
            seen += os.read(self._descriptor, 1 << 20)

    def press(self, keys, *texts):
        """Seconds from the keys to the texts on screen, after the screen has come to rest."""
        while select.select([self._descriptor], [], [], 0.1)[0]:
            os.read(self._descriptor, 1 << 20)
        start = time.perf_counter()
        os.write(self._descriptor, keys.encode())
        self.wait_for(*texts)
        return time.perf_counter() - start


@contextmanager
def terminal(*command):
    """140 columns by 40 lines."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 40, 140, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
