"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec.structs import replace
from typer import Option

from rowsmith.core.errors import UsageError
from rowsmith.core.job import ModelSettings, SandboxChoice

StoreOption = Annotated[
    Path | None,
    Option(
        "--store",
        envvar="ROWSMITH_STORE",
        metavar="DIR",
        help="Where classes, blueprints and mappers are kept. By default, your data folder.",
    ),
]
ClassOption = Annotated[
    str, Option("--class", "-c", metavar="NAME", help="The class of table; see `rowsmith class list`.")
]
SandboxOption = Annotated[
    SandboxChoice,
    Option(
        "--sandbox",
        envvar="ROWSMITH_SANDBOX",
        help="Where mapper scripts run. `auto` is Docker where an engine answers, else embedded.",
    ),
]
PasswordOption = Annotated[
    str | None,
    Option("--password", envvar="ROWSMITH_PASSWORD", metavar="TEXT", help="The password of locked PDFs."),
]
JobsOption = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, metavar="N", help="Worker processes. By default, one for each core."),
]
ModelOption = Annotated[
    str | None,
    Option(
        "--model",
        envvar="ROWSMITH_MODEL",
        metavar="NAME",
        help="A model to settle what the rules leave open. It is sent the document's text.",
    ),
]
BaseUrlOption = Annotated[
    str | None,
    Option(
        "--base-url",
        envvar="ROWSMITH_BASE_URL",
        metavar="URL",
        help="An OpenAI-compatible server for --model.",
    ),
]
DetectorModelOption = Annotated[
    str | None, Option("--detector-model", metavar="NAME", help="A smaller model to find the table's pages.")
]
AgentsOption = Annotated[
    Literal["auto", "always"],
    Option("--agents", help="`always` has the model do every step, even where the rules prove theirs."),
]
MaxCallsOption = Annotated[
    int | None, Option("--max-calls", min=0, metavar="N", help="The most model calls for one document.")
]
MaxTokensOption = Annotated[
    int | None, Option("--max-tokens", min=0, metavar="N", help="The most model tokens for one document.")
]
ModelTimeoutOption = Annotated[
    int | None,
    Option(
        "--model-timeout",
        envvar="ROWSMITH_MODEL_TIMEOUT",
        min=1,
        metavar="SECONDS",
        help="How long to wait for one model call.",
    ),
]
CallsPerMinuteOption = Annotated[
    int | None,
    Option("--calls-per-minute", min=1, metavar="N", help="The most model calls a minute, over all workers."),
]


def model_settings(
    model: str | None,
    base_url: str | None = None,
    detector_model: str | None = None,
    agents: str = "auto",
    **limits: int | None,
) -> ModelSettings | None:
    """What the model options ask for. `limits` are `ModelSettings` fields; None keeps the default."""
    if not model:
        if agents == "always" or detector_model:
            raise UsageError("no-model", "--agents always and --detector-model need --model NAME.")
        return None
    settings = ModelSettings(model, base_url, detector_model, always=agents == "always")
    return replace(settings, **{name: limit for name, limit in limits.items() if limit is not None})


def assignments(option: str, given: list[str] | None) -> dict[str, str]:
    """The values of a repeated `FIELD=TEXT` option, by field."""
    found: dict[str, str] = {}
    for text in given or ():
        field, equals, value = text.partition("=")
        field = field.strip()
        if not field or not equals:
            raise UsageError("bad-option", f"{option} {text}: write it as FIELD=VALUE.")
        if found.setdefault(field, value) != value:
            raise UsageError("bad-option", f"{option} gives {field} two different values; keep one.")
    return found
