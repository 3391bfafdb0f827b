"""A recipe's training and validation rows, from a labelled file, a steps file or a built set."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from numhg.dataset import curate
from numhg.dataset.example import Example, task_columns
from numhg.dataset.labels import LabelError
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.tables import Row, each_row, first_row, read_rows
from numhg.llm.demonstrations import Corpus, Demonstration
from numhg.llm.layout import PromptForm, default_instruction
from numhg.paper.build import demonstrate, demonstration
from numhg.paper.distill import Case
from numhg.paper.recipe import ModelData
from numhg.paper.steps import has_reasoning, with_reasoning

log = logging.getLogger(__name__)

# Each form of a built set has one of these columns. A table's header must have a needed one to be found.
_ANY = Columns((), ("prompt", "instruction", "news"))


def read_corpus(path: Path, data: ModelData, seed: int) -> Corpus:
    """No article is on both sides. A built set brings its own task, layout and instruction."""
    dropped, examples = Counter[str](), list[Example]()
    if _is_built(path):
        if data.copy_share is not None:
            raise InputError(f"{path} is built already, so data.copy_share cannot apply: rebalance its steps")
        rows = list(each_row(path, _ANY, lambda row: Demonstration.read(row.whole())))
    else:
        examples, rows = _from_labels(path, data, dropped)
    forms = {(row.prompt.task, row.layout, row.prompt.instruction) for row in rows}
    if len(forms) != 1:
        raise InputError(
            f"{path}: {'its rows differ in task, layout or instruction' if rows else 'no usable rows'}"
        )

    size = min(data.validation_rows, max(1, len(rows) // 5))
    validation, train = curate.split([row.prompt.article for row in rows], [size], seed)
    if data.copy_share is not None:
        train = [
            train[i] for i in curate.rebalance([examples[i] for i in train], data.copy_share, data.rows, seed)
        ]
    elif data.rows and data.rows < len(train):
        train = sorted(random.Random(seed).sample(train, data.rows))
    dropped["not sampled"] = len(rows) - len(train) - len(validation)
    task, layout, instruction = forms.pop()
    limits = data.model_dump(include={"max_prompt_tokens", "max_reply_tokens"})
    form = PromptForm(task=task, layout=layout, instruction=instruction, **limits)
    return Corpus([rows[i] for i in train], [rows[i] for i in validation], +dropped, form)


def _is_built(path: Path) -> bool:
    found = first_row(path, _ANY).columns if "json" in path.suffix.lower() else {}
    return bool(found) and "news" not in found


def _from_labels(
    path: Path, data: ModelData, dropped: Counter[str]
) -> tuple[list[Example], list[Demonstration]]:
    columns = with_reasoning(task_columns(path, data.task))
    rows: Sequence[Row] = list(read_rows(path, columns))
    given = any(map(has_reasoning, rows))
    if data.layout == "cot":
        log.info(
            "%s: the steps are %s", path.name, "its own, as they stand" if given else "the offline teacher's"
        )
    if data.dedupe:
        result = curate.Deduplicated.of(rows)
        rows = result.kept
        dropped.update(reason.partition(":")[0] for _, reason in result.dropped)
    examples, made = [], []
    for row in rows:
        try:
            example = Example.of(row)
            instruction = data.instruction or default_instruction(example.task, data.layout)
            if given or data.layout == "answer":
                found = demonstration(row, data.layout, instruction)
            else:
                found = demonstrate(Case.of(example).worded(), instruction, data.layout)
        except InputError as error:
            dropped[error.kind if isinstance(error, LabelError) else "bad row"] += 1
            continue
        if found:
            examples.append(example)
            made.append(found)
        else:
            dropped["no steps"] += 1
    return examples, made
