"""`rowsmith serve`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from rowsmith.cli import options
from rowsmith.cli.terminal import tell
from rowsmith.core.errors import UsageError

_EXTRA_MODULES = ("fastapi", "python_multipart", "uvicorn")
_TEN_YEARS_IN_HOURS = 87_600


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Beyond loopback it needs ROWSMITH_TOKEN.")
    ] = "127.0.0.1",
    allowed_hosts: Annotated[
        list[str] | None, Option("--allow-host", metavar="NAME", help="A name that clients know it by.")
    ] = None,
    data: Annotated[
        Path | None,
        Option(
            envvar="ROWSMITH_DATA", metavar="DIR", help="Where jobs are kept. By default, your data folder."
        ),
    ] = None,
    webhooks: Annotated[
        list[str] | None,
        Option("--webhook", metavar="URL", help="Told when a document ends. Needs ROWSMITH_WEBHOOK_SECRET."),
    ] = None,
    max_upload: Annotated[int, Option(min=1, max=500, metavar="MB", help="The largest document.")] = 100,
    max_queue: Annotated[int, Option(min=1, metavar="N", help="The most documents that may wait.")] = 200,
    keep: Annotated[
        float,
        Option(min=0.0001, max=_TEN_YEARS_IN_HOURS, metavar="HOURS", help="How long an ended job is kept."),
    ] = 24,
    frozen: Annotated[bool, Option("--frozen", help="Compile nothing, and register no class.")] = False,
    jobs: options.JobsOption = None,
    timeout: Annotated[
        int | None, Option(min=1, max=86_400, metavar="SECONDS", help="Fail a document that takes longer.")
    ] = None,
    sandbox: options.SandboxOption = "auto",
    store: options.StoreOption = None,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    detector_model: options.DetectorModelOption = None,
    agents: options.AgentsOption = "auto",
    max_calls: options.MaxCallsOption = None,
    max_tokens: options.MaxTokensOption = None,
    model_timeout: options.ModelTimeoutOption = None,
    calls_per_minute: options.CallsPerMinuteOption = None,
) -> None:
    """Take documents over HTTP, and give analysts a page to drop them on.

    \b
      rowsmith serve --port 8765
      curl -F class=NAME -F file=@statement.pdf http://127.0.0.1:8765/extract

    The API is described at /openapi.json.
    """
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise UsageError(
            "no-serve", "rowsmith serve needs FastAPI and uvicorn: pip install 'rowsmith[serve]'."
        )
    from platformdirs import user_data_path

    from rowsmith.service.server import run
    from rowsmith.service.settings import SECRET_VARIABLE, TOKEN_VARIABLE, Settings
    from rowsmith.store import default_store

    limits = {"max_calls": max_calls, "max_tokens": max_tokens, "calls_per_minute": calls_per_minute}
    settings = Settings(
        data=(data or user_data_path("rowsmith", appauthor=False) / "service").absolute(),
        store=(store or default_store()).absolute(),
        host=host,
        port=port,
        allowed_hosts=tuple(allowed_hosts or ()),
        # Taken out of the environment, so that no worker inherits them.
        token=os.environ.pop(TOKEN_VARIABLE, None),
        webhook_secret=os.environ.pop(SECRET_VARIABLE, None),
        webhooks=tuple(webhooks or ()),
        max_upload_bytes=max_upload * 1_000_000,
        max_queue=max_queue,
        keep_seconds=keep * 3600,
        jobs=jobs,
        timeout=timeout,
        sandbox=sandbox,
        frozen=frozen,
        model=options.model_settings(
            model, base_url, detector_model, agents, timeout=model_timeout, **limits
        ),
    )
    run(settings, lambda address: tell(f"Rowsmith is at {address} and keeps its jobs in {settings.data}."))
