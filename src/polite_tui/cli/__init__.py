"""The command line."""

import gc
import sys

from polite_tui.analysis.errors import PoliteError


def main() -> None:
    # At the default pace, collecting garbage costs a tenth of a start and makes the cursor stutter.
    gc.set_threshold(20_000, 1, 200)
    from polite_tui.cli.app import run
    from polite_tui.cli.output import warn

    try:
        run(sys.argv[1:])
    except PoliteError as error:
        warn(str(error), "Error")
        sys.exit(2)
