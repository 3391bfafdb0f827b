"""Text generators, local or on a server, behind one protocol."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from numhg.batch import chunks
from numhg.data.example import Task
from numhg.errors import InputError
from numhg.models.store import fingerprint, read_prompt_form
from numhg.prompts.layout import Prompt, PromptForm

CONCURRENCY = 8
LOCAL_BATCH = 16
MAX_SAMPLES = 64
TEMPERATURE = 0.7
CUT_OFF, EMPTY = "the reply was cut off at the token limit", "the reply was empty"


@dataclass(frozen=True, slots=True)
class Request:
    prompt: Prompt
    temperature: float = 0.0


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


class LanguageModel:
    """A hub name or folder; or, with `base_url`, a model on a server. It is loaded on first use.

    It is asked in `form`, or else the form that it was trained with, or else the default for `task`.
    """

    def __init__(
        self,
        name: str,
        task: Task,
        base_url: str | None = None,
        form: PromptForm | str | Path | None = None,
        concurrency: int = CONCURRENCY,
        revision: str = "main",
    ) -> None:
        if base_url is not None:
            checked_address(base_url)
        if concurrency < 1:
            raise InputError("the concurrency must be at least 1")
        self.name, self.revision, self.base_url, self.usage = name, revision, base_url, Usage()
        self.rows_at_once, self.workers = (1, concurrency) if base_url else (LOCAL_BATCH, 1)
        self._task, self._form, self._loading = task, form, threading.Lock()

    @cached_property
    def form(self) -> PromptForm:
        if isinstance(self._form, PromptForm):
            return self._form
        form = read_prompt_form(str(self._form or self.name), hub=not self.base_url and not self._form)
        if self._form and not form:
            raise InputError(f"{self._form}: neither a numhg.json file nor a folder that holds one")
        if form and form.task != self._task:
            raise InputError(f"{self.name} was trained for the {form.task} task, not the {self._task} task")
        return form or PromptForm.untuned(self._task)

    @property
    def identity(self) -> list[object]:
        """All that its replies depend on."""
        return [fingerprint(self.name), self.base_url, self.revision, self.form.model_dump()]

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        with self._loading:
            generator = self._generator
        return generator.generate(requests)

    def sample(self, prompts: Sequence[Prompt], count: int) -> list[list[Reply]]:
        """`count` replies to each prompt: the greedy one, and then drawn ones."""
        asked = [Request(prompt, TEMPERATURE * bool(i)) for prompt in prompts for i in range(count)]
        return list(chunks(self.generate(asked), count))

    @cached_property
    def _generator(self) -> Generator:
        if self.base_url:
            from numhg.models.server import Server

            return Server(self.name, self.base_url, self.form, self.workers, self.usage)
        from numhg.models.local import Local

        return Local(self.name, self.revision, self.form, self.usage)


def checked_samples(samples: int) -> int:
    if not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"the number of samples must be from 1 to {MAX_SAMPLES}")
    return samples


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
