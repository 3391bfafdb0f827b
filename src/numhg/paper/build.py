"""The CoT-NumHG data set: prompts and targets, in TRL's form or LLaMA-Factory's."""

import json
from collections.abc import Sequence
from pathlib import Path

from numhg.dataset.example import Example
from numhg.errors import InputError
from numhg.io.atomic import write_text
from numhg.io.output import write_rows
from numhg.io.tables import Row
from numhg.llm.demonstrations import Demonstration, FileForm
from numhg.llm.layout import Layout, Prompt, write_answer_target, write_calculation_target, write_target
from numhg.paper.steps import Explained


def demonstrate(source: Explained | Example, instruction: str, layout: Layout) -> Demonstration:
    """A bare example can only be given the answer alone."""
    example = source if isinstance(source, Example) else source.example
    prompt = Prompt.of(instruction, example.article(), example.blank())
    if isinstance(source, Example) or layout == "answer":
        return Demonstration(prompt, write_answer_target(example.answer))
    if layout == "calculation":
        return Demonstration(prompt, write_calculation_target(source.calculations, example.answer))
    return Demonstration(prompt, write_target(prompt, source.steps, source.calculations, example.answer))


def demonstration(row: Row, layout: Layout, instruction: str) -> Demonstration | None:
    """None for a row that only the answer layout can use, since it has no steps."""
    source = Example.of(row) if layout == "answer" else Explained.given(row)
    return demonstrate(source, instruction, layout) if source else None


def write_training_set(path: Path, rows: Sequence[Demonstration], form: FileForm) -> None:
    """The alpaca form is entered, under the file's stem, in the dataset_info.json beside it."""
    index = path.with_name("dataset_info.json")
    try:
        known = dict(json.loads(index.read_text("utf-8-sig"))) if form == "alpaca" and index.exists() else {}
    except (ValueError, TypeError):
        raise InputError(f"{index}: not a JSON object, so the data set cannot be entered in it") from None
    write_rows(path, lambda: (row.to_dict(form) for row in rows))
    if form == "alpaca":
        replies = {"chosen": "chosen", "rejected": "rejected"} if rows[0].rejected else {"response": "output"}
        entry = {"file_name": path.name, "columns": {"prompt": "instruction", "query": "input", **replies}}
        known[path.stem] = entry | ({"ranking": True} if rows[0].rejected else {})
        write_text(index, json.dumps(known, indent=2, ensure_ascii=False) + "\n")
