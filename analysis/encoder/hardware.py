"""Choosing the device and the number format, and saying why a model could not be loaded or run."""

import errno
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch

from polite_tui.analysis.encoder.source import ModelSource, model_files, unreadable
from polite_tui.analysis.encoder.torch_private import cpu_has
from polite_tui.analysis.errors import ModelError
from polite_tui.analysis.settings import QUICK_MODEL

# Only CUDA raises torch's OutOfMemoryError. MPS, the CPU's allocator and a failed mapping use these words.
_NO_MEMORY = ("out of memory", "allocate memory", "not enough memory")
_DAMAGE = ("SafetensorError", "UnpicklingError", "EOFError", "JSONDecodeError", "UnicodeDecodeError")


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


@contextmanager
def loading(source: ModelSource, device: torch.device) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # tokenizers and safetensors raise bare Exceptions.
        if is_out_of_memory(error):
            raise no_memory(device, f"the model {source.name}") from error
        _require_readable(source)
        raise ModelError(f"Cannot load the model {source.name}: {_cause_and_cure(error, source)}") from error


def no_memory(device: torch.device, purpose: str) -> ModelError:
    cure = "Close other programs" if device.type == "cpu" else "Try --device cpu"
    return ModelError(
        f"There is not enough memory on {device} for {purpose}. "
        f"{cure}, or choose a smaller --model such as {QUICK_MODEL}."
    )


def unstorable_vectors(name: str, precision: str) -> ModelError:
    cure = "--precision float32, " if precision == "float16" else ""
    return ModelError(
        f"{name} gives values that float16 cannot hold (over 65,504, or not numbers), and vectors are "
        f"stored in float16. Try {cure}--layers 1 for the last layer alone, or another --model."
    )


def lacking_weights(source: ModelSource, names: Sequence[str]) -> ModelError:
    more = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return ModelError(
        f"{source.name} lacks weights that its config.json calls for: {names[0]}{more}. They are missing, "
        "or have other names or shapes. Save the encoder itself with save_pretrained, not a wrapper "
        "around it, or choose another --model."
    )


def _require_readable(source: ModelSource) -> None:
    """Check the permissions, since the loaders call a file that they may not open missing or damaged."""
    try:
        for file in model_files(source.folder):
            file.open("rb").close()
    except OSError as error:
        raise unreadable(source.name, error) from error


def _cause_and_cure(error: Exception, source: ModelSource) -> str:
    said = re.split(r"\n|\. ", str(error))[0].rstrip(".") or type(error).__name__
    if "trust_remote_code" in str(error):
        return "it needs its own code, which is never run. Choose another --model."
    # Without sentencepiece, transformers tries tiktoken last, and reports only that failure.
    if "tiktoken" in said and any(source.folder.glob("*.model")):
        return "its tokenizer is a SentencePiece file. Run `pip install sentencepiece protobuf` to read it."
    if isinstance(error, ImportError):
        return (
            f"a package is missing ({' '.join(str(error).split())}). Install it, or choose another --model."
        )
    if _is_damage(error):
        # The hub's snapshots only link to the files, which lie two folders up.
        cure = "Save or copy it again" if source.is_local else f"Delete {source.folder.parents[1]}"
        return f"a file is damaged ({said}). {cure}, and try once more."
    return f"{said}. Choose another --model."


def _is_damage(error: Exception) -> bool:
    # A PyTorch file that was cut short gives one of these two errors, depending on where it ends.
    is_cut_short = "zip archive" in str(error) or getattr(error, "errno", None) == errno.EINVAL
    return is_cut_short or type(error) is Exception or type(error).__name__ in _DAMAGE
