"""A model's data files come from the Hugging Face hub. A failure is explained by its cause."""

import errno
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from urllib.request import getproxies

import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.utils.tqdm import disable_progress_bars

from polite_tui.analysis.encoder.source import OLDER_TOKENIZER_FILES, has_tokenizer, no_tokenizer, shards_of
from polite_tui.analysis.errors import ModelError
from polite_tui.analysis.progress import Progress, silent

_LARGE = 500_000_000
_OR_A_FOLDER = "or give --model a folder that holds the model."


def download_model(name: str, lacking: str, progress: Progress) -> Path:
    """Download a model and return its folder. An error message names the download as `lacking`."""
    disable_progress_bars()
    try:
        return _download_files(name, progress)
    except ModelError:
        raise
    except Exception as error:  # The hub's and its HTTP client's errors share no base class.
        raise ModelError(f"Cannot download {lacking}: {_cause_and_cure(error)}") from error


def _download_files(name: str, progress: Progress) -> Path:
    """Download file by file, as transformers does, since a mirror of the hub need not list folders."""
    progress(f"Downloading {name}", 0, 0)
    folder = Path(huggingface_hub.hf_hub_download(name, "config.json")).parent
    _download_if_there(name, "tokenizer_config.json")
    if not _download_if_there(name, "tokenizer.json"):
        for file in OLDER_TOKENIZER_FILES:
            _download_if_there(name, file)
    if not has_tokenizer(folder):
        raise no_tokenizer(name)
    # The weights come last, so that a download that is cut short never looks whole.
    for weights in ("model.safetensors", "pytorch_model.bin"):
        _announce(name, [weights], progress)
        if _download_if_there(name, weights):
            return folder
        if _download_if_there(name, f"{weights}.index.json"):
            _announce(name, shards := shards_of(folder / f"{weights}.index.json"), progress)
            for shard in shards:
                huggingface_hub.hf_hub_download(name, shard)
            return folder
    raise ModelError(f"{name} has no safetensors or PyTorch weights. Choose another --model.")


def _announce(name: str, files: Iterable[str], progress: Progress) -> None:
    size = 0
    with suppress(Exception):  # The download itself says what is wrong.
        for file in files:
            size += huggingface_hub.hf_hub_download(name, file, dry_run=True).file_size or 0
    if size > _LARGE:
        message = f"Downloading {size / 1e9:.1f} GB, once: {name}"
        if progress is silent:
            logging.getLogger("polite_tui").warning(message)
        progress(message, 0, 0)


def _download_if_there(name: str, file: str) -> bool:
    try:
        huggingface_hub.hf_hub_download(name, file)
    except errors.EntryNotFoundError as error:
        if _status_of(error) != HTTPStatus.NOT_FOUND:
            raise  # The hub's client says the same when it is offline.
        return False
    return True


def _cause_and_cure(error: Exception) -> str:
    # Errors are told apart by name, since the HTTP client differs between the hub's releases.
    kinds = {kind.__name__ for cause in _chain(error) for kind in type(cause).__mro__}
    said = " ".join(map(str, _chain(error)))
    status = _status_of(error)

    def system_said(*numbers: int) -> bool:
        # The text is searched, since the hub's Rust downloader passes on no error number.
        return any(os.strerror(number) in said for number in numbers)

    if system_said(errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return (
            f"there is no room in {constants.HF_HUB_CACHE}. Free some, or set HF_HUB_CACHE to another disk."
        )
    if system_said(errno.EACCES, errno.EROFS) and "TransportError" not in kinds:
        return f"{constants.HF_HUB_CACHE} cannot be written. Set HF_HUB_CACHE to a folder of your own."
    if "OfflineModeIsEnabled" in kinds:
        return f"HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE forbids downloads. Unset it, {_OR_A_FOLDER}"
    if "GatedRepoError" in kinds:
        return "it is gated. Accept its terms on its Hugging Face page, then run `hf auth login`."
    if "RemoteEntryNotFoundError" in kinds:
        return "the hub has it, but not with the files of a transformers model. Choose another --model."
    if "HFValidationError" in kinds or status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        return (
            "there is no such folder, and no public model of that name. "
            "Check the name; for a private model, run `hf auth login`."
        )
    if "CERTIFICATE_VERIFY_FAILED" in said:
        return (
            "the server's certificate is not trusted. "
            "If your network inspects traffic, set SSL_CERT_FILE to its certificate."
        )
    is_proxied = bool(getproxies().keys() & {"https", "all"})
    if "ProxyError" in kinds or status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return f"the proxy refused. Check HTTPS_PROXY and its password, {_OR_A_FOLDER}"
    if status == HTTPStatus.FORBIDDEN:
        return f"the hub or its mirror forbids it (HTTP 403). Check the name and your access, {_OR_A_FOLDER}"
    if status:
        return f"the hub is busy or down (HTTP {status}). Try again later."
    if "TransportError" in kinds and is_proxied:
        return f"the hub does not answer through the proxy. Check HTTPS_PROXY, {_OR_A_FOLDER}"
    if "TransportError" in kinds:
        return f"the Hugging Face hub does not answer. Check the connection, {_OR_A_FOLDER}"
    first_line = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    return f"{first_line}. Try again, {_OR_A_FOLDER}"


def _status_of(error: BaseException) -> int | None:
    """Return the HTTP status of the response that caused the error, if there was a response."""
    responses = (getattr(cause, "response", None) for cause in _chain(error))
    return next((response.status_code for response in responses if response is not None), None)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
