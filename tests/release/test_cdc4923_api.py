from pathlib import Path

import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import polite_tui
from polite_tui import (
    Classification,
    ClusterFeatures,
    Neighbors,
    Node,
    PoliteError,
    Reading,
    Settings,
    Study,
    from_texts,
    open_corpus,
    style_neighbors,
)
from tests.support import IMPOLITE, POLITE, ROWS

TEXTS, LABELS = zip(*ROWS, strict=True)
SETTINGS = Settings(
    model="tiny",
    layers=None,
    min_count=3,
    assign="descend",
    seed=0,
    device="cpu",
    precision="float32",
    use_middle=True,
)


@pytest.fixture
def study():
    return open_corpus(Path("plain.csv"), reading=Reading(label_column="label"), settings=SETTINGS)


def test_the_names_stay_public():
    assert set(polite_tui.__all__) >= {
        *("Classification", "ClusterFeatures", "Neighbors", "Node", "PoliteError", "Reading", "Settings"),
        *("Study", "from_texts", "open_corpus", "style_neighbors"),
    }


def test_a_tree_is_built_by_the_first_call_that_needs_it(study):
    root = study.tree("Please")
    assert isinstance(study, Study)
    assert isinstance(root, Node)
    assert (root.word, root.name, root.id, root.index, root.n) == ("please", "please", None, 0, 168)
    assert (root.counts, root.label, root.purity) == ({"impolite": 84, "polite": 84}, "impolite", 0.5)
    assert (root.gain, root.p_value, root.evidence) == (1, 0.005, None)
    assert 0 < root.chance_gain < 0.2
    assert list(root.walk()) == [root, *root.children]
    assert [leaf.id for leaf in root.leaves()] == ["please_0", "please_1"]
    assert {leaf.name[-1] for leaf in root.leaves()} == {"⁻", "⁺"}
    evidence = root.leaves()[0].evidence
    assert (evidence.n, evidence.right, evidence.accuracy) == (36, 36, 1)
    assert (evidence.confirmed, evidence.verdict, evidence.q < 0.001) == (True, "confirmed", True)
    assert evidence.interval == pytest.approx((0.904, 1), abs=0.001)


def test_patterns_and_their_examples(study):
    patterns = study.patterns(label="Polite", reversals=False)
    assert {pattern.label for pattern in patterns} == {"polite"}
    assert {pattern.id for pattern in study.patterns(reversals=True)} < {each.id for each in study.patterns()}
    (please,) = (pattern for pattern in patterns if pattern.word == "please")
    examples = study.examples(please, 4)
    assert [(e.text[e.start : e.end], e.label, e.split) for e in examples] == [
        ("please", "polite", "train")
    ] * 4
    assert study.examples(please, count=4, mistakes=True) == []


@pytest.mark.parametrize("classifier", ["context", "clusters"])
def test_a_classification(study, classifier):
    result = study.classify(POLITE, classifier=classifier)
    assert isinstance(result, Classification)
    assert (result.text, result.classifier, result.label, result.toward) == (
        POLITE,
        classifier,
        *["polite"] * 2,
    )
    assert list(result.probabilities) == ["impolite", "polite"]
    assert result.score == pytest.approx(result.bias + sum(word.contribution for word in result.words))
    word, match = result.words[0], result.strategies[0]
    assert (word.text, word.start, word.end) == ("Thanks", 0, 6)
    assert (word.cluster, word.name, word.lean) == ("thanks_0", "Thanks₀⁺", "polite")
    assert (match.name, match.start, match.end) == ("gratitude", 0, 6)
    many = study.classify_many(iter([IMPOLITE, ""]), classifier=classifier)
    assert [each.label for each in many] == ["impolite", None]


def test_an_export(study):
    text = study.export("please", "you_0", path="a.txt", format="tsv", examples=1, mistakes=True)
    assert Path("a.txt").read_text() == text
    assert text.startswith("id\tword\t")
    assert study.export("please", path=Path("a.txt"), format="md", overwrite=True).startswith("## ")
    with pytest.raises(PoliteError):
        study.export("please", path="a.txt", format="md")


def test_lists_with_their_own_split_and_a_build_that_reports(own_cache):
    splits = ["train", "train", "train", "dev", "test"] * 48
    with pytest.warns(UserWarning, match="Rows skipped: 2"):
        study = from_texts(
            [*TEXTS, "", "Hm."],
            [*LABELS, "polite", None],
            splits=[*splits, "train", "train"],
            name="mine",
            settings=SETTINGS,
        )
    assert (study.labels, list(study.skipped)) == ({"impolite": 120, "polite": 120}, [241, 242])
    assert "mine" in repr(study)
    stages = []
    study.build(lambda stage, done, total: stages.append(stage))
    assert "Embedding" in stages
    assert study.tree("please").n == 144


def test_every_way_of_reading():
    reading = Reading(
        text_column="said",
        score_column="mark",
        split_column="part",
        encoding="cp1252",
        cut="0.5",
        label_names="curt,kind",
    )
    with pytest.warns(UserWarning, match="Rows skipped: 1"):
        assert open_corpus("odd.csv", reading=reading).labels == {"curt": 14, "kind": 16}
    assert open_corpus().labels == {"impolite": 320, "polite": 320}
    with pytest.raises(PoliteError):
        open_corpus("missing.csv")


def test_cluster_features():
    features = ClusterFeatures(
        model="tiny", layers="2", min_count=3, assign="nearest", seed=1, device="cpu", precision="float32"
    )
    pipeline = make_pipeline(clone(features), LinearSVC()).fit(TEXTS, LABELS)
    assert list(pipeline.predict([POLITE, IMPOLITE])) == ["polite", "impolite"]
    names = list(pipeline[0].get_feature_names_out())
    assert {"please_0", "please_1"} < set(names)
    assert pipeline[0].transform([POLITE]).toarray().shape == (1, len(names))


def test_style_neighbours():
    found = style_neighbors("Sir", count=3)
    assert isinstance(found, Neighbors)
    assert found.word == "sir"
    for pairs in (found.style, found.meaning, found.other_style):
        assert [(type(word), type(figure)) for word, figure in pairs] == [(str, float)] * 3
    assert len(style_neighbors("please", vectors="vectors.bin", style_size=2).style) == 10
