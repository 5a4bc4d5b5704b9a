"""Any other encoder, through transformers. Code that comes with a model is never run."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from polite_tui.analysis.encoder.source import ModelSource


def load_pretrained(loader: Any, source: ModelSource, **options: Any) -> Any:
    """`from_pretrained` on local files, with its report and progress bar kept off the screen."""
    logging: Any = transformers.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return loader.from_pretrained(source.folder, trust_remote_code=False, local_files_only=True, **options)


def convert_tokenizer(source: ModelSource) -> Tokenizer:
    tokenizer: Tokenizer = load_pretrained(transformers.AutoTokenizer, source).backend_tokenizer
    return tokenizer


def padded(windows: Sequence[list[int]], padding: int | None, device: torch.device) -> dict[str, Tensor]:
    rows = [torch.tensor(window) for window in windows]
    ids = pad_sequence(rows, batch_first=True, padding_value=padding or 0)
    mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
    return {"input_ids": ids.to(device), "attention_mask": mask.to(device)}


class GeneralNetwork:
    def __init__(self, source: ModelSource, layers: range, device: torch.device, dtype: torch.dtype) -> None:
        model = load_pretrained(transformers.AutoModel, source, dtype=dtype)
        self._model = (model.get_encoder() if model.config.is_encoder_decoder else model).to(device).eval()
        self._layers, self._device = layers, device
        self._padding = source.config.get("pad_token_id")

    def __call__(self, windows: Sequence[list[int]]) -> Tensor:
        inputs = padded(windows, self._padding, self._device)
        states = self._model(**inputs, output_hidden_states=True).hidden_states
        real = inputs["attention_mask"].bool()
        return torch.stack([states[layer][real].float() for layer in self._layers]).mean(dim=0)
