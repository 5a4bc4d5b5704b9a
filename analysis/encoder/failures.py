"""These errors say why a model that is on disk could not be loaded or run."""

import errno
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch

from polite_tui.analysis.encoder.hardware import is_out_of_memory
from polite_tui.analysis.encoder.layout import model_files
from polite_tui.analysis.encoder.source import ModelSource, unreadable
from polite_tui.analysis.errors import ModelError
from polite_tui.analysis.settings import QUICK_MODEL

_DAMAGE = ("SafetensorError", "UnpicklingError", "EOFError", "JSONDecodeError", "UnicodeDecodeError")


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
