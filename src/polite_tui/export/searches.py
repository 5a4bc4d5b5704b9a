"""A search as tables, as a record, and as a row for each hit."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.cues.signature import Collocate
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.formula_guard import HIT_COLUMNS
from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.writers.formats import Exportable, Sheet
from polite_tui.export.writers.spreadsheet import beside
from polite_tui.present.code_wording import checked_briefly, code_counts
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import Record, contrast_record, sample_record
from polite_tui.present.tables import Cell, Table
from polite_tui.study.coding.coded import coded_so, touches
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.hits import LeafCount, collocates_of, forms_found
from polite_tui.study.search import Search

_HITS_BETWEEN_REPORTS = 1000
LeafCounts = tuple[list[LeafCount], list[LeafCount]]


@dataclass(frozen=True)
class SearchReport(Exportable):
    JSON_INDENT = None

    search: Search
    hits: Uses
    """They are listed in this order."""
    leaf_counts: LeafCounts | None = None
    progress: Progress = silent

    def sheets(self) -> list[Sheet]:
        return [self._flat_rows()]

    def record(self) -> Record:
        search = self.search
        before, after = collocates_of(search.scanned, search.uses)
        record = search_record(search) | {
            "before": list(map(asdict, before)),
            "after": list(map(asdict, after)),
        }
        for key, leaf_counts in zip(("clusters", "senses"), self.leaf_counts or (), strict=False):
            record[key] = [
                {"id": each.node.id, "wording": each.node.wording, "count": each.count}
                for each in leaf_counts
            ]
        if self.leaf_counts or any(each.needs(search.scanned) is BuiltCorpus for each in search.selections):
            record |= sample_record(search.scanned.sample)
        hits = [vars(hit) | self._origin(index) for index, hit in enumerate(self._examples())]
        return record | {"hint": search.hint, "hits": hits}

    def about(self) -> list[tuple[str, str]]:
        """Say what stands around the hits, in lines that each have a name."""
        before, after = collocates_of(self.search.scanned, self.search.uses)
        lines = [("codes", self._coded_and_suggested()), ("forms", self._forms())]
        lines += [("before", listed_collocates(before)), ("after", listed_collocates(after))]
        for name, leaf_counts in zip(("clusters", "senses"), self.leaf_counts or (), strict=False):
            lines.append((name, " · ".join(map(_leaf_count, leaf_counts))))
        return [(name, line) for name, line in lines if line]

    def tables(self) -> list[Table]:
        search, units = self.search, Units.of(self.search.scanned.corpus)
        rows: list[list[Cell]] = [
            [
                str(hit.line),
                hit.label or "",
                "" if hit.score is None else units.score(hit.score),
                self.origin_of(index),
                hit,
            ]
            for index, hit in enumerate(self._examples())
        ]
        columns = [">Line", "Label", ">Score", "Code is", "Text"]
        filled = [at for at in range(len(columns)) if not rows or any(row[at] for row in rows)]
        notes = [*(f"{name.capitalize()}: {line}" for name, line in self.about()), search.scanned.describe()]
        title = f"{search.query}: {headline(search)}"
        hits = Table(
            title, [columns[at] for at in filled], [[row[at] for at in filled] for row in rows], notes
        )
        if search.contrast is None:
            return [hits]
        return [ContrastReport.of(search.scanned, [search.contrast], 0).table(), hits]

    def origin_of(self, index: int) -> str:
        """In a search for suggestions, say whether a hit is `coded` by the user or only `suggested`."""
        if self._is_own is None:
            return ""
        return "coded" if self._is_own[index] else "suggested"

    @cached_property
    def _is_own(self) -> Array | None:
        if not (checks := self.search.selections[0].checks(self.search.scanned)):
            return None
        coded = (coded_so(self.search.scanned, each.code, with_suggestions=False) for each in checks)
        return np.asarray(np.any([touches(self.hits, uses) for uses in coded], axis=0))

    def _origin(self, index: int) -> Record:
        return {} if self._is_own is None else {"origin": self.origin_of(index)}

    def _coded_and_suggested(self) -> str:
        if self._is_own is None:
            return ""
        suggested = " and ".join(map(checked_briefly, self.search.checks))
        return f"{self._is_own.sum():,} coded, and {(~self._is_own).sum():,} {suggested}"

    def _forms(self) -> str:
        scanned = self.search.scanned
        if not (forms := forms_found(scanned, self.search.selections[0])):
            return ""
        return f"{code_counts(forms)} (by --language {scanned.settings.language})"

    def _examples(self) -> Iterator[Example]:
        for index in range(len(self.hits)):
            if index % _HITS_BETWEEN_REPORTS == 0:
                self.progress("Writing the hits", index, len(self.hits))
            yield self.hits.example(index)

    def _flat_rows(self) -> Iterator[Sequence[object]]:
        turns = ["previous_turn", "next_turn"] if self.hits.corpus.conversations else []
        origin = [] if self._is_own is None else ["origin"]
        yield beside([*HIT_COLUMNS, *turns, *origin], self.hits.corpus.columns)
        for index, hit in enumerate(self._examples()):
            parts = hit.text[: hit.start], hit.text[hit.start : hit.end], hit.text[hit.end :]
            yield [
                hit.line,
                *parts,
                hit.text,
                hit.start,
                hit.end,
                hit.label,
                hit.score,
                *(getattr(hit, name) for name in turns),
                *self._origin(index).values(),
                *hit.columns.values(),
            ]


def search_record(search: Search) -> Record:
    return {
        "query": search.query,
        "against": search.against,
        "n": search.n,
        "mean": search.mean,
        "shares": search.shares,
        "contrast": search.contrast and contrast_record(search.contrast),
    }


def headline(search: Search) -> str:
    """Write a line such as `104 of 4,338 requests · mean −0.42 · 14% polite`."""
    corpus = search.scanned.corpus
    size = f"{search.n:,} of {len(search.scanned.design.pools):,} {search.scanned.unit_noun}"
    if any(each.needs(search.scanned) is BuiltCorpus for each in search.selections):
        size = size if search.scanned.sample.is_whole else f"{search.n:,} in {search.scanned.sample}"
    return " · ".join(filter(None, [size, Units.of(corpus).outcomes(search, corpus)]))


def listed_collocates(found: Sequence[Collocate]) -> str:
    return " · ".join(f"{each.word} {each.count} (×{_ratio(each.ratio)})" for each in found)


def _ratio(ratio: float) -> str:
    return f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"


def _leaf_count(leaf_count: LeafCount) -> str:
    """A sense that has only a snippet for a name goes by its letter."""
    node = leaf_count.node
    return (
        f"{node.name} “{node.wording}” {leaf_count.count}"
        if node.query
        else f"{node.name} {leaf_count.count}"
    )
