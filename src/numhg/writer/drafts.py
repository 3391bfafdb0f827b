"""What a writer is asked for and what it drafts, be it the built-in one or a language model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from numhg.derive.explain import Steps
from numhg.derive.figures import Figure
from numhg.quantities import Article

# Three on the main figure; one on others, as alternatives or in its place; and the last resort.
Attempt = Literal["first", "second", "quoted", "others", "numberless"]

MAX_CHARS = 120


@dataclass(frozen=True, slots=True)
class Brief:
    """`figures` is what the editor's number may mean, and empty where the choice is the model's."""

    article: Article
    figures: tuple[Figure, ...]
    alternatives: int
    max_chars: int


@dataclass(frozen=True, slots=True)
class Draft:
    """`steps` are a language model's own. `note` says what was mended. `plain` is numberless by choice.

    It is shown only if `check` gives it a chance of `bar` or more: drafts are wrong oftener than headlines.
    """

    headline: str
    steps: Steps | None = None
    note: str | None = None
    plain: bool = False
    bar: float = 0.76


def by_agreement(drafts: Sequence[Draft], weights: Sequence[float]) -> list[Draft]:
    """Those that have most in common with the others come first. A tie keeps their order."""

    def agreement(draft: Draft) -> float:
        return sum(
            w * likeness(draft.headline, other.headline) for other, w in zip(drafts, weights, strict=True)
        )

    return sorted(drafts, key=agreement, reverse=True)


def likeness(one: str, other: str) -> float:
    """The share of their words that two headlines have in common. A numeral counts double."""
    first, second = (
        {word[:5] for word in re.findall(r"\w+", text.lower())} | {f"#{n}" for n in numerals(text)}
        for text in (one, other)
    )
    return 2 * len(first & second) / max(1, len(first) + len(second))


def numerals(headline: str) -> list[str]:
    return re.findall(r"\d+", headline)
