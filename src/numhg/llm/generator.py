"""Text generators, local or on a server, behind one protocol."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol
from urllib.parse import urlsplit

from numhg.errors import InputError
from numhg.llm.layout import Prompt

CONCURRENCY = 8
LOCAL_BATCH = 16
MAX_SAMPLES = 64
CUT_OFF, EMPTY = "the reply was cut off at the token limit", "the reply was empty"


@dataclass(frozen=True, slots=True)
class Request:
    """A local model keeps its reply to one of `allowed`, if there are any."""

    prompt: Prompt
    temperature: float = 0.0
    allowed: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ServerOptions:
    """`fields` are added to each request. With `fixed_limit`, thought gets no tokens beyond the limit."""

    fields: Mapping[str, Any] = field(default_factory=dict)
    fixed_limit: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    """One with a `fault` has no text: a reply cut from "222" to "22" must never be used."""

    text: str = ""
    fault: str = ""

    @property
    def is_the_models(self) -> bool:
        """Whether the model answered, however badly."""
        return self.fault in ("", CUT_OFF, EMPTY)


@dataclass
class Usage:
    prompt_tokens: int = 0
    reply_tokens: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False, compare=False)

    def add(self, prompt_tokens: int, reply_tokens: int) -> None:
        with self._lock:
            self.prompt_tokens += prompt_tokens
            self.reply_tokens += reply_tokens

    def __str__(self) -> str:
        return f"{self.prompt_tokens:,} tokens in, {self.reply_tokens:,} out"


class Generator(Protocol):
    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        """A reply for each request. Raises NumhgError for what would fail every later one too."""


def checked_samples(samples: int) -> int:
    if not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"the number of samples must be from 1 to {MAX_SAMPLES}")
    return samples


def checked_fields(fields: dict[str, Any]) -> dict[str, Any]:
    ours = {"model", "messages", "stream", "n", "temperature", "max_tokens", "max_completion_tokens"}
    if clash := sorted(ours & fields.keys()):
        raise InputError(f"{clash[0]} cannot be an extra request field, since numhg sets it")
    return fields


def checked_address(base_url: str) -> str:
    try:
        parts = urlsplit(base_url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise InputError("the base URL must be an address such as http://localhost:8000/v1")
    if parts.username or parts.password or parts.query:
        raise InputError("the base URL must hold no key or query: put the key in NUMHG_API_KEY")
    return base_url
