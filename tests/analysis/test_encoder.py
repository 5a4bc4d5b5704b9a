import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from polite_tui import PoliteError, Settings
from polite_tui.analysis.corpus.words import split_words
from polite_tui.analysis.encoder.encoder import Cutter, Encoder
from polite_tui.analysis.encoder.source import fetch_model
from tests.support import ROWS, save_model


def encoder_of(folder, **changes):
    return Encoder(fetch_model(str(folder)), replace(Settings(precision="float32", device="cpu"), **changes))


@pytest.fixture(scope="module")
def encoder(model):
    return encoder_of(model)


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "distilbert", "electra"])
@pytest.mark.parametrize(
    ("layers", "states"), [(None, slice(1, 7)), ("2", slice(5, 7)), ("2-3", slice(2, 4))]
)
def test_vectors_are_what_transformers_gives(tmp_path, kind, layers, states):
    folder = save_model(tmp_path, kind, layers=6, pad_token_id=0)
    texts = ["please fix xyz", "stop", "why did you", "could you fix the map ?"]
    reference, tokenizer = (
        transformers.AutoModel.from_pretrained(folder),
        Tokenizer.from_file(f"{folder}/tokenizer.json"),
    )
    for text, vectors in zip(texts, encoder_of(folder, layers=layers).encode(texts), strict=True):
        pieces = tokenizer.encode(text)
        hidden = reference(torch.tensor([pieces.ids]), output_hidden_states=True).hidden_states
        mean, word_of = torch.cat(hidden[states]).mean(0).detach().numpy(), np.array(pieces.word_ids)
        expected = [mean[word_of == word].mean(0) for word in range(len(text.split()))]
        np.testing.assert_allclose(vectors, expected, atol=3e-3)


@pytest.mark.parametrize(
    "name",
    ["google-bert/bert-base-multilingual-cased", "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"],
)
def test_pieces_of_real_tokenizers_line_up_with_our_words(name):
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    text = "¿Podrías  revisarlo, por favor? Спасибо нам 確認 नमस्ते unbelievably"
    pieces = Cutter(tokenizer, 512).cut(text)
    ids = pieces.windows[0].ids[pieces.windows[0].keep]
    decoded = [
        tokenizer.decode(ids[a:b]).replace(" ", "") for a, b in zip(pieces.first, pieces.last, strict=True)
    ]
    assert decoded == split_words(text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("don't", "don’t"),
        ("thanks🙏", "thanks 🙏"),
        ("cafe\u0301 x", "café x"),
        ("a\u200bb", "a b"),
        ("[SEP]", "[ sep ]"),
    ],
)
def test_texts_that_read_the_same_get_the_same_vectors(encoder, one, other):
    np.testing.assert_allclose(*encoder.encode([one, other]), atol=2e-3)


def test_a_long_text_goes_through_windows(encoder):
    please, stop = encoder.encode(["very " * 1200 + "please", "very " * 1200 + "stop"])
    assert please.shape == (1201, 32)
    assert not np.allclose(please[-1], stop[-1], atol=0.05)
    np.testing.assert_allclose(please[:1000], stop[:1000], atol=2e-3)


def test_a_text_without_words_has_no_vectors(encoder):
    assert [len(vectors) for vectors in encoder.encode(["", " \u200b", "a"])] == [0, 0, 1]


def test_threads_share_an_encoder(encoder):
    texts = [text for text, _ in ROWS[:60]]
    with ThreadPoolExecutor(4) as pool:
        for text, (vectors,) in zip(texts, pool.map(encoder.encode, [[text] for text in texts]), strict=True):
            np.testing.assert_allclose(vectors, encoder.encode([text])[0], atol=2e-3)


def test_the_batch_is_halved_when_memory_runs_out(model, encoder):
    short_of_memory, texts = encoder_of(model), [text for text, _ in ROWS[:60]]

    def network(windows):
        if sum(map(len, windows)) > 200:
            raise torch.OutOfMemoryError
        return encoder.network(windows)

    short_of_memory.network = network
    np.testing.assert_allclose(
        *(np.concatenate(e.encode(texts)) for e in (short_of_memory, encoder)), atol=2e-3
    )
    assert short_of_memory.batch_pieces <= 200


def test_unknown_words_are_counted(encoder):
    assert encoder.cutter.coverage(["please Спасибо"]).unknown == 0.5


@pytest.mark.parametrize("changes", [{"layers": "3"}, {"layers": "0"}, {"layers": "x"}, {"device": "abacus"}])
def test_impossible_settings_are_named(model, changes):
    with pytest.raises(PoliteError, match=repr(*changes.values())):
        encoder_of(model, **changes)


def test_code_that_comes_with_a_model_is_never_run(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "custom")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(PoliteError, match="own code"):
        encoder_of(folder)
    assert not (tmp_path / "ran").exists()


def test_no_network_and_no_model_is_a_message(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "polite_tui", "build"], env=offline, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "google-bert/bert-base-uncased" in done.stderr
    assert "Traceback" not in done.stderr
