"""Run every stage of a recipe's arms. A stage that is up to date is skipped, so a killed run goes on."""

import gc
import logging
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from pathlib import Path

from numhg.dataset import curate
from numhg.dataset.example import Example, task_columns, task_of
from numhg.errors import InputError
from numhg.evaluation.headlines import Gold
from numhg.io.atomic import write_text
from numhg.io.columns import Columns
from numhg.io.output import write_rows
from numhg.io.tables import Row, count_rows, each_row
from numhg.jobs.batch import Observer, journalled
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Layout, PromptForm
from numhg.paper.build import write_training_set
from numhg.paper.distill import ModelTeacher, distill, set_aside_path
from numhg.paper.finetune import finetune
from numhg.paper.prefer import preference_pairs
from numhg.paper.recipe import ARMS, Arm, Model, ModelRecipe, Teacher
from numhg.paper.report import Outcome, score, write_report
from numhg.paper.sampling import sampling_batch
from numhg.paper.trainers import processes
from numhg.training.runs import RECORD_FILE, Run, is_free, occupied

log = logging.getLogger(__name__)

# Takes a number of rows, and lends something to call as each one is done.
Progress = Callable[[int], AbstractContextManager[Observer]]

_MARKER = "experiment.json"  # an experiment may grow, so each of its stages guards its own results
_SAME_ARTICLE = 0.9
# These arms read the replies that another one asks for.
_REPLIES_OF: dict[Arm, Arm] = {"executed": "cot", "voted": "cot"}


class Experiment:
    def __init__(
        self, recipe: ModelRecipe, train: Path, test: Path, output: Path, progress: Progress
    ) -> None:
        self.recipe, self.plan, self.train, self.output = recipe, recipe.experiment, train, output
        self.progress, self.test, self.gold = progress, test, output / "test.jsonl"
        self.columns = task_columns(train, recipe.data.task)
        self.task, self.processes = task_of(self.columns), processes()
        asked = [arm for arm in ARMS if arm in self.plan.arms]
        self.arms = [arm for arm in asked if self.task == "fill" or not ARMS[arm].blanks_only]
        if left_out := ", ".join(arm for arm in asked if arm not in self.arms):
            if not self.arms:
                raise InputError(f"experiment.arms: {left_out} can only fill blanks")
            log.info("left out, since they only fill blanks: %s", left_out)
        # Started by a launcher on many GPUs, it only trains: scoring takes one process, and hours.
        self.training_only = self.processes.num_processes > 1

    def run(self) -> list[Outcome]:
        """No result is touched until every check has passed. Servers go first, since they fail soonest."""
        rows, marker = self._test_rows(), self.output / _MARKER
        record = Run.planned(self.recipe, self.train, self.test)
        if not (marker.exists() or is_free(self.output)):
            raise occupied(self.output, "other files")
        self.processes.wait_for_everyone()
        described = record.model_dump_json(indent=1, exclude={"results"}) + "\n"
        if self.processes.is_main_process and not marker.exists():
            write_text(marker, described)
        data = self._taught(self.plan.teacher) if self.plan.teacher else self.train
        for recipe, folder in self._runs():
            for layout in filter(None, {ARMS[arm].layout for arm in self.arms}):
                Run.planned(_laid_out(recipe, layout).for_training(), data).found_in(folder / layout)
        if self.processes.is_main_process:
            write_text(marker, described)
            write_rows(self.gold, lambda: (row.values for row in rows))
        served = []
        for server in self.plan.servers:
            model = LanguageModel(server.model, self.task, server.base_url, PromptForm.untuned(self.task))
            folder = self.output / "servers" / _slug(server.model)
            served += self._scored(model, (server.model, None), folder, ["prompt"])
        outcomes = [outcome for run in self._runs() for outcome in self._arms(*run, data)] + served
        if outcomes:
            write_report(outcomes, record, self.output)
        return outcomes

    @property
    def _seeds(self) -> list[int]:
        return list(dict.fromkeys(self.plan.seeds)) or [self.recipe.seed]

    def _runs(self) -> Iterator[tuple[ModelRecipe, Path]]:
        """The recipe with each base model and seed, and the folder of its arms."""
        others = (
            Model(name=name) for name in dict.fromkeys(self.plan.models) if name != self.recipe.model.name
        )
        for base in (self.recipe.model, *others):
            for seed in self._seeds:
                folder = self.output / _slug(base.name) / ("" if seed == self.recipe.seed else f"seed-{seed}")
                yield self.recipe.model_copy(update={"model": base, "seed": seed}), folder

    def _test_rows(self) -> list[Row]:
        def sound(row: Row) -> Row:
            example = Example.of(row)
            example.article(), example.blank()
            return row

        trained = list(each_row(self.train, Columns(("news",)), lambda row: row.text("news")))
        rows = list(each_row(self.test, self.columns, sound))
        groups = curate.article_groups([*trained, *(row.text("news") for row in rows)], _SAME_ARTICLE)
        seen = {
            row.place: None
            for row, group in zip(rows, groups[len(trained) :], strict=True)
            if group < len(trained)
        }
        rows = [row for row in rows if row.place not in seen]
        if seen and not (self.plan.leave_out_seen and rows):
            raise InputError(
                f"{self.test}: {len(seen):,} rows, the first at {next(iter(seen))}, have an article that "
                f"is in {self.train.name} too. Remove them, or set experiment.leave_out_seen"
            )
        if seen:
            log.info("%d test rows are left out: their articles are in %s", len(seen), self.train.name)
        rows = _sample(rows, self.plan.test_rows, self.recipe.seed)
        if self.task == "headline" and not any(Gold.of(row).numeral for row in rows):
            raise InputError(f"{self.test}: no headline has a numeral to score")
        return rows

    def _rows(self, size: int | None, seed: int, path: Path) -> int:
        """Write a sample of the training rows, and count it."""
        rows = _sample(list(each_row(self.train, self.columns, lambda row: row)), size, seed)
        write_rows(path, lambda: (row.values for row in rows))
        return len(rows)

    def _taught(self, plan: Teacher) -> Path:
        """The rows for which the teacher wrote sound steps. Every arm trains on these alone."""
        data, source, steps = (
            self.recipe.data,
            self.output / "teacher-rows.jsonl",
            self.output / "steps.jsonl",
        )
        if self.processes.is_main_process:
            size = data.rows + data.validation_rows if data.rows and data.copy_share is None else None
            total = self._rows(size, self.recipe.seed, source)
            # Once an arm has been trained, its rows must not change.
            teacher = ModelTeacher(plan, self.task, final=any(self.output.rglob(RECORD_FILE)))
            with self.progress(total) as observe:
                kept = distill(teacher, source, self.columns, steps, observe)
            log.info("%s: %s wrote sound steps for %d of %d rows", steps, plan.model, kept, total)
            if kept < 2:
                raise InputError(f"too few to train on; the reasons are in {set_aside_path(steps)}").at(steps)
        self.processes.wait_for_everyone()
        return steps

    def _arms(self, recipe: ModelRecipe, folder: Path, data: Path) -> Iterator[Outcome]:
        base = recipe.model
        for stage, reading in groupby(self.arms, lambda arm: _REPLIES_OF.get(arm, arm)):
            if layout := ARMS[stage].layout:
                trained = self._trained(_laid_out(recipe, layout), data, folder / layout)
                if stage == "dpo":
                    if not self._pairs(trained, recipe.seed, pairs := folder / "pairs.jsonl"):
                        continue
                    trained = self._trained(recipe.for_preference(trained), pairs, folder / "dpo")
                system = base.name, recipe.seed
                yield from self._scored(LanguageModel(trained, self.task), system, folder, list(reading))
            elif recipe.seed == self._seeds[0]:
                yield from self._scored(self._untuned(base), (base.name, None), folder, ["prompt"])

    def _untuned(self, base: Model) -> LanguageModel:
        limit = {"max_reply_tokens": self.recipe.data.max_reply_tokens}
        form = PromptForm.untuned(self.task).model_copy(update=limit)
        return LanguageModel(base.name, self.task, form=form, revision=base.revision)

    def _trained(self, recipe: ModelRecipe, data: Path, folder: Path) -> str:
        earlier = Run.planned(recipe.for_training(), data).found_in(folder)
        log.info("%s: %s", folder, "up to date" if earlier and earlier.results else "training")
        if not (earlier and earlier.results):
            gc.collect()  # the last arm's model
            finetune(recipe, data, folder)
        return str(folder.resolve())

    def _pairs(self, model: str, seed: int, output: Path) -> bool:
        """Whether there are pairs to train on."""
        if self.training_only:
            return output.exists()
        plan, source = self.recipe.preference, output.with_name("preference-rows.jsonl")
        total = self._rows(plan.rows, seed + 1, source)
        with self.progress(total) as observe:
            student = LanguageModel(model, self.task)
            pairs, _ = preference_pairs(student, source, self.columns, plan.samples, output, observe)
        log.info("%s: %d pairs from %d rows", output, len(pairs), total)
        if len(pairs) < 2:
            log.info("that is too few to train on, so there is no DPO arm")
            return False
        write_training_set(output, pairs, "trl")
        return True

    def _scored(
        self, model: LanguageModel, system: tuple[str, int | None], folder: Path, arms: Sequence[Arm]
    ) -> list[Outcome]:
        """`arms` are ways to read one set of replies, whose first for each row is the greedy one."""
        if self.training_only:
            return []
        (name, seed), stage = system, _REPLIES_OF.get(arms[0], arms[0])
        samples = self.plan.samples if "voted" in arms else 1
        job = sampling_batch(model, self.columns, samples, constrained=stage == "constrained")
        log.info("%s: scoring %s", name, ", ".join(arms))
        with (
            self.progress(count_rows(self.gold, self.columns)) as observe,
            journalled(job, self.gold, folder / f"{stage}.jsonl", observe, keep=True) as results,
        ):
            replied = list(results())
        return [
            score((name, arm, seed), self.task, replied, self.gold, folder / f"{arm}.jsonl") for arm in arms
        ]


def _laid_out(recipe: ModelRecipe, layout: Layout) -> ModelRecipe:
    return recipe.model_copy(update={"data": recipe.data.model_copy(update={"layout": layout})})


def _sample(rows: list[Row], size: int | None, seed: int) -> list[Row]:
    return [
        rows[i]
        for i in sorted(random.Random(seed).sample(range(len(rows)), min(size or len(rows), len(rows))))
    ]


def _slug(name: str) -> str:
    return re.sub(r"[^\w.-]+", "--", name).strip("-.")[-80:]
