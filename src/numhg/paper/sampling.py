"""A model's replies to labelled rows, kept as they came, for scoring and for preference pairs."""

from collections.abc import Sequence
from dataclasses import asdict

from numhg.dataset.example import Example
from numhg.errors import NumhgError
from numhg.io.columns import Columns
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.jobs.base import solve_each
from numhg.jobs.batch import Batch, in_chunks
from numhg.llm.generator import Reply
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Prompt
from numhg.paper.allowed import allowed_replies


def sampling_batch(
    model: LanguageModel, columns: Columns, samples: int, *, constrained: bool = False
) -> Batch:
    """The model sees no label. If `constrained`, it keeps to the calculations that the article allows."""

    def read(row: Row) -> tuple[Prompt, tuple[str, ...]]:
        example = Example.of(row)
        article, blank = example.article(), example.blank()
        allowed = allowed_replies(article, blank) if constrained and blank else ()
        return Prompt.of(model.form.instruction, article, blank), allowed

    def ask(asked: Sequence[tuple[Prompt, tuple[str, ...]]]) -> list[list[Reply]]:
        return model.sample([prompt for prompt, _ in asked], samples, [allowed for _, allowed in asked])

    def do(rows: Sequence[Row]) -> list[Record]:
        return [
            {"error": str(replies)} if isinstance(replies, NumhgError) else _record(replies)
            for replies in solve_each(rows, read, ask)
        ]

    settings = {"model": model.identity, "samples": samples} | ({"constrained": True} if constrained else {})
    return Batch(
        columns, ("replies",), settings, in_chunks(do, model.rows_at_once, model.workers), costly=True
    )


def _record(replies: list[Reply]) -> Record:
    """A reply that ran on or was empty is the model's doing, and stands. A failed request is tried again."""
    failure = next((reply.fault for reply in replies if not reply.is_the_models), None)
    return {"error": failure} if failure else {"replies": list(map(asdict, replies))}


def replies_in(result: Record) -> list[Reply]:
    return (
        [Reply(**reply) for reply in result["replies"]]
        if "replies" in result
        else [Reply(fault=result["error"])]
    )
