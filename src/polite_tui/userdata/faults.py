"""The traceback of an unforeseen error goes to a log, and its message says where that is."""

import traceback
from datetime import datetime

from polite_tui.analysis.errors import PoliteError
from polite_tui.folders import data_folder


def explained(error: BaseException) -> PoliteError:
    if isinstance(error, PoliteError):
        return error
    if isinstance(error, OSError) and error.filename:
        return PoliteError(f"Cannot use {error.filename}: {error.strerror}.")
    from importlib.metadata import version

    message, log = f"Unexpected {type(error).__name__}: {error}.", data_folder() / "errors.log"
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}, polite-tui {version('polite-tui')}\n"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines([heading, *traceback.format_exception(error), "\n"])
    except OSError as refusal:
        return PoliteError(f"{message} The details could not be written to {log} ({refusal.strerror}).")
    return PoliteError(f"{message} The details are in {log}")
