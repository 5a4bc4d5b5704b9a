"""The `cache` commands."""

import typer

from polite_tui.build.store import open_store
from polite_tui.cli.options import AsJson
from polite_tui.cli.output import show, warn, write_json

app = typer.Typer(help="Inspect or empty the cache.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def info(as_json: AsJson = False) -> None:
    """Show where the cache is, and what it holds."""
    store = open_store(warn)
    entries, size = store.entries(), store.size()
    if as_json:
        write_json({"folder": str(store.folder), "bytes": size, "limit": store.limit, "entries": entries})
    else:
        show(
            f"{store.folder}: {size / 1e6:,.1f} MB of at most {store.limit / 1e6:,.0f} MB",
            *(f"{n:>9,} {kind}" for kind, n in sorted(entries.items())),
        )


@app.command()
def clear(as_json: AsJson = False) -> None:
    """Empty the cache. Marks, notes and codes are kept."""
    removed = open_store(warn).clear()
    if as_json:
        write_json({"removed": removed})
    else:
        show(f"Removed {removed:,} entries.")
