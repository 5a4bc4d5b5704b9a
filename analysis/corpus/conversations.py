"""Who speaks in which conversation, which turn each turn answers, and the order for reading them."""

from collections import defaultdict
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


@dataclass(frozen=True)
class Turn:
    conversations: Conversations
    number: int

    @property
    def text(self) -> str:
        return self.conversations.texts[self.number]

    @property
    def speaker(self) -> str:
        return self.conversations.speakers[self.number]

    @property
    def previous(self) -> "Turn | None":
        """Give the turn that this one answers."""
        return self._other(self.conversations.answers[self.number])

    @property
    def next(self) -> "Turn | None":
        """Give the first turn that answers this one."""
        return self._other(self.conversations.first_answer[self.number])

    def _other(self, number: int) -> "Turn | None":
        return None if number == NO_TURN else Turn(self.conversations, int(number))


@dataclass(frozen=True)
class ThreadedTurn:
    turn: Turn
    depth: int
    """The conversation has branched this often on the way to the turn."""
    starts_branch: bool


def thread_of(turn: Turn) -> list[ThreadedTurn]:
    """List the turn's conversation, with each branch whole before the next one starts."""
    conversations = turn.conversations
    conversation_of, order = conversations.conversation_of, conversations.order
    members = order[conversation_of[order] == conversation_of[turn.number]].tolist()
    answers_to: defaultdict[int, list[int]] = defaultdict(list)
    for member in members:
        answered = int(conversations.answers[member])
        is_inside = answered != NO_TURN and conversation_of[answered] == conversation_of[member]
        answers_to[answered if is_inside else NO_TURN].append(member)

    def branches(answers: list[int]) -> bool:
        """Someone who writes several turns in a row, before anyone answers, starts no branch."""
        speakers = {conversations.speakers[answer] for answer in answers}
        is_one_speaker = len(speakers) == 1 and "" not in speakers
        return len(answers) > 1 and (not is_one_speaker or any(each in answers_to for each in answers[:-1]))

    thread: list[ThreadedTurn] = []
    waiting = [ThreadedTurn(Turn(conversations, first), 0, False) for first in reversed(answers_to[NO_TURN])]
    while waiting:
        thread.append(latest := waiting.pop())
        answers = answers_to.get(latest.turn.number, [])
        forks = branches(answers)
        waiting += (
            ThreadedTurn(Turn(conversations, each), latest.depth + forks, forks) for each in reversed(answers)
        )
    return thread
