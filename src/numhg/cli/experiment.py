"""numhg prefer and numhg run"""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from numhg.cli import options
from numhg.cli.rows import observed
from numhg.cli.terminal import say
from numhg.dataset.example import task_columns, task_of
from numhg.dataset.fetch import data_file
from numhg.errors import InputError, needs_extra
from numhg.io.output import JSON_FORMATS, check_output
from numhg.io.tables import count_rows
from numhg.llm.generator import CONCURRENCY, MAX_SAMPLES
from numhg.llm.language_model import LanguageModel
from numhg.paper.build import write_training_set
from numhg.paper.prefer import preference_pairs
from numhg.paper.recipe import DEV_FILES, read_recipe
from numhg.training.recipe import read_table


def prefer(
    data: options.Data,
    model: Annotated[str, Option(help="The model to learn from its mistakes: a folder, or a name.")],
    output: Annotated[Path, Option("--output", "-o", help="The pairs: .jsonl or .json.")],
    samples: Annotated[
        int, Option(min=1, max=MAX_SAMPLES, help="How many replies to draw for each row.")
    ] = 4,
    form: options.FormOption = "trl",
    task: options.TaskOption = None,
    base_url: options.BaseUrl = None,
    prompt_form: options.PromptFormFile = None,
    concurrency: options.Concurrency = CONCURRENCY,
    news_column: options.NewsColumn = None,
    headline_column: options.HeadlineColumn = None,
    device: options.Device = None,
) -> None:
    """Make DPO pairs from a model's wrong answers, ungrounded calculations and unsupported numbers."""
    check_output(output, data, JSON_FORMATS)
    columns = task_columns(data, task, {"news": news_column, "headline": headline_column})
    student = LanguageModel(model, task_of(columns), base_url, prompt_form, concurrency)
    with observed(count_rows(data, columns), data, lambda: str(student.usage)) as observe:
        pairs, passed_over = preference_pairs(student, data, columns, samples, output, observe)
    if pairs:
        write_training_set(output, pairs, form)
    others = "".join(f"; {count:,} with {reason}" for reason, count in passed_over.items())
    say(
        (f"{len(pairs):,} pairs written to {output}" if pairs else "No pairs, so nothing was written")
        + others
    )
    raise Exit(int(bool(observe.failed) or not pairs))


def run(
    recipe: options.Recipe,
    output: options.RunFolder = None,
    data: Annotated[
        Path | None, Option(help="A folder of NumHG files, in place of the fetched data set.")
    ] = None,
    model: options.OtherModel = None,
    seed: Annotated[
        list[int] | None,
        Option(min=0, max=2**32 - 1, help="Train each arm with this seed. Repeat it for a spread."),
    ] = None,
    trust_remote_code: options.TrustRemoteCode = False,
    device: options.Device = None,
) -> None:
    """Run the paper's ablation: train and score each arm of a recipe. Run again, it goes on."""
    if read_table(recipe).get("kind", "sft") != "sft" or (data and not data.is_dir()):
        raise InputError("`numhg run` takes an sft recipe, and as --data a folder")
    plan = read_recipe(recipe, model, trust_remote_code=trust_remote_code)
    if seed:
        plan = plan.model_copy(update={"experiment": plan.experiment.model_copy(update={"seeds": seed})})
    output = output or Path("runs", f"{recipe.stem}-ablation")
    with needs_extra("train", "matplotlib"):
        from numhg.paper.experiment import Experiment
        from numhg.paper.report import tables
    train = data_file(data, plan.data.train)
    test = data_file(data, plan.experiment.test or [DEV_FILES[task_of(task_columns(train, plan.data.task))]])
    if outcomes := Experiment(plan, train, test, output, lambda total: observed(total, test)).run():
        print(tables(outcomes), end="")
        say(f"The table, the chart and the record are in {output}")
    else:
        say("The arms are trained. To score them, run this again without the launcher")
    raise Exit(int(any(outcome.failed for outcome in outcomes)))
