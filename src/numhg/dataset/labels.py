"""An example's label as derivations: executed, and tied to its article."""

from typing import Literal

from numhg.dataset.example import Example
from numhg.derive import CalculationError, Derivation, parse, resolve, same_answer
from numhg.derive.trace import trace
from numhg.errors import InputError
from numhg.quantities import Article, read_blank
from numhg.quantities.claims import Claim, read_claims

FaultKind = Literal["no value", "wrong answer", "not in article"]


class LabelError(InputError):
    """A row is readable, but its label is unsound. With "not in article" it does give the answer."""

    def __init__(self, kind: FaultKind, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


def derivations_of(example: Example, article: Article) -> list[Derivation]:
    """The blank's derivation, or one for each number of a whole headline."""
    if example.task == "fill":
        return [_of_blank(example, article)]
    found = []
    for claim, derivation in traced_claims(example.answer, article):
        if derivation:
            found.append(derivation)
        elif not claim.quantity.spelled:  # "First Lady" and "Second Thoughts" count nothing
            raise LabelError("not in article", f"nothing in the article gives {claim.quantity.span.text}")
    return found


def plainest(example: Example) -> list[Derivation]:
    """What the article gives for the answer's numbers, whatever the label says."""
    if example.task == "headline":
        return [d for _, d in traced_claims(example.answer, example.article()) if d]
    return [d] if (d := trace(example.answer, *example.read())) else []


def traced_claims(headline: str, article: Article) -> list[tuple[Claim, Derivation | None]]:
    return [(claim, trace(claim.answer, article, claim.blank)) for claim in read_claims(headline)]


def _of_blank(example: Example, article: Article) -> Derivation:
    """A labelled calculation is executed without sight of the answer."""
    blank = read_blank(example.masked_headline)
    if not example.calculation:
        if traced := trace(example.answer, article, blank):
            return traced
        raise LabelError("no value", f"there is no calculation, and none gives {example.answer}")
    try:
        derivation = resolve(parse(example.calculation, example.news), article, blank)
    except CalculationError as error:
        raise LabelError("no value", str(error)) from None
    if not same_answer(derivation.answer, example.answer):
        reason = f"{derivation.calculation} gives {derivation.answer}, not {example.answer}"
        raise LabelError("wrong answer", reason)
    if not derivation.verified:
        lacking = ", ".join(derivation.missing) or "its operands"
        raise LabelError("not in article", f"the article lacks {lacking}")
    return derivation
