"""Candidate calculations on dates."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from numhg.derive.building import ONE, call_of, roundings, with_neighbours
from numhg.derive.execute import execute
from numhg.derive.ground import in_scale, publication, quote
from numhg.derive.tree import Call, Node, Operand
from numhg.derive.units import UNIT_SIZES
from numhg.quantities import Article, Blank, Quantity
from numhg.quantities.dates import MONTH_NAMES, read_dates, write_date


def from_dates(article: Article, blank: Blank) -> Iterator[Call]:
    """Time between dates, and dates from time elapsed."""
    if blank.scale > 1 or blank.currency or blank.percent:
        return
    years = [q for q in article.quantities if q.kind == "year"]
    spans = [
        call_of("Subtract", *map(quote, sorted((a, b), key=lambda q: -q.value)))
        for a, rest in with_neighbours(years)
        for b in rest[:2]
    ]
    if now := publication(article, "year"):
        this_year = Operand(str(now.value), now)
        spans += [
            call_of("Subtract", *((this_year, quote(q)) if q.value < now.value else (quote(q), this_year)))
            for q in years
        ]
        if not blank.unit and not blank.ordinal:
            yield from _years_from(this_year, article, blank)
    for span in spans:
        if size := UNIT_SIZES.get((blank.unit, "year")):
            yield Call("Round", (call_of("Divide", span, Operand(str(size))),), "0")
        elif blank.unit in ("year", ""):
            yield from roundings(span, coarse=blank.unit == "year")
    if blank.unit in ("day", "week", "month"):
        yield from _elapsed(article, blank)


def _years_from(this_year: Operand, article: Article, blank: Blank) -> Iterator[Call]:
    steps = [quote(q) for q in article.quantities if q.unit == "year" and q.value in range(2, 1000)]
    ways: list[Node] = [call_of(op, this_year, step) for step in (ONE, *steps) for op in ("Subtract", "Add")]
    for year in [this_year, *ways]:
        if blank.short_year:
            yield call_of("Subtract", year, Operand("2000" if execute(year) >= 2000 else "1900"))
        else:
            yield in_scale(year, Decimal(1))


def _elapsed(article: Article, blank: Blank) -> Iterator[Call]:
    today, month = publication(article, "date"), publication(article, "month")
    if not (article.published and today and month):
        return

    def day(q: Quantity) -> Operand:
        return Operand(write_date(date.fromordinal(int(q.value))), q)

    def named(q: Quantity) -> Call:
        return call_of("Trans", Operand(MONTH_NAMES[int(q.value) - 1], q))

    mentions = list(read_dates(article.text, article.body_start, article.published))
    days = [q for q in mentions if q.kind == "date"]
    for a, b in [
        *((today, q) for q in days),
        *((a, b) for a, rest in with_neighbours(days) for b in rest[:2]),
    ]:
        between = call_of("Subtract", *map(day, sorted((a, b), key=lambda q: -q.value)))
        size = UNIT_SIZES.get((blank.unit, "day"))
        yield Call("Round", (call_of("Divide", between, Operand(str(size))),), "0") if size else between
    for q in mentions if blank.unit == "month" else ():
        if q.kind == "month":
            later = named(month) if q.value < month.value else call_of("Add", named(month), Operand("12"))
            yield call_of("Subtract", later, named(q))
