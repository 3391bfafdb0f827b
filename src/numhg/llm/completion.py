"""A chat completion as servers really send it.

The SDK does not validate replies, and its strict mode refuses what local servers leave out.
"""

from typing import Any

from pydantic import BaseModel

from numhg.llm.replies import THOUGHT_OPENS

_SMALLEST_CONTEXT = 256
_KEPT_TOKENS = 4  # of a cut prompt's opening
_FEWEST_CHARS_PER_TOKEN = 2.5


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class Completion(BaseModel):
    choices: list[_Choice]
    usage: _Counts | None = None
    model: str | None = None
    system_fingerprint: str | None = None

    @property
    def _choice(self) -> _Choice:
        return self.choices[0] if self.choices else _Choice(message=_Message())

    @property
    def finish_reason(self) -> str | None:
        return self._choice.finish_reason

    @property
    def text(self) -> str:
        """Parts join with nothing between them: one can end in the middle of a number."""
        content = self._choice.message.content or ""
        if isinstance(content, str):
            return content
        return "".join(part.text or "" for part in content if part.type in ("text", "output_text"))

    @property
    def tokens(self) -> tuple[int, int]:
        """How many were read and written; 0 where the server does not say."""
        usage = self.usage or _Counts()
        return usage.prompt_tokens or 0, usage.completion_tokens or 0

    @property
    def was_cut_for_thought(self) -> bool:
        """Whether thought, shown or hidden, used up tokens that the reply then lacked."""
        message, details = self._choice.message, self.usage and self.usage.completion_tokens_details
        parts = message.content if isinstance(message.content, list) else []
        return self.finish_reason == "length" and bool(
            not self.text.strip()
            or THOUGHT_OPENS.match(self.text)
            or message.reasoning
            or message.reasoning_content
            or (details and details.reasoning_tokens)
            or any(part.type in ("thinking", "reasoning") for part in parts)
        )

    def lost_part_of(self, prompt: str, context: int | None) -> bool:
        """Whether the server dropped some of the prompt, which Ollama does without an error.

        It cuts a long prompt to its `context`, or in later versions to half of that, and drops more
        when the reply needs the room. Behind a gateway, fewer tokens than words is the only sign.
        """
        read, written = self.tokens
        if _SMALLEST_CONTEXT <= read < len(prompt.split()):
            return True
        if not context:
            return False
        halved = 0 <= read - context // 2 <= _KEPT_TOKENS and len(prompt) > _FEWEST_CHARS_PER_TOKEN * context
        return halved or read + written > context
