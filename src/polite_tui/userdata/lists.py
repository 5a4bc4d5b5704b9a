"""The queries that the user has put in word lists. They belong to one corpus, as codes do."""

import msgspec

from polite_tui.analysis.cues.lists import list_name, require_entry
from polite_tui.analysis.errors import PoliteError
from polite_tui.build.recipe import Recipe
from polite_tui.build.steps import Steps
from polite_tui.folders import data_folder
from polite_tui.userdata.userfile import UserFile

FORMAT_VERSION = 1


def own_lists(recipe: Recipe) -> dict[str, list[str]]:
    try:
        return msgspec.convert(_file().read().get("corpora", {}), dict[str, dict[str, list[str]]]).get(
            recipe.identity, {}
        )
    except msgspec.ValidationError as error:
        raise _file().unreadable(error) from error


def add_or_take_back(steps: Steps, typed_name: str, query: str) -> bool:
    """Add a query to a list, or take it out again if it was added so. Say whether it is now in the list."""
    require_entry(query)
    if not (name := list_name(typed_name.removeprefix("list:"))):
        raise PoliteError("A list needs a name.")
    assert steps.recipe
    entries = steps.lists.get(name, [])
    with _file().changing() as content:
        lists = content.setdefault("corpora", {}).setdefault(steps.recipe.identity, {})
        own = lists.pop(name, [])
        if query in entries and query not in own:
            raise PoliteError(f"“{query}” is in {name} already, from a file or a study.")
        is_added = query not in own
        if own := [each for each in own if each != query] + [query] * is_added:
            lists[name] = own
    changed = steps.lists | {name: [each for each in entries if each != query] + [query] * is_added}
    steps.lists = {name: entries for name, entries in changed.items() if entries}
    return is_added


def _file() -> UserFile:
    return UserFile(data_folder() / "lists.json", FORMAT_VERSION)
