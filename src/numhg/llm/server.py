"""A model on an OpenAI-compatible server. Retries and Retry-After are left to the SDK."""

import logging
import os
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, ValidationError

from numhg.errors import NumhgError
from numhg.llm.completion import Completion
from numhg.llm.generator import CUT_OFF, EMPTY, Reply, Request, ServerOptions, Usage
from numhg.llm.layout import PromptForm
from numhg.llm.replies import without_thought
from numhg.quantities.lexicon import flat

log = logging.getLogger(__name__)

RETRIES = 4
MAX_THINKING_TOKENS = 32_768
PROMPT_CUT = "the prompt and reply did not fit the server's context; in Ollama, raise OLLAMA_CONTEXT_LENGTH"
_REFUSED = "the server refused the request"
_OLLAMAS_LEAST_CONTEXT = 2048
_OWN_HOSTS = ("api.openai.com", "localhost", "127.0.0.1", "::1")
_ABOUT_THE_ROW = (
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)
_ABOUT_ITS_TEXT = re.compile("context|too (?:long|large)|filter|policy", re.I)
_PATIENCE = 3  # other refusals, with no success yet, after which the fault is not the rows'
_UNKNOWN_MODEL = re.compile(
    r"(?:invalid|unknown|no such|pinned to)\W+model|model.{0,80}(?:not found|not exist)|pinned to|api.?key",
    re.I,
)


def api_key(base_url: str) -> str:
    """OPENAI_API_KEY is often set for other work, so it does not go to just any server."""
    hosts = (*_OWN_HOSTS, urlsplit(os.environ.get("OPENAI_BASE_URL", "")).hostname)
    general = os.environ.get("OPENAI_API_KEY", "") if urlsplit(base_url).hostname in hosts else ""
    key = os.environ.get("NUMHG_API_KEY", general).strip()
    if not (key.isascii() and key.isprintable()):
        raise NumhgError("the key in the environment has a character that no key has")
    return key


class Server:
    """Requests go one at a time until one succeeds, so a wrong name or key costs a single request.

    Each sample is a request of its own, since some servers ignore `n`. A model that spends the token
    limit on thought is asked again with four times as much, and the limit that sufficed is kept.
    """

    def __init__(
        self,
        model: str,
        base_url: str,
        form: PromptForm,
        concurrency: int,
        usage: Usage,
        options: ServerOptions,
    ) -> None:
        self._model, self._base_url, self._usage, self._key = model, base_url, usage, api_key(base_url)
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or "none",
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(event_hooks={"response": [_no_retry_without_quota]}),
        )
        self._concurrency, self._slots = concurrency, threading.Semaphore(concurrency)
        self._first, self._proven, self._refusals = threading.Lock(), False, 0
        self._stopped: NumhgError | None = None
        # Servers that predate max_completion_tokens ignore it, while a model that needs it says so.
        self._limit_field, self._limit, self._takes_temperature = "max_tokens", form.max_reply_tokens, True
        self._thinks: bool | None = None
        self._fields = dict(options.fields)
        self._most = self._limit if options.fixed_limit else MAX_THINKING_TOKENS

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        if len(requests) < 2:
            return list(map(self._in_turn, requests))
        with ThreadPool(min(len(requests), self._concurrency)) as pool:
            return pool.map(self._in_turn, requests, 1)

    def _in_turn(self, request: Request) -> Reply:
        with self._first:
            if not self._proven:
                return self._ask(request)
        with self._slots:
            return self._ask(request)

    def _ask(self, request: Request, limit: int = 0) -> Reply:
        if self._stopped:
            raise self._stopped
        limit = limit or self._limit
        options: dict[str, Any] = {self._limit_field: limit, "extra_body": self._fields}
        if self._takes_temperature:
            options["temperature"] = request.temperature
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model, messages=[{"role": "user", "content": request.prompt.text}], **options
            )
        except openai.APIStatusError as error:
            said = self._without_key(flat(f"status {error.status_code} {error.response.text}"))[:300]
            refused = error.status_code in _ABOUT_THE_ROW and not _UNKNOWN_MODEL.search(said)
            if refused and not self._proven and self._adapt(said):
                return self._ask(request, limit)
            if refused and "output limit was reached" in said:  # from OpenAI, when it was all thought
                return self._with_more_room(request, limit)
            self._refusals += refused and not self._proven and not _ABOUT_ITS_TEXT.search(said)
            refused = refused and self._refusals < _PATIENCE
            if refused or (error.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR and self._proven):
                return Reply(fault=f"{_REFUSED}: {said}")
            keyless = error.status_code == HTTPStatus.UNAUTHORIZED and not self._key
            raise self._stop(said + " (set NUMHG_API_KEY)" * keyless) from None
        except openai.APIConnectionError as error:
            raise self._stop(error.message.rstrip(".")) from None
        return self._read(response.text, request, limit)

    def _with_more_room(self, request: Request, limit: int) -> Reply:
        if limit >= self._most:
            return Reply(fault=CUT_OFF)
        reply = self._ask(request, higher := min(4 * limit, self._most))
        if reply.fault.startswith(_REFUSED) and higher > 2 * limit:  # its context may not hold so much
            reply = self._ask(request, higher := 2 * limit)
        self._thinks = bool(self._thinks)
        if not reply.fault:
            self._limit = max(self._limit, higher)
        return reply

    def _adapt(self, complaint: str) -> bool:
        """Change the one setting that the server complains of, if there is one."""
        unknown = re.search("support|unknown|unrecogni|not allowed|not permitted|deprecated", complaint, re.I)
        if unknown and "max_tokens" in complaint and self._limit_field == "max_tokens":
            self._limit_field = "max_completion_tokens"
        elif "temperature" in complaint.lower() and self._takes_temperature:
            log.info("%s takes no temperature, so it runs at its own", self._model)
            self._takes_temperature = False
        else:
            return False
        return True

    def _read(self, body: str, request: Request, limit: int) -> Reply:
        try:
            completion = Completion.model_validate_json(body)
        except ValidationError:
            if not self._proven:
                raise self._stop("its reply is no chat completion; the address often ends in /v1") from None
            return Reply(fault="the server's reply is not a chat completion")
        self._proven = True
        self._usage.add(*completion.tokens)
        if completion.lost_part_of(request.prompt.text, self._context(completion)):
            return Reply(fault=PROMPT_CUT)
        # Where a template opens the thought, only a whole reply shows it. So the first one is tried for.
        unmarked = completion.finish_reason == "length" and self._thinks is not False
        full = self._limit < completion.tokens[1] < limit  # the context ended it, so more room is no use
        if (completion.was_cut_for_thought or unmarked) and not full:
            return self._with_more_room(request, limit)
        if completion.finish_reason in ("length", "content_filter"):
            return Reply(fault=CUT_OFF if completion.finish_reason == "length" else "the reply was filtered")
        text = without_thought(completion.text)
        self._thinks = self._thinks or text != completion.text
        return Reply(self._without_key(text)) if text.strip() else Reply(fault=EMPTY)

    def _context(self, completion: Completion) -> int | None:
        """The context with which Ollama has loaded the model; None for a server that is not Ollama."""
        if completion.system_fingerprint != "fp_ollama":
            return None
        with suppress(openai.APIError, ValidationError):
            address = self._base_url.rstrip("/").removesuffix("/v1") + "/api/ps"
            listed = self._client.get(address, cast_to=str, options={"max_retries": 0})
            name = (completion.model or self._model).casefold()
            for model in _Loaded.model_validate_json(listed).models:
                if model.name.casefold() in (name, f"{name}:latest"):
                    return model.context_length
        # It does not say, so take the smallest usual context that could have held the prompt.
        return max(_OLLAMAS_LEAST_CONTEXT, 1 << (completion.tokens[0] - 1).bit_length())

    def _without_key(self, text: str) -> str:
        # A placeholder such as "x" or "EMPTY" is no secret, and hiding it would mangle replies.
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text

    def _stop(self, cause: str) -> NumhgError:
        self._stopped = NumhgError(f"{self._model} at {self._base_url}: {cause}")
        return self._stopped


class _LoadedModel(BaseModel):
    name: str
    context_length: int


class _Loaded(BaseModel):
    models: list[_LoadedModel]


def _no_retry_without_quota(response: Any) -> None:
    if response.status_code == HTTPStatus.TOO_MANY_REQUESTS and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"
