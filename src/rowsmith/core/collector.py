"""The garbage collector's settings for a process that Rowsmith owns. The Python API leaves them alone."""

import atexit
import gc

# Imports and pages make objects by the hundred thousand and almost no cycles. The default is 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # This spares the full collections that Python makes as it exits.
    atexit.register(gc.freeze)
