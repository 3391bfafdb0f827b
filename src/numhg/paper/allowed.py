"""The replies that an article allows: a calculation on its own numbers, and what that comes to."""

from itertools import permutations

from numhg.derive import Call, Operand, enumerate_derivations
from numhg.derive.execute import in_nine_operators
from numhg.llm.layout import write_calculation_target
from numhg.quantities import Article, Blank

_MOST_TERMS_TO_REORDER = 3


def allowed_replies(article: Article, blank: Blank) -> tuple[str, ...]:
    """In the calculation layout. No label is used."""
    replies = (
        write_calculation_target([str(calculation)], derivation.answer)
        for derivation in enumerate_derivations(article, blank)
        if derivation.verified
        for calculation in _wordings(in_nine_operators(derivation.calculation), derivation.answer)
    )
    return tuple(dict.fromkeys(replies))


def _wordings(call: Call, answer: str) -> list[Call]:
    """A model that begins a sum with its second term, or copies "six" as 6, must not find the way closed."""
    if call.operator == "Trans":
        return [call, Call("Copy", (Operand(answer),))]
    if call.operator not in ("Add", "Multiply") or len(call.args) > _MOST_TERMS_TO_REORDER:
        return [call]
    return [Call(call.operator, args) for args in permutations(call.args)]
