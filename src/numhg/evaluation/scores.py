"""A score with its 95% interval."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, pstdev
from typing import Self

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Score:
    """Accuracy and its Wilson interval, in per cent."""

    rows: int
    right: int
    accuracy: float
    low: float
    high: float

    @classmethod
    def of(cls, hits: Sequence[bool]) -> Self:
        rows, share = len(hits), sum(hits) / len(hits)
        centre = share + _Z**2 / (2 * rows)
        reach = _Z * math.sqrt(share * (1 - share) / rows + _Z**2 / (4 * rows**2))
        low, high = (edge / (1 + _Z**2 / rows) for edge in (centre - reach, centre + reach))
        return cls(rows, sum(hits), *(abs(round(100 * x, 2)) for x in (share, low, high)))


def share(hits: Iterable[bool]) -> Score | None:
    """None for a group with no rows."""
    return Score.of(counted) if (counted := list(hits)) else None


@dataclass(frozen=True, slots=True)
class Mean:
    """The mean of the rows' scores and its normal interval, times 100. `method` gives the settings."""

    mean: float
    low: float
    high: float
    method: str

    @classmethod
    def of(cls, scores: Sequence[float], method: str) -> Self:
        mean, reach = fmean(scores), _Z * pstdev(scores) / math.sqrt(len(scores))
        low, high = max(mean - reach, min(scores)), min(mean + reach, max(scores))
        return cls(round(100 * mean, 2), round(100 * low, 2), round(100 * high, 2), method)
