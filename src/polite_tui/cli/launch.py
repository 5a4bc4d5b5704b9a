"""Starting the explorer, and leaving it promptly."""

import gc
import os
import sys
from typing import Any, NoReturn

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.named import locate
from polite_tui.analysis.settings import Settings
from polite_tui.study import Recipe, resolved
from polite_tui.style import VectorsFile
from polite_tui.userdata.history import History


def launch(sources: list[str], options: dict[str, Any], vectors: VectorsFile | None = None) -> NoReturn:
    """Without a source, the last corpus opens. Its options stay, but for those that are typed anew."""
    gc.disable()  # The explorer turns it on again.
    for source in sources:
        locate(source)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PoliteError("The explorer needs a terminal. For scripts, see the commands in --help.")
    try:
        history = History.load()
    except PoliteError:
        history = History()  # The explorer says why when it tries to save, and leaves the file alone.
    recipe = resolved(Recipe.of(sources, Reading(), Settings())) if sources else history.last_recipe()
    # The layers that were chosen for one model do not suit another.
    recipe = recipe.with_options(({"layers": None} if "model" in options else {}) | options)
    from polite_tui.tui.app import Explorer

    gc.freeze()  # The imported modules are here to stay; no collection need look at them again.
    sys.setswitchinterval(0.0005)  # At the usual 5 ms, a busy job makes the cursor lag.
    explorer = Explorer(recipe, history, vectors or VectorsFile())
    explorer.run()
    if explorer.jobs.is_busy:
        # A thread may be inside torch or a download, where nothing can interrupt it. All is saved by now.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(explorer.return_code or 0)
    sys.exit(explorer.return_code or 0)
