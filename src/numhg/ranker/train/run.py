"""Train the built-in ranker: first the screens, then the judge on the rows that they find hard."""

import hashlib
import json
import logging
import random
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import TrainerCallback, TrainerState, set_seed

from numhg.errors import InputError
from numhg.io.atomic import only_writer, write_text
from numhg.nn import Array
from numhg.nn.base import eager
from numhg.nn.device import device
from numhg.nn.hub import base_folder
from numhg.nn.linear import Adapted, frozen, observing
from numhg.nn.store import part, read_model, write_tensors
from numhg.ranker import RANKER
from numhg.ranker.arrays import Case, Encoded, encode
from numhg.ranker.encoder import Encoder
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.features import Features, describe
from numhg.ranker.judge import Head, Judge
from numhg.ranker.model import Ranker, Settings, screen_scores, stated_chances
from numhg.ranker.screen import Screen
from numhg.ranker.store import save
from numhg.ranker.train.recipe import JudgeTraining, RankerRecipe, ScreenTraining
from numhg.ranker.train.rows import TrainingRows, data_files, prepare_rows
from numhg.ranker.train.targets import LABELLED, WRONG, GradedQuestion, ranking_loss
from numhg.training.fitting import fit
from numhg.training.runs import Run, occupied
from numhg.training.starting import go_on_from

log = logging.getLogger(__name__)

_FLUENCY_WEIGHT = 0.3  # keeps the language model's own guess useful beside the screen's
_SHARED = {0.0: 0.0, 1.0: 1.0}
_HISTORY = "training.json"
_TEMPERATURES = (1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0)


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
            (output / _HISTORY).unlink(missing_ok=True)
        key = hashlib.sha256(repr((recipe.seed, recipe.data, recipe.screen, run.data)).encode()).hexdigest()
        run.results = _train(recipe, data, output, output / ".work" / key[:16], start)
        run.save(output)
        shutil.rmtree(output / ".work")


def _starting_point(recipe: JudgeTraining) -> tuple[Settings, dict[str, Tensor]] | None:
    if not recipe.start_from:
        return None
    folder = RANKER.built_in if recipe.start_from == "built-in" else Path(recipe.start_from)
    settings, weights = read_model(folder, "ranker", Settings)
    layers = {int(name.split(".")[1]) for name in weights if name.startswith("down.")}
    ranks = {len(weights[name]) for name in weights if name.startswith("down.")}
    if (settings.base, min(layers), ranks) != (recipe.base, recipe.adapt_from, {recipe.rank}):
        raise InputError(f"{folder}: to start from it, the recipe needs its base, adapt_from and rank")
    return settings, {name: torch.tensor(array) for name, array in weights.items()}


def _train(
    recipe: RankerRecipe,
    data: Path,
    output: Path,
    work: Path,
    start: tuple[Settings, dict[str, Tensor]] | None,
) -> dict[str, Any]:
    set_seed(recipe.seed)
    graded = prepare_rows(recipe.data, data, recipe.seed)
    base = base_folder(recipe.judge.base, recipe.judge.revision)
    log.info("%d training rows, rewritten ones included", len(graded.train))
    features = [_compact(describe(item.question)) for item in graded.train]
    settings = Settings(
        **recipe.judge.model_dump(include=set(Settings.model_fields)),
        format=2,
        screens=recipe.screen.folds,
        sure=recipe.screen.sure,
        temperature=1,
        labels=_common_labels(features, recipe.screen.min_label_rows),
    )
    vocabulary = settings.vocabulary
    encoded = [encode(f, vocabulary) for f in features]
    del features
    screens, priors = _train_screens(recipe.screen, graded, encoded, len(vocabulary) + 1, work, recipe.seed)

    excerpter, rng = Excerpter(base, settings.max_tokens, settings.max_options), random.Random(recipe.seed)
    hard = []
    for item, question, prior in zip(graded.train, encoded, priors, strict=True):
        stated = stated_chances(item.question, np.exp(prior).tolist())
        easy = max(item.question.by_answer(stated).values()) >= (1 + settings.sure) / 2
        if not easy or rng.random() < recipe.judge.easy_share:
            hard.append((item, question, prior))
    rows = []
    for item, question, prior in rng.sample(hard, min(len(hard), recipe.judge.rows or len(hard))):
        case = Case.of(excerpter(item.question, np.exp(prior).tolist()), question, prior)
        rows.append((case, _graded(item, case), item.weight))
    log.info("the judge trains on %d of %d hard rows", len(rows), len(hard))
    set_seed(recipe.seed)
    judge, outliers = _adapted_judge(
        recipe, base, excerpter, [case for case, _, _ in rows[:16]], len(vocabulary) + 1
    )
    if start:
        _adopt(judge, vocabulary, *start)
    keeper = _KeepBest(settings, screens, judge, excerpter, outliers, graded, recipe, output)

    def loss(batch: Sequence[tuple[Case, Tensor, float]]) -> Tensor:
        cases, grades, weights = zip(*batch, strict=True)
        scores, fluencies = judge(cases)
        losses = ranking_loss(scores.cpu(), grades) + _FLUENCY_WEIGHT * _fluency_loss(fluencies.cpu(), grades)
        return (losses * torch.tensor(weights)).mean().to(scores.device)

    groups = [
        {
            "params": [p for p in judge.encoder.parameters() if p.requires_grad],
            "lr": recipe.judge.learning_rate,
        },
        {"params": judge.head.parameters(), "lr": recipe.judge.head_learning_rate},
    ]
    fit(judge, loss, rows, groups, recipe.judge.epochs, recipe.judge.batch_size, output, keeper)
    return {"rows": {"screen": len(encoded), "judge": len(rows)}, "validation": keeper.best}


def _adopt(judge: Judge, vocabulary: dict[str, int], settings: Settings, weights: dict[str, Tensor]) -> None:
    """Give a new judge another ranker's adapters and head."""
    go_on_from(judge.encoder.layers, weights)
    shared = {vocabulary[label]: i for label, i in settings.vocabulary.items() if label in vocabulary}
    judge.head.adopt(part(weights, "head."), shared)


def _compact(features: Features) -> Features:
    """Equal labels and values share one object. Held apart, all the rows' would take gigabytes."""
    for described in features.mentions + features.options:
        described.labels[:] = map(sys.intern, described.labels)
        described.values[:] = (_SHARED.get(value, value) for value in described.values)
    return features


def _common_labels(features: Sequence[Features], min_rows: int) -> list[str]:
    rows = Counter(
        label
        for f in features
        for label in {*f.blank, *chain.from_iterable(d.labels for d in f.mentions + f.options)}
    )
    return sorted(label for label, count in rows.items() if label and count >= min_rows)


def _train_screens(
    recipe: ScreenTraining, graded: TrainingRows, encoded: list[Encoded], labels: int, work: Path, seed: int
) -> tuple[list[Screen], list[Array]]:
    """One screen for each fold, and each row's scores from the screen that did not train on it.

    The judge learns from those, so that it sees the screens err as they will on new articles.
    """
    screens, priors = [], [np.empty(0)] * len(encoded)
    for fold in range(recipe.folds):
        log.info("screen %d of %d", fold + 1, recipe.folds)
        set_seed((seed + fold) % 2**32)
        screen, kept = Screen(labels, 2, recipe.label_dropout), work / f"screen-{fold}"

        def loss(batch: Sequence[int], screen: Screen = screen) -> Tensor:
            losses = ranking_loss(
                screen([encoded[i] for i in batch]), [graded.train[i].grades for i in batch]
            )
            return (losses * torch.tensor([graded.train[i].weight for i in batch])).mean()

        groups = [
            {
                "params": screen.labels.parameters(),
                "lr": recipe.label_learning_rate,
                "weight_decay": recipe.label_decay,
            },
            {
                "params": [*screen.mention.parameters(), *screen.option.parameters()],
                "lr": recipe.learning_rate,
            },
        ]
        left_out = {i for i, article in enumerate(graded.articles) if article % recipe.folds == fold}
        if not kept.exists():
            learned = [i for i in range(len(encoded)) if i not in left_out]
            fit(screen, loss, learned, groups, recipe.epochs, recipe.batch_size, work, small=True)
            write_tensors(kept, screen.state_dict())
        screen.load_state_dict(load_file(kept))
        screens.append(screen.eval())
        for i in left_out:
            priors[i] = screen_scores([eager(screen.one)], encoded[i])
    return screens, priors


def _graded(item: GradedQuestion, case: Case) -> Tensor:
    """The grades of the options that the judge sees. If none of them is right, nothing fits."""
    grades = item.grades[case.excerpt.options]
    if grades.max() == WRONG:
        grades[0] = LABELLED
    return grades.masked_fill(grades == grades.max(), LABELLED)


def _fluency_loss(fluencies: Tensor, grades: Sequence[Tensor]) -> Tensor:
    return torch.stack(
        [-row[: len(g)][g > WRONG].max() * (g[0] == WRONG) for row, g in zip(fluencies, grades, strict=True)]
    )


def _adapted_judge(
    recipe: RankerRecipe, base: Path, excerpter: Excerpter, sample: list[Case], labels: int
) -> tuple[Judge, dict[str, Tensor]]:
    """A judge ready to train, and each linear layer's outlier channels as seen on `sample`."""
    outliers: dict[str, Tensor] = {}

    def adapted(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        trained = int(name.partition(".")[0]) >= recipe.judge.adapt_from
        layer = frozen(weight, bias)
        return Adapted(layer, weight.shape, recipe.judge.rank) if trained else layer

    Encoder(base, recipe.judge.narrow_at, observing(outliers))([case.excerpt.tokens for case in sample])
    encoder = Encoder(base, recipe.judge.narrow_at, adapted)
    return Judge(encoder, Head(encoder.width, labels, 2), excerpter.numerals), outliers


class _KeepBest(TrainerCallback):
    """Scores the whole ranker on the validation rows now and then, and saves it when it is best."""

    def __init__(
        self,
        settings: Settings,
        screens: list[Screen],
        judge: Judge,
        excerpter: Excerpter,
        outliers: dict[str, Tensor],
        graded: TrainingRows,
        recipe: RankerRecipe,
        output: Path,
    ) -> None:
        self.ranker = Ranker(settings, [eager(s.one) for s in screens], eager(judge.one, device()), excerpter)
        self.screens, self.judge, self.outliers, self.graded = screens, judge, outliers, graded
        self.recipe, self.output = recipe, output
        adapters = (p for p in judge.encoder.parameters() if p.requires_grad)
        self.adapters = [(p, p.detach().clone()) for p in adapters]  # each with its starting value
        self.history: list[dict[str, float]] = []
        if (output / _HISTORY).exists():
            self.history = json.loads((output / _HISTORY).read_bytes())["validation"]

    @property
    def best(self) -> dict[str, float]:
        return min(self.history, key=lambda figures: figures["loss"])

    def on_step_end(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        count = self.recipe.judge.evaluations
        if state.global_step * count // state.max_steps == (state.global_step - 1) * count // state.max_steps:
            return
        # Adapters part of the way back to where they started forget less of what they knew.
        trained = [p.detach().clone() for p, _ in self.adapters]
        for p, start in self.adapters:
            p.data.lerp_(start.to(p.device), self.recipe.judge.start_share)
        self._score(state)
        for (p, _), value in zip(self.adapters, trained, strict=True):
            p.data.copy_(value)

    def _score(self, state: TrainerState) -> None:
        self.judge.eval()
        sets = self.graded.validation | {"hard": self.graded.hard_validation}
        chances = {name: [self.ranker.rank(item.question) for item in rows] for name, rows in sets.items()}
        self.judge.train()
        chosen_on = [
            pair
            for name, rows in self.graded.validation.items()
            for pair in zip(rows, chances[name], strict=True)
        ]
        loss, temperature = min((_loss(chosen_on, t), t) for t in _TEMPERATURES)
        figures = {"step": state.global_step, "loss": loss} | {
            f"{name}_accuracy".lstrip("_"): sum(map(_is_right, rows, chances[name])) / len(rows)
            for name, rows in sets.items()
            if rows
        }
        log.info("validation: %s", ", ".join(f"{name} {value:.4g}" for name, value in figures.items()))
        if all(loss <= earlier["loss"] for earlier in self.history):
            settings = self.ranker.settings.model_copy(update={"temperature": temperature})
            save(self.output, settings, self.screens, self.judge, self.outliers)
        self.history = [earlier for earlier in self.history if earlier["step"] != state.global_step] + [
            figures
        ]
        record = {"recipe": self.recipe.model_dump(), "validation": self.history}
        write_text(self.output / _HISTORY, json.dumps(record, indent=1) + "\n")


def _is_right(item: GradedQuestion, chances: list[float]) -> bool:
    totals = item.question.by_answer(chances)
    return max(totals, key=totals.__getitem__) == item.question.options[int(item.grades.argmax())].key


def _loss(ranked: Sequence[tuple[GradedQuestion, list[float]]], temperature: float) -> float:
    """The mean negative log-probability of the right answer."""
    losses = []
    for item, row in ranked:
        softened = torch.tensor(row) ** (1 / temperature)
        losses.append(-(softened[item.grades > WRONG].sum() / softened.sum() + 1e-3).log())
    return float(torch.stack(losses).mean())
