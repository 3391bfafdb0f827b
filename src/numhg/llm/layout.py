"""The paper's layout. In: instruction, article, question. Out: question, steps, summary, answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, PositiveInt

from numhg.dataset.example import Task
from numhg.derive.explain import STEP_TITLES, Steps
from numhg.errors import InputError
from numhg.quantities import Article, Blank
from numhg.quantities.lexicon import flat

Layout = Literal["cot", "calculation", "answer"]

SUMMARY = "Summary: math methods:"
_ARTICLE, _QUESTION = "#Article\n", "\n#Question\n"
_FILL, _WRITE = "Fill in the blank: ", "Write the headline."
# What common chat templates mark turns with. A server would take these for the real thing.
_MARKUP = re.compile(r"<\|[^\s<>]{1,40}\|>|</?s>|\[/?INST\]|<(?:start|end)_of_turn>|<extra_id_\d+>")
# A teacher may word a step's title its own way.
_TITLE = re.compile(
    rf"^(?:[*_]*(?:(?:step )?[1-3](?:[.:)]| [–—-]) |step [1-3] )?[*_]*(?:{'|'.join(STEP_TITLES)})s?[*_]*"
    r"(?: ?[:.–—-][*_]* ?|$)|"
    r"(?:identify|interpret|choos|select|analy[sz]|apply)\w* "
    r"[a-z ]{0,45}(?:information|methods?|context) ?: ?)+",
    re.I,
)

OPERATOR_GUIDE = (
    "The methods are Copy(12), Trans(twelve), Paraphrase(12,000,K), Round(1.25,1), Span(a name), "
    "Add(a, b), Subtract(a, b), Multiply(a, b) and Divide(a, b); they can be nested."
)
REPLY_GUIDE = "\n".join(
    [
        *(f"{number}. {title}: ..." for number, title in enumerate(STEP_TITLES, 1)),
        f"{SUMMARY} ...",
        "Answer: ...",
    ]
)
_GOALS: dict[Task, tuple[str, str]] = {
    "fill": ("A number is missing from this article's headline. Work it out from the article.", "the number"),
    "headline": ("Write a short headline for this article, built on its key number.", "the headline"),
}


def default_instruction(task: Task, layout: Layout) -> str:
    goal, answer = _GOALS[task]
    if layout == "answer":
        return f'{goal} Reply with "Answer:" and {answer}.'
    guide = REPLY_GUIDE if layout == "cot" else REPLY_GUIDE[REPLY_GUIDE.index(SUMMARY) :]
    return f"{goal} {OPERATOR_GUIDE} Reply in this form, with just {answer} as the answer:\n{guide}"


@dataclass(frozen=True, slots=True)
class Prompt:
    """One user turn, with no system message: some chat templates refuse or drop one."""

    instruction: str
    article: str
    question: str

    @classmethod
    def of(cls, instruction: str, article: Article, blank: Blank | None, wishes: Sequence[str] = ()) -> Self:
        """With no blank, it asks for a whole headline, and adds the `wishes` for that.

        A date given beside the article becomes a dateline.
        """
        dateline = f"({article.published}) " if article.published and not article.dateline else ""
        question = _FILL + flat(blank.masked) if blank else " ".join([_WRITE, *wishes])
        return cls(instruction, as_text(dateline + article.text.strip()), as_text(question))

    @classmethod
    def parse(cls, text: str) -> Self:
        instruction, _, rest = text.partition("\n" + _ARTICLE)
        article, _, question = rest.rpartition(_QUESTION)
        if not article:
            raise InputError("the prompt is not one that `numhg build` writes")
        return cls(instruction, article, question)

    @property
    def task(self) -> Task:
        return "fill" if self.question.startswith(_FILL) else "headline"

    @property
    def input(self) -> str:
        return _ARTICLE + self.article + _QUESTION + self.question

    @property
    def text(self) -> str:
        # LLaMA-Factory joins an alpaca row's instruction and input in just this way.
        return f"{self.instruction}\n{self.input}"


class PromptForm(BaseModel, frozen=True):
    """How a model is asked: what numhg.json holds. Without `max_prompt_tokens` its window is the limit."""

    format: Literal[1] = 1
    task: Task
    layout: Layout = "cot"
    instruction: str
    max_prompt_tokens: PositiveInt | None = None
    max_reply_tokens: PositiveInt = 512

    @classmethod
    def untuned(cls, task: Task) -> Self:
        return cls(task=task, instruction=default_instruction(task, "cot"))


def checked_instruction(text: str) -> str:
    text = text.strip()
    if not text or "\n" + _ARTICLE in f"\n{text}\n":
        raise InputError(f"an instruction must not be empty, or have a line that reads {_ARTICLE.strip()}")
    return text


def write_answer_target(answer: str) -> str:
    return as_text(f"Answer: {flat(answer)}")


def write_calculation_target(calculations: Sequence[str], answer: str) -> str:
    return as_text(f"{SUMMARY} {flat('; '.join(calculations)) or 'none'}\n{write_answer_target(answer)}")


def untitled(step: str) -> str:
    return _TITLE.sub("", flat(step))


def write_reasoning(steps: Steps, calculations: Sequence[str], answer: str) -> str:
    numbered = (f"{i + 1}. {STEP_TITLES[i]}: {untitled(step)}" for i, step in enumerate(steps))
    return as_text("\n".join([*numbered, write_calculation_target(calculations, answer)]))


def write_target(prompt: Prompt, steps: Steps, calculations: Sequence[str], answer: str) -> str:
    return f"Question: {prompt.question}\n{write_reasoning(steps, calculations, answer)}"


def as_text(text: str, markup: re.Pattern[str] = _MARKUP) -> str:
    """Break up whatever a tokenizer would read as a control token."""
    return markup.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)
