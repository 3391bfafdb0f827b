"""A language model as the jobs use it, wherever it runs, and the form in which it is asked."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from numhg.dataset.example import Task
from numhg.errors import InputError, needs_extra
from numhg.iteration import chunks
from numhg.llm.generator import (
    CONCURRENCY,
    LOCAL_BATCH,
    Generator,
    Reply,
    Request,
    ServerOptions,
    Usage,
    checked_address,
)
from numhg.llm.layout import Prompt, PromptForm
from numhg.nn.hub import cached, is_cached
from numhg.nn.store import fingerprint

FORM_FILE = "numhg.json"
TEMPERATURE = 0.7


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
        options: ServerOptions | None = None,
    ) -> None:
        if base_url is not None:
            checked_address(base_url)
        if concurrency < 1:
            raise InputError("the concurrency must be at least 1")
        self.name, self.revision, self.base_url, self.usage = name, revision, base_url, Usage()
        self.rows_at_once, self.workers = (1, concurrency) if base_url else (LOCAL_BATCH, 1)
        self._task, self._form, self._loading = task, form, threading.Lock()
        self._options = options or ServerOptions()

    @cached_property
    def form(self) -> PromptForm:
        if isinstance(self._form, PromptForm):
            return self._form
        form = read_prompt_form(
            str(self._form or self.name), hub=not self.base_url and not self._form, revision=self.revision
        )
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

    def sample(
        self, prompts: Sequence[Prompt], count: int, allowed: Sequence[tuple[str, ...]] = ()
    ) -> list[list[Reply]]:
        """`count` replies to each prompt: the greedy one, and then drawn ones. `allowed` is each prompt's."""
        asked = [
            Request(prompt, TEMPERATURE * bool(i), replies)
            for prompt, replies in zip(prompts, allowed or [()] * len(prompts), strict=True)
            for i in range(count)
        ]
        return list(chunks(self.generate(asked), count))

    @cached_property
    def _generator(self) -> Generator:
        if self.base_url:
            with needs_extra("openai"):
                from numhg.llm.server import Server

            return Server(self.name, self.base_url, self.form, self.workers, self.usage, self._options)
        with needs_extra("local"):
            from numhg.llm.local import Local

        return Local(self.name, self.revision, self.form, self.usage)


def read_prompt_form(model: str, *, hub: bool, revision: str = "main") -> PromptForm | None:
    """The form in a file, a model's folder, or with `hub` its repository; None if there is none."""
    path = Path(model, FORM_FILE) if Path(model).is_dir() else Path(model)
    if hub and not Path(model).exists() and _may_be_ours(model, revision):
        with needs_extra("local", "torch"):
            from transformers.utils.hub import cached_file

        # A model that cannot be reached is reported when it is loaded.
        with suppress(OSError, ValueError):
            path = cached(model, FORM_FILE, revision) or Path(
                cached_file(model, FORM_FILE, revision=revision) or path
            )
    try:
        return PromptForm.model_validate_json(path.read_bytes()) if path.is_file() else None
    except ValidationError:
        raise InputError(f"{path}: not a prompt form that this version reads (format 1)") from None


def _may_be_ours(model: str, revision: str) -> bool:
    """`numhg train` always saves a reply limit, so a cached model that has none costs no request."""
    if cached(model, FORM_FILE, revision) or not is_cached(model, revision):
        return True
    settings = cached(model, "generation_config.json", revision)
    return bool(settings and b"max_new_tokens" in settings.read_bytes())
