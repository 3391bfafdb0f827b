"""The pieces from which candidate calculations are built."""

import re
from collections.abc import Iterator

from numhg.derive.execute import execute
from numhg.derive.tree import CalculationError, Call, Node, Operand
from numhg.quantities import Article, Quantity

NEIGHBOURS = 4  # how many like numbers after it a number is paired with
ONE, HUNDRED = Operand("1"), Operand("100")


def call_of(operator: str, *args: Node) -> Call:
    return Call(operator, args)


def roundings(call: Call, *, coarse: bool = True) -> Iterator[Call]:
    """A calculation and its fair roundings. `coarse` adds those to tens, hundreds and so on."""
    try:
        value = abs(execute(call)).normalize()
    except CalculationError:
        return
    inner = call.args[0] if call.operator == "Copy" else call
    yield call
    if isinstance(inner, Operand) and re.fullmatch(r"[\d,]+\.0+", inner.text):
        yield Call("Round", (inner,), "0")  # a copy keeps the zeros of $5.00
    size = value.adjusted()
    places = [p for p in (0, 1, 2) if size + p < 3 or p == 0] + [
        p for p in (1 - size, -size) if coarse and p < 0
    ]
    for place in places:
        if size + place >= -1 and value.scaleb(place) % 1:
            yield Call("Round", (inner,), str(place))
            if place < 2 and (coarse or place == 0):
                yield Call("SRound", (inner,), str(place))


def rounded(call: Call, *, finely: bool = False) -> Iterator[Call]:
    """A quotient to a whole number and, if `finely` and it is small, to one decimal place."""
    try:
        value = execute(call)
    except CalculationError:
        return
    yield Call("Round", (call,), "0") if value % 1 else call
    if finely and value % 1 and abs(value) < 30:
        yield Call("Round", (call,), "1")


def amounts_of(article: Article) -> list[Quantity]:
    return [q for q in article.quantities if q.is_amount]


def with_neighbours(quantities: list[Quantity]) -> Iterator[tuple[Quantity, list[Quantity]]]:
    """Each number with the next few of its kind, currency and unit."""
    groups: dict[tuple[str, str, str], list[Quantity]] = {}
    for q in quantities:
        groups.setdefault((q.kind, q.currency, q.unit), []).append(q)
    for group in groups.values():
        for i, q in enumerate(group):
            yield q, group[i + 1 : i + 1 + NEIGHBOURS]
