"""Splits, folds and evidence respect speakers, conversations and near copies."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from polite_tui import Reading, Settings
from polite_tui.analysis.classify.accuracy import folds_of
from polite_tui.analysis.corpus.pools import DEV, TEST, TRAIN
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.formats.frames import sheet_of_lists
from polite_tui.analysis.reading.reader import corpus_of
from polite_tui.analysis.statistics.contrast import weigh_evidence
from polite_tui.build.answers import evaluate
from polite_tui.study import Study
from tests.analysis.test_near_copies import noise
from tests.support import write_csv


def read(texts, labels, speakers=None, conversations=None, **more):
    columns = {"text": texts, "label": [str(label) for label in labels]} | more
    if speakers is not None:
        columns["who"] = [f"s{speaker}" for speaker in speakers]
    if conversations is not None:
        columns["talk"] = list(conversations)
    named = {"speaker_column": "who", "conversation_column": "talk"}
    how = Reading(label_column="label", **{key: name for key, name in named.items() if name in columns})
    return corpus_of(sheet_of_lists(columns), "texts", how, Settings())


def is_whole(group_of, side_of):
    return len(set(zip(group_of, side_of, strict=True))) == len(set(group_of))


def templated():
    texts = [f"Hi {name}, {text}" for text in noise(50) for name in "ABCD"]
    return texts, np.repeat(np.random.default_rng(0).choice(["a", "b"], 50), 4).tolist()


TEXTS, LABELS, ROW = [f"text {row}" for row in range(400)], ["a", "b"] * 200, np.arange(400)


def test_speakers_and_conversations_stay_on_one_side():
    speakers, conversations = ROW // 8 * 2 + ROW % 2, ROW // 4
    corpus = read(TEXTS, LABELS, speakers, conversations)
    fold_of = folds_of(corpus, 5, 0)
    for side_of in (corpus.split_of, fold_of):
        assert is_whole(speakers, side_of)
        assert is_whole(conversations, side_of)
    assert (np.bincount(corpus.split_of).tolist(), corpus.notices) == ([280, 40, 80], ())
    assert np.bincount(fold_of).tolist() == [80] * 5
    with pytest.raises(PoliteError, match="give 2 to 50"):
        folds_of(corpus, 51, 0)


def test_a_grouping_that_was_found_stays_on_one_side_too():
    rng, thread_of = np.random.default_rng(0), ROW // 5
    labels = np.where(rng.random(400) < rng.random(80)[thread_of], "a", "b")
    corpus = read(TEXTS, labels, c1=[f"k{each}" for each in thread_of])
    assert is_whole(thread_of, corpus.split_of)
    assert is_whole(thread_of, folds_of(corpus, 5, 0))


def test_a_text_that_all_share_joins_nobody_and_the_order_of_rows_changes_nothing():
    texts, speakers = ["Thanks!" if row % 10 == 0 else TEXTS[row] for row in ROW], ROW // 10
    corpus = read(texts, LABELS, speakers)
    assert is_whole(speakers[ROW % 10 > 0], corpus.split_of[ROW % 10 > 0])
    assert len(set(corpus.block_of)) == 40
    backwards = read(texts[::-1], LABELS[::-1], speakers[::-1])
    assert backwards.for_analysis().fingerprint == corpus.for_analysis().fingerprint


def test_a_host_in_every_conversation_leaves_conversations_whole_and_a_warning():
    corpus = read(TEXTS, LABELS, np.where(ROW % 4 < 2, -1, ROW // 4), ROW // 4)
    assert is_whole(ROW // 4, corpus.split_of)
    (notice,) = corpus.notices
    assert "50% of the held-out rows have their speaker in training" in notice


def test_too_few_speakers_get_the_plain_split_and_a_warning():
    corpus = read(TEXTS, LABELS, ROW % 3)
    assert corpus.split_of.tolist() == read(TEXTS, LABELS).split_of.tolist()
    assert "speakers are too few" in corpus.notices[0]


def test_a_prolific_speaker_is_trained_on():
    corpus = read(TEXTS, LABELS, np.maximum(ROW // 2, 150))
    assert set(corpus.split_of[:300]) == {TRAIN}
    assert set(corpus.split_of[300:]) == {TRAIN, DEV, TEST}


def test_a_given_split_is_obeyed_with_a_warning_and_its_near_copies_are_no_evidence():
    corpus = read(*templated(), split=["train", "train", "dev", "test"] * 50)
    assert corpus.split_of.tolist() == [TRAIN, TRAIN, DEV, TEST] * 50
    assert "100% of the held-out rows have their template in training" in corpus.notices[-1]
    assert not corpus.for_analysis().held_out.any()


def test_templates_with_random_labels_score_about_half(recipe):
    source = str(write_csv("templates.csv", zip(*templated(), strict=True)))
    study = Study.open(replace(recipe, source=source, settings=replace(recipe.settings, min_count=60)), print)
    corpus = study.corpus
    assert is_whole(corpus.template_of, corpus.split_of)
    (combined,) = (row for row in evaluate(study, folds=3).rows if row.model == "combined")
    assert combined.cv < 0.7


def confirmed(seed, share, tie, heeded=True, planted=False):
    """Each of 60 groups has a label. Its texts mostly fall in one of ten clusters, which all lean to `b`."""
    rng = np.random.default_rng(seed)
    group_of = np.repeat(np.arange(60), rng.integers(2, 20, 60))
    is_b = rng.permutation(np.arange(60) < 60 * share)
    node_of = np.where(is_b & planted, 0, rng.integers(planted, 10, 60))[group_of]
    node_of = np.where(rng.random(len(group_of)) < 0.1, rng.integers(10, size=len(group_of)), node_of)
    bodies, rows = noise(60), np.arange(len(group_of))
    texts = [f"t{row} {bodies[group] if tie == 'template' else ''}" for row, group in enumerate(group_of)]
    speakers = {"speaker": group_of, "conversation": rows}.get(tie)
    corpus = read(
        texts, np.where(is_b, "b", "a")[group_of], speakers, group_of if tie == "conversation" else None
    )
    corpus = replace(corpus, split_of=np.full(len(rows), TEST), kin_of=corpus.kin_of if heeded else None)
    corpus = corpus if heeded else replace(corpus, template_of=None)
    held_out = weigh_evidence(corpus, rows, node_of, np.tile([0, 3], (10, 1)), np.ones(10, int))
    return held_out.ranked(confirmed_only=True).tolist()


@pytest.mark.parametrize(("tie", "share"), [("speaker", 0.5), ("conversation", 0.15), ("template", 0.5)])
def test_evidence_keeps_its_level_among_kin_and_finds_a_planted_pattern(tie, share):
    assert sum(bool(confirmed(seed, share, tie)) for seed in range(40)) <= binom.ppf(0.95, 40, 0.05)
    assert sum(bool(confirmed(seed, share, tie, heeded=False)) for seed in range(10)) >= 7
    assert confirmed(0, share, tie, planted=True) == [0]
