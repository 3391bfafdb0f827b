"""Which options of a labelled row the ranker should favour, and the loss that says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from numhg.dataset.example import Example
from numhg.derive import CalculationError, Call, parse, same_answer
from numhg.derive.execute import read_operand
from numhg.derive.tree import ARITHMETIC, calls, operands
from numhg.nn import IMPOSSIBLE
from numhg.ranker.question import Option, Question

WRONG, RIGHT, LABELLED = 0, 1, 2


@dataclass(frozen=True, slots=True)
class GradedQuestion:
    """`grades` marks each option WRONG, RIGHT, or LABELLED: right, and by the labelled route."""

    question: Question
    grades: Tensor
    weight: float

    @classmethod
    def of(cls, example: Example, weight: float = 1.0) -> Self:
        question = Question.of(*example.read())
        right = [i for i, o in enumerate(question.options) if same_answer(o.answer, example.answer)] or [0]
        try:
            label = parse(example.calculation, example.news)
            labelled = [i for i in right if _follows(question.options[i], label)]
        except CalculationError:
            labelled = []
        guessed = [i for i in right if not question.options[i].derivation]
        grades = torch.full((len(question.options),), WRONG)
        grades[right] = RIGHT
        grades[labelled or guessed or right] = LABELLED
        return cls(question, grades, weight)


def ranking_loss(scores: Tensor, grades: Sequence[Tensor]) -> Tensor:
    """Each row's negative log-probability of the right answer and of the labelled route, averaged.

    The first term alone would reward a right answer reached by an accident of arithmetic.
    """
    padded, chances = pad_sequence(list(grades), batch_first=True), scores.log_softmax(-1)
    right, labelled = (chances.masked_fill(padded < g, IMPOSSIBLE).logsumexp(-1) for g in (RIGHT, LABELLED))
    return -(right + labelled) / 2


def _follows(option: Option, label: Call) -> bool:
    if not option.derivation:
        return False
    ours, theirs = ({c.operator for c in calls(call)} for call in (option.derivation.calculation, label))
    if "Span" in ours:
        return "Span" in theirs
    if not theirs.intersection(ARITHMETIC):
        return not ours.intersection(ARITHMETIC)
    stated = {q.value for o in operands(label) if (q := read_operand(o.text))}
    return all({q.value, q.unscaled} & stated or q.kind == "date" for q in option.derivation.sources)
