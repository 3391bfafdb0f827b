"""numhg distill and numhg build"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from numhg.cli import options
from numhg.cli.rows import observed
from numhg.cli.terminal import say
from numhg.dataset.example import task_columns, task_of
from numhg.errors import InputError
from numhg.io.documents import read_text
from numhg.io.output import JSON_FORMATS, check_output
from numhg.io.tables import count_rows, each_row, first_row
from numhg.llm.generator import CONCURRENCY
from numhg.llm.layout import Layout, checked_instruction, default_instruction
from numhg.paper import distill as distilling
from numhg.paper.build import demonstration, write_training_set
from numhg.paper.recipe import Teacher
from numhg.paper.steps import has_reasoning, with_reasoning
from numhg.training.recipe import validated

_TEMPERATURE: float = Teacher.model_fields["temperature"].default


def distill(
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", help="The steps file: .jsonl or .json.")],
    task: options.TaskOption = None,
    model: Annotated[
        str | None, Option(help="The teacher: a hub name, a folder, or a model on --base-url.")
    ] = None,
    base_url: options.BaseUrl = None,
    given: Annotated[
        bool, Option("--given", help="Verify the file's own reasoning, from its output or rationale column.")
    ] = False,
    attempts: Annotated[int, Option(min=1, max=10, help="How often a row is asked for at most.")] = 3,
    temperature: Annotated[float, Option(min=0, max=2, help="The teacher's temperature.")] = _TEMPERATURE,
    max_tokens: Annotated[
        int | None,
        Option(min=1, help="A fixed limit for a reply. The default is 1,000, plus room for thought."),
    ] = None,
    extra: Annotated[
        str, Option(metavar="JSON", help='More fields for each request, such as {"reasoning_effort": "low"}.')
    ] = "{}",
    concurrency: options.Concurrency = CONCURRENCY,
    dry_run: Annotated[bool, Option("--dry-run", help="Estimate the tokens, and ask nothing.")] = False,
    news_column: options.NewsColumn = None,
    headline_column: options.HeadlineColumn = None,
    device: options.Device = None,
) -> None:
    """Have a teacher explain each labelled row in the paper's three steps, and verify them.

    Without --model, an offline teacher words the steps from each row's calculation.
    """
    if (base_url and not model) or (given and model):
        raise InputError("--given takes no --model" if given else "--base-url needs --model")
    if not model and (max_tokens or _fields(extra) or temperature != _TEMPERATURE):
        raise InputError("--temperature, --max-tokens and --extra need --model")
    check_output(output, data, JSON_FORMATS)
    if distilling.set_aside_path(output).resolve() == data.resolve():
        raise InputError(
            f"{output} holds the rows that were kept from {data.name}: choose another file with -o"
        )
    columns = task_columns(data, task, {"news": news_column, "headline": headline_column})
    total, task = count_rows(data, columns), task_of(columns)
    if not model and not given and has_reasoning(first_row(data, with_reasoning(columns))):
        say(f"{data} has reasoning of its own, which --given would use")
    asking = {"temperature": temperature, "max_tokens": max_tokens, "extra": _fields(extra)}
    plan = asking | {"model": model, "base_url": base_url, "attempts": attempts, "concurrency": concurrency}
    paid = distilling.ModelTeacher(validated(Teacher, plan, "the teacher"), task) if model else None
    if dry_run:
        requests, asked, written = distilling.estimate(paid, data, columns, output) if paid else (0, 0, 0)
        print(f"{requests:,} requests for {total:,} rows: about {asked:,} tokens in and {written:,} out")
        return

    with observed(total, data, lambda: str(paid.model.usage) if paid else "") as observe:
        teacher = paid or distilling.FreeTeacher(given)
        kept = distilling.distill(
            teacher, data, with_reasoning(columns) if given else columns, output, observe
        )
    summary = [f"{kept:,} of {total:,} rows written to {output}"]
    if kept < total:
        summary.append(f"{total - kept:,} set aside in {distilling.set_aside_path(output)}")
    if observe.failed:
        summary.append(f"{observe.failed:,} of those failed, and a rerun tries them again")
    say("; ".join(summary + ([str(paid.model.usage)] if paid else [])))
    raise Exit(int(bool(observe.failed) or not kept))


def _fields(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        raise InputError('--extra must be a JSON object, such as {"top_p": 0.9}') from None


def build(
    steps: Annotated[
        Path, Argument(help="The output of `numhg distill`, or rows with reasoning of their own.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The training set: .jsonl or .json.")],
    layout: Annotated[
        Layout, Option(help="The paper's layout, its calculation and answer, or the answer alone.")
    ] = "cot",
    form: options.FormOption = "trl",
    instruction: Annotated[
        Path | None, Option(help="A text file to use in place of our instruction.")
    ] = None,
    task: options.TaskOption = None,
) -> None:
    """Build the CoT-NumHG training set: prompts and targets in the paper's layout."""
    check_output(output, steps, JSON_FORMATS)
    columns = task_columns(steps, task)
    text = read_text(instruction) if instruction else default_instruction(task_of(columns), layout)
    text = checked_instruction(text.replace("\r\n", "\n"))
    rows = list(each_row(steps, with_reasoning(columns), lambda row: demonstration(row, layout, text)))
    if not (usable := [row for row in rows if row]):
        raise InputError(f"{steps}: no row has reasoning steps; `numhg distill` makes them")
    write_training_set(output, usable, form)
    lacking = len(rows) - len(usable)
    say(f"{len(usable):,} rows written to {output}" + f"; {lacking:,} have no steps" * bool(lacking))
