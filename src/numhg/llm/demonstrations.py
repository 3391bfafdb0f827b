"""Prompts with the replies that a model is to learn."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, Self

from numhg.errors import InputError
from numhg.io.output import Record
from numhg.llm.layout import SUMMARY, Layout, Prompt, PromptForm

FileForm = Literal["trl", "alpaca"]


@dataclass(frozen=True, slots=True)
class Demonstration:
    """A prompt and the reply to learn. In a preference pair, `rejected` is the reply to unlearn."""

    prompt: Prompt
    target: str
    rejected: str = ""

    @classmethod
    def read(cls, values: Record) -> Self:
        """A row that `to_dict` wrote, in either form."""
        try:
            asked = _content(values["prompt"]) if "prompt" in values else None
            target = next(values[name] for name in ("completion", "chosen", "output") if name in values)
            prompt = Prompt.parse(asked or f"{values['instruction']}\n{values['input']}")
            return cls(prompt, _content(target), _content(values.get("rejected", "")))
        except (KeyError, StopIteration, TypeError, IndexError):
            raise InputError("not a row that `numhg build` or `numhg prefer` writes") from None

    @property
    def layout(self) -> Layout:
        if self.target.startswith(SUMMARY):
            return "calculation"
        return "answer" if self.target.startswith("Answer:") else "cot"

    def to_dict(self, form: FileForm) -> Record:
        replies = {"chosen": self.target, "rejected": self.rejected} if self.rejected else {}
        if form == "alpaca":
            asked = {"instruction": self.prompt.instruction, "input": self.prompt.input}
            return asked | (replies or {"output": self.target})
        # With "messages" in place of these two keys, TRL would train on the article too.
        return {"prompt": [{"role": "user", "content": self.prompt.text}]} | {
            name: [{"role": "assistant", "content": text}]
            for name, text in (replies or {"completion": self.target}).items()
        }


def _content(turns: Any) -> str:
    return turns if isinstance(turns, str) else str(turns[-1]["content"])


@dataclass(frozen=True, slots=True)
class Corpus:
    """`dropped` counts, by reason, every row of the file that is in neither list."""

    train: list[Demonstration]
    validation: list[Demonstration]
    dropped: Counter[str]
    form: PromptForm
