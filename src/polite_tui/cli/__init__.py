"""The command line."""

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
