"""Models and machines that cannot give good vectors are refused by the true cause."""

import errno
import json
import os
import shutil
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from polite_tui import PoliteError
from polite_tui.analysis.encoder import packed
from polite_tui.analysis.encoder.hardware import pick_device, pick_precision
from polite_tui.analysis.encoder.source import ModelSource, fetch_model
from polite_tui.analysis.encoder.torch_private import can_prepack, cpu_has
from polite_tui.study import Study
from tests.analysis.test_encoder import encoder_of
from tests.support import POLITE, save_model, wordpiece_tokenizer


@pytest.fixture
def folder(model, tmp_path):
    return shutil.copytree(model, tmp_path / "model")


@pytest.fixture
def older_folder(folder):
    """With vocab.txt in the place of tokenizer.json."""
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text("{}")
    numbers = wordpiece_tokenizer().get_vocab()
    (folder / "vocab.txt").write_text("\n".join(sorted(numbers, key=numbers.get)))
    return folder


def change(file, **values):
    file.write_text(json.dumps(json.loads(file.read_text()) | values))


def rewrite_weights(folder, name_of):
    """A tensor whose new name is None is left out."""
    file = folder / "model.safetensors"
    kept = {name_of(name): tensor.clone() for name, tensor in load_file(file).items() if name_of(name)}
    save_file(kept, file, {"format": "pt"})


def refusal(folder):
    with pytest.raises(PoliteError) as raised:
        encoder_of(folder)
    return str(raised.value)


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def test_a_folder_without_a_tokenizer(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(PoliteError, match="has no tokenizer"):
        fetch_model(str(folder))


def test_a_tokenizer_that_was_saved_without_words(folder):
    transformers.BertTokenizer().save_pretrained(folder)
    assert "has no tokenizer" in refusal(folder)


def test_an_older_vocabulary_file_serves(older_folder, model):
    np.testing.assert_array_equal(*(encoder_of(where).encode([POLITE])[0] for where in (older_folder, model)))


@pytest.mark.parametrize("splitter", ["basic", "mecab"])
def test_a_tokenizer_that_gives_no_offsets(older_folder, splitter):
    file = older_folder / "tokenizer_config.json"
    change(file, tokenizer_class="BertJapaneseTokenizer", word_tokenizer_type=splitter)
    assert "BertJapaneseTokenizer, which is no fast tokenizer" in refusal(older_folder)


@pytest.mark.parametrize("kind", ["bert", "distilbert"], ids=["packed", "transformers"])
@pytest.mark.parametrize(
    "name_of",
    [lambda name: f"wrapper.inner.{name}", lambda name: None if "layer.1." in name else name],
    ids=["renamed", "missing"],
)
def test_weights_are_never_made_up(tmp_path, kind, name_of):
    rewrite_weights(save_model(tmp_path, kind), name_of)
    assert "lacks weights" in refusal(tmp_path)


def test_weights_of_another_shape(tmp_path):
    change(save_model(tmp_path, "distilbert") / "config.json", hidden_dim=48)
    assert "lacks weights" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("kind", "unused", "options"), [("bert", "pooler.", {"hidden_act": "relu"}), ("t5", "decoder.", {})]
)
def test_weights_that_are_never_used_may_lack(tmp_path, kind, unused, options):
    whole = encoder_of(save_model(tmp_path, kind, **options)).encode([POLITE])
    rewrite_weights(tmp_path, lambda name: None if name.startswith(unused) else name)
    np.testing.assert_array_equal(encoder_of(tmp_path).encode([POLITE]), whole)


def test_a_saved_bart_gives_the_vectors_of_its_encoder(tmp_path):
    save_model(tmp_path, "bart", layers=3, decoder_layers=1, decoder_attention_heads=2)
    assert "num_hidden_layers" not in json.loads((tmp_path / "config.json").read_text())
    ids = torch.tensor([wordpiece_tokenizer().encode("please stop").ids])
    reference = transformers.AutoModel.from_pretrained(tmp_path).get_encoder()
    states = reference(ids, output_hidden_states=True).hidden_states
    expected = torch.cat(states[1:]).mean(dim=0)[1:-1].detach()
    np.testing.assert_allclose(encoder_of(tmp_path).encode(["please stop"])[0], expected, atol=3e-3)


def test_an_encoder_of_speech(tmp_path):
    special = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"], 0)
    save_model(tmp_path, "whisper", decoder_layers=1, decoder_attention_heads=2, **special)
    assert "is no text encoder: it reads input_features" in refusal(tmp_path)


def multiply_weights(folder, part_of_name, factor):
    file = folder / "model.safetensors"
    weights = {name: each * (factor if part_of_name in name else 1) for name, each in load_file(file).items()}
    save_file(weights, file, {"format": "pt"})


def test_a_t5_whose_inner_layers_overflow_works_unless_they_are_asked_for(tmp_path, corpus_file, run):
    t5 = save_model(tmp_path / "t5", "t5")
    multiply_weights(t5, "block.0.layer.1.DenseReluDense.wo", 1e6)
    build = ("build", "-c", corpus_file, "--model", t5, "--precision", "float32")
    assert "Embedded 240 texts" in run(*build)
    message = " ".join(run(*build, "--layers", "2", status=2).split())
    assert "float16 cannot hold" in message
    assert "Try --layers 1" in message


@pytest.mark.parametrize(
    ("factor", "precision", "cure"),
    [(np.nan, "float32", "Try --layers 1"), (1e6, "float16", "Try --precision float32")],
)
def test_vectors_that_are_not_numbers(folder, factor, precision, cure):
    multiply_weights(folder, "word_embeddings", factor)
    with pytest.raises(PoliteError, match=cure):
        encoder_of(folder, precision=precision).encode([POLITE])


def test_positions_that_are_not_absolute(folder):
    change(folder / "config.json", position_embedding_type="relative_key")
    assert "position_embedding_type 'relative_key'" in refusal(folder)


@pytest.mark.parametrize(
    ("config", "is_decoder"),
    [
        ({"model_type": "gpt2", "architectures": ["GPT2LMHeadModel"]}, True),
        ({"model_type": "new", "architectures": ["NewForCausalLM"]}, True),
        ({"model_type": "bert", "is_decoder": True}, True),
        ({"model_type": "bert", "architectures": ["BertForMaskedLM"]}, False),
        ({"model_type": "xlm", "architectures": ["XLMWithLMHeadModel"]}, False),
        ({"model_type": "gemma3_text", "use_bidirectional_attention": True}, False),
        ({"model_type": "t5", "is_encoder_decoder": True}, False),
    ],
)
def test_only_a_decoder_has_a_warning(config, is_decoder):
    assert bool(ModelSource("name", Path(), "", config).warning) == is_decoder


def test_a_decoder_gives_vectors_but_is_not_fine_tuned(tmp_path, corpus_file, run):
    decoder = save_model(tmp_path / "decoder", "gpt2")
    assert encoder_of(decoder).encode(["please stop"])[0].shape == (2, 32)
    message = run("evaluate", "--fine-tune", "-c", corpus_file, "--model", decoder, status=2)
    assert "--fine-tune needs an encoder" in message
    assert "Embedding" not in message


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
def test_a_damaged_file(folder, file):
    (folder / file).write_bytes((folder / file).read_bytes()[:100])
    assert "a file is damaged" in refusal(folder)


@pytest.mark.parametrize("kept", [3, 1000, 20_000])
def test_a_pytorch_file_that_was_cut_short(folder, kept):
    file = folder / "pytorch_model.bin"
    torch.save(load_file(folder / "model.safetensors"), file)
    (folder / "model.safetensors").unlink()
    file.write_bytes(file.read_bytes()[:kept])
    assert "a file is damaged" in refusal(folder)


@pytest.mark.skipif(bool(find_spec("sentencepiece")), reason="sentencepiece is installed")
def test_a_sentencepiece_vocabulary_names_the_packages_that_read_it(tmp_path):
    save_model(tmp_path, "t5")
    for file in tmp_path.glob("tokenizer*"):
        file.unlink()
    (tmp_path / "spiece.model").write_bytes(b"\x0a\x0e")
    assert "pip install sentencepiece" in refusal(tmp_path)


@pytest.mark.parametrize("file", ["config.json", "model.safetensors"])
def test_a_file_that_may_not_be_read(folder, monkeypatch, file):
    # Simulated, since root may read anything.
    def open_unless_forbidden(path, *arguments, real=Path.open, **options):
        if path.name == file:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_unless_forbidden)
    monkeypatch.setattr(packed, "safe_open", raising(FileNotFoundError("No such file or directory")))
    assert f"{file}: Permission denied. Check its permissions" in refusal(folder)


@pytest.mark.parametrize(
    "exhaust",
    [raising(MemoryError), lambda *_, **__: torch.empty(2**60, dtype=torch.uint8)],
    ids=["python", "torch"],
)
def test_no_memory_to_load_or_to_run(model, monkeypatch, exhaust):
    encoder = encoder_of(model)
    encoder.network = exhaust
    with pytest.raises(PoliteError, match=r"not enough memory on cpu for one text\. Close other"):
        encoder.encode([POLITE])
    monkeypatch.setattr(packed, "safe_open", exhaust)
    assert "not enough memory on cpu for the model" in refusal(model)


def test_no_memory_to_fine_tune(run, options, own_cache, monkeypatch):
    monkeypatch.setattr(torch.autograd, "backward", raising(torch.OutOfMemoryError))
    assert "memory on cpu for fine-tuning" in run("evaluate", "--fine-tune", *options, status=2)


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("CUDA error: no kernel image is available for execution on the device", "too old"),
        ("The NVIDIA driver on your system is too old", "no driver"),
        ("CUDA error: out of memory", "no free memory"),
    ],
)
def test_a_gpu_that_cannot_compute_is_passed_over_unless_it_was_asked_for(monkeypatch, said, cause):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", raising(RuntimeError(said)))
    assert pick_device("auto").type == "cpu"
    with pytest.raises(PoliteError, match=cause):
        pick_device("cuda")


@pytest.fixture
def untried_torch():
    can_prepack.cache_clear()
    yield
    can_prepack.cache_clear()


@pytest.mark.skipif(not cpu_has("avx2"), reason="the processor lacks AVX2")
def test_the_tested_torch_takes_the_fast_path(untried_torch):
    assert can_prepack(torch.float32)


@pytest.mark.parametrize(
    "operators",
    [
        {},
        {"_reorder_linear_weight": raising(RuntimeError("Unknown schema"))},
        {"_reorder_linear_weight": lambda weight, _: weight, "_linear_pointwise": lambda hidden, *_: hidden},
    ],
    ids=["gone", "other arguments", "other results"],
)
def test_a_torch_with_other_private_operators_takes_the_plain_path(
    model, monkeypatch, untried_torch, operators
):
    expected = encoder_of(model).encode([POLITE])
    can_prepack.cache_clear()
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace(**operators))
    assert not can_prepack(torch.float32)
    np.testing.assert_allclose(encoder_of(model).encode([POLITE]), expected, atol=3e-3)


def test_a_torch_that_cannot_describe_the_processor_takes_the_plain_path(monkeypatch, untried_torch):
    for name in ("_is_avx2_supported", "_is_avx512_bf16_supported"):
        monkeypatch.delattr(torch.cpu, name, raising=False)
    assert pick_precision("auto", torch.device("cpu")) == "float32"
    assert not can_prepack(torch.float32)


def test_a_build_with_a_decoder_warns(tmp_path, recipe):
    decoder, warnings = str(save_model(tmp_path / "decoder", "gpt2")), []
    Study.open(replace(recipe, settings=replace(recipe.settings, model=decoder)), warnings.append).build()
    assert any("is a decoder" in warning for warning in warnings)
