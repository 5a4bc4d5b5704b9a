"""The command line. A first argument that is no command is a corpus to explore."""

import difflib
import errno
import gc
import os
import sys
from contextlib import closing

_COMMANDS = {
    "corpus": "explore info build save report figure strategies evaluate cache",
    "questions": "overview contrasts search compare similar groups coordination table",
    "words": "tree patterns notes export",
    "verdicts": "classify score rewrite",
    "codes": "codes",
    "style": "style",
}
MODULES = {name: module for module, names in _COMMANDS.items() for name in names.split()}
"""Each command is defined in this module."""
_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")
_WRITE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE)


def main() -> None:
    # At the default pace, collecting garbage costs a tenth of a start and makes the cursor stutter.
    gc.set_threshold(20_000, 1, 200)
    try:
        _run(sys.argv[1:])
    except Exception as error:
        from polite_tui.cli.output import report_error
        from polite_tui.userdata.userfile import explained

        report_error(explained(error))
        sys.exit(2)


def _run(arguments: list[str]) -> None:
    """Help and the version are printed without `output.write`, and may meet a full disk too."""
    try:
        try:
            _dispatch(arguments)
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.errno not in _WRITE_FAULTS:
            raise
        from polite_tui.cli.output import stop_writing

        stop_writing(error)


def _dispatch(arguments: list[str]) -> None:
    """Setting up typer and every command takes a third of a warm start, so each case gets only its due."""
    first = arguments[0] if arguments else ""
    is_mistyped = difflib.get_close_matches(first, MODULES, cutoff=0.8) and not os.path.exists(first)
    if first in MODULES:
        names = [first]
    elif first in _OWN_OPTIONS or is_mistyped or "_POLITE_TUI_COMPLETE" in os.environ:
        names = list(MODULES)
    elif len(arguments) > 1 or first.startswith("-"):
        names, arguments = ["explore"], ["explore", *arguments]
    else:
        gc.disable()  # Imports leave no garbage. The explorer turns it on again.
        from polite_tui.cli.launch import launch

        launch([first] if first else [], {})
    from polite_tui.analysis.progress import reporting_to, silent
    from polite_tui.cli.options import app_with
    from polite_tui.cli.output import BAR

    with closing(BAR), reporting_to(silent if names == ["explore"] else BAR.report):
        app_with({name: MODULES[name] for name in names})(arguments, prog_name="polite-tui")
