"""What the verifier makes of a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from numhg.derive import Derivation
from numhg.quantities import Article, Span
from numhg.quantities.claims import Claim

Traced = Sequence[tuple[Claim, Derivation]]

# The kinds of fault that a verifier tells apart, in the order of its outputs, and how each is put to a user.
FAULTS = {
    "thing": "says it of something else",
    "party": "says it of someone else",
    "direction": "has it going the other way",
    "to-by": "has a level where this has a change, or the reverse",
    "period": "says it of another period",
    "status": "differs on whether it has happened or is only planned, asked for or expected",
    "multiple": "gives another size of change or share",
    "vague": "gives another size of number",
    "rank": "does not rank it so",
    "unit": "gives it in another unit",
    "invented": "does not tell of this",
}


@dataclass(frozen=True, slots=True)
class Belief:
    """`odds` is the log of the odds that the article says this, and `passage` the part that bears most on it.

    Should it be false, `fault` is its kind, and `word` the word at fault. Each is "" where that is unclear.
    """

    odds: float
    passage: Span
    fault: str = ""
    word: str = ""


@dataclass(frozen=True, slots=True)
class CloseCall:
    """A real headline's number, and the `wrong` headline with a rival that has the ranker's `chance`."""

    right: Traced
    wrong: str
    rival: Traced
    chance: float


class Believe(Protocol):
    def __call__(self, article: Article, sentence: str, traced: Traced, *, wide: bool = False) -> Belief:
        """`traced` has its numbers that the article gives. With `wide`, more of the article is read."""
