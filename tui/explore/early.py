"""The trees that the user asks for while the corpus is still being built."""

import time
from collections.abc import Callable

from polite_tui.analysis.progress import Progress
from polite_tui.analysis.settings import TreeKind
from polite_tui.study.selection import NodeAddress
from polite_tui.study.trees import Branch, WordTree
from polite_tui.tui.jobs import Failed
from polite_tui.tui.state import ExplorerState

_PASSING_BY = 0.12
"""Seconds. A word that the cursor leaves sooner is not worth interrupting the build for."""


class EarlyTrees:
    def __init__(self, state: ExplorerState) -> None:
        self._state = state
        self._grown: dict[tuple[str, TreeKind], WordTree] = {}

    def branch_at(self, place: NodeAddress, grown: Callable[[], None], failed: Failed) -> Branch | None:
        """None if the tree has yet to be grown. It then goes first, and `grown` hears of it."""
        key = place.word, place.kind
        if key in self._grown:
            self._state.jobs.cancel("early")
            return self._grown[key].branch(place.node)

        def work(progress: Progress) -> WordTree:
            time.sleep(_PASSING_BY)
            self._state.wait_for_turn()
            progress("Growing the word's tree", 0, 0)
            from polite_tui.build.early import grow_early

            return grow_early(self._state.builder, *key, progress)

        def keep(tree: WordTree) -> None:
            self._grown[key] = tree
            grown()

        self._state.jobs.run("early", work, keep, failed)
        return None
