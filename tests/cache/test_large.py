import numpy as np
import pytest

from polite_tui.analysis.arrays import Array
from polite_tui.cache.keys import ARRAY, JSON, Kind, codec_of
from polite_tui.cache.store import Store

KIND = Kind("kind", 1, ARRAY)
NUMBERS = np.arange(1000)


@pytest.fixture(autouse=True)
def _small_values_count_as_large(monkeypatch):
    monkeypatch.setattr("polite_tui.cache.store.SMALLEST_LARGE", 500)


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path, pytest.fail)
    store.put(KIND.key(1), NUMBERS)
    return store


def test_arrays_of_every_type_come_back_mapped(tmp_path):
    key = Kind("arrays", 1, codec_of(list[Array])).key()
    arrays = [
        np.arange(303).reshape(-1, 3).astype(each) for each in ("?", "i1", "u1", "f2", "i4", "i8", "f8")
    ]
    Store(tmp_path, pytest.fail).put(key, [*arrays, np.zeros((0, 2))])
    *found, empty = Store(tmp_path, pytest.fail).get(key)
    assert empty.shape == (0, 2)
    for array, mapped in zip(arrays, found, strict=True):
        np.testing.assert_array_equal(mapped, array, strict=True)
        assert mapped.flags.aligned
        assert not mapped.flags.owndata


def test_new_arrays_are_read_back_from_their_file(store):
    mapped = store.mapped(KIND.key(2), NUMBERS.copy)
    assert (mapped.tolist(), mapped.flags.owndata) == (NUMBERS.tolist(), False)


def test_a_change_to_a_mapped_array_does_not_reach_the_cache(store):
    store.get(KIND.key(1))[:] = 0
    assert store.get(KIND.key(1)).tolist() == NUMBERS.tolist()


def test_files_are_counted_and_cleared_with_what_a_killed_program_left(store):
    size, key = store.size(), Kind("text", 1, JSON).key()
    store.put(key, "x" * 600)
    (store.folder / "large" / "kind@abc.0123").write_bytes(bytes(400))
    assert (store.get(key), key in store, store.entries()) == ("x" * 600, True, {"kind": 2, "text": 1})
    assert store.size() > size + 1000
    assert store.clear() == 3
    assert not list((store.folder / "large").iterdir())


@pytest.mark.parametrize("kept", [3, 700])
def test_a_damaged_file_is_rebuilt_with_a_notice(store, kept):
    (file,) = (store.folder / "large").iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    warnings = []
    assert Store(store.folder, warnings.append).memoise(KIND.key(1), lambda: NUMBERS)[-1] == NUMBERS[-1]
    assert "damaged" in warnings[0]
    assert store.get(KIND.key(1)).tolist() == NUMBERS.tolist()


def test_a_value_goes_into_the_database_if_its_file_cannot_be_written(tmp_path):
    (tmp_path / "large").touch()
    Store(tmp_path, pytest.fail).put(KIND.key(1), NUMBERS)
    assert Store(tmp_path, pytest.fail).get(KIND.key(1)).tolist() == NUMBERS.tolist()
