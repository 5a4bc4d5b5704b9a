"""A model's files are found and checked without importing anything that runs it."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from polite_tui.analysis.errors import ModelError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import Progress, silent

OLDER_TOKENIZER_FILES = (
    *("vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model", "spiece.model", "spm.model"),
    *("tokenizer.model", "special_tokens_map.json", "added_tokens.json"),
)
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_SMALL_FILES = ("*.json", "vocab.txt", "merges.txt", "*.model")
_VOCABULARIES = (["tokenizer.json"], ["vocab.txt"], ["vocab.json", "merges.txt"], ["*.model"])
DEFAULT_LAYER_COUNT = 6
_LONGEST_WINDOW = 512
_DECODER_FAMILIES = re.compile("bloom|falcon|gemma|gpt|llama|mistral|olmo|openai-gpt|opt|phi|qwen")
# T5 normalises only its last layer. The earlier ones reach 100,000 and more, which float16 cannot hold.
_T5_FAMILY = ("t5", "mt5", "umt5", "longt5")
_READ_THEIR_POSITION_TYPE = ("esm", "granitemoehybrid")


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


@dataclass(frozen=True)
class ModelSource:
    name: str
    folder: Path
    revision: str
    config: dict[str, Any]
    is_local: bool = False
    """Whether the model is the user's own folder, whose `revision` changes when it is moved or touched."""

    @property
    def depth(self) -> int:
        for key in ("encoder_layers", "num_hidden_layers", "n_layers", "n_layer", "num_layers"):
            if key in self.config:
                return int(self.config[key])
        raise ModelError(f"The config.json of {self.name} gives no number of layers. Is it a text encoder?")

    @property
    def width(self) -> int:
        """A vector has this many numbers. If the config does not say, BERT's number stands in."""
        keys = ("hidden_size", "d_model", "dim", "n_embd", "emb_dim")
        return next((int(self.config[key]) for key in keys if key in self.config), 768)

    @property
    def window(self) -> int:
        """The most pieces that the model reads in one pass, the special ones included."""
        positions = int(self.config.get("max_position_embeddings", _LONGEST_WINDOW + 2))
        # RoBERTa and its kin spend their first two positions on padding.
        reserved = 0 if self.config.get("model_type") == "bert" else 2
        return min(positions - reserved, _LONGEST_WINDOW)

    @property
    def is_decoder(self) -> bool:
        """Whether a word's vector sees only the words before it. No single key of a config says so."""
        config = self.config
        if config.get("is_encoder_decoder") or config.get("use_bidirectional_attention"):
            return False
        return bool(
            config.get("is_decoder")
            or _DECODER_FAMILIES.match(config.get("model_type", ""))
            or any(name.endswith("ForCausalLM") for name in config.get("architectures") or ())
        )

    @property
    def warning(self) -> str | None:
        """A warning if the model runs but suits the analysis badly, or else None."""
        if not self.is_decoder:
            return None
        return (
            f"{self.name} is a decoder: a word's vector sees only the words before it, so all uses that "
            "open a text look alike. An encoder such as BERT, given as --model, sees both sides."
        )

    def layers(self, wanted: str | None) -> range:
        """The layers to average, counted from 1: the input embedding is not a layer."""
        if wanted is None:
            count = 1 if self.config.get("model_type") in _T5_FAMILY else DEFAULT_LAYER_COUNT
            return range(max(1, self.depth - count + 1), self.depth + 1)
        if match := re.fullmatch(r"(\d+)(?:-(\d+))?", str(wanted)):
            first = int(match[1]) if match[2] else self.depth - int(match[1]) + 1
            last = int(match[2] or self.depth)
            if 1 <= first <= last <= self.depth:
                return range(first, last + 1)
        raise ModelError(
            f"layers cannot be {wanted!r}: {self.name} has {self.depth} layers. "
            f"Give how many of the last to average, or a range such as 1-{self.depth}."
        )


def find_model(name: str) -> ModelSource | None:
    """Find a local folder or a complete earlier download, without using the network."""
    try:
        if (folder := Path(name).expanduser()).is_dir():
            return replace(_source(name, folder, _state_of(folder)), is_local=True)
        snapshot = _snapshot_with_weights(name)
        if snapshot and has_tokenizer(snapshot) and (snapshot / "config.json").is_file():
            return _source(name, snapshot, _revision_of(snapshot))
    except OSError as error:
        raise unreadable(name, error) from error
    return None


def fetch_model(name: str, progress: Progress = silent) -> ModelSource:
    """Find a model, and download what is missing. Only data files are fetched, never code."""
    if source := find_model(name):
        return source
    if Path(name).expanduser().is_absolute() or name.startswith("."):
        raise ModelError(
            f"There is no folder {name}. Give --model the folder that holds the model, or its name."
        )
    from polite_tui.analysis.encoder.download import download_model

    # Another program may have fetched the weights alone.
    begun = _snapshot_with_weights(name)
    part = "tokenizer of" if begun and not has_tokenizer(begun) else "model"
    snapshot = download_model(name, f"the {part} {name}", progress)
    return _source(name, snapshot, _revision_of(snapshot))


def content_digest(folder: Path) -> str:
    digests = [(file.name, digest_of(file)) for file in model_files(folder)]
    return hashlib.sha256(repr(digests).encode()).hexdigest()


def unreadable(name: str, error: OSError) -> ModelError:
    return ModelError(
        f"Cannot read {error.filename or name}: {error.strerror}. "
        "Check its permissions, or give --model a copy that you can read."
    )


def _snapshot_with_weights(name: str) -> Path | None:
    # The hub's cache layout is documented; its own look-up would import an HTTP client at every start.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "models--" + name.replace("/", "--"))
    if not (repository / "refs/main").is_file():
        return None
    folder = repository / "snapshots" / (repository / "refs/main").read_text().strip()
    return folder if has_weights(folder) else None


def _revision_of(snapshot: Path) -> str:
    """Name a download by its commit and by the tokenizer files that were fetched.

    A commit fixes what each file holds, but not which were fetched. tokenizer.json is used alone. Without
    it, each further file may change how a text is cut.
    """
    if (snapshot / "tokenizer.json").is_file():
        return snapshot.name
    present = [
        file for file in ("tokenizer_config.json", *OLDER_TOKENIZER_FILES) if (snapshot / file).is_file()
    ]
    return "+".join([snapshot.name, *present])


def _state_of(folder: Path) -> str:
    """Digest the files' paths, sizes and change times.

    Unlike the time of modification, the time of change cannot be copied or set back.
    """
    states = [(file.resolve(), file.stat().st_size, file.stat().st_ctime_ns) for file in model_files(folder)]
    return hashlib.sha256(repr(states).encode()).hexdigest()


def _source(name: str, folder: Path, revision: str) -> ModelSource:
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except (FileNotFoundError, ValueError) as error:
        raise ModelError(
            f"{name} has no readable config.json. Give --model a folder written by save_pretrained."
        ) from error
    if not has_tokenizer(folder):
        raise no_tokenizer(name)
    positions = config.get("position_embedding_type") or "absolute"
    if positions != "absolute" and config.get("model_type") not in _READ_THEIR_POSITION_TYPE:
        raise ModelError(
            f"{name} has the position_embedding_type {positions!r}, which transformers would run as "
            "'absolute', giving wrong vectors. Choose another --model."
        )
    return ModelSource(str(name), folder, revision, config)
