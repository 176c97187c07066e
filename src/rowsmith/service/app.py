"""The application: its routes, the guard in front of them, and each failure's status."""

import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from rowsmith.core.errors import DocumentError, MapperError, RowsmithError, UsageError
from rowsmith.core.version import VERSION
from rowsmith.service import catalogue, home, jobs, results, reviews
from rowsmith.service.guard import Guard
from rowsmith.service.refusal import Problem, Refusal
from rowsmith.service.replies import COMPONENTS, described, problem_reply
from rowsmith.service.state import Service

_DESCRIPTION = "Upload a document for a class of table, and get records that its own arithmetic has checked."
_REFUSED = (
    "400, 422: a wrong request. 401, 403: not allowed. 404: unknown. 409: not in this state. 413: too large."
)

_log = logging.getLogger(__name__)


def build_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="Rowsmith",
        version=VERSION,
        description=_DESCRIPTION,
        # Those pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={
            "4XX": described(Problem, _REFUSED),
            429: described(Problem, "The queue is full. Retry-After says when to try again."),
            503: described(Problem, "The disk, the store or the sandbox is at fault."),
        },
    )
    app.state.service = service
    for router in (jobs.uploads, jobs.router, results.router, reviews.router, catalogue.router, home.router):
        app.include_router(router)
    for kind in (HTTPException, RequestValidationError, RowsmithError, RecursionError):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(Guard, settings=service.settings)
    _describe(app, service)
    return app


def _describe(app: FastAPI, service: Service) -> None:
    """Add to the description, which FastAPI keeps, what it cannot see for itself."""
    description = app.openapi()
    components = description["components"]
    components["schemas"] |= COMPONENTS
    if service.settings.token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"token": []}]


def _answer(request: Request, error: Exception) -> Response:
    return problem_reply(_refusal(request, error))


def _refusal(request: Request, error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException():
            cause = "not-found" if error.status_code == 404 else "bad-request"
            return Refusal(error.status_code, cause, error.detail, dict(error.headers or {}))
        case RequestValidationError():
            # Not the value that was sent, which may be a password.
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()[:5])
            return Refusal(422, "bad-request", " ".join(faults))
        case UsageError() | DocumentError() | MapperError():
            unknown = request.method == "GET" and error.cause.startswith("unknown-")
            return Refusal(404 if unknown else 422, error.cause, error.message)
        case RowsmithError():
            _log.error("%s", error)
            return Refusal(503, error.cause, error.message)
    return Refusal(422, "bad-request", "The request is nested too deeply.")
