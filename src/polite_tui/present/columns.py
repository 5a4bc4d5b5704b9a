"""Each result declares its columns here, once. JSON, CSV, tables, the screen and the keys follow."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic, Literal, TypeVar

from polite_tui.analysis.classify.explain import Verdict
from polite_tui.present import wording
from polite_tui.present.contrast_wording import Units, caveats, side_name
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import checked_in_full, percent, probability
from polite_tui.questions.contrasts import Contrast, InGroup
from polite_tui.questions.coordination import Coordination
from polite_tui.questions.groups import Group
from polite_tui.questions.overview import OverviewRow
from polite_tui.questions.trees import Node

R = TypeVar("R")
Record = dict[str, Any]


@dataclass(frozen=True)
class Column(Generic[R]):
    key: str
    """In JSON a dot nests it. Scripts rely on the keys: add to them, never rename one."""
    heading: str = ""
    """People read this. A column of numbers starts with `>`."""
    format: Callable[[R, Units], str] | None = None
    meaning: str = ""
    source: str | Callable[[R], object] | None = None
    """Its value is this attribute, or by default the one that the key names."""
    flat: str | None = None
    """CSV calls it so, if not by its key. Of a dict, this is the start of each name."""
    in_records: Literal["always", "if any", "never"] = "always"

    @property
    def title(self) -> str:
        return self.heading.removeprefix(">")

    def value(self, row: R) -> Any:
        if callable(self.source):
            return self.source(row)
        value: Any = row
        for name in (self.source or self.key).split("."):
            value = None if value is None else getattr(value, name)
        return value

    def cell(self, row: R, units: Units) -> str:
        return self.format(row, units) if self.format else str(self.value(row) or "")

    def flattened(self, value: Any) -> Record:
        name = self.key.replace(".", "_") if self.flat is None else self.flat
        if name.endswith("interval"):
            start = name.removesuffix("interval")
            return dict(zip((f"{start}low", f"{start}high"), value or (None, None), strict=True))
        if isinstance(value, dict):
            return {name + key: each for key, each in value.items()}
        if isinstance(value, tuple):
            return {name: ", ".join(value)}
        return {} if isinstance(value, list) else {name: value}


class Columns(Generic[R]):
    def __init__(self, *columns: Column[R] | str) -> None:
        """A bare key is for programs alone."""
        declared = (Column[R](each) if isinstance(each, str) else each for each in columns)
        self._by_key = {column.key: column for column in declared}

    def __getitem__(self, key: str) -> Column[R]:
        return self._by_key[key]

    def record(self, row: R) -> Record:
        record: Record = {}
        for column, value in self._values(row):
            owner, _, name = column.key.rpartition(".")
            (record.setdefault(owner, {}) if owner else record)[name] = value
        return record

    def flat(self, row: R) -> Record:
        return {
            name: each
            for column, value in self._values(row)
            for name, each in column.flattened(value).items()
        }

    def blank(self) -> Record:
        """Give the keys that every record has, without values."""
        return {key: None for key, column in self._by_key.items() if column.in_records == "always"}

    def sheet(self, flats: Sequence[Record]) -> list[list[object]]:
        """Put headings above flat rows, to which more keys may have been added."""
        declared = (self[key].flattened(None) for key in self.blank())
        names = list({name: None for flat in flats or declared for name in flat})
        return [[*names], *([flat.get(name) for name in names] for flat in flats)]

    def table(
        self,
        title: str,
        keys: Mapping[str, str | None],
        rows: Sequence[R],
        units: Units,
        notes: Sequence[str | None] = (),
    ) -> Table:
        """`keys` chooses the columns, and may give another heading to one."""
        headings = [heading or self[key].heading for key, heading in keys.items()]
        cells: list[list[Cell]] = [[self[key].cell(row, units) for key in keys] for row in rows]
        return Table(title, headings, cells, [note for note in notes if note])

    def key(self, *keys: str) -> dict[str, str]:
        """Say what these columns mean, by their headings."""
        return {self[key].title: self[key].meaning for key in keys}

    def _values(self, row: R) -> Iterator[tuple[Column[R], Any]]:
        for column in self._by_key.values():
            if column.in_records != "never":
                value = column.value(row)
                if value or column.in_records == "always":
                    yield column, value


def as_sentences(key: Mapping[str, str]) -> str:
    return " ".join(f"{title}: {meaning}" for title, meaning in key.items())


def _side(key: str, heading: str) -> list[Column[Contrast] | str]:
    return [
        Column(f"{key}.name", flat=key),
        Column(f"{key}.wording", heading, lambda row, _: side_name(getattr(row, key))),
        *(f"{key}.{name}" for name in ("n", "mean", "query", "covers", "precision")),
    ]


def _if_tested(write: Callable[[Contrast, Units], str]) -> Callable[[Contrast, Units], str]:
    return lambda row, units: "–" if row.untested else write(row, units)


def _in_second_corpus(row: Contrast, units: Units) -> str:
    there = row.cross
    return f"{units.estimate(there, there)}, {there.a.n} : {there.b.n}" if there else "–"


def _checks(row: Contrast) -> list[Record]:
    return [
        asdict(each)
        | {
            "agreement": each.agreed / each.checked if each.checked else None,
            "summary": checked_in_full(each),
        }
        for each in row.checks
    ]


CONTRAST = Columns[Contrast](
    "kind",
    Column("word", "Word"),
    *_side("a", "This"),
    *_side("b", "Against"),
    Column(
        "sizes",
        ">n",
        lambda row, _: f"{row.a.n} : {row.b.n}",
        "How many are on the first side, against those on the second. "
        "Each counts once, however often it has the wording.",
        in_records="never",
    ),
    Column(
        "means",
        "Means",
        lambda row, units: " : ".join(units.mean(row, side.mean) for side in (row.a, row.b)),
        in_records="never",
    ),
    Column("label", "Label"),
    "lean",
    Column(
        "effect",
        ">Effect",
        _if_tested(lambda row, units: units.difference(row, row.effect)),
        "The first side's mean score or share less the second's, under the design.",
    ),
    Column(
        "interval",
        ">95%",
        _if_tested(lambda row, units: units.interval(row)),
        "The interval of the effect. It and the two-sided test are of the same model.",
    ),
    Column(
        "raw.effect",
        ">Raw",
        lambda row, units: units.difference(row, row.raw.effect),
        "The plain difference between the two means.",
        flat="raw",
    ),
    "raw.interval",
    "odds_ratio",
    Column(
        "adjusted",
        ">Beyond",
        lambda row, units: units.difference(row, row.adjusted),
        "What is left of the effect when the other words are allowed for. "
        "Near zero, the wording only keeps company with words that matter.",
    ),
    "adjusted_interval",
    Column("beyond", ">Beyond", lambda row, units: units.estimate(row, row.beyond), in_records="never"),
    Column(
        "p",
        ">p",
        _if_tested(lambda row, _: probability(row.p)),
        "That of a single test. It is not corrected for any other query that was tried.",
    ),
    Column(
        "q",
        ">q",
        _if_tested(lambda row, _: probability(row.q)),
        "A p-value, corrected for the number of contrasts tried. "
        "At most 0.05 is confirmed, and about one in twenty of those may still be luck.",
    ),
    *(
        "confirmed",
        "untested",
        "unit",
        "controls",
        "grouped_by",
        "within",
        "varies_in",
        "goes_with",
        "inseparable_from",
    ),
    Column(
        "there",
        ">There",
        _in_second_corpus,
        "The effect in the second corpus: ✓ holds there, = only leans the same way, ≠ does not.",
        in_records="never",
    ),
    Column("caveats", "Note", lambda row, _: "; ".join(caveats(row)), in_records="never"),
    Column("strategy", "Strategy", in_records="if any"),
    Column("lost_codes", in_records="if any"),
    Column("suggestions", source=_checks, in_records="if any"),
)


def _in_group(key: str) -> Callable[[InGroup, Units], str]:
    return lambda row, units: CONTRAST[key].cell(row.contrast, units) if row.contrast else "–"


IN_GROUP = Columns[InGroup](
    Column("value", "Group"),
    Column("n", ">With it", lambda row, _: f"{row.n:,}"),
    Column("rate", ">Share", lambda row, _: percent(row.rate, 1)),
    "rate_interval",
    Column("effect", ">Effect", _in_group("effect")),
    Column("interval", ">95%", _in_group("interval")),
    Column("p", ">p", _in_group("p"), source="contrast.p"),
)

COORDINATION = Columns[Coordination](
    Column("replier", "Replier"),
    Column("addressee", "To"),
    Column("marker", "Marker"),
    Column("n", ">Replies", lambda row, _: f"{row.n:,}"),
    Column(
        "effect",
        ">Effect",
        lambda row, units: units.difference(row, row.effect),
        "By how many points a reply is likelier to have the marker when the turn that it answers had it. "
        "The lengths of both are held constant.",
    ),
    Column("interval", ">95%", lambda row, units: units.interval(row)),
    Column(
        "above_usual",
        ">Above usual",
        lambda row, units: units.difference(row, row.above_usual),
        "The same against all replies, as Danescu-Niculescu-Mizil et al. (2012) measure it.",
    ),
    "p",
    Column(
        "q",
        ">q",
        lambda row, _: probability(row.q),
        "A p-value, corrected over the rows of this table. At most 0.05 is confirmed.",
    ),
    "confirmed",
)


def contrast_record(contrast: Contrast) -> Record:
    record, there = CONTRAST.record(contrast), contrast.cross
    if contrast.by_column:
        record |= {"by": list(map(IN_GROUP.record, contrast.by)), "p_differs": contrast.p_differs}
    if contrast.cross_corpus:
        record |= {"cross": there and CONTRAST.record(there), "replication": contrast.replication}
    return record


def flat_contrast(contrast: Contrast) -> Record:
    flat = CONTRAST.flat(contrast)
    if contrast.cross_corpus:
        there = CONTRAST.flat(contrast.cross) if contrast.cross else dict.fromkeys(flat)
        flat |= {f"cross_{key}": value for key, value in there.items()} | {
            "replication": contrast.replication
        }
    return flat


OVERVIEW_ROW = Columns[OverviewRow](
    "label",
    Column("query", "Query"),
    Column("wording", "Wording"),
    Column("n", ">n", lambda row, _: f"{row.n:,}"),
    Column(
        "effect",
        ">Effect",
        lambda row, units: units.difference(row, row.effect),
        "The difference that the row makes beside the other rows.",
    ),
    Column(
        "interval",
        ">95%",
        lambda row, units: units.interval(row),
        "It ignores that the rows were chosen for their effects, so expect less in new data.",
    ),
    Column(
        "stability",
        ">Stability",
        lambda row, _: percent(row.stability),
        "The share of five folds that chose a like row.",
    ),
    Column("lean", "Goes with", lambda row, _: row.lean or (f"not {row.label}" if row.label else "–")),
)

GROUP = Columns[Group](
    Column("name", "Group"),
    Column("n", ">n", lambda row, _: f"{row.n:,}"),
    "mean",
    Column("shares", flat="share_"),
    Column("outcome", "Outcome", lambda row, units: units.outcomes(row), in_records="never"),
    Column("strategies", flat=""),
    Column("rows", ">Rows", lambda row, _: f"{row.rows:,}"),
    "row_mean",
    Column("row_shares", flat="row_share_"),
    Column(
        "row_outcome",
        "Outcome of the rows",
        lambda row, units: units.outcomes(row.of_rows),
        in_records="never",
    ),
    Column(
        "length",
        ">Length",
        lambda row, _: f"{row.length:.1f}",
        "The mean number of words in a text, punctuation marks included.",
    ),
    Column("queries", flat="rate_"),
    Column("per_thousand", flat="per_thousand_"),
    Column("values", flat="by_"),
)


def _share(node: Node, _: Units) -> str:
    if not (node.counts and node.n):
        return "–"
    return (
        percent(wording.quoted_share(node.counts)[1]) if len(node.counts) == 2 else wording.share(node.counts)
    )


def _held_out(node: Node, _: Units) -> str:
    evidence = node.evidence
    return (
        f"{wording.record(evidence)} ({wording.interval(evidence.interval)})"
        if evidence and evidence.n
        else "–"
    )


def _verdict(node: Node, _: Units) -> str:
    if (evidence := node.evidence) is None:
        return "–"
    return evidence.verdict if evidence.q is None else f"{probability(evidence.q)} {evidence.verdict}"


NODE = Columns[Node](
    *("id", "word", "kind"),
    Column("name", "Cluster"),
    Column("n", ">n", meaning="How many of the word's uses in the training texts lie in the node."),
    Column("counts", flat="n_"),
    Column("share", ">Share", _share, in_records="never"),
    Column("label", source=lambda node: node.label or None),
    Column(
        "lean",
        "Lean",
        meaning="The label that a node has more of than the corpus has. A name without a sign has no lean.",
    ),
    Column(
        "purity",
        ">Purity",
        meaning="The share of those uses that have the majority label. "
        "Search inflates it: trust the evidence.",
    ),
    Column("gain", ">IG", meaning="Information gain: how many bits the split tells about the label."),
    Column(
        "chance_gain",
        ">Chance",
        meaning="The IG that the same search reaches, on average, when the labels are shuffled.",
    ),
    Column(
        "p",
        ">p",
        meaning="How often shuffled labels gain as much as the real ones. 0.005 is the lowest it can be.",
        source="p_value",
    ),
    Column(
        "held_out",
        ">Held out",
        _held_out,
        "How many of the cluster's dev and test texts have its lean, with a 95% Wilson interval.",
        in_records="never",
    ),
    *(Column(f"held_out_{name}", source=f"evidence.{name}") for name in ("n", "accuracy", "interval")),
    Column(
        "q",
        ">q",
        _verdict,
        "A p-value, corrected by Benjamini–Hochberg over all tested clusters.",
        "evidence.q",
    ),
    Column("confirmed", source=lambda node: bool(node.evidence and node.evidence.confirmed)),
    Column("verdict", source="evidence.verdict"),
    Column("wording", "Wording", lambda node, _: node.wording or "–"),
    *("query", "covers", "uses"),
)

VERDICT = Columns[Verdict](
    "text",
    "label",
    Column("score", source=lambda verdict: verdict.score if verdict.label else None),
    Column("probabilities", flat="p_"),
)
