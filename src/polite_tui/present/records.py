"""Results as JSON values. Scripts rely on these keys: add to them, never rename one."""

import json
from dataclasses import asdict
from typing import Any

from polite_tui.analysis.classify.accuracy import Evaluation, evaluation_warnings, published
from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.corpus.corpus import Corpus, Repeats
from polite_tui.analysis.corpus.near_copies import list_templates
from polite_tui.analysis.corpus.sample import Sample
from polite_tui.analysis.statistics.evidence import Evidence
from polite_tui.codes.agreement import Checks
from polite_tui.present.code_wording import checked_in_full
from polite_tui.present.design_wording import in_one_line
from polite_tui.present.wording import count_conversations, count_speakers
from polite_tui.study.advice import Advice
from polite_tui.study.contrasts import Contrast, Side
from polite_tui.study.nodes import Node
from polite_tui.study.trees import Branch, WordTree
from polite_tui.userdata.placing import PlacedNote

Record = dict[str, Any]
NO_BEYOND = "the other words alone tell its sides apart"
_C1_CONTROLS = {
    code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029, *range(0xD800, 0xE000))
}


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent).translate(_C1_CONTROLS)


def corpus_record(corpus: Corpus) -> Record:
    repeats, plan = Repeats.of(corpus), corpus.plan
    in_file = [
        each for each in plan.parts if each.column in corpus.columns or each in corpus.origin.read_columns
    ]
    return {
        "name": corpus.name,
        "language": corpus.language,
        "items": corpus.items,
        "distinct": repeats.distinct,
        "repeated": repeats.repeated,
        "conflicting": repeats.conflicting,
        "templates": list(map(asdict, list_templates(corpus))),
        "columns": list(corpus.columns),
        "labels": corpus.label_counts,
        "splits": corpus.split_counts,
        "skipped": len(corpus.skipped),
        "skipped_rows": [asdict(row) for row in corpus.skipped],
        "middle": int(corpus.in_middle.sum()),
        "rows": len(corpus.texts),
        "conversations": count_conversations(corpus),
        "speakers": count_speakers(corpus),
        "outcome_meaning": corpus.outcome_meaning,
        "unlabelled": int((~corpus.has_outcome).sum()),
        "reading": corpus.reading,
        "warnings": corpus.notices,
        "credit": corpus.credit,
        "unit": plan.unit,
        "units": plan.units,
        "design": {
            "grouped_by": plan.columns("unit", "grouping"),
            "held_constant": plan.columns("held constant"),
            "checked": plan.columns("checked"),
            "not_used": {each.column: each.reason for each in plan.parts if each.part == "not used"},
            "line": in_one_line(corpus),
        },
        "column_kinds": {each.column: each.kind for each in in_file},
        "missing": {each.column: each.missing for each in in_file},
    }


def sample_record(sample: Sample) -> Record:
    """Add this to a result that rests on trees or classifiers."""
    return {"sample": None if sample.is_whole else {"texts": sample.size, "drawn_from": sample.drawn_from}}


def tree_record(tree: WordTree) -> Record:
    def nested(node: Node) -> Record:
        return cluster_record(Branch(tree, node)) | {"children": [nested(child) for child in node.children]}

    return {"word": tree.word, "kind": tree.kind, "root": nested(tree.root)} | sample_record(
        tree.opened.sample
    )


def cluster_record(branch: Branch) -> Record:
    tree, node = branch.tree, branch.node
    record = {
        "word": node.word,
        "n": node.n,
        "counts": node.counts,
        "label": node.label or None,
        "lean": node.lean,
        "purity": node.purity,
        "gain": node.gain,
        "reversal": branch.is_reversal,
        "signature": [asdict(trait) for trait in tree.signature(node)],
    }
    if node.kind == "senses":
        record |= {
            "kind": node.kind,
            "wording": node.wording,
            "query": node.query,
            "covers": node.covers,
            "uses": node.uses,
        }
        if node.children:
            record["contrast"] = node.contrast and contrast_record(node.contrast)
        else:
            return unplaced_record(node.word) | record | {"id": node.id}
    if node.evidence is None:
        return record | {"chance_gain": node.chance_gain, "p": node.p_value}
    return {"id": node.id} | record | _evidence_record(node.evidence)


def contrast_record(contrast: Contrast) -> Record:
    record: Record = {
        "kind": contrast.kind,
        "word": contrast.word,
        "a": _side_record(contrast.a),
        "b": _side_record(contrast.b),
        "label": contrast.label,
        "lean": contrast.lean,
        "effect": contrast.effect,
        "interval": contrast.interval,
        "odds_ratio": contrast.odds_ratio,
        "unit": contrast.unit,
        "controls": contrast.controls,
        "raw": asdict(contrast.raw),
        "grouped_by": contrast.grouped_by,
        "within": contrast.within,
        "varies_in": contrast.varies_in,
        "goes_with": contrast.goes_with,
        "inseparable_from": contrast.inseparable_from,
        "adjusted": contrast.adjusted,
        "adjusted_interval": contrast.adjusted_interval,
        "no_adjusted": NO_BEYOND if contrast.adjusted is None and not contrast.rate_of else None,
        "untested": contrast.untested,
        "p": contrast.p,
        "q": contrast.q,
        "confirmed": contrast.confirmed,
    }
    if contrast.lost_codes:
        record["lost_codes"] = contrast.lost_codes
    if contrast.checks:
        record["suggestions"] = list(map(checks_record, contrast.checks))
    return record | {"strategy": contrast.strategy} if contrast.strategy else record


def checks_record(checks: Checks) -> Record:
    agreement = checks.agreed / checks.checked if checks.checked else None
    return asdict(checks) | {"agreement": agreement, "summary": checked_in_full(checks)}


def unplaced_record(word: str) -> Record:
    """A note that stands on no node still has a cluster's keys."""
    figures = ("id", "n", "counts", "label", "lean", "purity", "gain", "reversal", "q", "verdict")
    held_out = ("held_out_n", "held_out_accuracy", "held_out_interval")
    return dict.fromkeys(figures + held_out) | {"word": word, "signature": [], "confirmed": False}


def note_record(placed: PlacedNote, sentences: int) -> Record:
    note, branch = placed.note, placed.subject.branch
    return {
        "word": note.word,
        "kind": note.kind,
        "marked": note.marked,
        "name": note.name,
        "note": note.note,
        "written_on": {
            "cluster": note.cluster,
            "against": note.against or None,
            "corpus": note.corpus,
            "model": note.model,
        },
        "node": (branch.node.id or branch.node.name) if branch else None,
        "overlap": placed.overlap,
        "weak": placed.is_weak,
        "reason": placed.reason,
        "other_corpus": not placed.is_here,
        "sentences": list(map(asdict, placed.sentences(sentences))),
    }


def classification_record(result: Classification) -> Record:
    # `asdict` copies deeply, which on a large file would cost a tenth of the encoder's time.
    return vars(result) | {
        "words": list(map(vars, result.words)),
        "strategies": list(map(vars, result.strategies)),
        "phrases": list(map(vars, result.phrases)),
    }


def advice_record(advice: Advice) -> Record:
    return vars(advice) | {"contrast": contrast_record(advice.contrast), "example": asdict(advice.example)}


def evaluation_record(corpus: Corpus, evaluation: Evaluation) -> Record:
    rows = []
    for row in evaluation.rows:
        paper = published(corpus, row.model)
        record = asdict(row) | {
            "test": row.test,
            "test_interval": row.test_interval,
            "macro_f1": row.macro_f1,
        }
        record["published"] = {"test": paper[0], "cross": paper[1]} if paper else None
        rows.append(record)
    about = {"labels": corpus.labels.names, "warnings": evaluation_warnings(corpus)}
    return asdict(evaluation) | {"rows": rows} | about


def _evidence_record(evidence: Evidence) -> Record:
    return {
        "held_out_n": evidence.n,
        "held_out_accuracy": evidence.accuracy,
        "held_out_interval": evidence.interval,
        "q": evidence.q,
        "confirmed": evidence.confirmed,
        "verdict": evidence.verdict,
    }


def _side_record(side: Side) -> Record:
    return {
        "name": side.name,
        "wording": side.wording,
        "n": side.n,
        "mean": side.mean,
        "query": side.query,
        "covers": side.covers,
        "precision": side.precision,
    }
