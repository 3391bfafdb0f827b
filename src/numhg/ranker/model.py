"""The built-in model: it gives each option of a question a probability.

The screen scores all options. Where it is not sure, the judge reads the evidence and rescores.
"""

from collections.abc import Sequence

import torch
from pydantic import BaseModel
from torch import Tensor

from numhg.ranker.excerpt import Excerpter
from numhg.ranker.features import Format, describe
from numhg.ranker.judge import Case, Judge
from numhg.ranker.question import Question
from numhg.ranker.screen import Encoded, Screen, encode

_JUDGED_AT_ONCE = 4
_NO_CHANCE = 3e-4


class Settings(BaseModel, frozen=True):
    """What ranker.json holds. `labels` is the screen's vocabulary, numbered from 1."""

    format: Format = 1
    base: str
    revision: str
    screens: int
    max_tokens: int
    max_options: int
    narrow_at: int
    sure: float
    temperature: float
    labels: list[str]

    @property
    def vocabulary(self) -> dict[str, int]:
        return {label: i for i, label in enumerate(self.labels, 1)}


class Ranker:
    def __init__(
        self, settings: Settings, screens: Sequence[Screen], judge: Judge, excerpter: Excerpter
    ) -> None:
        self.settings, self.screens, self.judge, self.excerpter = settings, screens, judge, excerpter
        self.vocabulary = settings.vocabulary

    @torch.inference_mode()
    def rank(self, questions: Sequence[Question], claimed: Sequence[Sequence[int]] = ()) -> list[list[float]]:
        """For each question, the probabilities of its options, in their order.

        `claimed` has, for each question, the options that would bear a claim out. The best of them is
        judged even where the screen is sure of another, unless the screen gives it no chance at all.
        """
        encoded = [
            encode(describe(question, self.settings.format), self.vocabulary) for question in questions
        ]
        priors = [screen_scores(self.screens, question) for question in encoded]
        chances: list[list[float]] = [prior.exp().tolist() for prior in priors]
        unsure = []
        for i, (question, row) in enumerate(zip(questions, chances, strict=True)):
            favoured = claimed[i] if claimed else ()
            stated = stated_chances(question, row)
            if sum(stated[option] for option in favoured) >= self.settings.sure:
                continue
            backed = sum(row[option] for option in favoured) > _NO_CHANCE
            if backed or max(question.by_answer(stated).values()) < self.settings.sure:
                unsure.append(i)
                if favoured:  # an excerpt is built around the best chances
                    row[max(favoured, key=row.__getitem__)] += 1
        for start in range(0, len(unsure), _JUDGED_AT_ONCE):
            rows = unsure[start : start + _JUDGED_AT_ONCE]
            cases = [Case.of(self.excerpter(questions[i], chances[i]), encoded[i], priors[i]) for i in rows]
            scores, _ = self.judge(cases)
            for i, case, row in zip(
                rows, cases, (scores / self.settings.temperature).softmax(1).tolist(), strict=True
            ):
                judged = dict(zip(case.excerpt.options, row, strict=False))
                chances[i] = [judged.get(option, 0.0) for option in range(len(chances[i]))]
        return chances


def stated_chances(question: Question, chances: Sequence[float]) -> list[float]:
    """The screen cannot read what a sum is a sum of, so it is never sure of one."""
    return [0 if option.is_worked_out else p for option, p in zip(question.options, chances, strict=True)]


def screen_scores(screens: Sequence[Screen], question: Encoded) -> Tensor:
    """The screens' joint log-probabilities of a question's options."""
    return torch.cat([screen([question]) for screen in screens]).mean(0).log_softmax(0)
