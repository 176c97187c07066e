"""Expected failures, named for whose fault they are. Each message is one line for a person."""

from pathlib import Path


class RowsmithError(Exception):
    """A failure with a stable cause code."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


class UsageError(RowsmithError):
    """The request is wrong (an option, a class, a schema), so no document can be read."""


class DocumentError(RowsmithError):
    """One document cannot be read. The others go on."""


class MapperError(RowsmithError):
    """A mapper script was refused, crashed or passed a limit."""


class SandboxError(RowsmithError):
    """The sandbox itself cannot run."""


class StoreError(RowsmithError):
    """The store cannot be read or written."""


class OutputError(RowsmithError):
    """The results cannot be written."""


class ModelError(RowsmithError):
    """The model gave no usable answer."""


def internal_fault(error: Exception) -> DocumentError:
    """A fault of Rowsmith's own that one document met, so that the other documents can go on."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    message = f"Rowsmith has a fault ({type(error).__name__} at {where}: {error}). Please report it."
    return DocumentError("internal-error", message)
