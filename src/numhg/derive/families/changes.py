"""Candidate calculations on how an amount has changed: in per cent, as a multiple, or by a difference."""

from collections.abc import Iterator

from numhg.derive.building import HUNDRED, ONE, call_of, rounded, roundings
from numhg.derive.ground import in_scale, quote
from numhg.derive.pairs import compared, direction, lead, steps
from numhg.derive.tree import Call, Node, Operand
from numhg.derive.units import UNIT_SIZES
from numhg.quantities import Article, Blank
from numhg.quantities.lexicon import MULTIPLES

_MOST = 1000  # times over; past that two numbers are hardly the same thing at two times


def changes(article: Article, blank: Blank) -> Iterator[Call]:
    if blank.percent:
        yield from _in_percent(article)
    elif blank.unit == "time":
        yield from _as_multiple(article)
    elif not blank.ordinal:
        yield from _as_difference(article, blank)


def _moves(article: Article) -> Iterator[tuple[Node, Node, bool]]:
    """Each earlier and later amount, and whether that order is known. If not, both orders are given."""
    for one, other, known in compared(article):
        if max(one.value, other.value) < _MOST * min(one.value, other.value):
            yield quote(one), quote(other), known
            if not known:
                yield quote(other), quote(one), False
    for step, level, rose in steps(article):
        yield call_of("Subtract" if rose else "Add", quote(level), quote(step)), quote(level), True


def _in_percent(article: Article) -> Iterator[Call]:
    for then, now, known in _moves(article):
        yield from rounded(call_of("Change", then, now), finely=known)
    for q in article.quantities:
        if q.value > 1 and (q.unit == "time" or q.span.text.lower() in MULTIPLES):  # tripled is up 200%
            yield from rounded(call_of("Multiply", call_of("Subtract", quote(q), ONE), HUNDRED))


def _as_multiple(article: Article) -> Iterator[Call]:
    for one, other, _ in compared(article):
        low, high = sorted((one, other), key=lambda q: q.value)
        yield from rounded(call_of("Ratio", quote(high), quote(low)), finely=True)
    for step, level, rose in steps(article):
        if rose:
            then = call_of("Subtract", quote(level), quote(step))
            yield from rounded(call_of("Ratio", quote(level), then), finely=True)
    for q in article.quantities:
        before, after = (
            article.text[max(0, q.span.start - 80) : q.span.start],
            article.text[q.span.end : q.span.end + 40],
        )
        rose = q.kind == "percent" and direction(before, after) == "up" and lead(before) not in ("to", "from")
        if rose and q.value >= 80:  # up 200% is tripled
            yield from rounded(call_of("Add", call_of("Divide", quote(q), HUNDRED), ONE), finely=True)


def _as_difference(article: Article, blank: Blank) -> Iterator[Call]:
    """Those that need another scale or unit than their terms have: 4.5% to 4.75% is 25 basis points."""
    for one, other, known in compared(article):
        high, low = sorted((one, other), key=lambda q: -q.value)
        gap = call_of("Subtract", quote(high), quote(low))
        if blank.unit in ("basis point", "cent") and (size := UNIT_SIZES.get((one.measure, blank.unit))):
            yield from rounded(call_of("Multiply", gap, Operand(str(size))))
        elif (
            known
            and one.kind == ("money" if blank.currency else "count")
            and blank.unit in ("", one.unit, other.unit)
            and (high.value - low.value) * 10 >= blank.scale
        ):
            yield from roundings(in_scale(gap, blank.scale), coarse=False)
