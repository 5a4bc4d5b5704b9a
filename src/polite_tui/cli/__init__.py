"""The command line."""

import os
import sys

from polite_tui.analysis.errors import PoliteError


def main() -> None:
    from polite_tui.cli.app import app
    from polite_tui.cli.output import warn

    try:
        app(prog_name="polite-tui")
    except PoliteError as error:
        warn(str(error), "Error")
        sys.exit(2)
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
