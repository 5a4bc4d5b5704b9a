"""The `cache` commands."""

import typer

from polite_tui.cache.store import Store
from polite_tui.cli.options import AsJson
from polite_tui.cli.output import show, warn, write_json
from polite_tui.workspace.folders import cache_folder

app = typer.Typer(help="Inspect or empty the cache.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def info(as_json: AsJson = False) -> None:
    """Show where the cache is, and what it holds."""
    store = Store(cache_folder(), warn)
    entries, size = store.entries(), store.size()
    if as_json:
        write_json({"folder": str(store.folder), "bytes": size, "entries": entries})
    else:
        show(
            f"{store.folder}: {size / 1e6:,.1f} MB",
            *(f"{n:>9,} {kind}" for kind, n in sorted(entries.items())),
        )


@app.command()
def clear(as_json: AsJson = False) -> None:
    """Empty the cache. Marks, names and notes are kept."""
    removed = Store(cache_folder(), warn).clear()
    if as_json:
        write_json({"removed": removed})
    else:
        show(f"Removed {removed:,} entries.")
