"""Asking for a second corpus."""

from collections.abc import Callable

from textual.widget import Widget

from polite_tui.build.recipe import Recipe
from polite_tui.tui.dialogs.base import AskDialog


def ask_for_cross(
    origin: Widget, recipe: Recipe, title: str, current: str | None, then: Callable[[str], object]
) -> None:
    usual = "stack-overflow" if recipe.source == "wikipedia" else ""
    question = "A corpus with the same labels, by name or path. Leave it empty for none."
    AskDialog(title, question, current or usual).open_over(origin, then)
