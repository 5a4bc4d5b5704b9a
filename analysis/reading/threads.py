"""Who wrote each row, which conversation it belongs to, and which row it answers."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from polite_tui.analysis.arrays import Array, stable_order
from polite_tui.analysis.corpus.cells import tidy
from polite_tui.analysis.corpus.column import NO_VALUE
from polite_tui.analysis.corpus.conversations import NO_TURN, Conversations
from polite_tui.analysis.corpus.pools import Pools, renumbered
from polite_tui.analysis.corpus.values import looks_like_a_date
from polite_tui.analysis.reading.columns import Reading, ReadingError
from polite_tui.analysis.reading.sheet import Sheet
from polite_tui.analysis.reading.usable_rows import NO_OUTCOME, CheckedRow, Roles

_NO_REPLY = {"", "-1", *NO_VALUE}
_MOST_ROLES, _FEWEST_CONVERSATIONS = 4, 5


def find_conversations(
    sheet: Sheet, roles: Roles, how: Reading, has_text: list[bool], speakers: list[str], kept: Array
) -> Conversations | None:
    """Link all rows of the sheet, of which those with a text are the turns. `speakers` has each turn's.

    The `kept` turns are the rows of the corpus.
    """
    if roles.conversation is None and roles.reply is None:
        return None
    turn_rows = np.flatnonzero(has_text)
    names = [""] * len(has_text)
    if roles.conversation is not None:
        ids = sheet.ids_in(roles.conversation, how)
        names = ids.keys()
        if not any(names):
            raise ReadingError(f"Column {ids.title!r} is empty. Choose another --conversation-column.")
    row_of_id = {} if roles.id is None else _rows_by_id(sheet, names, sheet.ids_in(roles.id, how).keys())
    parents = [NO_TURN] * len(names)
    if roles.reply is not None:
        parents = _parents(sheet, names, sheet.ids_in(roles.reply, how).keys(), row_of_id)
    roots = _roots(sheet, parents)
    numbers: dict[str | int, int] = {}
    keys = [names[row] or roots[row] for row in turn_rows.tolist()]
    conversation_of = [numbers.setdefault(key, len(numbers)) for key in keys]
    order = _order_in_time(sheet, roles, how, turn_rows, np.array(conversation_of), speakers)
    if roles.reply is None:
        answers = np.array(_answers_by_order(order.tolist(), conversation_of, speakers), np.int64)
        rule = "the latest earlier turn" + (" by another speaker" if any(speakers) else "")
    else:
        turn_of_row = np.full(len(names) + 1, NO_TURN)  # The extra, last entry is the one that NO_TURN finds.
        turn_of_row[turn_rows] = np.arange(len(turn_rows))
        answers = turn_of_row[np.array(parents)[turn_rows]]
        rule = f"the one that {sheet.columns[roles.reply]!r} names"
    source = "the replies" if roles.conversation is None else f"column {sheet.columns[roles.conversation]!r}"
    sheet.notes.append(f"Conversations from {source}: {len(numbers):,}. A turn answers {rule}.")
    if roles.conversation is not None:
        _report_conversations(sheet, names, turn_rows.tolist())
    texts = sheet.cells_of(roles.text)
    return Conversations(
        turn_of_row=kept,
        texts=[tidy(texts[row]) for row in turn_rows.tolist()],
        speakers=speakers,
        conversation_of=np.array(conversation_of, np.int64),
        answers=answers,
        order=order,
    )


def take_outcomes_of_replies(turns: list[CheckedRow], conversations: Conversations) -> str:
    """Give each turn the label or score of its first answer, and say so in a sentence."""
    values = [
        "" if answer == NO_TURN else turns[answer].value for answer in conversations.first_answer.tolist()
    ]
    for turn, value in zip(turns, values, strict=True):
        if turn.problem in (None, NO_OUTCOME):
            turn.value, turn.problem = value, None
    without = sum(not turn.value for turn in turns)
    return f"Each turn takes the label or score of its first answer. Turns left without one: {without:,}."


def _rows_by_id(sheet: Sheet, names: list[str], ids: list[str]) -> dict[tuple[str, str], int]:
    """An id needs to be unique only within its conversation, so a turn's number serves as one."""
    row_of_id: dict[tuple[str, str], int] = {}
    repeated: set[int] = set()
    for row, key in enumerate(zip(names, ids, strict=True)):
        if key[1] and (first := row_of_id.setdefault(key, row)) != row:
            repeated |= {first, row}
    sheet.report("Rows with a repeated id", sorted(repeated), "A reply to such an id answers the first.")
    return row_of_id


def _parents(
    sheet: Sheet, names: list[str], replies: list[str], row_of_id: dict[tuple[str, str], int]
) -> list[int]:
    parents = [row_of_id.get(key, NO_TURN) for key in zip(names, replies, strict=True)]
    missing = [row for row, reply in enumerate(replies) if parents[row] == NO_TURN and reply not in _NO_REPLY]
    sheet.report("Replies to a row that is missing from their conversation", missing, "They answer nothing.")
    return parents


def _roots(sheet: Sheet, parents: list[int]) -> list[int]:
    """Find the row that starts each row's thread. A circle is opened, in `parents`, at its first row."""
    roots: dict[int, int] = {}
    in_circles: list[int] = []
    for start in range(len(parents)):
        path: dict[int, int] = {}
        row = start
        while row not in roots and row not in path and parents[row] != NO_TURN:
            path[row] = len(path)
            row = parents[row]
        if row in path:
            circle = list(path)[path[row] :]
            in_circles += circle
            row = min(circle)
            parents[row] = NO_TURN
        roots |= dict.fromkeys(path, roots.setdefault(row, row))
    sheet.report("Rows in a circle of replies", sorted(in_circles), "The first of a circle answers nothing.")
    return [roots[row] for row in range(len(parents))]


def _order_in_time(
    sheet: Sheet, roles: Roles, how: Reading, turn_rows: Array, conversation_of: Array, speakers: list[str]
) -> Array:
    """Sort the turns by the column of dates that tells most of them apart, if the file has one."""
    in_file, by_conversation = np.arange(len(turn_rows)), stable_order(conversation_of)
    goes_on = np.diff(conversation_of[by_conversation]) == 0
    people = Pools(renumbered(speakers))
    best, most_steps = in_file, 0
    for at in set(range(len(sheet.columns))) - {roles.text, roles.value}:
        dates = sheet.column(at, how)
        if dates.kind != "dates":
            if dates.doubt and roles.reply is None and any(map(looks_like_a_date, dates.spellings)):
                sheet.notices.append(f"The turns keep the file's order: column {dates.title!r} {dates.doubt}")
            continue
        seconds = dates.numbers()[turn_rows]
        if people.sizes.max() > 2 and not people.varies(seconds).any():
            continue  # It is the speaker's own, such as the day on which they joined.
        # A turn without a date stays behind the one before it.
        seconds = seconds[np.maximum.accumulate(np.where(np.isnan(seconds), 0, in_file))]
        steps = np.diff(seconds[by_conversation])[goes_on]
        later, earlier = int((steps > 0).sum()), int((steps < 0).sum())
        if later + earlier > most_steps:
            most_steps, title = later + earlier, dates.title
            # In a file with the newest first, so are the turns of the same minute.
            best = np.lexsort((-in_file if earlier > later else in_file, seconds)) if earlier else in_file
    if best is not in_file:
        sheet.notes.append(f"The turns are in the order of column {title!r}, not in that of the file.")
    return best


def _answers_by_order(order: list[int], conversation_of: list[int], speakers: list[str]) -> list[int]:
    answers = [NO_TURN] * len(order)
    latest: dict[int, int] = {}
    for turn in order:
        before = latest.get(conversation_of[turn], NO_TURN)
        goes_on = before != NO_TURN and speakers[turn] and speakers[before] == speakers[turn]
        answers[turn] = answers[before] if goes_on else before
        latest[conversation_of[turn]] = turn
    return answers


def _report_conversations(sheet: Sheet, names: list[str], turn_rows: list[int]) -> None:
    unnamed = [row for row in turn_rows if not names[row]]
    sheet.report("Rows without a conversation", unnamed, "Each starts its own, unless it answers another.")
    files: defaultdict[str, set[str]] = defaultdict(set)
    for row in turn_rows:
        files[names[row]].add(sheet.rows[row].file)
    if shared := [name for name, its_files in files.items() if name and len(its_files) > 1]:
        sheet.notices.append(
            f"Conversations that stand in several files: {len(shared):,}, such as {shared[0][:40]!r}. Each "
            "is taken as one. If every file numbers its own conversations, give them different names."
        )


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
