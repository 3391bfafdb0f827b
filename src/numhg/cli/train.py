"""numhg train"""

from pathlib import Path
from typing import Annotated

from typer import Option

from numhg.cli import options
from numhg.cli.terminal import say
from numhg.dataset.fetch import data_file, data_folder
from numhg.errors import InputError, needs_extra
from numhg.paper.corpus import read_corpus
from numhg.paper.recipe import ModelData, read_recipe
from numhg.ranker.train.recipe import RankerRecipe
from numhg.training.recipe import read_table, validated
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
    if (kind := table.get("kind")) in ("ranker", "verifier", "writer") and model:
        raise InputError(f"{recipe}: a {kind}'s base is named in its recipe, not with --model")
    if kind == "ranker":
        _ranker(validated(RankerRecipe, table, recipe), data, output)
    elif kind == "verifier":
        with needs_extra("train", "accelerate"):
            from numhg.verifier.train.run import train_verifier
        train_verifier(validated(VerifierRecipe, table, recipe), data_folder(data), recipe.parent, output)
    elif kind == "writer":
        _writer(validated(WriterRecipe, table, recipe), data, output)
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


def _writer(plan: WriterRecipe, data: Path | None, output: Path) -> None:
    with needs_extra("train", "accelerate"):
        from numhg.writer.train.run import train_writer
    file = data_file(data, plan.data.train)
    wanted = ModelData(task="headline", **plan.data.model_dump(include={"rows", "validation_rows"}))
    train_writer(plan, file, read_corpus(file, wanted, plan.seed), output)
