"""Find where a Docker engine would listen, without the cost of importing the SDK."""

import hashlib
import json
import os
import sys
from pathlib import Path

_DEFAULT = "npipe:////./pipe/docker_engine" if sys.platform == "win32" else "unix:///var/run/docker.sock"


def engine_address() -> str:
    """The address that the `docker` command would use: DOCKER_HOST, the context's, or the default."""
    return os.environ.get("DOCKER_HOST") or _context_address() or _DEFAULT


def why_not_local(address: str) -> str | None:
    """Why `auto` leaves this address alone, or None if an engine on this machine may answer there."""
    # Even a loopback port is often a tunnel, and a pipe's path can name another computer.
    if not address.startswith(("unix://", "npipe:////./")):
        return f"the Docker engine at {address} may be on another machine; --sandbox docker uses it"
    path = address.partition("://")[2]
    return None if os.path.exists(path) else f"no Docker engine listens at {address}"  # noqa: PTH110


def _context_address() -> str | None:
    try:
        folder = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker")
        name = os.environ.get("DOCKER_CONTEXT")
        name = name or json.loads((folder / "config.json").read_bytes())["currentContext"]
        meta = folder / "contexts" / "meta" / hashlib.sha256(name.encode()).hexdigest() / "meta.json"
        return str(json.loads(meta.read_bytes())["Endpoints"]["docker"]["Host"])
    except (OSError, RuntimeError, ValueError, LookupError, TypeError):
        return None
