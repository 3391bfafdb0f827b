"""Candidate calculations on dates."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from numhg.derive.building import ONE, call_of, roundings, with_neighbours
from numhg.derive.execute import ANY_YEAR, execute, operand_date
from numhg.derive.ground import Derivation, in_scale, publication, quote
from numhg.derive.tree import Call, Node, Operand
from numhg.derive.units import UNIT_SIZES
from numhg.quantities import Article, Blank, Quantity
from numhg.quantities.dates import MONTH_NAMES, read_dates, write_date
from numhg.quantities.lexicon import flat

_UNTIL_TODAY = re.compile(
    r" (?:years|decades) (?:later|ago|on\b(?! \w))|(?:st|nd|rd|th|-year) anniversary", re.I
)
_ANNIVERSARY = re.compile(r" anniversary", re.I)
_FROM_THEN = re.compile(r"(?: years)? (?:(?P<later>later|after)|earlier|before)\b")
_AHEAD = re.compile(r"\bin ____|____ \w+ (?:away|early|to go|until)\b", re.I)
_LOOKING_AHEAD = timedelta(180)
_GONE_BEFORE = re.compile(r"\b(?:after|been|past|last|marks?|marked)(?: \w+){0,2} $", re.I)
_GONE_AFTER = re.compile(
    r"(?:[ -]years?)? (?:later|ago|after|since|on\b(?! \w)|earlier|anniversary|ha[sv]e? passed)"
)
_BORN = re.compile(r"\bborn\b[^;]{0,70}$", re.I)


def from_dates(article: Article, blank: Blank) -> Iterator[Call]:
    """Time between dates, and dates from time elapsed."""
    if blank.scale > 1 or blank.currency or blank.percent:
        return
    years = [q for q in article.quantities if q.kind == "year"]
    spans = [
        _years_between(quote(a), quote(b), article) for a, rest in with_neighbours(years) for b in rest[:2]
    ]
    if now := publication(article, "year"):
        this_year = Operand(str(now.value), now)
        spans += [_years_between(quote(q), this_year, article) for q in years]
        if not blank.unit and not blank.ordinal:
            yield from _years_from(this_year, article, blank)
    for span in spans:
        if size := UNIT_SIZES.get((blank.unit, "year")):
            yield Call("Round", (call_of("Divide", span, Operand(str(size))),), "0")
        elif blank.unit in ("year", ""):
            yield from roundings(span, coarse=blank.unit == "year")
    if blank.unit in ("day", "week", "month"):
        yield from _elapsed(article, blank) if article.published else _between_dates(article, blank)


def needs_date(article: Article, blank: Blank) -> bool:
    """Whether the blank counts the years up to today, which an article with no date cannot tell."""
    if article.published or not _UNTIL_TODAY.match(blank.after):
        return False
    stated = (
        q.form == "ordinal" if blank.ordinal else q.unit == "year" and _has_gone_by(q, article)
        for q in article.quantities
        if q.form != "implied" or q.value > 1
    )
    return any(q.kind == "year" for q in article.quantities) and not any(stated)


def _has_gone_by(q: Quantity, article: Article) -> bool:
    """As against an age, or a term in prison."""
    before = article.text[max(0, q.span.start - 40) : q.span.start]
    return bool(_GONE_BEFORE.search(before) or _GONE_AFTER.match(article.text, q.span.end))


def _years_between(one: Node, other: Node, article: Article) -> Call:
    """An age counts only the birthdays that have come."""
    span = call_of("Subtract", *sorted((one, other), key=execute, reverse=True))
    now, then = Derivation(span, "").sources
    if not _BORN.search(article.text[max(0, then.span.start - 80) : then.span.start]):
        return span
    start, end = _day_with(then, article), _day_with(now, article)
    early = start and end and (end.month, end.day) < (start.month, start.day)
    return call_of("Subtract", span, ONE) if early else span


def _day_with(year: Quantity, article: Article) -> date | None:
    """The date of which a year is part."""
    if year.span.end <= article.body_start:
        return article.published
    mentions = read_dates(article.text[: year.span.end], max(0, year.span.start - 24), date.max)
    return next((date.fromordinal(int(q.value)) for q in mentions if q.span.end == year.span.end), None)


def _years_from(this_year: Operand, article: Article, blank: Blank) -> Iterator[Call]:
    lengths = [
        q
        for q in article.quantities
        if q.value in range(2, 1000) and (q.unit == "year" or _ANNIVERSARY.match(article.text, q.span.end))
    ]
    steps = (ONE, *map(quote, lengths))
    ways: list[Node] = [call_of(op, this_year, step) for step in steps for op in ("Subtract", "Add")]
    for year in [this_year, *ways, *_years_since_stated(article)]:
        if blank.short_year:
            yield call_of("Subtract", year, Operand("2000" if execute(year) >= 2000 else "1900"))
        else:
            yield in_scale(year, Decimal(1))


def _years_since_stated(article: Article) -> Iterator[Call]:
    """A phrase such as "seven years earlier" counts from the year that was last named."""
    named = None
    for q in article.quantities:
        named = q if q.kind == "year" else named
        counted = q.unit == "year" and q.form != "implied"  # "a year earlier" compares two results
        if named and counted and (way := _FROM_THEN.match(article.text, q.span.end)):
            yield call_of("Add" if way["later"] else "Subtract", quote(named), quote(q))


def _between_dates(article: Article, blank: Blank) -> Iterator[Call]:
    """With no publication date, two dates of one sentence are taken in its order: "from May 3 to May 17"."""
    mentions = read_dates(article.text, article.body_start, date(ANY_YEAR, 12, 31))
    days = [day for q in mentions if operand_date(day := Operand(flat(q.span.text.replace(",", " ")), q))]
    for first, second in pairwise(days):
        if len({article.sentence_at(o.source.span.start) for o in (first, second) if o.source}) == 1:
            yield _in_unit(call_of("Subtract", second, first), blank)


def _in_unit(days: Call, blank: Blank) -> Call:
    size = UNIT_SIZES.get((blank.unit, "day"))
    return Call("Round", (call_of("Divide", days, Operand(str(size))),), "0") if size else days


def _coming(article: Article, published: date) -> list[Quantity]:
    """The dates that fall in the next half year. A weekday's name does not say which week."""
    horizon = min(published, date.max - _LOOKING_AHEAD) + _LOOKING_AHEAD
    return [
        q
        for q in read_dates(article.text, article.body_start, horizon)
        if q.kind == "date" and q.value > published.toordinal() and not q.span.text.isalpha()
    ]


def _elapsed(article: Article, blank: Blank) -> Iterator[Call]:
    today, month = publication(article, "date"), publication(article, "month")
    if not (article.published and today and month):
        return

    def day(q: Quantity) -> Operand:
        return Operand(write_date(date.fromordinal(int(q.value))), q)

    def named(q: Quantity) -> Call:
        return call_of("Trans", Operand(MONTH_NAMES[int(q.value) - 1], q))

    mentions = list(read_dates(article.text, article.body_start, article.published))
    days, ahead = [q for q in mentions if q.kind == "date"], bool(_AHEAD.search(blank.masked))
    coming = _coming(article, article.published) if ahead else []
    for a, b in [
        *((today, q) for q in days + coming),
        *((a, b) for a, rest in with_neighbours(days) for b in rest[:2]),
    ]:
        yield _in_unit(call_of("Subtract", *map(day, sorted((a, b), key=lambda q: -q.value))), blank)
    for q in mentions if blank.unit == "month" else ():
        if q.kind == "month":
            later = named(month) if q.value < month.value else call_of("Add", named(month), Operand("12"))
            yield call_of("Subtract", later, named(q))
            if ahead and q.value > month.value:
                yield call_of("Subtract", named(q), named(month))
