"""Running the application on a socket until the process is told to stop."""

import logging
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from rowsmith.core.errors import UsageError
from rowsmith.service.app import build_app
from rowsmith.service.settings import Settings
from rowsmith.service.state import open_service

# Time for replies under way. A client that still waits for its job finds it after the restart.
_FAREWELL_SECONDS = 3


def run(settings: Settings, on_ready: Callable[[str], None]) -> None:
    """`on_ready` is given the home page's address."""
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING)
    # Uvicorn raises the signal again once it has stopped, and the workers must still be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), _listening(settings) as listener, open_service(settings) as service:
        config = uvicorn.Config(
            build_app(service),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_FAREWELL_SECONDS,
        )
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        on_ready(f"http://{host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listening(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        message = (
            f"Cannot listen on {settings.host} port {settings.port}: {reason}. Try another --host or --port."
        )
        raise UsageError("cannot-listen", message) from error
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
