"""The hub's real client, against a hub on loopback."""

import errno
import hashlib
import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants, file_download

from polite_tui import PoliteError, Settings
from polite_tui.analysis.encoder import download
from polite_tui.analysis.encoder.encoder import Encoder
from polite_tui.analysis.encoder.source import fetch_model, find_model

NAME, COMMIT = "someone/tiny", "c" * 40


class Answers(BaseHTTPRequestHandler):
    def do_HEAD(self):
        file = self.server.folder / self.path.rpartition("/")[2]
        status, code = self.server.refusal or ((200, "") if file.is_file() else (404, "EntryNotFound"))
        body = file.read_bytes() if status == 200 else b""
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_GET = do_HEAD

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(model, tmp_path, monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr("time.sleep", lambda _: None)  # The client waits between its tries.
    huggingface_hub.close_session()  # It reads the proxy variables when it opens one.
    with HTTPServer(("127.0.0.1", 0), Answers) as server:
        server.folder, server.refusal = shutil.copytree(model, tmp_path / "served"), None
        server.address = f"http://127.0.0.1:{server.server_port}"
        ask_at(server.address, monkeypatch)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
    huggingface_hub.close_session()


@pytest.fixture
def deaf_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def ask_at(address, monkeypatch):
    download = partial(file_download.hf_hub_download, endpoint=address, token=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)


def fetch_as_another_program(*files):
    for file in ("config.json", "model.safetensors", *files):
        huggingface_hub.hf_hub_download(NAME, file)


def failure(name=NAME):
    with pytest.raises(PoliteError) as raised:
        fetch_model(name)
    return str(raised.value)


def test_a_whole_download_is_known_by_its_commit_and_found_without_heavy_imports(hub):
    assert fetch_model(NAME).revision == COMMIT
    warm_start = (
        "import sys; from polite_tui.analysis.encoder.source import find_model;"
        f"print(find_model({NAME!r}).revision);"
        "print(*{'torch', 'transformers', 'httpx', 'httpx2'} & set(sys.modules))"
    )
    environment = os.environ | {"HF_HUB_CACHE": constants.HF_HUB_CACHE}
    assert subprocess.check_output([sys.executable, "-c", warm_start], env=environment).split() == [
        COMMIT.encode()
    ]


def test_a_tokenizer_that_another_program_left_out_is_fetched(hub):
    fetch_as_another_program()
    assert find_model(NAME) is None
    assert Encoder(fetch_model(NAME), Settings(device="cpu")).cutter.coverage(["please stop"]).unknown == 0


def test_offline_it_is_the_tokenizer_that_is_said_to_lack(hub, monkeypatch):
    fetch_as_another_program()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert f"the tokenizer of {NAME}: HF_HUB_OFFLINE" in failure()


def test_a_model_without_a_tokenizer_is_refused_before_its_weights_are_fetched(hub):
    (hub.folder / "tokenizer.json").unlink()
    assert "has no tokenizer" in failure()
    assert not list(Path(constants.HF_HUB_CACHE).rglob("*.safetensors"))


def test_each_tokenizer_file_that_arrives_later_changes_the_revision(hub):
    (hub.folder / "vocab.txt").write_text("[UNK]\nplease\n")
    revisions = set()
    for file in ("vocab.txt", "tokenizer_config.json", "tokenizer.json"):
        fetch_as_another_program(file)
        revisions.add(find_model(NAME).revision)
    assert len(revisions) == 3


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [
        (401, "GatedRepo", "it is gated"),
        (403, "GatedRepo", "it is gated"),
        (401, "RepoNotFound", "no public model of that name"),
        (404, "", "no public model of that name"),
        (404, "EntryNotFound", "not with the files of a transformers model"),
        (403, "", "forbids it"),
        (429, "", "busy or down"),
        (503, "", "busy or down"),
    ],
)
def test_each_refusal_has_its_own_cause(hub, status, code, cause):
    hub.refusal = status, code
    assert cause in failure()


def test_a_name_that_no_model_could_have(hub):
    assert "no such folder" in failure("models/of/mine")


def test_no_connection(hub, deaf_port, monkeypatch):
    ask_at(f"http://127.0.0.1:{deaf_port}", monkeypatch)
    assert "Check the connection" in failure()


@pytest.mark.parametrize("answers", [True, False])
def test_a_proxy_is_named_but_not_its_password(hub, deaf_port, monkeypatch, answers):
    ask_at(f"https://127.0.0.1:{deaf_port}", monkeypatch)
    monkeypatch.setenv(
        "HTTPS_PROXY", f"http://me:secret@127.0.0.1:{hub.server_port if answers else deaf_port}"
    )
    message = failure()
    assert ("the proxy refused" if answers else "does not answer through the proxy") in message
    assert "secret" not in message


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "there is no room"),
        (OSError(errno.EROFS, os.strerror(errno.EROFS)), "cannot be written"),
        (ssl.SSLError("[SSL: CERTIFICATE_VERIFY_FAILED]"), "SSL_CERT_FILE"),
    ],
)
def test_a_fault_while_a_file_arrives(hub, monkeypatch, error, cure):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(file_download, "http_get", fail)
    assert cure in failure()


def test_a_damaged_download_names_the_folder_to_delete(hub):
    (hub.folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(PoliteError, match=r"damaged .* Delete \S+models--someone--tiny,"):
        Encoder(fetch_model(NAME), Settings(device="cpu"))


@pytest.mark.parametrize(("large", "is_announced"), [(1000, True), (10**9, False)])
def test_a_large_download_is_announced_with_its_size(hub, monkeypatch, large, is_announced):
    monkeypatch.setattr(download, "_LARGE", large)
    stages = []
    fetch_model(NAME, lambda stage, *_: stages.append(stage))
    assert (f"Downloading 0.0 GB, once: {NAME}" in stages) == is_announced
