"""The user's private cache of OCR and model answers, which hold a document's own words.

It only saves work, so a cache that cannot be opened, read or written behaves as an empty one.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import diskcache
import platformdirs

from rowsmith.core.errors import StoreError

# Long enough to span a monthly run, short enough that a client's figures do not linger.
EXPIRY_SECONDS = 45 * 24 * 60 * 60
# A wait for another process's lock that is longer than this costs more than the cache saves.
LOCK_WAIT_SECONDS = 5

_FAULTS = (OSError, ValueError, sqlite3.Error, diskcache.Timeout)


class _BytesDisk(diskcache.Disk):  # type: ignore[misc]
    """Refuses pickled rows, which would run the code of whoever wrote them."""

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> object:
        if mode not in (diskcache.core.MODE_RAW, diskcache.core.MODE_BINARY):
            raise ValueError("the cached row does not hold bytes")
        return super().fetch(mode, filename, value, read)


def cache_folder() -> Path:
    return Path(os.environ.get("ROWSMITH_CACHE") or platformdirs.user_cache_dir("rowsmith", appauthor=False))


@contextmanager
def _opened() -> Iterator[diskcache.Cache]:
    """A connection for one call, so that none is shared between threads or kept over a fork."""
    folder = cache_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder of its own stays private even where the user names one that others can read.
    entries = folder / "entries"
    entries.mkdir(mode=0o700, exist_ok=True)
    with diskcache.Cache(str(entries), timeout=LOCK_WAIT_SECONDS, disk=_BytesDisk) as cache:
        yield cache


def cache_get(key: str) -> bytes | None:
    with suppress(*_FAULTS), _opened() as cache:
        value = cache.get(key)
        return value if isinstance(value, bytes) else None
    return None


def cache_put(key: str, value: bytes) -> None:
    with suppress(*_FAULTS), _opened() as cache:
        cache.set(key, value, expire=EXPIRY_SECONDS)


def clear_cache() -> int:
    """Remove every entry, and return how many there were."""
    try:
        with _opened() as cache:
            return int(cache.clear())
    except _FAULTS as fault:
        message = f"The cache in {cache_folder()} cannot be cleared ({fault}). Delete that folder instead."
        raise StoreError("cache-unusable", message) from fault
