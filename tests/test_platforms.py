"""What differs between systems: open files on Windows, read-only installs and full disks."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from polite_tui import PoliteError
from polite_tui.analysis.files import writing
from polite_tui.cache.keys import JSON, Kind
from polite_tui.cache.store import Store

KEY = Kind("kind", 1, JSON).key(1)
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc or /dev/full")

WITH_NOWHERE_TO_WRITE = """
import tempfile
import numpy as np

def refuse(*_, **__):
    raise PermissionError

tempfile.TemporaryFile = refuse  # How numba tries a folder. Root could write to a read-only one.
from polite_tui.analysis.style import kernel
print(kernel._error(True, np.float32(0), np.float32(1)), kernel._error.stats.cache_path)
"""


@pytest.fixture
def as_on_windows(monkeypatch):
    def unlink(path, missing_ok=False, real=Path.unlink):
        if any(os.path.realpath(link) == str(path.resolve()) for link in Path("/proc/self/fd").iterdir()):
            raise PermissionError(13, "The file is being used by another process")
        real(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", unlink)


@needs_linux
def test_a_failed_save_keeps_its_error_and_leaves_nothing(as_on_windows):
    with pytest.raises(PoliteError, match="the true cause"), writing(Path("vectors.bin")):
        raise PoliteError("the true cause")
    assert not list(Path().iterdir())


@needs_linux
def test_a_cache_that_is_damaged_at_the_start_is_rebuilt(as_on_windows, tmp_path):
    (tmp_path / "cache.db").write_bytes(b"rubbish" * 1000)
    Store(tmp_path, lambda _: None).put(KEY, 1)
    assert Store(tmp_path, pytest.fail).get(KEY) == 1


@needs_linux
def test_a_cache_that_another_thread_has_open_is_rebuilt(as_on_windows, tmp_path):
    store = Store(tmp_path, lambda _: None)
    with ThreadPoolExecutor(1) as other:
        other.submit(store.put, KEY, 0).result()
        store._cache._sql("DROP TABLE Cache")
        assert store.get(KEY) is None
        other.submit(store.put, KEY, 1).result()
    assert Store(tmp_path, pytest.fail).get(KEY) == 1


def test_the_style_kernel_runs_where_it_cannot_be_cached():
    assert subprocess.check_output([sys.executable, "-c", WITH_NOWHERE_TO_WRITE]).split() == [b"0.5", b"None"]


@needs_linux
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["info", "--help", "--version"])
def test_output_to_a_full_disk_is_one_message(command, unbuffered):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "polite_tui", command],
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("Error: Cannot write the output: No space left")
    assert "Traceback" not in done.stderr
