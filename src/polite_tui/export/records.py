"""Results as JSON values. Scripts rely on these keys: add to them, never rename one."""

import json
from dataclasses import asdict
from typing import Any

from polite_tui.analysis.classify.report import Evaluation
from polite_tui.analysis.clusters.evidence import Evidence
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.workspace.classify import Classification
from polite_tui.workspace.evaluation import published
from polite_tui.workspace.trees import Cluster, Node, WordTree

Record = dict[str, Any]
_C1_CONTROLS = {
    code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029, *range(0xD800, 0xE000))
}


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent).translate(_C1_CONTROLS)


def corpus_record(corpus: Corpus) -> Record:
    return {
        "name": corpus.name,
        "items": len(corpus.texts),
        "labels": corpus.label_counts,
        "splits": corpus.split_counts,
        "skipped": len(corpus.skipped),
        "skipped_rows": [asdict(row) for row in corpus.skipped],
        "middle": len(corpus.middle),
        "reading": corpus.reading,
        "credit": corpus.credit,
    }


def tree_record(tree: WordTree) -> Record:
    def nested(node: Node) -> Record:
        return cluster_record(Cluster(tree, node)) | {"children": [nested(child) for child in node.children]}

    return {"word": tree.word, "root": nested(tree.root)}


def cluster_record(cluster: Cluster) -> Record:
    tree, node = cluster.tree, cluster.node
    record = {
        "word": node.word,
        "n": node.n,
        "counts": node.counts,
        "label": node.label,
        "purity": node.purity,
        "gain": node.gain,
        "reversal": tree.is_reversal(node),
        "signature": [asdict(trait) for trait in tree.signature(node)],
    }
    if node.evidence is None:
        return record | {"chance_gain": node.chance_gain, "p": node.p_value}
    return {"id": node.id} | record | _evidence_record(node.evidence)


def classification_record(result: Classification) -> Record:
    # `asdict` copies deeply, which on a large file would cost a tenth of the encoder's time.
    return vars(result) | {
        "words": list(map(vars, result.words)),
        "strategies": list(map(vars, result.strategies)),
    }


def evaluation_record(corpus: Corpus, evaluation: Evaluation) -> Record:
    rows = []
    for row in evaluation.rows:
        paper = published(corpus, row.model)
        extra = {"test": row.test, "test_interval": row.test_interval}
        rows.append(asdict(row) | extra | {"published": paper and {"test": paper[0], "cross": paper[1]}})
    return asdict(evaluation) | {"rows": rows, "labels": corpus.labels.names}


def _evidence_record(evidence: Evidence) -> Record:
    return {
        "held_out_n": evidence.n,
        "held_out_accuracy": evidence.accuracy,
        "held_out_interval": evidence.interval,
        "q": evidence.q,
        "confirmed": evidence.confirmed,
        "verdict": evidence.verdict,
    }
