"""What the scripts that record a release have in common. It must run against every release."""

import io
import json
import os
import sys
import tempfile
from contextlib import chdir, contextmanager, redirect_stdout

import polite_tui
from polite_tui.cli import main

SETTINGS = polite_tui.Settings(model="tiny", precision="float32", device="cpu")


@contextmanager
def scratch_folder():
    """Work in an empty folder, which also holds the cache and the user's data."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {"POLITE_TUI_CACHE": f"{folder}/cache", "POLITE_TUI_DATA": f"{folder}/data"}
        yield folder


def run(line):
    """Run a command line, and return what it prints."""
    sys.argv = ["polite-tui", *line.split()]
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    try:
        with redirect_stdout(printed):
            main()
    except SystemExit as stopped:
        if stopped.code:
            raise
    printed.seek(0)
    return printed.read()


def save(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n")
