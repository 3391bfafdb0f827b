"""Train the built-in ranker: first the screens, then the judge on the rows that they find hard."""

import json
import logging
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import TrainerCallback, TrainerState, set_seed

from numhg.io.atomic import write_text
from numhg.nn.hub import base_folder
from numhg.nn.linear import Adapted, fastest, observing
from numhg.ranker.encoder import Encoder
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.features import Features, describe
from numhg.ranker.judge import Case, Head, Judge
from numhg.ranker.model import Ranker, Settings, screen_scores
from numhg.ranker.screen import Encoded, Screen, encode
from numhg.ranker.store import save
from numhg.ranker.train.recipe import RankerRecipe, ScreenTraining
from numhg.ranker.train.rows import TrainingRows, prepare_rows
from numhg.ranker.train.targets import LABELLED, WRONG, GradedQuestion, ranking_loss
from numhg.training.fitting import fit

log = logging.getLogger(__name__)

_FLUENCY_WEIGHT = 0.3  # keeps the language model's own guess useful beside the screen's
_TEMPERATURES = (1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0)


def train_ranker(recipe: RankerRecipe, data: Path, output: Path) -> None:
    """Write the ranker with the lowest validation loss to `output`, with its figures."""
    set_seed(recipe.seed)
    graded = prepare_rows(recipe.data, data, recipe.seed)
    base = base_folder(recipe.judge.base, recipe.judge.revision)
    log.info("%d training rows, rewritten ones included", len(graded.train))
    features = [describe(item.question) for item in graded.train]
    settings = Settings(
        **recipe.judge.model_dump(include=set(Settings.model_fields)),
        screens=recipe.screen.folds,
        sure=recipe.screen.sure,
        temperature=1,
        labels=_common_labels(features, recipe.screen.min_label_rows),
    )
    vocabulary = settings.vocabulary
    encoded = [encode(f, vocabulary) for f in features]
    del features
    screens, priors = _train_screens(recipe.screen, graded, encoded, len(vocabulary) + 1, output)

    excerpter, rng = Excerpter(base, settings.max_tokens, settings.max_options), random.Random(recipe.seed)
    rows = []
    for item, question, prior in zip(graded.train, encoded, priors, strict=True):
        chances = prior.exp().tolist()
        easy = max(item.question.by_answer(chances).values()) >= (1 + settings.sure) / 2
        if not easy or rng.random() < recipe.judge.easy_share:
            case = Case.of(excerpter(item.question, chances), question, prior)
            rows.append((case, _graded(item, case), item.weight))
    log.info("the judge trains on %d rows", len(rows))
    judge, outliers = _adapted_judge(
        recipe, base, excerpter, [case for case, _, _ in rows[:16]], len(vocabulary) + 1
    )
    keeper = _KeepBest(Ranker(settings, screens, judge, excerpter), outliers, graded, recipe, output)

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


def _common_labels(features: Sequence[Features], min_rows: int) -> list[str]:
    rows = Counter(
        label
        for f in features
        for label in {*f.blank, *chain.from_iterable(d.labels for d in f.mentions + f.options)}
    )
    return sorted(label for label, count in rows.items() if label and count >= min_rows)


def _train_screens(
    recipe: ScreenTraining, graded: TrainingRows, encoded: list[Encoded], labels: int, output: Path
) -> tuple[list[Screen], list[Tensor]]:
    """One screen for each fold, and each row's scores from the screen that did not train on it.

    The judge learns from those, so that it sees the screens err as they will on new articles.
    """
    screens, priors = [], [torch.empty(0)] * len(encoded)
    for fold in range(recipe.folds):
        log.info("screen %d of %d", fold + 1, recipe.folds)
        screen = Screen(labels, recipe.label_dropout)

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
        fit(
            screen,
            loss,
            [i for i in range(len(encoded)) if i not in left_out],
            groups,
            recipe.epochs,
            recipe.batch_size,
            output,
            small=True,
        )
        screens.append(screen.eval())
        with torch.no_grad():
            for i in left_out:
                priors[i] = screen_scores([screen], encoded[i])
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
        layer = fastest(weight, bias, outliers[name], backward=trained)
        return Adapted(layer, weight.shape, recipe.judge.rank) if trained else layer

    Encoder(base, recipe.judge.narrow_at, observing(outliers))([case.excerpt.tokens for case in sample])
    encoder = Encoder(base, recipe.judge.narrow_at, adapted)
    return Judge(encoder, Head(encoder.width, labels), excerpter.numerals), outliers


class _KeepBest(TrainerCallback):
    """Scores the whole ranker on the validation rows now and then, and saves it when it is best."""

    def __init__(
        self,
        ranker: Ranker,
        outliers: dict[str, Tensor],
        graded: TrainingRows,
        recipe: RankerRecipe,
        output: Path,
    ) -> None:
        self.ranker, self.outliers, self.graded = ranker, outliers, graded
        self.recipe, self.output = recipe, output
        self.history: list[dict[str, float]] = []

    def on_step_end(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        count = self.recipe.judge.evaluations
        if state.global_step * count // state.max_steps == (state.global_step - 1) * count // state.max_steps:
            return
        self.ranker.judge.eval()
        validation = self.graded.validation + self.graded.hard_validation
        chances = self.ranker.rank([item.question for item in validation])
        self.ranker.judge.train()
        hits = [_is_right(item, row) for item, row in zip(validation, chances, strict=True)]
        usual = len(self.graded.validation)
        loss, temperature = min((_loss(validation[:usual], chances, t), t) for t in _TEMPERATURES)
        figures = {"step": state.global_step, "loss": loss, "accuracy": sum(hits[:usual]) / usual}
        if hits[usual:]:
            figures["hard_accuracy"] = sum(hits[usual:]) / len(hits[usual:])
        log.info("validation: %s", ", ".join(f"{name} {value:.4g}" for name, value in figures.items()))
        if all(loss < earlier["loss"] for earlier in self.history):
            save(self.output, self.ranker, self.outliers, temperature)
        self.history.append(figures)
        record = {"recipe": self.recipe.model_dump(), "validation": self.history}
        write_text(self.output / "training.json", json.dumps(record, indent=1) + "\n")


def _is_right(item: GradedQuestion, chances: list[float]) -> bool:
    totals = item.question.by_answer(chances)
    return max(totals, key=totals.__getitem__) == item.question.options[int(item.grades.argmax())].key


def _loss(graded: Sequence[GradedQuestion], chances: Sequence[list[float]], temperature: float) -> float:
    """The mean negative log-probability of the right answer."""
    losses = []
    for item, row in zip(graded, chances, strict=False):
        softened = torch.tensor(row) ** (1 / temperature)
        losses.append(-(softened[item.grades > WRONG].sum() / softened.sum() + 1e-3).log())
    return float(torch.stack(losses).mean())
