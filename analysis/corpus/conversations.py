"""Who speaks in which conversation, and which turn each turn answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array

NO_TURN = -1


@dataclass(frozen=True, eq=False)
class Conversations:
    """A *turn* is a row of the file that has a text. One that `--where` leaves out is still a turn here.

    So a row keeps the turns around it, whichever rows are analysed. Turns are in the order of the file.
    """

    turn_of_row: Array
    """(rows,) Every other field has an entry for each turn."""
    texts: list[str]
    speakers: list[str]
    """A turn whose speaker is unknown has an empty name."""
    conversation_of: Array
    answers: Array
    """Each turn answers this turn, or NO_TURN."""
    order: Array
    """These are the turns from the earliest to the latest."""

    @property
    def of_row(self) -> Array:
        """Give the number of each row's conversation."""
        return np.take(self.conversation_of, self.turn_of_row)

    @cached_property
    def first_answer(self) -> Array:
        """Each turn is first answered by this turn, or by NO_TURN."""
        answered, first = np.unique(self.answers[self.order], return_index=True)
        first_answer = np.full(len(self.answers), NO_TURN)
        first_answer[answered[answered != NO_TURN]] = self.order[first[answered != NO_TURN]]
        return first_answer
