"""Run every stage of a recipe's arms. A stage that is up to date is skipped, so a killed run goes on."""

import gc
import logging
import os
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import product
from pathlib import Path
from typing import get_args

from numhg.dataset import curate
from numhg.dataset.example import LABELLED, Example, task_columns, task_of
from numhg.errors import InputError
from numhg.io.atomic import write_text
from numhg.io.columns import Columns
from numhg.io.output import write_rows
from numhg.io.tables import Row, count_rows, each_row
from numhg.jobs.batch import Observer, journalled
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Layout, PromptForm
from numhg.paper.build import write_training_set
from numhg.paper.finetune import finetune
from numhg.paper.prefer import preference_pairs
from numhg.paper.recipe import Arm, Model, ModelRecipe
from numhg.paper.report import Outcome, score, write_report
from numhg.paper.sampling import sampling_batch
from numhg.training.runs import Run, is_free, occupied

log = logging.getLogger(__name__)

# Takes a number of rows, and lends something to call as each one is done.
Progress = Callable[[int], AbstractContextManager[Observer]]

_MARKER = "experiment.json"  # an experiment may grow, so each of its stages guards its own results
_SAME_ARTICLE = 0.9
_OF_COT_REPLIES: tuple[Arm, ...] = ("cot", "executed", "voted")


class Experiment:
    def __init__(
        self, recipe: ModelRecipe, train: Path, test: Path, output: Path, progress: Progress
    ) -> None:
        if recipe.kind != "sft" or task_of(task_columns(train, recipe.data.task)) != "fill":
            raise InputError("only an sft recipe, on rows with blanks and answers, has arms to compare")
        self.recipe, self.plan, self.train, self.output = recipe, recipe.experiment, train, output
        self.progress, self.test, self.gold = progress, test, output / "test.jsonl"
        # Started by a launcher on many GPUs, it only trains: scoring takes one process, and hours.
        self.training_only = int(os.environ.get("WORLD_SIZE", "1")) > 1

    def run(self) -> list[Outcome]:
        """Nothing is written until every check has passed. Servers go first, since they fail soonest."""
        bases, rows = [self.recipe.model, *(Model(name=name) for name in self.plan.models)], self._test_rows()
        record, marker = Run.planned(self.recipe, self.train, self.test), self.output / _MARKER
        if not (marker.exists() or is_free(self.output)):
            raise occupied(self.output, "other files")
        for base, layout in product(bases, get_args(Layout)):
            planned = Run.planned(self._supervised(base, layout).for_training(), self.train)
            planned.found_in(self.output / _slug(base.name) / layout)
        if os.environ.get("RANK", "0") == "0":
            write_text(marker, record.model_dump_json(indent=1, exclude={"results"}) + "\n")
            write_rows(self.gold, lambda: (row.values for row in rows))
        served = []
        for server in self.plan.servers:
            model = LanguageModel(server.model, "fill", server.base_url, PromptForm.untuned("fill"))
            served += self._scored(
                model, server.model, self.output / "servers" / _slug(server.model), ["prompt"]
            )
        if outcomes := [outcome for base in bases for outcome in self._arms(base)] + served:
            write_report(outcomes, record, self.output)
        return outcomes

    def _test_rows(self) -> list[Row]:
        trained = list(each_row(self.train, Columns(("news",)), lambda row: row.text("news")))
        rows = [row for row, _ in each_row(self.test, LABELLED, lambda row: (row, Example.of(row).read()))]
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
        return _sample(rows, self.plan.test_rows, self.recipe.seed)

    def _arms(self, base: Model) -> Iterator[Outcome]:
        arms, folder = self.plan.arms, self.output / _slug(base.name)
        if "prompt" in arms:
            form = PromptForm.untuned("fill").model_copy(
                update=self.recipe.data.model_dump(include={"max_reply_tokens"})
            )
            untuned = LanguageModel(base.name, "fill", form=form, revision=base.revision)
            yield from self._scored(untuned, base.name, folder, ["prompt"])
            del untuned
        if "answer" in arms:
            model = self._trained(self._supervised(base, "answer"), self.train, folder / "answer")
            yield from self._scored(LanguageModel(model, "fill"), base.name, folder, ["answer"])
        if not {*arms} & {*_OF_COT_REPLIES, "dpo"}:
            return
        model = self._trained(self._supervised(base, "cot"), self.train, folder / "cot")
        yield from self._scored(
            LanguageModel(model, "fill"), base.name, folder, [a for a in _OF_COT_REPLIES if a in arms]
        )
        if "dpo" in arms and self._pairs(model, pairs := folder / "pairs.jsonl"):
            preferred = self._trained(self.recipe.for_preference(model), pairs, folder / "dpo")
            yield from self._scored(LanguageModel(preferred, "fill"), base.name, folder, ["dpo"])

    def _supervised(self, base: Model, layout: Layout) -> ModelRecipe:
        return self.recipe.model_copy(
            update={"model": base, "data": self.recipe.data.model_copy(update={"layout": layout})}
        )

    def _trained(self, recipe: ModelRecipe, data: Path, folder: Path) -> str:
        earlier = Run.planned(recipe.for_training(), data).found_in(folder)
        log.info("%s: %s", folder, "up to date" if earlier and earlier.results else "training")
        if not (earlier and earlier.results):
            gc.collect()  # the last arm's model
            finetune(recipe, data, folder)
        return str(folder.resolve())

    def _pairs(self, model: str, output: Path) -> bool:
        """Whether there are pairs to train on."""
        if self.training_only:
            return output.exists()
        plan, source = self.recipe.preference, output.with_name("preference-rows.jsonl")
        rows = _sample(list(each_row(self.train, LABELLED, lambda row: row)), plan.rows, self.recipe.seed + 1)
        write_rows(source, lambda: (row.values for row in rows))
        with self.progress(len(rows)) as observe:
            pairs, _ = preference_pairs(
                LanguageModel(model, "fill"), source, LABELLED, plan.samples, output, observe
            )
        log.info("%s: %d pairs from %d rows", output, len(pairs), len(rows))
        if len(pairs) < 2:
            log.info("that is too few to train on, so there is no DPO arm")
            return False
        write_training_set(output, pairs, "trl")
        return True

    def _scored(self, model: LanguageModel, name: str, folder: Path, arms: Sequence[Arm]) -> list[Outcome]:
        """`arms` are ways to read one set of replies, whose first for each row is the greedy one."""
        if self.training_only or not arms:
            return []
        stage = "cot" if arms[0] in _OF_COT_REPLIES else arms[0]
        job = sampling_batch(model, LABELLED, self.plan.samples if "voted" in arms else 1)
        log.info("%s: scoring %s", name, ", ".join(arms))
        with (
            self.progress(count_rows(self.gold, LABELLED)) as observe,
            journalled(job, self.gold, folder / f"{stage}.jsonl", observe, keep=True) as results,
        ):
            return [score(name, arm, list(results()), self.gold, folder / f"{arm}.jsonl") for arm in arms]


def _sample(rows: list[Row], size: int | None, seed: int) -> list[Row]:
    return [
        rows[i]
        for i in sorted(random.Random(seed).sample(range(len(rows)), min(size or len(rows), len(rows))))
    ]


def _slug(name: str) -> str:
    return re.sub(r"[^\w.-]+", "--", name).strip("-.")[-80:]
