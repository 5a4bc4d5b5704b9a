"""Results as JSON values. Scripts rely on these keys: add to them, never rename one."""

import json
from dataclasses import asdict

from polite_tui.analysis.classify.accuracy import Evaluation, evaluation_warnings, published
from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.corpus.corpus import Corpus, Repeats
from polite_tui.analysis.corpus.kinship import list_templates
from polite_tui.analysis.corpus.sample import Sample
from polite_tui.present.columns import NODE, Record, contrast_record
from polite_tui.present.wording import count_conversations, count_speakers, in_one_line
from polite_tui.questions.trees import Branch, Node, WordTree
from polite_tui.userdata.notes import PlacedNote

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
        tree.steps.sample
    )


def cluster_record(branch: Branch) -> Record:
    node, traits = branch.node, branch.tree.signature(branch.node)
    record = NODE.record(node) | {"reversal": branch.is_reversal, "signature": list(map(asdict, traits))}
    if node.kind == "senses" and node.children:
        record["contrast"] = node.contrast and contrast_record(node.contrast)
    return record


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
