"""How the service says no: a status, a stable cause and one line for a person."""

from msgspec import Struct
from starlette.exceptions import HTTPException


class Problem(Struct, frozen=True):
    """The body of every error."""

    cause: str
    message: str


class Refusal(HTTPException):
    def __init__(self, status: int, cause: str, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(status, message, headers)
        self.cause = cause
