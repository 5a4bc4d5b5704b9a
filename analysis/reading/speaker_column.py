"""Who wrote each turn, and whether a speaker column names people or only their roles."""

from collections import Counter
from dataclasses import replace

from polite_tui.analysis.corpus.conversations import Conversations
from polite_tui.analysis.reading.columns import ReadingError
from polite_tui.analysis.reading.sheet import Sheet

_MOST_ROLES, _FEWEST_CONVERSATIONS = 4, 5


def with_roles_as_people(conversations: Conversations, sheet: Sheet, column: int) -> Conversations:
    """A few names that each stand in most conversations, such as buyer and seller, are roles."""
    numbers = conversations.conversation_of.tolist()
    turns = list(zip(conversations.speakers, numbers, strict=True))
    conversations_of = Counter(name for name, _ in set(turns) if name)
    count = len(set(numbers))
    are_few = 2 <= len(conversations_of) <= _MOST_ROLES and count >= _FEWEST_CONVERSATIONS
    if not (are_few and min(conversations_of.values()) > count / 2):
        return conversations
    sheet.notices.append(
        f"Column {sheet.columns[column]!r} has only {len(conversations_of)} values, each in most "
        "conversations. They are taken as roles, so every conversation has speakers of its own."
    )
    return replace(conversations, speakers=[name and f"{name} #{number + 1}" for name, number in turns])


def describe_speakers(speakers: list[str], title: str) -> list[str]:
    if not (named := set(speakers) - {""}):
        raise ReadingError(f"Column {title!r} is empty. Choose another --speaker-column.")
    notes = [f"Speakers from column {title!r}: {len(named):,}."]
    if unnamed := speakers.count(""):
        notes.append(f"Rows without a speaker, each taken to have its own: {unnamed:,}.")
    return notes
