"""A blank to fill, with the options among which the ranker chooses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from numhg.derive import Derivation, enumerate_derivations
from numhg.quantities import Article, Blank

# An article often tells of two or three people or events and never states their number.
GUESSES = ("2", "3", "4")


@dataclass(frozen=True, slots=True)
class Option:
    """A derivation; or, without one, a guess; or, with no answer either, "nothing fits"."""

    answer: str
    derivation: Derivation | None = None

    @property
    def key(self) -> str:
        """Options with one key give the same answer: 1,500 is 1500."""
        return self.answer.replace(",", "")

    @property
    def is_worked_out(self) -> bool:
        """Whether it joins two or more of the article's numbers."""
        return self.derivation is not None and len(self.derivation.sources) > 1


@dataclass(frozen=True, slots=True)
class Question:
    """The first option is always "nothing fits"."""

    article: Article
    blank: Blank
    options: tuple[Option, ...]

    @classmethod
    def of(cls, article: Article, blank: Blank) -> Self:
        counts = blank.scale == 1 and not blank.currency and not blank.percent
        derived = (Option(d.answer, d) for d in enumerate_derivations(article, blank))
        return cls(article, blank, (Option(""), *map(Option, GUESSES if counts else ()), *derived))

    def by_answer(self, chances: Sequence[float]) -> dict[str, float]:
        """The options' probabilities, summed over those that give the same answer."""
        totals: dict[str, float] = defaultdict(float)
        for option, chance in zip(self.options, chances, strict=True):
            totals[option.key] += chance
        return totals
