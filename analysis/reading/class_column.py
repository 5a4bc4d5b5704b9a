"""From the cells of a column of classes to each row's label."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.column import Column
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.limits import MAX_LABELS
from polite_tui.analysis.corpus.numbers import parse_number
from polite_tui.analysis.reading.columns import ReadingError
from polite_tui.analysis.reading.row_labels import Labelling, missing_cells

_CONVOKIT_CLASSES = {"-1": "impolite", "0": "", "1": "polite"}
_LIST_OF_IDS = re.compile(r"\d+(, ?\d+)+")

_LabelSet = tuple[str, ...]
"""A cell's labels, in lower case and sorted."""


def has_lists_of_ids(column: Column) -> bool:
    """Decide whether a cell such as `0,3` lists two classes, or is a number with a decimal comma.

    It lists classes if most rows have a single number, the parts of nearly every list occur alone too, and
    the lists do not all end alike, as halves would.
    """
    counts = Counter(filter(None, column.cells()))
    single = {cell for cell in counts if cell.isdecimal()}
    lists = [_parts(cell) for cell in counts if _LIST_OF_IDS.fullmatch(cell)]
    mostly_single = sum(counts[cell] for cell in single) > counts.total() / 2
    are_classes = [parts for parts in lists if single.issuperset(parts) and len(set(parts)) == len(parts)]
    return mostly_single and len(are_classes) > 0.9 * len(lists) and len({each[-1] for each in lists}) > 1


def name_classes(column: Column, has_ids: bool) -> Labelling:
    """A set of named labels is a class of its own, unless there are too many of them."""
    spellings: defaultdict[_LabelSet, Counter[str]] = defaultdict(Counter)
    cells = column.cells()
    for cell, count in Counter(filter(None, cells)).items():
        spellings[_key(cell, has_ids)][cell] = count
    several = [key for key in spellings if len(key) > 1]
    are_ids = all(part.isdecimal() for key in several for part in key)
    refused = set(several) if are_ids or len(spellings) > MAX_LABELS else set()
    if len(spellings) - len(refused) > MAX_LABELS:
        raise ReadingError(
            f"Column {column.title!r} has {len(spellings):,} different labels; the "
            f"limit is {MAX_LABELS}. Choose another --label-column, or give numbers to --score-column."
        )
    is_convokit = column_key(column.title) == "meta.binary" and all(
        key[0] in _CONVOKIT_CLASSES for key in spellings
    )
    notes = [f"Labels from column {column.title!r}."]
    name_of: dict[str, str] = {}
    why_not: dict[str, str] = {}
    for key, counts in spellings.items():
        name = _CONVOKIT_CLASSES[key[0]] if is_convokit else _usual_spelling(key, counts)
        if key in refused:
            why_not |= {cell: f"has several labels, {cell[:40]!r}" for cell in counts}
        elif not name:
            why_not |= dict.fromkeys(counts, "is neutral")
        else:
            name_of |= dict.fromkeys(counts, name)
            if len(counts) > 1:
                notes.append(f"{' and '.join(map(repr, counts))} are one label.")
    labels = Labels.of(set(name_of.values()))
    labelling = Labelling(labels, labels.indices_of(name_of.get(cell, "") for cell in cells), notes=notes)
    labelling.refusals = {row: why_not[cell] for row, cell in enumerate(cells) if cell in why_not}
    gaps = missing_cells(column, "label")
    labelling.refusals |= {row: reason for row, reason in gaps.items() if not cells[row]}
    if has_ids:
        labelling.notices.append(
            "A cell such as 0,3 is read as two labels. If it is a score, give --score-column."
        )
    if combined := [name_of[min(spellings[key])] for key in several if key not in refused]:
        notes.append(f"A set of labels, such as {combined[0]!r}, is a class of its own, in any order.")
    return labelling


def rename_classes(labelling: Labelling, given: list[str], listed: Sequence[str]) -> None:
    """The `given` names follow the order in which the file lists its classes, or else numeric order."""
    present = labelling.labels.names
    if listed:
        ordered = list(listed)
    elif all(name.isdecimal() and int(name) < len(given) for name in present):
        ordered = [str(number) for number in range(len(given))]
    else:
        ordered = sorted((name for name in present if parse_number(name) is not None), key=float)
    if len(ordered) != len(given) or not set(present) <= set(ordered):
        labelling.notices.append(
            f"--label-names has no effect: it names {len(given)} numbered classes, lowest first, "
            f"but the labels are {', '.join(present)}."
        )
        return
    new_name = dict(zip(ordered, given, strict=True))
    names = [new_name.get(labelling.labels.name_of(label) or "", "") for label in labelling.label_of.tolist()]
    labelling.labels = Labels.of(new_name[name] for name in present)
    labelling.label_of = labelling.labels.indices_of(names)
    labelling.notes.append(f"Renamed: {', '.join(f'{name} is {new_name[name]}' for name in present)}.")


def _parts(cell: str) -> list[str]:
    """Split a cell such as `a#b` or `['a', 'b']` into its labels. `C#` stays one label."""
    if cell.startswith("[") and cell.endswith("]") and re.match(r"""\[\s*['"\d]""", cell):
        return [part.strip(" '\"") for part in cell[1:-1].split(",")]
    parts = [part.strip() for part in re.split("[#|;,]", cell)]
    return parts if all(parts) else [cell]


def _key(cell: str, has_ids: bool) -> _LabelSet:
    is_a_number = parse_number(cell) is not None and not has_ids
    return tuple(sorted({_folded(part) for part in ([cell] if is_a_number else _parts(cell))}))


def _folded(label: str) -> str:
    number = parse_number(label)
    return label.casefold() if number is None else f"{number + 0:.12g}"  # Adding 0 turns -0 into 0.


def _usual_spelling(key: _LabelSet, counts: Counter[str]) -> str:
    if len(key) == 1 and parse_number(key[0]) is not None:
        return key[0]
    usual = max(counts, key=lambda spelling: (counts[spelling], spelling))
    return "+".join(sorted(_parts(usual))) if usual.startswith("[") and _parts(usual) != [usual] else usual
