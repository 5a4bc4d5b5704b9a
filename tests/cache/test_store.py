import os
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import diskcache
import pytest

from polite_tui.cache.keys import JSON, Kind
from polite_tui.cache.store import Store

KIND = Kind("kind", 1, JSON)


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache"


def test_a_value_is_computed_once_in_a_private_folder(folder):
    assert Store(folder, pytest.fail).memoise(KIND.key(1), lambda: [1]) == [1]
    assert Store(folder, pytest.fail).memoise(KIND.key(1), pytest.fail) == [1]
    assert folder.stat().st_mode & 0o077 == 0


def test_diskcache_itself_evicts_nothing(folder):
    with diskcache.Cache(folder, size_limit=1000):
        pass
    store = Store(folder, pytest.fail)
    for number in range(30):
        store.put(KIND.key(number), "x" * 100_000)
    assert store.entries() == {"kind": 30}


def test_a_damaged_entry_is_rebuilt_with_a_notice(folder, warnings):
    store = Store(folder, warnings.append)
    store.put(KIND.key(1), 123)
    with closing(sqlite3.connect(folder / "cache.db")) as database, database:
        (value,) = database.execute("SELECT value FROM Cache").fetchone()
        database.execute("UPDATE Cache SET value = ?", [value.replace(b"123", b"124")])
    assert store.memoise(KIND.key(1), lambda: 123) == 123
    assert "damaged" in warnings[0]


def test_a_damaged_database_is_rebuilt_with_a_notice(folder, warnings):
    folder.mkdir()
    (folder / "cache.db").write_bytes(b"rubbish" * 1000)
    Store(folder, warnings.append).put(KIND.key(1), 1)
    assert "damaged" in warnings[0]
    assert Store(folder, pytest.fail).get(KIND.key(1)) == 1


class Planted:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


def test_a_planted_pickle_is_never_loaded(folder, warnings):
    with diskcache.Cache(folder) as cache:
        cache[KIND.key(1).name], cache[Planted()] = Planted(), b""
    store = Store(folder, warnings.append)
    assert store.memoise(KIND.key(1), lambda: 1) == 1
    assert store.entries()["kind"] == 1
    assert store.clear() == 2
    assert not Path("unpickled").exists()
    pickle.loads(pickle.dumps(Planted()))
    assert Path("unpickled").exists()


@pytest.mark.parametrize("pragma", ["max_page_count = 1", "query_only = 1"], ids=["full", "read-only"])
def test_work_goes_on_when_the_cache_cannot_be_written(folder, warnings, pragma):
    store = Store(folder, warnings.append)
    store.put(KIND.key("old"), 0)
    store._cache._sql(f"PRAGMA {pragma}")
    for number in range(3):
        store.put(KIND.key(number), "x" * 100_000)
    assert (store.get(KIND.key("old")), len(store.get(KIND.key(2)))) == (0, 100_000)
    assert len(warnings) == 1
    assert "POLITE_TUI_CACHE" in warnings[0]
