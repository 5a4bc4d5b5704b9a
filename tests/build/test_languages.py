"""Other languages through a whole build. The texts are model-written."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from polite_tui.analysis.corpus.words import split_words
from polite_tui.build import kinds
from polite_tui.build.legacy import _first_vectors
from polite_tui.study import Study
from tests.support import POLITE, write_csv

JAPANESE = [
    (f"{when}、{thing}を確認{ending}", label)
    for when, thing in product(
        ["今日", "明日", "来週", "朝", "夜"], ["資料", "写真", "地図", "手紙", "住所", "名前"]
    )
    for ending, label in (("していただけますか。", "polite"), ("しろ。", "impolite"))
]


def test_raw_japanese_is_searched_classified_and_trained_on(run, options):
    options = ["-c", write_csv("ja.csv", JAPANESE), *options[2:]]
    assert "いただけますか" in run("search", "いただけますか", *options)
    verdict = json.loads(run("classify", "窓を確認していただけますか。", "--json", *options))
    assert [word["text"] for word in verdict["words"]][-4:] == ["いただけ", "ます", "か", "。"]
    assert verdict["label"] == "polite"
    Path("ja.txt").write_text("\n".join(text for text, _ in JAPANESE), encoding="utf-8")
    run("style", "train", "ja.txt", "--size", "4", "--epochs", "1", "-o", "ja.vec")
    assert "\nいただけ " in Path("ja.vec").read_text(encoding="utf-8")


def test_the_warning_on_the_language_comes_before_any_text_is_embedded(recipe, own_cache):
    warned = []
    study = Study.open(
        replace(recipe, source=str(write_csv("ja.csv", JAPANESE))),
        lambda message: "unknown to" in message and warned.append(study.embedder.embedded),
    )
    study.build()
    assert warned == [0]
    assert study.embedder.embedded == len(JAPANESE)


def test_vectors_of_earlier_words_serve_only_the_texts_that_still_have_those_words(recipe, own_cache):
    study, elided = Study.open(recipe, print), "Voici l'atelier."
    for text in (POLITE, elided):
        earlier_key = kinds.VECTORS.key(study.embedder.prepare().key, text)
        study.store.put(earlier_key, np.zeros((3, 32), np.float16))
    assert POLITE in study.embedder
    assert len(next(study.embedder.of_corpus([elided]))) == len(split_words(elided)) == 4


def test_the_first_releases_trees_get_the_first_releases_words(study):
    texts = ["Voici l'atelier.", "Please stop.", "資料を確認しろ。", "see #this"]
    assert [len(vectors) for vectors in _first_vectors(study.embedder, texts)] == [3, 3, 2, 3]
