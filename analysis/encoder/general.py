"""Encoders that `packed.py` cannot run go through transformers. Code that comes with a model is never run."""

import json
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from polite_tui.analysis.encoder.hardware import lacking_weights
from polite_tui.analysis.encoder.source import ModelSource
from polite_tui.analysis.errors import ModelError


def load_pretrained(loader: Any, source: ModelSource, **options: Any) -> Any:
    """Call `from_pretrained` on local files, keeping its report and progress bar off the screen."""
    logging: Any = transformers.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return loader.from_pretrained(source.folder, trust_remote_code=False, local_files_only=True, **options)


def convert_tokenizer(source: ModelSource) -> Tokenizer:
    # The class is checked first, or the user would install a package for a tokenizer that is then refused.
    if declared := _declared_tokenizer(source):
        _require_fast(declared, source)
    loaded = load_pretrained(transformers.AutoTokenizer, source)
    _require_fast(type(loaded), source)
    tokenizer: Tokenizer = loaded.backend_tokenizer
    return tokenizer


def _declared_tokenizer(source: ModelSource) -> type | None:
    file = source.folder / "tokenizer_config.json"
    config = source.config | (json.loads(file.read_bytes()) if file.is_file() else {})
    return getattr(transformers, config.get("tokenizer_class") or "", None)


def _require_fast(kind: type, source: ModelSource) -> None:
    if not issubclass(kind, transformers.PreTrainedTokenizerFast):
        raise ModelError(
            f"{source.name} uses {kind.__name__}, which is no fast tokenizer and cannot say where in a text "
            "each piece lies. Choose a --model with a tokenizer.json, such as FacebookAI/xlm-roberta-base."
        )


def padded(windows: Sequence[list[int]], padding: int | None, device: torch.device) -> dict[str, Tensor]:
    rows = [torch.tensor(window) for window in windows]
    ids = pad_sequence(rows, batch_first=True, padding_value=padding or 0)
    mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
    return {"input_ids": ids.to(device), "attention_mask": mask.to(device)}


def _load_encoder(source: ModelSource, dtype: torch.dtype) -> Any:
    """Load the encoder, and refuse it if it lacks weights: transformers would fill in random numbers."""
    options = {"dtype": dtype, "output_loading_info": True, "ignore_mismatched_sizes": True}
    model, report = load_pretrained(transformers.AutoModel, source, **options)
    encoder = model.get_encoder() if model.config.is_encoder_decoder else model
    if (reads := getattr(encoder, "main_input_name", "input_ids")) != "input_ids":
        raise ModelError(f"{source.name} is no text encoder: it reads {reads}. Choose another --model.")
    used = {id(weights) for name, weights in encoder.named_parameters() if "pooler" not in name}
    random = {*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])}
    lacking = [name for name, weights in model.named_parameters() if name in random and id(weights) in used]
    if lacking:
        raise lacking_weights(source, lacking)
    return encoder


class GeneralNetwork:
    def __init__(self, source: ModelSource, layers: range, device: torch.device, dtype: torch.dtype) -> None:
        self._model = _load_encoder(source, dtype).to(device).eval()
        self._layers, self._device = layers, device
        self._padding = source.config.get("pad_token_id")

    def __call__(self, windows: Sequence[list[int]]) -> Tensor:
        inputs = padded(windows, self._padding, self._device)
        states = self._model(**inputs, output_hidden_states=True).hidden_states
        real = inputs["attention_mask"].bool()
        return torch.stack([states[layer][real].float() for layer in self._layers]).mean(dim=0)
