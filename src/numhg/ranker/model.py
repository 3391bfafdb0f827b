"""The built-in model: it gives each option of a question a probability.

The screen scores all options. Where it is not sure, the judge reads the evidence and rescores.
"""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from numhg.nn import Array, Network
from numhg.nn.chances import log_softmax, softmax
from numhg.ranker.arrays import Case, Encoded, encode, numbered
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.features import Format, describe
from numhg.ranker.habits import as_editors_write
from numhg.ranker.question import Question

_NO_CHANCE = 3e-4
_BORNE_OUT = 0.8  # the screen need not be as sure of a claim, which the verifier reads next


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
        return numbered(self.labels)


class Ranker:
    def __init__(
        self, settings: Settings, screens: Sequence[Network], judge: Network, excerpter: Excerpter
    ) -> None:
        self.settings, self.screens, self.judge, self.excerpter = settings, screens, judge, excerpter
        self.vocabulary, self.numerals = settings.vocabulary, np.array(excerpter.numerals)

    def rank(self, question: Question, claimed: Sequence[int] = ()) -> list[float]:
        """The probabilities of the question's options, in their order.

        `claimed` has the options that would bear a claim out. The best of them is judged even where the
        screen is sure of another, unless the screen gives it no chance at all.
        """
        encoded = encode(describe(question, self.settings.format), self.vocabulary)
        prior = screen_scores(self.screens, encoded)
        chances: list[float] = np.exp(prior).tolist()
        stated = stated_chances(question, chances)
        if sum(stated[option] for option in claimed) >= min(self.settings.sure, _BORNE_OUT):
            return chances
        backed = sum(chances[option] for option in claimed) > _NO_CHANCE
        if not backed and max(question.by_answer(stated).values()) >= self.settings.sure:
            return chances
        if claimed:  # an excerpt is built around the best chances
            chances[max(claimed, key=chances.__getitem__)] += 1
        case = Case.of(self.excerpter(question, chances), encoded, prior)
        scores, _ = self.judge(*case.inputs(self.numerals))
        judged = dict(
            zip(case.excerpt.options, softmax(scores / self.settings.temperature).tolist(), strict=True)
        )
        rescored = [judged.get(option, 0.0) for option in range(len(chances))]
        return as_editors_write(question, rescored, np.exp(prior).tolist())


def stated_chances(question: Question, chances: Sequence[float]) -> list[float]:
    """The screen cannot read what a sum is a sum of, so it is never sure of one."""
    return [0 if option.is_worked_out else p for option, p in zip(question.options, chances, strict=True)]


def screen_scores(screens: Sequence[Network], question: Encoded) -> Array:
    """The screens' joint log-probabilities of a question's options."""
    return log_softmax(np.mean([screen(*question)[0] for screen in screens], 0))
