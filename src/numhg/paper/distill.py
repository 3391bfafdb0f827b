"""Distil the three reasoning steps for each labelled row, and keep only those that check out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from numhg.dataset.example import Example, Task
from numhg.dataset.labels import LabelError, derivations_of
from numhg.derive import Derivation, same_answer
from numhg.derive.explain import Steps, explain, explain_headline
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.output import Record, write_rows
from numhg.io.tables import Row
from numhg.jobs.batch import Batch, Observer, in_chunks, journalled
from numhg.llm.generator import Request, ServerOptions
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Prompt, PromptForm
from numhg.llm.replies import read_number, read_reply
from numhg.paper.recipe import Teacher
from numhg.paper.steps import Explained, fault_in, given_steps, labelled_fields
from numhg.paper.teacher import teacher_instruction, teacher_prompt
from numhg.quantities import Article, Blank

MAX_TOKENS = 1000  # as the paper's teacher had
_GIVEN_AWAY = re.compile(r"\b(?:given|provided) answer\b|\banswer (?:given|provided)\b", re.I)
_CHARS_PER_TOKEN = 4
_USUAL_REPLY_TOKENS = 170


@dataclass(frozen=True, slots=True)
class Case:
    """An example whose label is sound."""

    example: Example
    article: Article
    blank: Blank | None
    derivations: list[Derivation]

    @classmethod
    def of(cls, example: Example) -> Self:
        article = example.article()
        return cls(example, article, example.blank(), derivations_of(example, article))

    @property
    def calculations(self) -> tuple[str, ...]:
        return tuple(str(derivation.calculation) for derivation in self.derivations)

    def worded(self) -> Explained:
        """The offline teacher's steps."""
        if self.blank:
            steps = explain(self.derivations[0], self.article, self.blank)
        else:
            steps = explain_headline(self.derivations, self.article)
        return Explained(self.example, self.calculations, steps)

    def verdict(self, steps: Steps | None, reply: str = "") -> Record:
        """The steps, or why they are set aside."""
        fault = fault_in(steps, self.derivations)
        if not fault and self.blank and read_reply(reply).stated:
            stated = read_number(reply, self.blank)
            fault = "" if same_answer(stated, self.example.answer) else f"it answers {stated or 'nothing'}"
        if not fault and _GIVEN_AWAY.search(" ".join(steps or ()) if reply else ""):
            fault = "it says that it was given the answer"
        if fault or not steps:
            return {"rejected": fault} | ({"reply": reply} if reply else {})
        return Explained(self.example, self.calculations, steps).to_dict()


def _case(row: Row) -> Case | Record:
    try:
        return Case.of(Example.of(row))
    except InputError as error:
        return {"rejected": f"its label: {error}"} if isinstance(error, LabelError) else {"error": str(error)}


@dataclass(frozen=True)
class FreeTeacher:
    """It words the steps from the grounded calculation, or with `given` takes each row's own."""

    given: bool = False

    @property
    def name(self) -> str:
        return "given" if self.given else "offline"

    def batch(self, columns: Columns) -> Batch:
        return Batch(columns, (), {"teacher": self.name}, in_chunks(lambda rows: map(self._teach, rows), 1))

    def _teach(self, row: Row) -> Record:
        if not isinstance(case := _case(row), Case):
            return case
        try:
            return case.verdict(given_steps(row)) if self.given else case.worded().to_dict()
        except InputError as error:
            return {"error": str(error)}


class ModelTeacher:
    """A reply that fails is asked for again with the reason. One that was cut or empty is no verdict.

    A `final` teacher gives the same steps on every run: it does not go back to the rows that failed.
    """

    def __init__(self, plan: Teacher, task: Task, *, final: bool = False) -> None:
        limit = plan.max_tokens or MAX_TOKENS
        form = PromptForm(task=task, instruction=teacher_instruction(task), max_reply_tokens=limit)
        options = ServerOptions(plan.extra, fixed_limit=bool(plan.max_tokens))
        self.model = LanguageModel(plan.model, task, plan.base_url, form, plan.concurrency, options=options)
        self.name = Path(plan.model).name if Path(plan.model).is_dir() else plan.model
        self.plan, self.attempts, self.final = plan, plan.attempts, final

    def batch(self, columns: Columns) -> Batch:
        # The address, wording and token limit are left out: changing one must not make anyone pay twice.
        settings = {"teacher": self.model.identity[0], "task": self.model.form.task}
        settings |= self.plan.model_dump(include={"temperature", "extra"}, exclude_defaults=True)
        work = in_chunks(self._teach, self.model.rows_at_once, self.model.workers)
        return Batch(columns, (), settings, work, costly=True, settled=self._is_settled)

    def _is_settled(self, result: Record) -> bool:
        """A row that was set aside is asked for again only if it is now allowed more attempts."""
        return (self.final or "error" not in result) and result.get(
            "attempts", self.attempts
        ) >= self.attempts

    def prompt(self, case: Case, fault: str = "") -> Prompt:
        asked = Prompt.of(self.model.form.instruction, case.article, case.blank)
        return teacher_prompt(asked, case.calculations, case.example.answer, fault)

    def _teach(self, rows: Sequence[Row]) -> list[Record]:
        cases = list(map(_case, rows))
        results = [{} if isinstance(case, Case) else case for case in cases]
        waiting = {i: case for i, case in enumerate(cases) if isinstance(case, Case)}
        for _ in range(self.attempts):
            if not waiting:
                break
            prompts = [self.prompt(case, results[i].get("rejected", "")) for i, case in waiting.items()]
            replies = self.model.generate([Request(prompt, self.plan.temperature) for prompt in prompts])
            for (i, case), reply in zip(list(waiting.items()), replies, strict=True):
                steps = read_reply(reply.text).steps
                results[i] = {"error": reply.fault} if reply.fault else case.verdict(steps, reply.text)
                if "rejected" in results[i]:
                    results[i]["attempts"] = self.attempts
                elif "steps" in results[i] or not reply.is_the_models:
                    del waiting[i]
        return results


def set_aside_path(output: Path) -> Path:
    return output.with_suffix(f".rejected{output.suffix}")


def distill(
    teacher: FreeTeacher | ModelTeacher, source: Path, columns: Columns, output: Path, observe: Observer
) -> int:
    """Write the rows with sound steps to `output`, and the others, each with its reason, beside it.

    A model's replies stay on record, so that a longer input or a lost output costs only the new rows.
    Returns how many rows were kept.
    """
    with journalled(teacher.batch(columns), source, output, observe, keep=True) as results:

        def kept() -> Iterator[Record]:
            for row, result in results():
                if "steps" in result:
                    ours = labelled_fields(Example.of(row)) | result | {"teacher": teacher.name}
                    taken = {*map(str.casefold, ours), "rejected", "reply"}
                    others = set(row.values) - set(row.columns.values())
                    yield ours | {
                        k: v for k, v in row.values.items() if k in others and k.casefold() not in taken
                    }

        def set_aside() -> Iterator[Record]:
            for row, result in results():
                if "steps" not in result:
                    reason = {
                        "rejected": result.get("rejected") or result["error"],
                        "reply": result.get("reply"),
                    }
                    yield row.values | reason

        write_rows(output, kept)
        if any(set_aside()):
            write_rows(set_aside_path(output), set_aside)
        else:
            set_aside_path(output).unlink(missing_ok=True)
        return sum("steps" in result for _, result in results())


def estimate(teacher: ModelTeacher, source: Path, columns: Columns, output: Path) -> tuple[int, int, int]:
    """The requests that are still to make, and their tokens in and out, if no reply is asked for again."""
    sizes: list[int] = []

    def count(rows: Iterable[Row]) -> Iterator[tuple[Row, Record]]:
        sizes.extend(len(teacher.prompt(case).text) for case in map(_case, rows) if isinstance(case, Case))
        return iter(())

    with journalled(replace(teacher.batch(columns), work=count), source, output, lambda *_: None, keep=True):
        return len(sizes), sum(sizes) // _CHARS_PER_TOKEN, len(sizes) * _USUAL_REPLY_TOKENS
