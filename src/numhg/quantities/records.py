"""What the reader finds."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self

ONE = Decimal(1)

Kind = Literal["count", "money", "percent", "year", "day", "month", "date", "time", "name"]
Form = Literal["cardinal", "ordinal", "fraction", "implied"]
Bound = Literal["over", "at least", "under", "at most", "nearly", "about"]


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a text, in code points of that text exactly as given."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        return cls(start, end, text[start:end])

    @classmethod
    def matched(cls, found: re.Match[str]) -> Self:
        return cls(*found.span(), found[0])


@dataclass(frozen=True, slots=True)
class Quantity:
    """One number in a text.

    In "over $2.5 million" the `span` is "2.5 million", the `figure` "2.5", the `value` 2500000
    and the `scale` 1000000. The first end of a range takes its scale, currency and unit from the
    second, so its scale may lie outside its span. An "implied" number is one such as "twice",
    "a pair" or "a week". The value of a "date" is its proleptic ordinal, and that of a compound
    such as 9/11 or 8:15 is its first part. `period` is "year" for "$5 a year", and "total" for a
    stated total. `counts_things` means that a noun such as "people" follows it.
    """

    span: Span
    figure: Span
    value: Decimal
    scale: Decimal = ONE
    kind: Kind = "count"
    form: Form = "cardinal"
    currency: str = ""
    unit: str = ""
    bound: Bound | None = None
    in_range: bool = False
    period: str = ""
    counts_things: bool = False

    def __hash__(self) -> int:
        return self.span.start  # much quicker than from all the fields

    @property
    def measure(self) -> str:
        """Its unit, where "money" and "percent" are units too."""
        return self.kind if self.kind in ("money", "percent") else self.unit

    @property
    def is_amount(self) -> bool:
        """Whether it says how many or how much, and not when or which."""
        return self.kind in ("count", "money", "percent")

    @property
    def spelled(self) -> bool:
        """Whether the figure is in words."""
        return self.figure.text[:1].isalpha()

    @property
    def unscaled(self) -> Decimal:
        """The value of the figure alone: the 2.5 of "2.5 million"."""
        return self.value / self.scale
