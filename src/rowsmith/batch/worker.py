"""A worker process: runs the calls that arrive on stdin, and ends when its parent does.

It is a program of its own, not a `multiprocessing` child, so it never imports its parent's main module.
"""

import faulthandler
import os
import pickle
import signal
import threading
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any

from rowsmith.core.collector import collect_seldom

# The parent ends a worker at its time limit. Later than that, the parent is taken to be dead.
_ORPHAN_MARGIN_SECONDS = 30.0


def main() -> None:
    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Nothing that a library reads or prints may touch the conversation with the parent.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    calls: SimpleQueue[bytes | None] = SimpleQueue()
    busy = threading.Event()
    threading.Thread(target=_listen, args=(requests, calls, busy), daemon=True).start()
    # Loaded before the worker says that it is ready, so that no document's time limit pays for it.
    import_module("rowsmith.batch.task")
    _send(replies, None)
    while call := calls.get():
        reply = _answer(call, nowhere)
        busy.clear()
        _send(replies, reply)


def _send(replies: IO[bytes], reply: object) -> None:
    try:
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
    except OSError:
        os._exit(1)


def _listen(requests: IO[bytes], calls: "SimpleQueue[bytes | None]", busy: threading.Event) -> None:
    """The end of stdin means that the parent is done or dead. A call under way is then abandoned."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            call = pickle.load(requests)
            busy.set()
            calls.put(call)
    if busy.is_set():
        os._exit(1)
    calls.put(None)


def _answer(call: bytes, nowhere: int) -> tuple[Any, BaseException | None]:
    function, arguments, seconds = pickle.loads(call)
    # This timer needs no interpreter lock, so it also ends an orphan that is stuck in a C library.
    faulthandler.dump_traceback_later(seconds + _ORPHAN_MARGIN_SECONDS, exit=True, file=nowhere)
    try:
        return function(*arguments), None
    except BaseException as error:
        return None, error
    finally:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
