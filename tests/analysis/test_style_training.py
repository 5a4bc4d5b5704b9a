import gzip
import lzma
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from polite_tui import PoliteError
from polite_tui.analysis.style import kernel
from polite_tui.analysis.style.options import Training
from polite_tui.analysis.style.trainer import frequent_endings, lines_of, merge_endings, train_vectors
from polite_tui.analysis.style.vectors import StyleVectors

SIZE, HALF, WINDOW, RATE = 8, 4, 2, 0.1


def by_the_equations(inputs, outputs, samples, mode):
    """Every context is summed anew. Input vectors move at the utterance's end."""
    words, change = samples[:, 0], np.zeros_like(inputs)
    for place, (target, *negatives) in enumerate(samples):
        distance = abs(np.arange(len(words)) - place)
        near, far = words[(distance > 0) & (distance <= WINDOW)], words[distance > WINDOW]
        contexts = {
            kernel.SEPARATED: [(near, SIZE), (far, HALF)],
            kernel.NEAR: [(near, SIZE)],
            kernel.ALL: [(words[distance > 0], SIZE)],
            kernel.DISTANT: [(far, SIZE)],
        }[mode]
        for word, truth in [(target, 1), *((negative, 0) for negative in negatives if negative != target)]:
            old = outputs[word].copy()
            for context, size in (each for each in contexts if len(each[0])):
                mean = inputs[context, :size].mean(0)
                error = RATE * (truth - 1 / (1 + np.exp(-mean @ old[:size])))
                np.add.at(change[:, :size], context, error * old[:size])
                outputs[word, :size] += error * mean / (3 if mode == kernel.SEPARATED else 1)
    change[:, :HALF] /= 2 if mode == kernel.SEPARATED else 1
    inputs += change


def compiled(inputs, outputs, samples, mode):
    kernel.learn_utterance(inputs, outputs, samples, mode, WINDOW, np.float32(RATE), kernel.make_room(SIZE))


def vectors(seed):
    return np.random.default_rng(seed).normal(size=(2, 14, SIZE)).astype(np.float32)


@pytest.mark.parametrize("mode", range(4))
@pytest.mark.parametrize("length", [2, 4, 13])
def test_the_compiled_update_follows_the_equations(mode, length):
    samples = np.random.default_rng(length).integers(14, size=(length, 4), dtype=np.int32)
    ours, expected = vectors(0), vectors(0)
    compiled(*ours, samples, mode)
    by_the_equations(*expected, samples, mode)
    np.testing.assert_allclose(ours, expected, atol=1e-4)


def test_distant_context_never_touches_the_meaning_half():
    samples = np.arange(12, dtype=np.int32)[:, None]
    one, other = vectors(0), vectors(0)
    other[0, 11] += 1  # The last word, which is distant from the first five and from all their neighbours.
    compiled(*one, samples, kernel.SEPARATED)
    compiled(*other, samples, kernel.SEPARATED)
    np.testing.assert_allclose(one[:, :5, HALF:], other[:, :5, HALF:], atol=1e-5)
    assert abs(one[:, :5, :HALF] - other[:, :5, :HALF]).max(axis=2).min() > 1e-4


def two_registers():
    """Words differ in register (a, b) and in their slot in the utterance (0–3)."""
    rng = np.random.default_rng(0)
    return [
        " ".join(f"{'ab'[n % 2]}{place % 4}x{rng.integers(5)}" for place in range(16)) for n in range(1500)
    ]


def test_the_style_half_finds_the_register_and_one_thread_is_reproducible():
    lines, training = two_registers(), Training(size=20, epochs=3, window=1, subsampling=1)
    trained = train_vectors(lambda: lines, training)
    found = StyleVectors("", trained.words, trained.matrix).neighbors("a0x0", 4)
    assert {word[0] for word, _ in found.style} == {"a"}
    assert {word[1] for word, _ in found.meaning} == {"0"}
    assert (train_vectors(lambda: lines, training).matrix == trained.matrix).all()
    assert (train_vectors(lambda: lines, replace(training, seed=1)).matrix != trained.matrix).any()


def test_very_long_utterances_on_several_threads_stay_finite():
    lines = [" ".join(two_registers())] * 4
    assert np.isfinite(train_vectors(lambda: lines, Training(size=10, epochs=2, threads=3)).matrix).all()


@pytest.mark.parametrize(
    ("name", "pack"), [("a.txt", bytes), ("a.gz", gzip.compress), ("a.xz", lzma.compress)]
)
@pytest.mark.parametrize(("pretokenized", "words"), [(False, {"hi", ",", "you"}), (True, {"Hi,", "you"})])
def test_input_files(name, pack, pretokenized, words):
    Path(name).write_bytes(pack(b"Hi, you\r\n" * 5))
    trained = train_vectors(lambda: lines_of(Path(name)), Training(size=4, pretokenized=pretokenized))
    assert set(trained.words) == words


def test_too_little_text_is_refused():
    with pytest.raises(PoliteError, match="--min-count"):
        train_vectors(lambda: ["just this"], Training())


def test_frequent_endings_become_one_word():
    endings = frequent_endings([["雨", "です", "ね", "。"], ["晴れ", "です", "ね"]], 1)
    assert merge_endings(["雪", "です", "ね", "。", "です", "ね", "え"], endings) == [
        "雪",
        "ですね",
        "。",
        "です",
        "ね",
        "え",
    ]
