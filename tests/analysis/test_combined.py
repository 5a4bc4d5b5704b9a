from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from polite_tui.analysis.classify import fit as fitting
from polite_tui.analysis.classify.accuracy import calibration_error
from polite_tui.analysis.classify.fit import TrainingSet
from polite_tui.analysis.classify.model import Norms, phrases_of, softmax, tone_of
from polite_tui.analysis.corpus.words import split_words
from polite_tui.analysis.progress import silent
from polite_tui.questions.classify import classify
from scripts.politeness_scorer import fit_tone
from tests.support import AWKWARD, IMPOLITE, POLITE


def noisy_training_set(labels, count, signal=1.0):
    """A word and a dimension each tell the label, some of the time. The first label is the commonest."""
    rng = np.random.default_rng(count)
    label_of = np.maximum(rng.integers(-1, labels, count), 0)
    cues = np.where(rng.random(count) < 0.5 * signal, label_of, rng.integers(labels, size=count))
    texts = [f"cue{cue} " + " ".join(f"w{n}" for n in rng.integers(50, size=6)) + "?" for cue in cues]
    means = rng.normal(size=(count, 8)) + signal * np.eye(8)[label_of]
    return TrainingSet(texts, means.astype(np.float32), np.full(count, 8), label_of, None)


def chances_of(combined, training_set):
    tone = tone_of(training_set.means, training_set.lengths, combined.centre, combined.padding)
    features = np.hstack([fitting.presence(combined.phrases, training_set.texts).toarray(), tone])
    return softmax(combined.linear.logits(features))


def test_phrases_know_a_sentences_edges_and_never_cross_them():
    assert sorted(phrases_of("Hi! Go")) == sorted(
        ["hi", "!", " hi", "hi !", "! ", " hi !", "hi ! ", "go", " go", "go ", " go "]
    )


def test_the_solver_gives_scikit_learns_ridge():
    training_set = noisy_training_set(3, 200)
    wording = fitting.presence(["cue0", "cue1", "w1"], training_set.texts)
    targets = training_set.targets().astype(np.float32)
    expected = Ridge(30, fit_intercept=False).fit(np.hstack([wording.toarray(), training_set.means]), targets)
    found = fitting._ridge(fitting._Blocks(wording, training_set.means), targets, 30)
    np.testing.assert_allclose(found, expected.coef_.T, atol=1e-3)


@pytest.mark.parametrize("labels", [2, 3])
def test_it_is_calibrated_on_new_texts_with_no_dev_set(labels):
    combined, unseen = (
        fitting.fit_combined(noisy_training_set(labels, 1500), 0, silent),
        noisy_training_set(labels, 3000),
    )
    chances = chances_of(combined, unseen)
    is_right = chances.argmax(1) == unseen.label_of
    assert is_right.mean() > np.mean(unseen.label_of == 0) + 0.1
    assert calibration_error(chances.max(1), is_right) < 0.03
    assert not combined.linear.weights[combined.rows["?"]].any()


def test_where_nothing_can_be_learnt_it_gives_the_base_rate():
    combined = fitting.fit_combined(noisy_training_set(2, 600, signal=0), 0, silent)
    assert np.abs(chances_of(combined, noisy_training_set(2, 300, signal=0))[:, 0] - 2 / 3).mean() < 0.06


@pytest.mark.parametrize("text", [POLITE, IMPOLITE, "please please. Please", "", *AWKWARD])
def test_the_score_is_exactly_bias_wording_and_tone(built, text):
    (result,) = classify(built, [text], "combined")
    assert result.score == pytest.approx(result.bias + result.wording + result.tone)
    assert result.wording == pytest.approx(sum(word.wording for word in result.words))
    assert [word.contribution for word in result.words] == [word.wording + word.tone for word in result.words]
    for phrase in result.phrases:
        inside = [word.wording for word in result.words if phrase.start <= word.start < phrase.end]
        assert (phrase.text, phrase.weight) == (text[phrase.start : phrase.end], pytest.approx(sum(inside)))


def test_a_word_that_both_labels_have_is_unsure(built):
    neutral, clear = classify(built, ["table", POLITE], "combined")
    assert (neutral.unsure, clear.unsure) == (True, False)
    assert any(word.cluster for word in clear.words)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("could you fix the zorp ?", None),
        ("you fix the page (could you) :)", None),
        ("könntest du die seite prüfen ?", "words are new"),
        ("このページを直してください", "words are new"),
        ("for (i = 0; i < n; i++) {}", "symbols"),
        ("fix the page . " * 30, "far longer"),
    ],
)
def test_what_is_unusual(text, reason):
    usual = ["could", "you", "fix", "the", "page", "?"]
    found = Norms.of([usual] * 9, usual).why_unusual(split_words(text), usual)
    assert reason in found if reason else found is None


def test_tone_alone_ignores_the_wording_and_finds_no_word_new():
    fit = partial(fitting.fit_anonymous, noisy_training_set(2, 600), seed=0, progress=silent)
    tone, unseen = fit_tone(SimpleNamespace(fit_anonymous=fit)), noisy_training_set(2, 300)
    assert tone.phrases == []
    assert np.mean(chances_of(tone, unseen).argmax(1) == unseen.label_of) > 0.7
    assert tone.norms.why_unusual(["könntest", "du", "?"], tone.rows) is None
