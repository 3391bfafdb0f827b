"""Train the built-in ranker: first the screens, then the judge on the rows that they find hard."""

import hashlib
import logging
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import set_seed

from numhg.errors import InputError
from numhg.io.atomic import only_writer
from numhg.iteration import chunks
from numhg.nn.hub import base_folder
from numhg.nn.linear import Adapted, frozen, observing
from numhg.nn.store import part, read_model
from numhg.ranker import RANKER
from numhg.ranker.arrays import Case
from numhg.ranker.encoder import Encoder
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.judge import Head, Judge
from numhg.ranker.model import Settings
from numhg.ranker.store import load
from numhg.ranker.train.keeper import HISTORY, KeepBest
from numhg.ranker.train.lessons import lessons, loss
from numhg.ranker.train.recipe import JudgeTraining, RankerRecipe
from numhg.ranker.train.rows import data_files, prepare_rows
from numhg.ranker.train.screens import kept_screens, trained_screens
from numhg.training.fitting import fit
from numhg.training.runs import Run, occupied
from numhg.training.starting import go_on_from

log = logging.getLogger(__name__)

_LIKE_LENGTH = 6  # tokens


def train_ranker(recipe: RankerRecipe, data: Path, output: Path) -> None:
    """Write the ranker with the lowest validation loss to `output`, with its figures.

    An interrupted run keeps its finished screens, and goes on from the judge's last checkpoint.
    """
    run = Run.planned(recipe, *data_files(recipe.data, data))
    if (earlier := run.found_in(output)) and earlier.results:
        raise occupied(output, "this run, finished")
    start = _starting_point(recipe.judge)
    with only_writer(output / "run"):
        run.save(output)
        if not earlier:
            (output / HISTORY).unlink(missing_ok=True)
        key = hashlib.sha256(repr((recipe.seed, recipe.data, recipe.screen, run.data)).encode()).hexdigest()
        run.results = _train(recipe, data, output, output / ".work" / key[:16], start)
        run.save(output)
        shutil.rmtree(output / ".work", ignore_errors=True)  # kept screens leave none


class _Start(NamedTuple):
    folder: Path
    settings: Settings
    weights: dict[str, Tensor]


def _starting_point(recipe: JudgeTraining) -> _Start | None:
    if not recipe.start_from:
        return None
    folder = RANKER.built_in if recipe.start_from == "built-in" else Path(recipe.start_from)
    settings, weights = read_model(folder, "ranker", Settings)
    layers = {int(name.split(".")[1]) for name in weights if name.startswith("down.")}
    ranks = {len(weights[name]) for name in weights if name.startswith("down.")}
    if (settings.base, min(layers), ranks) != (recipe.base, recipe.adapt_from, {recipe.rank}):
        raise InputError(f"{folder}: to start from it, the recipe needs its base, adapt_from and rank")
    return _Start(folder, settings, {name: torch.tensor(array) for name, array in weights.items()})


def _train(
    recipe: RankerRecipe, data: Path, output: Path, work: Path, start: _Start | None
) -> dict[str, Any]:
    set_seed(recipe.seed)
    graded = prepare_rows(recipe.data, data, recipe.seed)
    base = base_folder(recipe.judge.base, recipe.judge.revision)
    log.info("%d training rows, rewritten ones included", len(graded.train))
    if start and recipe.judge.imitation:
        screening, imitated = kept_screens(start.settings, start.weights, graded), load(start.folder)
    else:
        screening, imitated = trained_screens(recipe.screen, graded, work, recipe.seed), None
    settings = Settings(
        **recipe.judge.model_dump(include=set(Settings.model_fields)),
        format=screening.format,
        screens=len(screening.screens),
        sure=recipe.screen.sure,
        temperature=1,
        labels=screening.labels,
    )
    excerpter = Excerpter(base, settings.max_tokens, settings.max_options)
    rows = lessons(recipe, graded, screening, excerpter, imitated)
    set_seed(recipe.seed)
    judge, outliers = _adapted_judge(recipe.judge, settings, base, excerpter, [row.case for row in rows[:16]])
    if start:
        _adopt(judge, settings.vocabulary, start)
    keeper = KeepBest(settings, screening.screens, judge, excerpter, outliers, graded, recipe, output)
    groups = [
        {
            "params": [p for p in judge.encoder.parameters() if p.requires_grad],
            "lr": recipe.judge.learning_rate,
        },
        {"params": judge.head.parameters(), "lr": recipe.judge.head_learning_rate},
    ]
    # Rows of like length need little padding, which would take a quarter of the time.
    by_length = sorted(rows, key=lambda row: len(row.case.excerpt.tokens.focus) // _LIKE_LENGTH)
    batches, imitation = list(chunks(by_length, recipe.judge.batch_size)), recipe.judge.imitation
    fit(
        judge,
        lambda one: loss(judge, imitation, one[0]),
        batches,
        groups,
        recipe.judge.epochs,
        1,
        output,
        keeper,
    )
    return {"rows": {"screen": len(graded.train), "judge": len(rows)}, "validation": keeper.best}


def _adopt(judge: Judge, vocabulary: dict[str, int], start: _Start) -> None:
    """Give a new judge another ranker's adapters and head."""
    go_on_from(judge.encoder.layers, start.weights)
    shared = {vocabulary[label]: i for label, i in start.settings.vocabulary.items() if label in vocabulary}
    judge.head.adopt(part(start.weights, "head."), shared)


def _adapted_judge(
    recipe: JudgeTraining, settings: Settings, base: Path, excerpter: Excerpter, sample: list[Case]
) -> tuple[Judge, dict[str, Tensor]]:
    """A judge ready to train, and each linear layer's outlier channels as seen on `sample`."""
    outliers: dict[str, Tensor] = {}

    def adapted(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        trained = int(name.partition(".")[0]) >= recipe.adapt_from
        layer = frozen(weight, bias)
        return Adapted(layer, weight.shape, recipe.rank) if trained else layer

    Encoder(base, recipe.narrow_at, observing(outliers))([case.excerpt.tokens for case in sample])
    encoder = Encoder(base, recipe.narrow_at, adapted)
    head = Head(encoder.width, len(settings.labels) + 1, settings.format)
    return Judge(encoder, head, excerpter.numerals), outliers
