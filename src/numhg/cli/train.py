"""numhg train"""

from pathlib import Path
from typing import Annotated

from typer import Option

from numhg.cli.options import OtherModel, Recipe, RunFolder, TrustRemoteCode
from numhg.cli.terminal import say
from numhg.data.fetch import data_file, data_folder
from numhg.errors import needs_extra
from numhg.training.recipe import RankerRecipe, WriterRecipe, read_recipe
from numhg.training.runs import occupied


def train(
    recipe: Recipe,
    output: RunFolder = None,
    data: Annotated[
        Path | None,
        Option(
            help="In place of the fetched data set: a folder of NumHG files, "
            "or a labelled file, a steps file, a built set or preference pairs."
        ),
    ] = None,
    model: OtherModel = None,
    trust_remote_code: TrustRemoteCode = False,
) -> None:
    """Train a model from a recipe. Run again, an interrupted run goes on from its last checkpoint."""
    plan = read_recipe(recipe, model, trust_remote_code=trust_remote_code)
    output = output or Path("runs", recipe.stem)
    if isinstance(plan, RankerRecipe):
        if output.exists() and any(output.iterdir()):
            raise occupied(output, "a run")
        with needs_extra("train"):
            import accelerate

            from numhg.training.ranker import train_ranker
        train_ranker(plan, data_folder(data), output)
    elif isinstance(plan, WriterRecipe):
        with needs_extra("train"):
            import accelerate  # noqa: F401

            from numhg.training.writer import train_writer
        train_writer(plan, data_file(data, plan.data.train), output)
    else:
        with needs_extra("train"):
            import matplotlib  # noqa: F401

            from numhg.training.finetune import finetune
        finetune(plan, data_file(data, plan.data.train), output)
    say(f"Done: the model is in {output}. Use it with --model {output}")
