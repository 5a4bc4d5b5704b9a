"""Finding a coded row again, in a file that may have changed. In doubt, the row counts as gone."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.conversations import Turn
from polite_tui.analysis.corpus.corpus import ORIGINAL_TEXT, Corpus
from polite_tui.analysis.corpus.words import split_words
from polite_tui.codes.store import Coding, Identity, checksum, checksums_of

Facts = dict[str, int]
SavedRow = tuple[str, Identity]
_OFTEN_CORRECTED = {"label", "score", "answers"}
"""A row is still the same one when these facts change."""
_AS_WRITTEN = f"column {ORIGINAL_TEXT}"
_WORDS_OF_ITS_OWN = 6
_NO_NEIGHBOUR = -1


def is_distinctive(text: str) -> bool:
    """Two people hardly ever write a text of this length alike."""
    return sum(word[0].isalnum() for word in split_words(text)) >= _WORDS_OF_ITS_OWN


class RowFinder:
    def __init__(self, as_read: Corpus) -> None:
        self.corpus = as_read
        self._identities: dict[int, Identity] = {}
        self._facts: dict[int, Facts] = {}

    @cached_property
    def checksums(self) -> Array:
        return checksums_of(self.corpus.texts)

    def identity_of(self, row: int, version: int | None) -> Identity:
        if row not in self._identities:
            text_of = self.corpus.distinct.of_row
            copies, seen = np.flatnonzero(text_of == text_of[row]).tolist(), Counter[str]()
            written = [json.dumps(self.facts(copy), sort_keys=True) for copy in copies]
            alike = Counter(written)
            for copy, facts in zip(copies, written, strict=True):
                known = facts, seen[facts], len(copies), int(self.corpus.lines[copy])
                self._identities[copy] = Identity(*known, None, alike[facts], *self.neighbours(copy))
                seen[facts] += 1
        whole = self._identities[row]
        return Identity(*whole[:4]) if version is None else whole._replace(version=version)

    def rows_of(self, codings: Iterable[Coding], checksums_in: Callable[[int], Array]) -> dict[SavedRow, int]:
        """Give the row of each text and identity that the corpus still has."""
        by_version: dict[int | None, list[SavedRow]] = defaultdict(list)
        for text, identity in dict.fromkeys((each.text, each.row) for each in codings):
            by_version[identity.version].append((text, identity))
        rows_with: dict[str, list[int]] = {text: [] for each in by_version.values() for text, _ in each}
        corpus = self.corpus
        for row, text in chain(enumerate(corpus.texts), corpus.as_written.items()) if rows_with else ():
            if text in rows_with:
                rows_with[text].append(row)
        self._add_rows_stripped_otherwise(list(chain(*by_version.values())), rows_with)
        found: dict[SavedRow, int] = {}
        for version, saved in by_version.items():
            changes = _Changes(self, None if version is None else checksums_in(version))
            found |= changes.rows_of(saved, rows_with)
        return found

    def _add_rows_stripped_otherwise(self, saved: list[SavedRow], rows_with: dict[str, list[int]]) -> None:
        """A stripped text has its original among its facts, which finds it however it is cut now."""
        originals = ((json.loads(was.facts).get(_AS_WRITTEN), text) for text, was in saved)
        text_of = {original: text for original, text in originals if original and not rows_with[text]}
        corpus = self.corpus
        cells = corpus.columns.get(ORIGINAL_TEXT, corpus.texts)
        for row, now in enumerate(corpus.texts if text_of else ()):
            for written in {cells[row], corpus.as_written.get(row, now)}:
                if text := text_of.get(checksum(written)):
                    rows_with[text].append(row)

    def neighbours(self, row: int) -> tuple[int, int]:
        before, after = (
            int(self.checksums[at]) if 0 <= at < len(self.checksums) else _NO_NEIGHBOUR
            for at in (row - 1, row + 1)
        )
        return before, after

    def facts(self, row: int) -> Facts:
        if row not in self._facts:
            corpus = self.corpus
            cells = {f"column {name}": column[row] for name, column in corpus.columns.items()}
            cells.pop(f"column {corpus.origin.originals_column}", None)
            if row in corpus.as_written:
                cells[_AS_WRITTEN] = corpus.as_written[row]
            if corpus.scores is not None:
                cells["score"] = f"{corpus.scores[row]:.6g}"
            else:
                cells["label"] = corpus.labels.name_of(corpus.label_of[row]) or ""
            if corpus.speakers:
                cells["speaker"] = corpus.speakers[row]
            if conversations := corpus.conversations:
                previous = Turn(conversations, int(conversations.turn_of_row[row])).previous
                cells["answers"] = previous.text if previous else ""
            self._facts[row] = {name: checksum(cell) for name, cell in cells.items()}
        return self._facts[row]


class _Changes:
    """These are the changes to the corpus since some codes were given. `before` has its texts then."""

    def __init__(self, finder: RowFinder, before: Array | None) -> None:
        self._finder, self._corpus = finder, finder.corpus
        self._is_new = np.zeros(len(self._corpus.texts), bool)
        self._is_another_file = False
        if before is not None:
            self._is_new = ~np.isin(finder.checksums, before)
            for row, text in self._corpus.as_written.items():
                self._is_new[row] &= checksum(text) not in before
            kept = len(np.unique(finder.checksums[~self._is_new]))
            self._is_another_file = 2 * kept < min(len(before), len(self._corpus.distinct))

    def rows_of(self, saved: list[SavedRow], rows_with: dict[str, list[int]]) -> dict[SavedRow, int]:
        """The surest rule goes first, and no later one takes a row that is spoken for."""
        found: dict[SavedRow, int] = {}
        # Under --where, a row that matches nothing may only have been left out.
        rules = [self._unchanged, *([] if self._corpus.where else [self._with_other_cells, self._reworded])]
        for rule in rules:
            taken = set(found.values())
            for text, identity in (each for each in saved if each not in found):
                rows = rows_with[text] if not self._is_another_file or is_distinctive(text) else []
                if len(best := rule(text, identity, rows)) == 1 and best[0] not in taken:
                    found[text, identity] = best[0]
        return found

    def _unchanged(self, text: str, was: Identity, rows: list[int]) -> list[int]:
        facts = json.loads(was.facts)
        alike = [row for row in rows if not self._differences(facts, row)]
        in_place = [row for row in alike if self._same_neighbours(was, row) == 2]
        if len(in_place) == 1:
            return in_place
        if was.alike in (None, len(alike)):
            return alike[was.copy : was.copy + 1]
        return [row for row in alike if len(alike) > (was.alike or 0) and self._same_neighbours(was, row)]

    def _with_other_cells(self, text: str, was: Identity, rows: list[int]) -> list[int]:
        if len(rows) != was.copies:
            return []
        facts = json.loads(was.facts)
        differences = {row: found for row in rows if (found := self._differences(facts, row))}
        # A speaker is two facts, a column and a role, so another speaker never passes for one edited cell.
        edits = {row: len(found - _OFTEN_CORRECTED) for row, found in differences.items()}
        if len(rows) == 1 and is_distinctive(text):
            return [row for row in edits if edits[row] <= 1 or self._same_neighbours(was, row) == 2]
        in_place = [row for row in edits if edits[row] <= 1 and self._same_neighbours(was, row) == 2]
        twins = [row for row in rows if not edits.get(row)]
        return in_place or [row for row in twins if row in edits and len(twins) == 1]

    def _reworded(self, text: str, was: Identity, rows: list[int]) -> list[int]:
        facts, words, likeness = json.loads(was.facts), split_words(text), {}
        for row in self._new_rows_like(words):
            if self._differences(facts, row) - {"answers"}:
                continue
            matcher = SequenceMatcher(None, words, split_words(self._corpus.texts[row]), autojunk=False)
            only_gained = sum(block.size for block in matcher.get_matching_blocks()) == len(words)
            has_an_id = any(f"column {name}" in facts for name in self._identifying_columns)
            stayed = self._stands_where_it_stood(was, row) or has_an_id
            if (only_gained and (stayed or matcher.ratio() >= 0.75)) or (
                stayed and matcher.ratio() >= 0.5 and not self._is_another_file
            ):
                likeness[row] = stayed, matcher.ratio()
        return [row for row in likeness if likeness[row] == max(likeness.values())]

    def _new_rows_like(self, words: Sequence[str]) -> set[int]:
        """Only a text that the corpus did not have can be an edited one. It has one of the rarest words."""
        rarest = sorted(filter(None, map(self._new_rows_with.get, set(words))), key=len)[:3]
        return set(chain(*rarest))

    @cached_property
    def _new_rows_with(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row in np.flatnonzero(self._is_new).tolist():
            for word in set(split_words(self._corpus.texts[row])):
                rows[word].append(row)
        return rows

    def _stands_where_it_stood(self, was: Identity, row: int) -> bool:
        """Its neighbours may have been edited too."""
        edited = self._is_new[max(row - 1, 0) : row + 2].sum() - 1
        is_on_its_line = self._corpus.lines[row] == was.line
        return bool(self._same_neighbours(was, row) + edited * is_on_its_line >= 2)

    @cached_property
    def _identifying_columns(self) -> list[str]:
        return [name for name, cells in self._corpus.columns.items() if len(set(cells)) == len(cells)]

    def _same_neighbours(self, was: Identity, row: int) -> int:
        before, after = self._finder.neighbours(row)
        return (before == was.text_before) + (after == was.text_after)

    def _differences(self, saved: Facts, row: int) -> set[str]:
        """A column that was added or removed since is no difference."""
        facts = self._finder.facts(row).items()
        return {name for name, now in facts if saved.get(name, now) != now} - {_AS_WRITTEN}
