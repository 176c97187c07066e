"""The one place that talks to a model's server."""

import base64
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from rowsmith.agents.pace import wait_for_turn
from rowsmith.agents.prompt import Prompt, compact
from rowsmith.core.errors import ModelError
from rowsmith.core.job import ModelSettings
from rowsmith.core.table import Json

if TYPE_CHECKING:
    import httpx2
    import openai

T = TypeVar("T")

OPENAI_URL = "https://api.openai.com/v1"
# The waits before each further try at a server that is busy or failing.
BACKOFF_SECONDS = (0.5, 2.0)
# A server that asks for a longer wait than this is out of quota, not busy.
LONGEST_WAIT_SECONDS = 30.0
# A server that failed is left alone for this many time-outs, so that it costs a batch little time.
REST_TIMEOUTS = 5
# OpenAI's models count their reasoning as output, so their cap needs this much room besides the answer.
REASONING_TOKENS = 8000
# A server that reports fewer prompt tokens than this share of a low estimate has cut the prompt.
WHOLE_PROMPT_SHARE = 0.8

# What some server refuses, and the words of its refusal. The request is sent again without it.
_QUIRKS = {
    # Text-only models; llama.cpp answers 500.
    "picture": re.compile(r"image|vision|multimodal|mmproj"),
    # Reasoning models behind a gateway take only max_completion_tokens, and only their own temperature.
    "max_tokens": re.compile(r"max_tokens.*(not supported|unsupported)|unsupported.*max_tokens"),
    "temperature": re.compile(r"temperature"),
    # Servers without structured outputs. The form is then given in words.
    "response_format": re.compile(r"response_format|json_schema|structured output"),
}
_PIECE = re.compile(r"\w+|[^\w\s]+")


class Reply(Struct, frozen=True):
    text: str
    input_tokens: int
    output_tokens: int
    fault: str = ""
    """Why the text cannot be used, although it was paid for."""


def least_tokens(text: str) -> int:
    """An estimate that no common tokenizer goes far below."""
    return min(len(_PIECE.findall(text)), len("".join(text.split())) // 4)


class Endpoint:
    def __init__(self, settings: ModelSettings, transport: "httpx2.BaseTransport | None" = None) -> None:
        self.settings = settings
        self.url = settings.base_url or OPENAI_URL
        self.host = urlsplit(self.url).netloc.rpartition("@")[2] or self.url
        self._is_openai = urlsplit(self.url).hostname == urlsplit(OPENAI_URL).hostname
        self._transport = transport
        self._refused: set[tuple[str, str]] = set()
        self._listed: list[str] | None = None
        self._failure: tuple[float, ModelError] | None = None

    def models(self) -> list[str]:
        if self._listed is None:
            self._listed = self._call(lambda: sorted(model.id for model in self._client.models.list().data))
        return self._listed

    def require(self, model: str) -> None:
        if model not in self.models():
            raise ModelError(
                "unknown-model",
                f"{self.host} has no model {model!r}, and was sent no text; see --base-url",
            )

    def complete(self, model: str, prompt: Prompt[Any]) -> Reply:
        if self._is_openai:
            self.require(model)
        while True:
            request = self._request(model, prompt)
            try:
                return self._call(lambda: self._send(request, prompt))  # noqa: B023
            except _Quirk as quirk:
                self._refused.add((model, quirk.name))

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import httpx2
        import openai

        # OpenAI's key is for OpenAI alone, and a local server needs none.
        key = os.environ.get("ROWSMITH_API_KEY") or (self._is_openai and os.environ.get("OPENAI_API_KEY"))
        if self._is_openai and not key:
            raise ModelError(
                "no-key", f"{self.host} needs OPENAI_API_KEY. For another server, add --base-url"
            )
        return openai.OpenAI(
            api_key=key or "none",
            base_url=self.url,
            timeout=self.settings.timeout,
            max_retries=0,
            # A redirect would take the text to a host that the user did not name.
            http_client=httpx2.Client(transport=self._transport, follow_redirects=False),
        )

    def _request(self, model: str, prompt: Prompt[Any]) -> Json:
        def takes(name: str) -> bool:
            return (model, name) not in self._refused

        system = prompt.instructions
        request: Json = {"model": model}
        if takes("response_format"):
            form = {"name": prompt.agent, "strict": True, "schema": prompt.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": form}
        else:
            system += f"\nThe answer's JSON Schema: {compact(prompt.schema)}"
        content: str | list[Json] = prompt.material
        if prompt.picture and takes("picture"):
            address = f"data:image/jpeg;base64,{base64.b64encode(prompt.picture).decode()}"
            content = [
                {"type": "text", "text": content},
                {"type": "image_url", "image_url": {"url": address}},
            ]
        request["messages"] = [{"role": "system", "content": system}, {"role": "user", "content": content}]
        if self._is_openai:
            request["store"] = False
        elif takes("temperature"):
            request["temperature"] = 0
        if self._is_openai or not takes("max_tokens"):
            return request | {"max_completion_tokens": prompt.most_tokens + REASONING_TOKENS}
        return request | {"max_tokens": prompt.most_tokens}

    def _send(self, request: Json, prompt: Prompt[Any]) -> Reply:
        import openai

        try:
            completion = self._client.chat.completions.create(**request)
        except openai.APIStatusError as error:
            sent = {*request, *([] if isinstance(request["messages"][1]["content"], str) else ["picture"])}
            for name, words in _QUIRKS.items():
                if name in sent and words.search(error.message.casefold()):
                    raise _Quirk(name) from error
            raise
        choice, usage = completion.choices[0], completion.usage
        text, least = choice.message.content or "", least_tokens(prompt.instructions + prompt.material)
        read = int((usage and usage.prompt_tokens) or least)
        fault = ""
        if choice.message.refusal or choice.finish_reason == "content_filter":
            fault = "it refused to answer"
        elif choice.finish_reason == "length":
            fault = "its answer was cut off"
        elif read < WHOLE_PROMPT_SHARE * least:
            fault = f"the server read only {read} of at least {least} tokens; give it a larger context"
        return Reply(text, read, int((usage and usage.completion_tokens) or least_tokens(text)), fault)

    def _call(self, send: Callable[[], T]) -> T:
        if self._failure and time.monotonic() < self._failure[0]:
            raise self._failure[1]
        try:
            return self._try(send)
        except ModelError as error:
            if error.cause == "model-unreachable":
                self._failure = (time.monotonic() + REST_TIMEOUTS * self.settings.timeout, error)
            raise

    def _try(self, send: Callable[[], T]) -> T:
        import httpx2
        import openai

        waits = list(BACKOFF_SECONDS)
        while True:
            wait_for_turn(self.host, self.settings.calls_per_minute)
            asked = 0.0
            try:
                return _within(self.settings.timeout, send)
            except (TimeoutError, openai.APITimeoutError) as error:
                raise self._down(
                    f"did not answer in {self.settings.timeout:g} s; see --model-timeout"
                ) from error
            except (openai.APIConnectionError, httpx2.InvalidURL):
                failure = self._down("cannot be reached; check --base-url")
            except openai.APIStatusError as error:
                failure = self._refusal(error)
                if error.status_code < 500 and error.status_code not in (408, 409, 429):
                    raise failure from error
                after = error.response.headers.get("retry-after", "")
                asked = float(after) if after.isdecimal() else 0.0
            except (openai.OpenAIError, ValueError, TypeError, AttributeError, LookupError) as error:
                raise self._down(
                    "does not answer as an OpenAI-compatible server; check --base-url"
                ) from error
            if not waits or asked > min(LONGEST_WAIT_SECONDS, self.settings.timeout):
                raise failure
            time.sleep(max(waits.pop(0), asked))

    def _down(self, cause: str) -> ModelError:
        return ModelError("model-unreachable", f"{self.host} {cause}")

    def _refusal(self, error: "openai.APIStatusError") -> ModelError:
        said = error.body.get("message") if isinstance(error.body, dict) else None
        # A refusal of the key may quote part of it.
        detail = "check the key" if error.status_code == 401 else " ".join(str(said or "").split())[:200]
        cause = f"answered {error.status_code}" + (f" ({detail})" if detail else "")
        # These are about one request, such as one too long for the model, and the next may do well.
        if error.status_code in (400, 413, 422):
            return ModelError("request-refused", f"{self.host} {cause}")
        return self._down(cause)


class _Quirk(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


def _within(seconds: float, work: Callable[[], T]) -> T:
    """The HTTP library's time-out is for each read, so a server that drips its answer would never meet it."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result(seconds)
