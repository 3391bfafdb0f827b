"""A score with its 95% interval, and the test of one system against another on the same rows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, pstdev
from typing import Generic, NamedTuple, Self, TypeVar

from numhg.errors import needs_extra

PAIRED_TEST = "two-sided, on the same rows: McNemar's exact test for shares, a paired t-test for means"
Report = TypeVar("Report")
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


class Measure(NamedTuple):
    """Each row's score, and the settings that gave it."""

    scores: Sequence[float]
    method: str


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


@dataclass(frozen=True)
class Scored(Generic[Report]):
    """A system's report, and what each row gave to the scores that can be compared, the chief one first."""

    report: Report
    rows: Mapping[str, Sequence[float]]

    def p_values(self, other: Self) -> dict[str, float]:
        return {name: p_value(rows, other.rows[name]) for name, rows in self.rows.items() if rows}


def p_value(one: Sequence[float], other: Sequence[float]) -> float:
    """The chance of so large a difference between two equally good systems."""
    with needs_extra("score"):
        from scipy import stats

    gaps = [a - b for a, b in zip(one, other, strict=True)]
    if not any(gaps):
        return 1.0
    # With every gap alike there is no variance to go by, only their signs.
    if isinstance(one[0], bool) or len(set(gaps)) == 1:
        found = stats.binomtest(sum(gap > 0 for gap in gaps), sum(gap != 0 for gap in gaps)).pvalue
    else:
        found = stats.ttest_rel(one, other).pvalue
    return float(f"{found:.4g}")


def shown_p(value: float | None) -> str:
    return "" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"
