"""Any result as flat rows, which data frames are made from."""

from collections.abc import Iterable

from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.errors import PoliteError
from polite_tui.export.contrasts import flat_contrast
from polite_tui.export.groups import flat_group
from polite_tui.export.overview import flat_overview_row
from polite_tui.export.writers.spreadsheet import beside
from polite_tui.present.records import Record, contrast_record
from polite_tui.study.contrasts import Contrast
from polite_tui.study.groups import Group, Groups
from polite_tui.study.nodes import Node
from polite_tui.study.overview import Overview, OverviewRow
from polite_tui.study.search import Search


def flat_rows(results: object) -> list[Record]:
    """All rows have the same keys."""
    if isinstance(results, Search):
        results = results.hits
    elif isinstance(results, Groups):
        results = results.groups
    elif isinstance(results, Overview):
        results = results.rows
    rows = list(map(_flat, results if isinstance(results, Iterable) else [results]))
    blank = {key: None for row in rows for key in row}
    return [blank | row for row in rows]


def _flat(result: object) -> Record:
    if isinstance(result, Example):
        own = {key: value for key, value in vars(result).items() if key != "columns"}
        return dict(
            zip(beside(list(own), result.columns), [*own.values(), *result.columns.values()], strict=True)
        )
    if isinstance(result, Contrast):
        row = flat_contrast(contrast_record(result))
        del row["interval"]
        if result.cross:
            row |= {f"cross_{key}": value for key, value in _flat(result.cross).items()}
        return row
    if isinstance(result, OverviewRow):
        return flat_overview_row(result)
    if isinstance(result, Group):
        return flat_group(result)
    if isinstance(result, Classification):
        chances = {f"p_{label}": chance for label, chance in result.probabilities.items()}
        row = {"text": result.text, "label": result.label, "score": result.score if result.label else None}
        return row | chances | {"unsure": result.unsure, "unusual": result.unusual}
    if isinstance(result, Node):
        row = {
            key: getattr(result, key)
            for key in ("word", "id", "name", "wording", "n", "label", "lean", "purity", "gain")
        }
        if evidence := result.evidence:
            row |= {"held_out_n": evidence.n, "held_out_accuracy": evidence.accuracy, "q": evidence.q}
        return row
    raise PoliteError(f"A {type(result).__name__} is no result of a study, so it has no table.")
