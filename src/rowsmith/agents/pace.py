"""Space out the calls that all of a user's processes make to one host."""

import time
from contextlib import suppress

from rowsmith.core.cache import cache_folder, cache_get, cache_put


def wait_for_turn(host: str, calls_per_minute: int | None) -> None:
    if calls_per_minute is None:
        return
    from filelock import FileLock

    key, step = f"next-call:{host}", 60 / calls_per_minute
    # Without a cache to share, each call waits a whole step.
    turn = time.time() + step
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(cache_folder() / "pace.lock"):
            turn = max(time.time(), float(cache_get(key) or 0))
            cache_put(key, str(turn + step).encode())
    time.sleep(max(0.0, turn - time.time()))
