"""numhg train"""

import shutil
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
from numhg.training.runs import RECORD_FILE, is_finished, is_free, occupied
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
        _staged(recipe, data, output, Path(model) if model else None)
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
    recipe: Path, data: Path | None, output: Path, start: Path | None, later: tuple[Path, ...] = ()
) -> None:
    """A recipe goes on from `start`; or else from what its first recipe makes, which is kept till the end."""
    table, first = read_table(recipe), output / ".first"
    is_verifier = table.get("kind") == "verifier"
    plan = validated(VerifierRecipe, table, recipe) if is_verifier else validated(WriterRecipe, table, recipe)
    if is_finished(output):
        raise occupied(output, "a finished run")
    if plan.first and not start:  # what would stop the last stage must not wait for the others
        if not (is_free(output) or (output / RECORD_FILE).exists()):
            raise occupied(output, "other files")
        folder = data.parent if data and data.is_file() else data_folder(data)
        for path in (
            *plan.data.paths(folder, recipe.parent),
            *(folder / real.file for real in plan.data.real),
        ):
            if not path.is_file():
                raise InputError(f"{path}: no such file")
        earlier, later = recipe.parent / plan.first, (*later, recipe.resolve())
        if earlier.resolve() in later or read_table(earlier).get("kind") != plan.kind:
            raise InputError(f"{recipe}: first: it must be the recipe of an earlier {plan.kind}")
        if not is_finished(start := first):
            _staged(earlier, data, first, None, later)
    with needs_extra("train", "accelerate"):
        from numhg.verifier.train.run import train_verifier
        from numhg.writer.train.run import train_writer
    if isinstance(plan, VerifierRecipe):
        train_verifier(plan, data_folder(data), recipe.parent, output, start, close_call)
    else:
        file = data_file(data, plan.data.train)
        wanted = ModelData(task="headline", **plan.data.model_dump(include={"rows", "validation_rows"}))
        folder = data if data and data.is_dir() else file.parent
        train_writer(plan, file, read_corpus(file, wanted, plan.seed), folder, recipe.parent, output, start)
    if start == first:
        shutil.rmtree(first)
