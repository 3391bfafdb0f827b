"""numhg train"""

from pathlib import Path
from typing import Annotated

from typer import Option

from numhg.cli import options
from numhg.cli.terminal import say
from numhg.dataset.fetch import data_file, data_folder
from numhg.errors import InputError, needs_extra
from numhg.jobs.close_calls import close_call
from numhg.paper.corpus import read_corpus
from numhg.paper.recipe import ModelData, read_recipe
from numhg.ranker.train.recipe import RankerRecipe
from numhg.training.recipe import read_table, validated
from numhg.training.stages import in_stages, read_stages
from numhg.verifier.train.recipe import VerifierRecipe
from numhg.writer.train.recipe import WriterRecipe


def train(
    recipe: options.Recipe,
    output: options.RunFolder = None,
    data: Annotated[
        Path | None,
        Option(
            help="In place of the fetched data set: a folder of NumHG files, "
            "or a labelled file, a steps file, a built set or preference pairs."
        ),
    ] = None,
    model: options.OtherModel = None,
    trust_remote_code: options.TrustRemoteCode = False,
    device: options.Device = None,
) -> None:
    """Train a model from a recipe. Run again, an interrupted run goes on from its last checkpoint."""
    table, output = read_table(recipe), output or Path("runs", recipe.stem)
    if (kind := table.get("kind")) == "ranker":
        if model:
            raise InputError(f"{recipe}: a ranker's base is named in its recipe, not with --model")
        _ranker(validated(RankerRecipe, table, recipe), data, output)
    elif kind in ("verifier", "writer"):
        _staged(
            recipe,
            VerifierRecipe if kind == "verifier" else WriterRecipe,
            data,
            output,
            Path(model) if model else None,
        )
    else:
        plan = read_recipe(recipe, model, trust_remote_code=trust_remote_code)
        with needs_extra("train", "matplotlib"):
            from numhg.paper.finetune import finetune
        finetune(plan, data_file(data, plan.data.train), output)
    say(f"Done: the model is in {output}. Use it with --model {output}")


def _ranker(plan: RankerRecipe, data: Path | None, output: Path) -> None:
    with needs_extra("train", "accelerate"):
        from numhg.ranker.train.run import train_ranker
    train_ranker(plan, data_folder(data), output)


def _staged(
    recipe: Path,
    form: type[VerifierRecipe | WriterRecipe],
    data: Path | None,
    output: Path,
    start: Path | None,
) -> None:
    """A model to `start` from takes the place of the recipes before this one."""
    stages = [(recipe, validated(form, read_table(recipe), recipe))] if start else read_stages(recipe, form)

    def folder() -> Path:
        return data.parent if data and data.is_file() else data_folder(data)

    for path, plan in stages[1:]:  # what would stop a later stage must not wait for the first
        plan.data.paths(folder(), path.parent)
    with needs_extra("train", "accelerate"):
        from numhg.verifier.train.run import train_verifier
        from numhg.writer.train.run import train_writer

    def stage(plan: VerifierRecipe | WriterRecipe, beside: Path, output: Path, start: Path | None) -> None:
        if isinstance(plan, VerifierRecipe):
            train_verifier(plan, data_folder(data), beside, output, start, close_call)
        else:
            file = data_file(data, plan.data.train)
            wanted = ModelData(task="headline", **plan.data.model_dump(include={"rows", "validation_rows"}))
            train_writer(plan, file, read_corpus(file, wanted, plan.seed), folder(), beside, output, start)

    in_stages(stages, output, start, stage)
