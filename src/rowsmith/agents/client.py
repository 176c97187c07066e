"""The agents' client for one document: its budget, its usage, its warnings and the cache of answers."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from rowsmith.agents.endpoint import Endpoint, least_tokens
from rowsmith.agents.prompt import Answer, Prompt, compact
from rowsmith.core.cache import cache_get, cache_put
from rowsmith.core.errors import ModelError
from rowsmith.core.result import Usage

T = TypeVar("T")
Item = TypeVar("Item")

# Enough to hide a hosted model's latency, few enough for its rate limit.
PARALLEL_CALLS = 4


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.settings = endpoint.settings
        self.usage = Usage()
        self._endpoint = endpoint
        self._warnings: dict[str, None] = {}
        self._lock = threading.Lock()
        self._promised_tokens = 0

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._warnings)

    def warn(self, message: str) -> None:
        self._warnings[message] = None

    @contextmanager
    def optional(self, step: str) -> Iterator[None]:
        """A step that the document can do without: the model's failure in it is only a warning."""
        try:
            yield
        except ModelError as error:
            lasting = error.cause in ("model-unreachable", "no-key", "unknown-model", "budget")
            self.warn(f"The model was not used{'' if lasting else f' to {step}'}: {error}.")

    def ask(self, prompt: Prompt[Answer], accept: Callable[[Answer], T], model: str | None = None) -> T:
        """What `accept` makes of the answer. One that it refuses, by `ModelError`, is not cached."""
        model = model or self.settings.model
        key = self._key(model, prompt)
        if (known := cache_get(key)) is not None:
            return accept(prompt.read(known.decode()))
        text = self._complete(model, prompt)
        accepted = accept(prompt.read(text))
        cache_put(key, text.encode())
        return accepted

    def each(self, work: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
        with ThreadPoolExecutor(PARALLEL_CALLS) as pool:
            return list(pool.map(work, items))

    def _key(self, model: str, prompt: Prompt[Any]) -> str:
        asked = compact([self._endpoint.url, model, prompt.instructions, prompt.material, prompt.schema])
        return f"answer:{hashlib.sha256(asked.encode() + (prompt.picture or b'')).hexdigest()}"

    def _complete(self, model: str, prompt: Prompt[Any]) -> str:
        tokens = least_tokens(prompt.instructions + prompt.material) + prompt.most_tokens
        with self._lock:
            usage, settings = self.usage, self.settings
            if usage.model_calls >= settings.max_calls:
                raise ModelError("budget", f"it has had its {settings.max_calls} calls; see --max-calls")
            if (
                usage.input_tokens + usage.output_tokens + self._promised_tokens + tokens
                > settings.max_tokens
            ):
                raise ModelError("budget", f"it could pass {settings.max_tokens} tokens; see --max-tokens")
            self._promised_tokens += tokens
            self._count(calls=1)
        reply = None
        try:
            reply = self._endpoint.complete(model, prompt)
        finally:
            with self._lock:
                self._promised_tokens -= tokens
                self._count(*((0, reply.input_tokens, reply.output_tokens) if reply else (-1,)))
        self.warn(f"Text was sent to {self._endpoint.host}, for the model {model}.")
        if reply.fault:
            raise ModelError("bad-answer", reply.fault)
        return reply.text

    def _count(self, calls: int, read: int = 0, written: int = 0) -> None:
        usage = self.usage
        self.usage = Usage(
            usage.model_calls + calls, usage.input_tokens + read, usage.output_tokens + written
        )
