"""Recipes that go on from the model that an earlier recipe makes."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from numhg.errors import InputError
from numhg.training.recipe import StagedRecipe, read_table, validated
from numhg.training.runs import RECORD_FILE, Run, finished_run, is_free, occupied

Plan = TypeVar("Plan", bound=StagedRecipe)


def read_stages(path: Path, form: type[Plan]) -> list[tuple[Path, Plan]]:
    """A recipe and those before it, each with its path, the earliest first."""
    stages = [(path, plan := validated(form, read_table(path), path))]
    while plan.first:
        later, path = path, path.parent / plan.first
        table = read_table(path)
        if any(path.samefile(other) for other, _ in stages) or table.get("kind") != plan.kind:
            raise InputError(f"{later}: first: it must be the recipe of an earlier {plan.kind}")
        stages.insert(0, (path, plan := validated(form, table, path)))
    return stages


def in_stages(
    stages: list[tuple[Path, Plan]],
    output: Path,
    start: Path | None,
    train: Callable[[Plan, Path, Path, Path | None], None],
) -> None:
    """`train` takes a stage's recipe, that recipe's folder, the output, and the model to go on from.

    An earlier stage's model is kept until the next one is finished.
    """
    *earlier, (path, plan) = stages
    if finished_run(output):
        raise occupied(output, "a finished run")
    if not (is_free(output) or (output / RECORD_FILE).exists()):
        raise occupied(output, "other files")
    if not earlier:
        return train(plan, path.parent, output, start)
    first = output / ".first"
    if not (kept := finished_run(first)):
        in_stages(earlier, first, start, train)
    elif kept.recipe != Run.planned(earlier[-1][1]).recipe:
        raise occupied(output, "a first stage of another recipe")
    train(plan, path.parent, output, first)
    shutil.rmtree(first)
