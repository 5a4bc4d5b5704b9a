"""A model is a set of files, and a folder may lack some of them."""

import json
from pathlib import Path

from polite_tui.analysis.errors import ModelError

OLDER_TOKENIZER_FILES = (
    *("vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model", "spiece.model", "spm.model"),
    *("tokenizer.model", "special_tokens_map.json", "added_tokens.json"),
)
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_SMALL_FILES = ("*.json", "vocab.txt", "merges.txt", "*.model")
_VOCABULARIES = (["tokenizer.json"], ["vocab.txt"], ["vocab.json", "merges.txt"], ["*.model"])


def model_files(folder: Path) -> list[Path]:
    return _matching(folder, *_SMALL_FILES, *_WEIGHTS)


def has_tokenizer(folder: Path) -> bool:
    return any(all(_matching(folder, pattern) for pattern in needed) for needed in _VOCABULARIES)


def no_tokenizer(name: str) -> ModelError:
    return ModelError(
        f"{name} has no tokenizer: it needs tokenizer.json or a vocabulary file, with words in it. "
        "Save the tokenizer beside the weights with its own save_pretrained, or choose another --model."
    )


def has_weights(folder: Path) -> bool:
    if indexes := _matching(folder, "*.index.json"):
        return any(map(_has_shards, indexes))
    return bool(_matching(folder, *_WEIGHTS))


def shards_of(index: Path) -> set[str]:
    return set(json.loads(index.read_bytes()).get("weight_map", {}).values())


def _has_shards(index: Path) -> bool:
    shards = shards_of(index)
    return bool(shards) and all((index.parent / shard).exists() for shard in shards)


def _matching(folder: Path, *patterns: str) -> list[Path]:
    return sorted({file for pattern in patterns for file in folder.glob(pattern) if file.is_file()})
