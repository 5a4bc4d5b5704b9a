"""CaSiNo's dialogues as a row for each turn, with what is known of its speaker and of the partner."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from polite_tui.analysis.reading.sheet import Sheet, SheetRow, cell_of

_BUTTONS = {"Submit-Deal", "Accept-Deal", "Reject-Deal", "Walk-Away"}
_LIKING = ("Extremely dislike", "Slightly dislike", "Undecided", "Slightly like", "Extremely like")
_SATISFACTION = (
    *("Extremely dissatisfied", "Slightly dissatisfied", "Undecided"),
    *("Slightly satisfied", "Extremely satisfied"),
)
_STRATEGIES = (
    *("small-talk", "showing-empathy", "promote-coordination", "no-need", "elicit-pref"),
    *("uv-part", "vouch-fair", "self-need", "other-need", "non-strategic"),
)
_SCORE = "liked_by_partner"
_MEANING = (
    "A turn's score is how much the partner said they liked its speaker after the negotiation, "
    "from 1 (extremely dislike) to 5 (extremely like)."
)


def read_casino(files: list[Path]) -> Sheet:
    """The files' checksums are known, so their content needs no checking."""
    columns: list[str] = []
    rows: list[SheetRow] = []
    for file in files:
        for dialogue in json.loads(file.read_bytes()):
            for turn in _turns(dialogue, split=file.stem.removeprefix("casino_")):
                columns = columns or list(turn)
                rows.append(SheetRow(len(rows) + 1, list(map(cell_of, turn.values()))))
    note = "CaSiNo's train, valid and test files, less the button presses; a line is a turn's position."
    defaults = {
        "score_column": _SCORE,
        "cut": "4",
        "label_names": "less liked,more liked",
        "speaker_column": "speaker",
        "conversation_column": "dialogue",
    }
    return Sheet(columns, rows, [note], defaults=defaults, meanings={_SCORE: _MEANING})


def _turns(dialogue: dict[str, Any], split: str) -> Iterator[dict[str, object]]:
    number = dialogue["dialogue_id"]
    (first, one), (second, other) = sorted(dialogue["participant_info"].items())
    about = {
        first: {"speaker": f"A{number}"} | _about(one, other),
        second: {"speaker": f"B{number}"} | _about(other, one),
    }
    annotations = list(dialogue["annotations"])
    for turn in dialogue["chat_logs"]:
        if turn["text"] in _BUTTONS:
            continue
        # The annotations are in order, but skip a few turns.
        is_annotated = annotations and annotations[0][0] == turn["text"]
        strategies = sorted(filter(None, annotations.pop(0)[1].split(","))) if is_annotated else []
        yield {
            "text": turn["text"],
            "split": split,
            "dialogue": number,
            **about[turn["id"]],
            "strategies": ",".join(strategies),
            **{name: ("yes" if name in strategies else "no") if strategies else "" for name in _STRATEGIES},
        }


def _about(speaker: dict[str, Any], partner: dict[str, Any]) -> dict[str, object]:
    own, theirs = speaker["outcomes"], partner["outcomes"]
    return {
        _SCORE: _LIKING.index(theirs["opponent_likeness"]) + 1,
        "liking_for_partner": _LIKING.index(own["opponent_likeness"]) + 1,
        "own_satisfaction": _SATISFACTION.index(own["satisfaction"]) + 1,
        "partner_satisfaction": _SATISFACTION.index(theirs["satisfaction"]) + 1,
        "own_points": own["points_scored"],
        "partner_points": theirs["points_scored"],
        **speaker["demographics"],
        "partner_age": partner["demographics"]["age"],
        "partner_gender": partner["demographics"]["gender"],
        "social_value_orientation": speaker["personality"]["svo"],
        **{name.replace("-", "_"): value for name, value in speaker["personality"]["big-five"].items()},
    }
