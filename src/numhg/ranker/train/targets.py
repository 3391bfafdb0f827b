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
from numhg.derive.invited import is_invited
from numhg.derive.trace import is_plausible
from numhg.derive.tree import is_arithmetic, operands, operators_of
from numhg.nn import IMPOSSIBLE
from numhg.ranker.question import Option, Question
from numhg.verdicts.roles import role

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
            labelled = _plainest(question, right)
        guessed = [i for i in right if not question.options[i].derivation]
        grades = torch.full((len(question.options),), WRONG)
        grades[right] = RIGHT
        grades[labelled or guessed or right] = LABELLED
        return cls(question, grades, weight)

    @property
    def is_borne_out(self) -> bool:
        """Whether the article surely gives the answer. Arithmetic finds any small count by accident."""
        article, blank = self.question.article, self.question.blank
        telling = bool(blank.measure) or role(blank.before, blank.after) == "casualties"
        return any(
            not is_arithmetic(option.derivation.calculation)
            or is_invited(option.derivation, article)
            or (is_plausible(option.derivation, article) and (telling or len(option.key) > 2))
            for option, grade in zip(self.question.options, self.grades.tolist(), strict=True)
            if option.derivation and grade == LABELLED
        )


def ranking_loss(scores: Tensor, grades: Sequence[Tensor]) -> Tensor:
    """Each row's negative log-probability of the right answer and of the labelled route, averaged.

    The first term alone would reward a right answer reached by an accident of arithmetic.
    """
    padded, chances = pad_sequence(list(grades), batch_first=True), scores.log_softmax(-1)
    right, labelled = (chances.masked_fill(padded < g, IMPOSSIBLE).logsumexp(-1) for g in (RIGHT, LABELLED))
    return -(right + labelled) / 2


def _plainest(question: Question, right: list[int]) -> list[int]:
    """With no labelled calculation: the options that state the answer, or else that the wording invites."""
    derived = [(i, d) for i in right if (d := question.options[i].derivation)]
    stated = [i for i, d in derived if not is_arithmetic(d.calculation)]
    return (
        [i for i, d in derived if i in stated and d.sources[0].measure == question.blank.measure]
        or [i for i, d in derived if question.blank.measure and is_invited(d, question.article)]
        or stated
        or [i for i, d in derived if is_invited(d, question.article)]
        or [i for i, d in derived if is_plausible(d, question.article)]
    )


def _follows(option: Option, label: Call) -> bool:
    if not option.derivation:
        return False
    ours, theirs = (operators_of(call) for call in (option.derivation.calculation, label))
    if "Span" in ours:
        return "Span" in theirs
    if not is_arithmetic(label):
        return not is_arithmetic(option.derivation.calculation)
    stated = {q.value for o in operands(label) if (q := read_operand(o.text))}
    return all({q.value, q.unscaled} & stated or q.kind == "date" for q in option.derivation.sources)
