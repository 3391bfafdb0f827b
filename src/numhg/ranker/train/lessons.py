"""The rows that the judge learns from, and its loss on them."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from numhg.nn import IMPOSSIBLE, Array
from numhg.nn.cores import in_parallel
from numhg.ranker.arrays import Case, Encoded
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.judge import Judge
from numhg.ranker.model import Ranker, stated_chances
from numhg.ranker.train.recipe import RankerRecipe
from numhg.ranker.train.rows import TrainingRows
from numhg.ranker.train.screens import Screening
from numhg.ranker.train.targets import LABELLED, WRONG, GradedQuestion, ranking_loss

log = logging.getLogger(__name__)

_FLUENCY_WEIGHT = 0.3  # keeps the language model's own guess useful beside the screen's
_SOFTENING = 2  # of imitated scores, so that the unlikely options count too: `check` weighs them


@dataclass(frozen=True, slots=True)
class Lesson:
    """`shown` has a row for each option, with the score and the fluency of any judge that is imitated."""

    case: Case
    grades: Tensor
    weight: float
    shown: Tensor


def lessons(
    recipe: RankerRecipe,
    graded: TrainingRows,
    screening: Screening,
    excerpter: Excerpter,
    imitated: Ranker | None,
) -> list[Lesson]:
    """Of the rows that the screens find hard, and a few others."""
    rng, hard = random.Random(recipe.seed), []
    for row in zip(graded.train, screening.encoded, screening.priors(graded.articles), strict=True):
        question = row[0].question
        stated = stated_chances(question, np.exp(row[2]).tolist())
        easy = max(question.by_answer(stated).values()) >= (1 + recipe.screen.sure) / 2
        if not easy or rng.random() < recipe.judge.easy_share:
            hard.append(row)
    count = min(len(hard), recipe.judge.rows or len(hard))
    log.info("the judge trains on %d of %d hard rows", count, len(hard))

    def lesson(item: GradedQuestion, encoded: Encoded, prior: Array) -> Lesson:
        chances, shown = np.exp(prior).tolist(), torch.full((len(prior), 2), IMPOSSIBLE)
        if imitated:
            read = Case.of(imitated.excerpter(item.question, chances), encoded, prior)
            shown[read.excerpt.options] = torch.tensor(
                np.stack(imitated.judge(*read.inputs(imitated.numerals)), 1)
            )
        case = Case.of(excerpter(item.question, chances), encoded, prior)
        return Lesson(case, _graded(item, case), item.weight, shown[case.excerpt.options])

    return list(in_parallel(lambda rows: [lesson(*row) for row in rows], rng.sample(hard, count), 8))


def loss(judge: Judge, imitation: float, batch: Sequence[Lesson]) -> Tensor:
    given = judge([lesson.case for lesson in batch])
    scores, fluencies = (part.cpu() for part in given)
    grades = [lesson.grades for lesson in batch]
    losses = ranking_loss(scores, grades) + _FLUENCY_WEIGHT * _fluency_loss(fluencies, grades)
    if imitation:
        shown = pad_sequence([lesson.shown for lesson in batch], True, IMPOSSIBLE)
        unlike = _unlikeness(scores, shown[..., 0]) + _FLUENCY_WEIGHT * _unlikeness(fluencies, shown[..., 1])
        losses = losses.lerp(unlike, imitation)
    return (losses * torch.tensor([lesson.weight for lesson in batch])).mean().to(given[0].device)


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


def _unlikeness(scores: Tensor, shown: Tensor) -> Tensor:
    """Each row's Kullback-Leibler divergence, over the options that both judges saw."""
    own, other = (
        (x.masked_fill(shown == IMPOSSIBLE, IMPOSSIBLE) / _SOFTENING).log_softmax(1) for x in (scores, shown)
    )
    return (other.exp() * (other - own)).sum(1) * _SOFTENING**2
