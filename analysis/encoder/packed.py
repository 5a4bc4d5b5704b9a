"""BERT, RoBERTa and XLM-R run here with no padding, no pooler and no import of transformers.

All windows of a batch lie end to end in one matrix, so every product is spent on real pieces.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from polite_tui.analysis.encoder.hardware import lacking_weights
from polite_tui.analysis.encoder.source import ModelSource
from polite_tui.analysis.encoder.torch_private import can_prepack, prepacked_linear

Step = Callable[[Tensor], Tensor]
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


def can_pack(source: ModelSource) -> bool:
    config = source.config
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act", "gelu") == "gelu"
        and not config.get("is_decoder")
        and "quantization_config" not in config
        and (source.folder / "model.safetensors").is_file()
    )


@dataclass(frozen=True)
class _Layer:
    query_key_value: Step
    attention_out: Step
    attention_norm: Step
    widen: Step
    narrow: Step
    norm: Step


class PackedNetwork:
    def __init__(self, source: ModelSource, layers: range, device: torch.device, dtype: torch.dtype) -> None:
        config = source.config
        self._layers, self._device = layers, device
        self._heads = int(config["num_attention_heads"])
        self._first_position = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        weights = _Weights(source, device, dtype)
        self._pieces = weights["embeddings.word_embeddings.weight"]
        self._positions = (
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._input_norm = weights.norm("embeddings.LayerNorm")
        self._stack = [weights.layer(f"encoder.layer.{index}.") for index in range(layers[-1])]

    def __call__(self, windows: Sequence[list[int]]) -> Tensor:
        """Return the mean of the chosen layers, as (all pieces, size).

        It is fastest when windows of equal length are neighbours.
        """
        lengths = [len(window) for window in windows]
        runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        ids = torch.tensor([piece for window in windows for piece in window], device=self._device)
        places = torch.cat([torch.arange(length) for length in lengths]).to(self._device)
        hidden = self._input_norm(self._pieces[ids] + self._positions[places + self._first_position])
        total = torch.zeros_like(hidden, dtype=torch.float32)
        for number, layer in enumerate(self._stack, start=1):
            attended = self._attend(layer.query_key_value(hidden), runs)
            hidden = layer.attention_norm(layer.attention_out(attended).add_(hidden))
            hidden = layer.norm(layer.narrow(layer.widen(hidden)).add_(hidden))
            if number in self._layers:
                total += hidden
        return total.div_(len(self._layers))

    def _attend(self, projected: Tensor, runs: list[tuple[int, int]]) -> Tensor:
        """Windows of one length need no mask, so each run of them is one call."""
        attended = []
        blocks = torch.split(projected, [count * length for count, length in runs])
        for block, (count, length) in zip(blocks, runs, strict=True):
            query, key, value = block.view(count, length, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            if count > 1 and block.is_cpu and block.dtype == torch.bfloat16:
                # On many short windows, two batched products beat the fused CPU kernel.
                mixed = (query @ key.mT).mul_(query.shape[-1] ** -0.5).softmax(dim=-1) @ value
            else:
                mixed = functional.scaled_dot_product_attention(query, key, value)
            attended.append(mixed.transpose(1, 2).reshape(count * length, -1))
        return torch.cat(attended) if len(attended) > 1 else attended[0]


class _Weights:
    """A checkpoint's tensors are read only when they are asked for."""

    def __init__(self, source: ModelSource, device: torch.device, dtype: torch.dtype) -> None:
        self._file: Any = safe_open(source.folder / "model.safetensors", framework="pt")
        self._source, self._device, self._dtype = source, device, dtype
        self._epsilon = source.config.get("layer_norm_eps", 1e-12)
        self._stored_as = {}
        for stored in self._file.keys():  # type: ignore[no-untyped-call]  # noqa: SIM118
            module, _, kind = stored.removeprefix("bert.").removeprefix("roberta.").rpartition(".")
            self._stored_as[f"{module}.{_OLD_NAMES.get(kind, kind)}"] = stored

    def __getitem__(self, name: str) -> Tensor:
        if name not in self._stored_as:
            raise lacking_weights(self._source, [name])
        tensor: Tensor = self._file.get_tensor(self._stored_as[name])
        # A view would keep the whole file mapped, and counted against the memory.
        return tensor.to(self._device, self._dtype, copy=True)

    def layer(self, prefix: str) -> _Layer:
        return _Layer(
            self.linear(*(f"{prefix}attention.self.{part}" for part in ("query", "key", "value"))),
            self.linear(f"{prefix}attention.output.dense"),
            self.norm(f"{prefix}attention.output.LayerNorm"),
            self.linear(f"{prefix}intermediate.dense", gelu=True),
            self.linear(f"{prefix}output.dense"),
            self.norm(f"{prefix}output.LayerNorm"),
        )

    def norm(self, name: str) -> Step:
        weight, bias, epsilon = self[f"{name}.weight"], self[f"{name}.bias"], self._epsilon
        return lambda hidden: functional.layer_norm(hidden, weight.shape, weight, bias, epsilon)

    def linear(self, *names: str, gelu: bool = False) -> Step:
        """Join the named projections, which share an input, into one matrix product."""
        weight, bias = (torch.cat([self[f"{name}.{kind}"] for name in names]) for kind in ("weight", "bias"))
        if self._device.type == "cpu" and can_prepack(self._dtype):
            return prepacked_linear(weight, bias, gelu)
        if gelu:
            return lambda hidden: functional.gelu(functional.linear(hidden, weight, bias))
        return lambda hidden: functional.linear(hidden, weight, bias)
