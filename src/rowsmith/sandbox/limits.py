"""What one run of a script may use, and the words for a run that went wrong."""

from msgspec import Struct

from rowsmith.core.errors import MapperError

MEGABYTE = 1024 * 1024
# An exception's text comes from the script, and has to fit a one-line message.
MAX_DETAIL_CHARACTERS = 300


class Limits(Struct, frozen=True):
    """The defaults let a table of 100,000 rows through on a slow, busy machine."""

    seconds: float = 60.0
    memory_bytes: int = 2048 * MEGABYTE
    output_bytes: int = 256 * MEGABYTE

    def out_of_time(self) -> MapperError:
        return _passed("time", f"{self.seconds:g} seconds")

    def out_of_memory(self) -> MapperError:
        return _passed("memory", f"{self.memory_bytes / MEGABYTE:g} MB")

    def too_much_output(self) -> MapperError:
        return _passed("output", f"{self.output_bytes / MEGABYTE:g} MB")


def _passed(limit: str, amount: str) -> MapperError:
    return MapperError(
        f"mapper-{limit}-limit",
        f"the mapper passed its {limit} limit of {amount}; fix the script, or split the document",
    )


def crashed(detail: str, line: int | None = None) -> MapperError:
    """The error for a script that raised or died. Control characters in its text become spaces."""
    text = "".join(c if c.isprintable() else " " for c in detail[:MAX_DETAIL_CHARACTERS])
    place = f" at line {line}" if line else ""
    return MapperError("mapper-crashed", f"the mapper failed{place}: {text}")
