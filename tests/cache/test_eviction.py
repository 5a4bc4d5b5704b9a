import gc
import json
import os

import pytest

from polite_tui.cache.keys import JSON, Kind
from polite_tui.cache.store import LimitedStore, Store

PART = Kind("part", 1, JSON)
ROOM_FOR_TWO_BUILDS = 2_600_000


@pytest.fixture
def use(own_cache):
    """Use a build of ten parts of 100 kB, and of one part that all builds share."""
    uses = iter(range(1, 100))

    def use(build, limit=ROOM_FOR_TWO_BUILDS, warn=pytest.fail):
        gc.collect()
        store = LimitedStore(own_cache, warn, limit)
        store.claim(build)
        for key in [PART.key("shared"), *(PART.key(build, part) for part in range(10))]:
            store.memoise(key, lambda: "x" * 100_000)
        store.settle()
        # The file system's clock may not tick between two uses.
        os.utime(own_cache / f"builds/{build}.keys", (0, next(uses)))
        return store

    return use


def parts_of(folder, builds):
    store = Store(folder, pytest.fail)
    return [sum(PART.key(build, part) in store for part in range(10)) for build in builds]


def test_the_least_recently_used_build_goes_whole(use, own_cache):
    for build in "abac":
        use(build)
    assert parts_of(own_cache, "abc") == [10, 0, 10]
    store = Store(own_cache, pytest.fail)
    assert (PART.key("shared") in store, store.size() <= ROOM_FOR_TWO_BUILDS) == (True, True)


def test_using_a_build_makes_it_the_latest(use, own_cache):
    use("a")
    store = LimitedStore(own_cache, pytest.fail, ROOM_FOR_TWO_BUILDS)
    store.claim("a")
    store.settle()
    assert (own_cache / "builds/a.keys").stat().st_mtime > 1


def test_a_build_in_use_stays_whatever_the_limit(use, own_cache):
    elsewhere, warnings = use("a"), []
    use("b")
    use("c", limit=1, warn=warnings.append)
    assert parts_of(own_cache, "abc") == [10, 0, 10]
    assert "POLITE_TUI_CACHE_LIMIT" in warnings[0]
    del elsewhere
    use("c", limit=1)
    assert parts_of(own_cache, "abc") == [0, 0, 10]


def test_what_an_interrupted_build_left_goes_first(use, own_cache):
    use("a")
    Store(own_cache, pytest.fail).put_all({PART.key("x", part): "x" * 100_000 for part in range(10)})
    use("b")
    assert parts_of(own_cache, "axb") == [10, 0, 10]


def test_the_user_sets_the_limit(own_cache, run, options, monkeypatch):
    def embedded(*more):
        gc.collect()
        return json.loads(run("build", "--json", *options, *more))["embedded"]

    monkeypatch.setenv("POLITE_TUI_CACHE_LIMIT", "0.1 MB")
    assert [embedded(), embedded(), embedded("--layers", "1"), embedded()] == [240, 0, 240, 240]
    info = json.loads(run("cache", "info", "--json"))
    assert (info["limit"], info["entries"]["vectors"], info["entries"]["forest"]) == (100_000, 240, 1)
    monkeypatch.setenv("POLITE_TUI_CACHE_LIMIT", "plenty")
    assert "such as 500MB" in run("cache", "info", status=2)
