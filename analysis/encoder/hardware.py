"""The device and the number format are chosen by what the hardware can do."""

import torch

from polite_tui.analysis.encoder.torch_private import cpu_has
from polite_tui.analysis.errors import ModelError

# Only CUDA raises torch's OutOfMemoryError. MPS, the CPU's allocator and a failed mapping use these words.
_NO_MEMORY = ("out of memory", "allocate memory", "not enough memory")


def pick_device(wanted: str) -> torch.device:
    try:
        probe = torch.ones(1, device=_best_device() if wanted == "auto" else wanted)
        (probe + probe).cpu()  # Allocating is no test, since even an unsupported GPU allows it.
        return probe.device
    except (RuntimeError, AssertionError, ImportError) as error:
        if wanted == "auto":
            return torch.device("cpu")
        raise ModelError(f"The device {wanted!r} {_fault_of(error)}. Try --device cpu.") from error


def _best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.mps.is_available() else "cpu"


def _fault_of(error: Exception) -> str:
    if "no kernel image" in str(error):
        return f"is a GPU too old or too new for torch {torch.__version__}, and needs another build of it"
    if "driver" in str(error):
        return f"has no driver that suits torch {torch.__version__}, and needs a newer one"
    return "has no free memory" if is_out_of_memory(error) else "is not available here"


def pick_precision(wanted: str, device: torch.device) -> str:
    """Resolve `auto` to bfloat16 only where the hardware has it. Emulated, it is slower than float32."""
    if wanted != "auto":
        return wanted
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and cpu_has("avx512_bf16")
    return "bfloat16" if native else "float32"


def is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, torch.OutOfMemoryError | MemoryError):
        return True
    return any(sign in str(error) for sign in _NO_MEMORY)
