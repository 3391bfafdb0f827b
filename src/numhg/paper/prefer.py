"""Preference pairs from a model's own mistakes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from numhg.dataset.example import Example
from numhg.derive import same_answer
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.tables import Row
from numhg.jobs.batch import Observer, journalled
from numhg.jobs.check import Checker
from numhg.jobs.generated import read_fill
from numhg.llm.demonstrations import Demonstration
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import SUMMARY, PromptForm
from numhg.llm.replies import read_headline, read_reply
from numhg.paper.build import demonstrate, demonstration
from numhg.paper.distill import Case
from numhg.paper.sampling import replies_in, sampling_batch
from numhg.paper.steps import with_reasoning


def preference_pairs(
    model: LanguageModel, source: Path, columns: Columns, samples: int, output: Path, observe: Observer
) -> tuple[list[Demonstration], Counter[str]]:
    """A pair for each row that the model got wrong at least once, and a count of the other rows by reason."""
    pairs, passed_over = [], Counter[str]()
    job = sampling_batch(model, with_reasoning(columns), samples)
    with journalled(job, source, output, observe, keep=True) as results:
        for row, result in results():
            try:
                replies = [reply.text.strip() for reply in replies_in(result) if not reply.fault]
                pair = _pair(row, replies, model.form) if replies else "no usable reply"
            except InputError:
                pair = "unsound label"
            if isinstance(pair, str):
                passed_over[pair] += 1
            else:
                pairs.append(pair)
    return pairs, passed_over


def _pair(row: Row, replies: list[str], form: PromptForm) -> Demonstration | str:
    """The chosen reply is the model's own where it has a sound one, so that the two differ in little else."""
    example = Example.of(row)
    worded = demonstrate(Case.of(example).worded(), form.instruction, form.layout)
    reference = demonstration(row, form.layout, form.instruction) or worded
    verdicts = list(zip(replies, _soundness(example, replies), strict=True))
    if (rejected := next((reply for reply, sound in verdicts if not sound), None)) is None:
        return "no mistake"
    own = (
        reply for reply, sound in verdicts if sound and example.task == "fill" and _is_laid_out(reply, form)
    )
    return Demonstration(reference.prompt, next(own, reference.target), rejected)


def _soundness(example: Example, replies: list[str]) -> Iterator[bool]:
    if example.task == "headline":
        for result in Checker().check_many(
            (example.news, read_headline(reply), example.published) for reply in replies
        ):
            yield not isinstance(result, Exception) and result.ok
        return
    article, blank = example.read()
    for reply in replies:
        fill = read_fill(reply, article, blank, raw=True)
        yield same_answer(fill.ans, example.answer) and (fill.verified or not read_reply(reply).calculations)


def _is_laid_out(reply: str, form: PromptForm) -> bool:
    if form.layout == "calculation":
        return reply.startswith(SUMMARY) and bool(read_reply(reply).calculations)
    return reply.startswith("Answer:") if form.layout == "answer" else read_reply(reply).is_whole
