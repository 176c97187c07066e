"""The first process of the sandbox container: it forks a new process for each table.

The host writes requests to stdin: a REQUEST header, the script, the table. Each reply on stdout
is a JSON object cut into chunks, each after its length, and ended by an empty chunk. The runner
sends one empty chunk when it is ready, and exits when stdin closes, which ends the container.

The runner itself never executes a script or reads a table, so a later process inherits neither
the data nor the state of an earlier one. The host keeps the limits on time and output.
"""

import ast
import ctypes
import datetime
import functools
import gc
import importlib
import json
import math
import mmap
import os
import re
import resource
import select
import signal
import struct
import sys
import time
from contextlib import suppress
from types import CodeType, ModuleType
from typing import NoReturn

REQUEST = struct.Struct(">QQ")
CHUNK = struct.Struct(">I")
PIPE_BYTES = 65536
STDIN, STDOUT, STDERR = 0, 1, 2
SCRIPT_NAME = "mapper.py"
PR_SET_DUMPABLE = 4
# Imported once here, and not again in every process.
PRELOADED = ("_strptime", "collections", "decimal", "itertools", "typing", "unicodedata")
RANDOM_MODULES = ("random", "_random", "secrets", "uuid")
CLOCKS = ("time", "monotonic", "perf_counter", "clock_gettime")
# More layouts than one batch usually holds.
SCRIPTS_KEPT = 128


def read_exactly(count: int) -> bytes:
    pieces = []
    while count:
        piece = os.read(STDIN, min(count, PIPE_BYTES))
        if not piece:
            os._exit(0)
        pieces.append(piece)
        count -= len(piece)
    return b"".join(pieces)


def write_all(target: int, data: bytes | memoryview) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(target, view) :]


def refuse(*arguments: object, **options: object) -> NoReturn:
    raise RuntimeError("the clock and randomness are not supported in this environment")


def remove_clock_and_randomness() -> None:
    for clock in CLOCKS:
        setattr(time, clock, refuse)
        setattr(time, f"{clock}_ns", refuse)
    for name in ("sleep", "localtime", "gmtime", "ctime", "asctime"):
        setattr(time, name, refuse)
    os.urandom = refuse
    sys.modules.update(dict.fromkeys(RANDOM_MODULES))  # type: ignore[arg-type]
    # These types are read-only, and a subclass would break isinstance(), so edit their own dicts.
    for kind, names in ((datetime.date, ["today"]), (datetime.datetime, ["now", "utcnow"])):
        gc.get_referents(vars(kind))[0].update(dict.fromkeys(names, staticmethod(refuse)))
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def compile_patterns(tree: ast.AST) -> None:
    """Put the script's literal regular expressions in the cache that every process inherits."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re")), [ast.Constant(str(pattern)), *_]):
                named = {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}
                flags = sum(flag for name, flag in re.RegexFlag.__members__.items() if name in named)
                with suppress(re.error):
                    re.compile(pattern, flags)


@functools.lru_cache(SCRIPTS_KEPT)
def prepare(script: bytes) -> CodeType | None:
    """The compiled script, or None, which leaves its own process to meet and report the fault."""
    with suppress(Exception):
        tree = ast.parse(script.decode(), SCRIPT_NAME)
        compile_patterns(tree)
        return compile(tree, SCRIPT_NAME, "exec")
    return None


def confine(seconds: float, memory_bytes: int) -> None:
    for standard in (STDIN, STDOUT):
        os.dup2(STDERR, standard)
    limits = {
        resource.RLIMIT_AS: memory_bytes,
        # In case the host is suspended, and so cannot keep its own deadline.
        resource.RLIMIT_CPU: math.ceil(seconds) + 1,
        resource.RLIMIT_NPROC: 0,
        resource.RLIMIT_MSGQUEUE: 0,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        resource.setrlimit(kind, (most, most))


def describe(error: BaseException) -> bytes:
    line, text = None, str(error)
    if isinstance(error, SyntaxError):
        line, text = error.lineno, error.msg
    trace = error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == SCRIPT_NAME:
            line = trace.tb_lineno
        trace = trace.tb_next
    return json.dumps({"line": line, "error": f"{type(error).__name__}: {text}"}).encode()


def execute(script: bytes, code: CodeType | None, table: bytes) -> bytes:
    try:
        module = sys.modules["mapper"] = ModuleType("mapper")
        exec(code or compile(script.decode(), SCRIPT_NAME, "exec"), vars(module))
        value = module.map_table(json.loads(table))
        return b'{"value":%b}' % json.dumps(value, allow_nan=False, separators=(",", ":")).encode()
    except MemoryError:
        return b'{"out_of_memory":true}'
    except BaseException as error:
        return describe(error)


def relay(source: int, buffer: memoryview) -> None:
    """Pass a reply on until its process closes the pipe. Exit at once if the host goes away."""
    events = select.poll()
    events.register(source, select.POLLIN)
    events.register(STDIN, select.POLLRDHUP)
    while STDIN not in dict(events.poll()):
        count = os.readv(source, [buffer[CHUNK.size :]])
        CHUNK.pack_into(buffer, 0, count)
        write_all(STDOUT, buffer[: CHUNK.size + count])
        if not count:
            return
    os._exit(0)


def end_all_others() -> None:
    with suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.wait()


def serve_one(seconds: float, memory_bytes: int, buffer: memoryview) -> None:
    script_size, table_size = REQUEST.unpack(read_exactly(REQUEST.size))
    script = read_exactly(script_size)
    code = prepare(script)
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            gc.disable()
            table = read_exactly(table_size)
            confine(seconds, memory_bytes)
            write_all(writing, execute(script, code, table))
            os.close(writing)
        finally:
            os._exit(0)
    os.close(writing)
    relay(reading, buffer)
    os.close(reading)
    end_all_others()


def main(seconds: float, memory_bytes: int) -> None:
    if os.getpid() != 1:
        sys.exit("The runner ends every process that it can see, so it runs only as a container's first.")
    # A script shares our user. It must not be able to signal us, or open our memory and pipes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    os.dup2(os.open(os.devnull, os.O_RDWR), STDERR)
    for name in PRELOADED:
        importlib.import_module(name)
    remove_clock_and_randomness()
    # Replies pass through this buffer, so later processes must not inherit it.
    buffer = mmap.mmap(-1, CHUNK.size + PIPE_BYTES)
    buffer.madvise(mmap.MADV_DONTFORK)
    write_all(STDOUT, CHUNK.pack(0))
    while True:
        serve_one(seconds, memory_bytes, memoryview(buffer))


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
