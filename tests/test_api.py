import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import polite_tui
from tests.support import IMPOLITE, POLITE, ROWS

TEXTS, LABELS = zip(*ROWS, strict=True)


def test_the_public_names():
    assert [getattr(polite_tui, name).__name__ for name in polite_tui.__all__] == [
        *(
            "Classification",
            "ClusterFeatures",
            "Contrast",
            "Groups",
            "Neighbors",
            "Node",
            "Overview",
            "PoliteError",
        ),
        *("Reading", "Scorer", "Search", "Settings", "Study", "formality", "from_frame", "from_texts"),
        *("load_scorer", "open_corpus", "style_neighbors", "to_table"),
    ]


def test_lists_and_a_file_give_the_same_study(corpus_file, settings):
    study = polite_tui.from_texts(TEXTS, LABELS, settings=settings)
    root = study.tree("please")
    assert root == polite_tui.open_corpus(corpus_file, settings=settings).tree("please")
    assert study.labels == {"impolite": 120, "polite": 120}
    assert {example.label for example in study.examples(root.children[0])} == {root.children[0].label}
    assert root.children[0] in study.patterns()
    assert [result.label for result in study.classify_many([POLITE, "", IMPOLITE])] == [
        "polite",
        None,
        "impolite",
    ]
    assert study.export("please", path="a.tex") == Path("a.tex").read_text()
    with pytest.raises(polite_tui.PoliteError, match="overwrite=True"):
        study.export("please", path="a.tex")


def test_missing_values_are_reported(settings):
    with pytest.warns(UserWarning, match="Rows skipped: 2"):
        study = polite_tui.from_texts(
            [None, "x", *TEXTS], ["polite", float("nan"), *LABELS], settings=settings
        )
    assert list(study.skipped) == [1, 2]
    with pytest.raises(polite_tui.PoliteError, match="not one string"):
        study.classify_many("a text")
    with pytest.raises(polite_tui.PoliteError, match="240 texts and 1 labels"):
        polite_tui.from_texts(TEXTS, ["a"])


def test_cluster_features_work_in_a_pipeline(model):
    features = polite_tui.ClusterFeatures(model=str(model), precision="float32")
    assert cross_val_score(make_pipeline(features, LinearSVC()), TEXTS, LABELS, cv=3).min() > 0.95
    matrix = features.fit(TEXTS, LABELS).transform([POLITE, IMPOLITE, "zzz"]).toarray()
    please = [name.startswith("please_") for name in features.get_feature_names_out()]
    assert sorted(matrix[:, please].tolist()) == [[0, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_comes_in_and_tables_go_back(library):
    frames = import_module(library)
    frame = frames.DataFrame({"said": TEXTS, "label": [None, *LABELS[1:]], "team": [1, 2] * 120})
    with pytest.warns(UserWarning, match="Rows skipped: 1"):
        study = polite_tui.from_frame(frame, reading=polite_tui.Reading(text_column="said"))
    hits = frames.DataFrame(polite_tui.to_table(study.search("hi there")))
    assert (len(hits), set(hits["team"]), hits["line"][0]) == (60, {"2"}, 2)
    contrasts = [study.compare("could you", "why"), *study.groups("team").contrasts]
    assert list(frames.DataFrame(polite_tui.to_table(contrasts))["a_n"]) == [59, 119]
    assert list(frames.DataFrame(polite_tui.to_table(study.groups("team")))["n"]) == [120, 120]
    assert [len(side) for side in study.sides(contrasts[1], 2)] == [2, 2]


def test_a_datasets_class_names_and_splits_are_read():
    class Dataset(list):
        """What `datasets.Dataset` offers, which is too large a library to install for one test."""

        column_names = ["text", "label"]
        features = {"text": None, "label": SimpleNamespace(names=["impolite", "polite"])}

        def to_dict(self):
            return {"text": [row[0] for row in self], "label": [int(row[1] == "polite") for row in self]}

    study = polite_tui.from_frame({"train": Dataset(ROWS[:200]), "test": Dataset(ROWS[200:])})
    assert study.labels == {"impolite": 120, "polite": 120}
    assert sum(hit.split == "test" for hit in study.search("please").hits) == 40


def test_no_frame_library_is_imported(corpus_file):
    script = "import sys, polite_tui as p; p.open_corpus(sys.argv[1]).search('so'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, corpus_file], text=True).split()
    assert not {"pandas", "polars", "torch"} & set(loaded)
