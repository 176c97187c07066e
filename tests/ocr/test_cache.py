import os
import time
from concurrent.futures import ThreadPoolExecutor

import diskcache
import pytest

from rowsmith.core import cache
from rowsmith.core.cache import cache_folder, cache_get, cache_put, clear_cache
from rowsmith.core.errors import StoreError


@pytest.mark.parametrize("value", [b"", b"small", b"large" * 100_000], ids=["empty", "small", "large"])
def test_bytes_come_back_as_they_were_put(value):
    cache_put("key", value)
    assert cache_get("key") == value


def test_clearing_counts_the_entries():
    cache_put("a", b"1")
    cache_put("b", b"2")
    assert clear_cache() == 2
    assert cache_get("a") is None


def test_entries_expire(monkeypatch):
    cache_put("key", b"1")
    later = time.time() + cache.EXPIRY_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert cache_get("key") is None


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_entries_are_private_even_in_a_shared_folder():
    cache_folder().mkdir(mode=0o755)
    cache_put("key", b"1")
    assert [path.stat().st_mode & 0o777 for path in cache_folder().iterdir()] == [0o700]


def test_pickled_row_is_never_loaded(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "unpickled"),)

    with diskcache.Cache(str(cache_folder() / "entries")) as plain:
        plain.set("key", MakesFolder())
    assert cache_get("key") is None
    assert not (tmp_path / "unpickled").exists()


def test_unusable_folder_is_an_empty_cache():
    cache_folder().write_bytes(b"a file, not a folder")
    cache_put("key", b"1")
    assert cache_get("key") is None
    with pytest.raises(StoreError, match="Delete that folder"):
        clear_cache()


def test_threads_share_the_cache():
    keys = [str(number) for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: cache_put(key, key.encode()), keys))
    assert [cache_get(key) for key in keys] == [key.encode() for key in keys]
