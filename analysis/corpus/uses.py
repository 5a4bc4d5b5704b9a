"""Uses are spans in a corpus's rows, which can be followed from one wording of a text to another."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array, first_places
from polite_tui.analysis.corpus.conversations import Turn
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import SPLIT_NAMES
from polite_tui.analysis.corpus.words import Span, sentences, word_spans

_TOKEN = re.compile(r"\w+|\S")
_DIGEST_BYTES = 6
_LONG_TEXT, _CONTEXT = 2000, 200


def moved(span: Span, before: str, after: str) -> Span | None:
    """Give None if the span's words are gone. The empty span stands for the whole text, and stays."""
    start, end = span
    if not end or before == after:
        return span
    touched = [(old, new) for old, new in _pieces(before, after) if old[0] < end and start < old[1]]
    if not touched:
        return None
    (first, new_first), (last, new_last) = touched[0], touched[-1]
    # Within a word that stayed, the span keeps its place: `I` and `'ve` are two uses.
    lead = max(start - first[0], 0) * (before[slice(*first)] == after[slice(*new_first)])
    tail = max(last[1] - end, 0) * (before[slice(*last)] == after[slice(*new_last)])
    return new_first[0] + lead, new_last[1] - tail


@lru_cache(maxsize=256)
def _pieces(before: str, after: str) -> list[tuple[Span, Span]]:
    """Pair the spans of the words that stayed, and of the stretches that were replaced."""
    old, new = list(_TOKEN.finditer(before)), list(_TOKEN.finditer(after))
    matcher = SequenceMatcher(None, [each[0] for each in old], [each[0] for each in new], autojunk=False)
    pieces = []
    for change, first, stop, new_first, new_stop in matcher.get_opcodes():
        if change == "equal":
            pieces += [
                (a.span(), b.span()) for a, b in zip(old[first:stop], new[new_first:new_stop], strict=True)
            ]
        elif change == "replace":
            was = old[first].start(), old[stop - 1].end()
            pieces.append((was, (new[new_first].start(), new[new_stop - 1].end())))
    return pieces


def _cut_short(text: str) -> str:
    return text if len(text) <= _LONG_TEXT else f"{text[:_CONTEXT]}…"


@dataclass(frozen=True)
class Example:
    """An example is one use of a word or a phrase, which is `text[start:end]`."""

    text: str
    start: int
    end: int
    label: str | None
    split: str
    score: float | None = None
    line: int | None = field(default=None, compare=False)
    columns: dict[str, str] = field(default_factory=dict, compare=False)
    """These are the other cells of its row."""
    previous_turn: str | None = field(default=None, compare=False)
    """In a conversation, its row answers this text."""
    next_turn: str | None = field(default=None, compare=False)
    """In a conversation, this text is the first answer to its row."""

    @property
    def digest(self) -> str:
        return use_digest(self.text, self.start, self.end)

    def shortened(self) -> "Example":
        """Cut a very long text down to the stretch around the use, so that a list of hits stays linear."""
        cells = [self.text, self.previous_turn or "", self.next_turn or "", *self.columns.values()]
        if max(map(len, cells)) <= _LONG_TEXT:
            return self
        before, after = (each and _cut_short(each) for each in (self.previous_turn, self.next_turn))
        columns = {name: _cut_short(cell) for name, cell in self.columns.items()}
        first, stop = max(self.start - _CONTEXT, 0), self.end + _CONTEXT
        if len(self.text) <= _LONG_TEXT or not self.end:  # A use without words is the text's only one.
            first, stop = 0, len(self.text)
        stretch = replace(self, text=self.text[first:stop], start=self.start - first, end=self.end - first)
        return replace(stretch, columns=columns, previous_turn=before, next_turn=after)

    def sentence(self) -> "Example":
        """Cut the text down to the sentences that the use lies in."""
        spans = word_spans(self.text)
        bounds = [(spans[words[0]][0], spans[words[-1]][1]) for words in sentences(self.text, spans)]
        touched = [(start, end) for start, end in bounds if start < self.end and end > self.start]
        if not touched:
            return self
        start, end = min(touched[0][0], self.start), max(touched[-1][1], self.end)
        return replace(self, text=self.text[start:end], start=self.start - start, end=self.end - start)


@dataclass(frozen=True, eq=False)
class Uses:
    corpus: Corpus
    rows: Array
    """(uses,) the corpus row of each."""
    spans: Array
    """(uses, 2) start and end in that row's text."""
    runs: tuple[Array, Array] | None = None
    """These are the first and the last word of each in the corpus's lexicon, if they are known already."""

    @classmethod
    def of(cls, corpus: Corpus, lexicon: Lexicon, numbers: Array) -> "Uses":
        """Make the uses that the lexicon knows by these numbers."""
        return cls(corpus, lexicon.text_of[numbers], lexicon.spans[numbers])

    @classmethod
    def between(cls, corpus: Corpus, lexicon: Lexicon, first: Array, last: Array) -> "Uses":
        """Make uses that each run from one of the lexicon's uses to another."""
        spans = lexicon.spans.take(first, axis=0)
        if last is not first:
            spans[:, 1] = lexicon.spans[last, 1]
        return cls(corpus, lexicon.text_of.take(first), spans, (first, last))

    @classmethod
    def whole_texts(cls, corpus: Corpus, rows: Array) -> "Uses":
        """Make a use for each row, with an empty span, so that no word stands out."""
        return cls(corpus, rows, np.zeros((len(rows), 2), int))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Array | slice) -> "Uses":
        """Give some of the uses, or the same ones in another order."""
        if isinstance(chosen, slice):
            places = np.arange(*chosen.indices(len(self)))
        else:
            places = np.flatnonzero(chosen) if np.asarray(chosen).dtype == bool else chosen
        runs = self.runs and (self.runs[0].take(places), self.runs[1].take(places))
        return Uses(self.corpus, self.rows.take(places), self.spans.take(places, axis=0), runs)

    def runs_in(self, lexicon: Lexicon) -> tuple[Array, Array]:
        """Give the first and the last word that each use touches. Without any, the last is the lower."""
        return self.runs or lexicon.uses_within(self.analysed_rows, self.spans)

    @property
    def label_of(self) -> Array:
        return np.take(self.corpus.label_of, self.rows)

    @property
    def split_of(self) -> Array:
        return np.take(self.corpus.split_of, self.rows)

    @property
    def in_training(self) -> Array:
        return np.take(self.corpus.in_training, self.rows)

    @property
    def analysed_rows(self) -> Array:
        """The lexicon knows each use's text by this number."""
        return np.take(self.corpus.analysed_row, self.rows)

    def in_each_copy(self, as_read: Corpus) -> "Uses":
        """Repeat each use for every row of the file that has its text."""
        if as_read is self.corpus:
            return self
        places, rows = as_read.copies_of(self.rows)
        repeated = self if len(places) == len(self) else self[places]
        return replace(repeated, corpus=as_read, rows=rows)

    def without_copies(self) -> "Uses":
        """Keep the uses in the first row of each text."""
        if self.corpus.as_published or len(self.corpus.distinct) == len(self.corpus.texts):
            return self
        text_of = self.analysed_rows
        return self[self.rows == self.rows[first_places(text_of, len(self.corpus.distinct))[text_of]]]

    @property
    def texts(self) -> list[str]:
        return [self.corpus.texts[row] for row in self.rows.tolist()]

    def example(self, index: int) -> Example:
        corpus, row = self.corpus, self.rows[index]
        start, end = self.spans[index].tolist()
        label = corpus.labels.name_of(corpus.label_of[row])
        score = None if corpus.scores is None or np.isnan(corpus.scores[row]) else float(corpus.scores[row])
        split = "" if corpus.untrainable else SPLIT_NAMES[corpus.split_of[row]]
        columns = {name: cells[row] for name, cells in corpus.columns.items()}
        turn = self.turn(index, corpus)
        before = turn.previous.text if turn and turn.previous else None
        after = turn.next.text if turn and turn.next else None
        line = int(corpus.lines[row])
        return Example(corpus.texts[row], start, end, label, split, score, line, columns, before, after)

    def turn(self, index: int, as_read: Corpus) -> Turn | None:
        """Find a use's place in its conversation. A text with copies has that of the row that shows it."""
        if (conversations := as_read.conversations) is None:
            return None
        row = self[np.array([index])].in_each_copy(as_read).rows[0]
        return Turn(conversations, int(conversations.turn_of_row[row]))

    def examples(self, most: int) -> list[Example]:
        """Give the first uses, with no text twice."""
        chosen: dict[str, Example] = {}
        for index in range(len(self)):
            if len(chosen) == most:
                break
            example = self.example(index)
            chosen.setdefault(example.text, example)
        return list(chosen.values())

    def digests(self) -> list[str]:
        spans = self.spans.tolist()
        return [use_digest(text, *span) for text, span in zip(self.texts, spans, strict=True)]

    def digests_as_written(self) -> dict[str, str]:
        """For the uses in texts that were mended or cleaned, map the digest that each had to its own."""
        changed = self[np.isin(self.rows, list(self.corpus.as_written))]
        found = {}
        for row, (start, end) in zip(changed.rows.tolist(), changed.spans.tolist(), strict=True):
            text, written = self.corpus.texts[row], self.corpus.as_written[row]
            if span := moved((start, end), text, written):
                found[use_digest(written, *span)] = use_digest(text, start, end)
        return found


def use_digest(text: str, start: int, end: int) -> str:
    """Name a use whatever its row, label, split or file. Saved notes hold these: it must never change."""
    spelt = f"{start} {end} {text}".encode(errors="surrogatepass")
    return hashlib.blake2b(spelt, digest_size=_DIGEST_BYTES).hexdigest()
