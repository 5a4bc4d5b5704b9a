"""Every use of torch's private names. They only add speed, so the caller can do without any that fails."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

_USUAL_ROWS = 512


def cpu_has(instructions: str) -> bool:
    """Whether the processor has a set of instructions. If torch cannot say, the safe answer is no."""
    try:
        return bool(getattr(torch.cpu, f"_is_{instructions}_supported")())
    except (AttributeError, TypeError, RuntimeError):
        return False


@cache
def can_prepack(dtype: torch.dtype) -> bool:
    """Whether `prepacked_linear` runs on this processor, and agrees with torch's public functions."""
    is_native = dtype == torch.float32 or (dtype == torch.bfloat16 and cpu_has("avx512_bf16"))
    if not (is_native and cpu_has("avx2")):
        return False
    weight = torch.linspace(-1, 1, 16, dtype=dtype).view(4, 4)
    hidden, bias = weight[:3], weight[3]
    product = functional.linear(hidden, weight, bias)
    try:
        return all(
            torch.allclose(prepacked_linear(weight, bias, gelu)(hidden), expected, atol=0.05)
            for gelu, expected in ((False, product), (True, functional.gelu(product)))
        )
    except (AttributeError, TypeError, RuntimeError):
        return False


def prepacked_linear(weight: Tensor, bias: Tensor, gelu: bool) -> Callable[[Tensor], Tensor]:
    """Return a linear layer for the CPU whose weights are rearranged once.

    oneDNN otherwise rearranges them on every call, which doubles the time of one sentence.
    """
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
    after, variant = ("gelu", "none") if gelu else ("none", "")
    return lambda hidden: torch.ops.mkldnn._linear_pointwise(hidden, packed, bias, after, [], variant)
