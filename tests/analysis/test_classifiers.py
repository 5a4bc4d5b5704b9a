import numpy as np
import pytest
from sklearn.svm import LinearSVC

from polite_tui.analysis.classify.accuracy import calibration_error
from polite_tui.analysis.classify.fit import SVM_C, TrainingSet, calibrated, fit_context, fit_svm
from polite_tui.analysis.classify.model import softmax
from polite_tui.analysis.cues.strategies import STRATEGIES, find_strategies

TRIGGERS = {
    "1st person start": ("Fine. I agree.", "I"),
    "1st person": ("Tell my aunt.", "my"),
    "1st person plural": ("Shall we go?", "we"),
    "2nd person start": ("You did it.", "You"),
    "2nd person": ("It is yours.", "yours"),
    "please start": ("No! Please stop.", "Please"),
    "please": ("Stop, please.", "please"),
    "counterfactual modal": ("Could you look?", "Could you"),
    "indicative modal": ("Will you look?", "Will you"),
    "hedges": ("It is perhaps so.", "perhaps"),
    "hedges with subject": ("I don’t think so.", "I don’t think"),
    "direct question": ("So why not?", "why"),
    "direct start": ("So it goes.", "So"),
    "gratitude": ("Many thanks.", "thanks"),
    "apologizing": ("Excuse me.", "Excuse me"),
    "greeting": ("Hi there.", "Hi"),
    "deference": ("Nice work.", "Nice"),
    "factuality": ("It is, in fact.", "in fact"),
    "by the way": ("By the way, no.", "By the way"),
    "positive sentiment": ("A lovely day.", "lovely"),
    "negative sentiment": ("An awful day.", "awful"),
}


@pytest.mark.parametrize("name", [strategy.name for strategy in STRATEGIES])
def test_each_strategy_and_its_span(name):
    text, trigger = TRIGGERS[name]
    assert [text[m.start : m.end] for m in find_strategies(text) if m.name == name] == [trigger]


def test_strategies_keep_to_their_sentence_and_place():
    assert {match.name for match in find_strategies("If it could\n\nyou said hi so")} == {"2nd person start"}


def noisy_problem(classes, count=3000):
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=count)
    return rng.normal(size=(count, 5)) + 1.5 * np.eye(5)[labels], labels


@pytest.mark.parametrize("classes", [2, 4])
def test_two_arrays_give_the_svms_verdicts(classes):
    features, labels = noisy_problem(classes)
    expected = LinearSVC(C=SVM_C, random_state=0).fit(features, labels).predict(features)
    assert (fit_svm(features, labels).logits(features).argmax(1) == expected).all()


def fit_ridge(features, labels):
    return fit_context(TrainingSet([""] * len(labels), features, np.ones(len(labels)), labels, None))


@pytest.mark.parametrize("fit", [fit_svm, fit_ridge])
@pytest.mark.parametrize("classes", [2, 4])
def test_calibration_makes_confidence_match_accuracy(fit, classes):
    features, labels = noisy_problem(classes)
    raw = fit(features[:1000], labels[:1000])

    def error(model):
        chances = softmax(model.logits(features[2000:]))
        return calibration_error(chances.max(1), chances.argmax(1) == labels[2000:])

    assert error(calibrated(raw, features[1000:2000], labels[1000:2000])) < 0.06 < error(raw)


@pytest.mark.parametrize("text", ["Please do.", "Thanks.", "OK, yes.", "Do you want help?", "No."])
def test_formulae_and_answers_are_no_sentiment(text):
    assert not [match for match in find_strategies(text) if "sentiment" in match.name]
