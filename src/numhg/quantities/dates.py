"""The dateline, and the dates that an article mentions."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from numhg.errors import DateError
from numhg.quantities.lexicon import any_of
from numhg.quantities.records import Quantity, Span

MONTH_NAMES = (
    "January February March April May June July August September October November December"
).split()
_MONTHS = {"sept": 9} | {n[:size].lower(): i for i, n in enumerate(MONTH_NAMES, 1) for size in (3, None)}
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

_MONTH = rf"\b{any_of(name.title() for name in _MONTHS)}\b\.?"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_DATE = re.compile(
    rf"(?:(?P<month>{_MONTH})\s+(?P<day>{_DAY})(?:st|nd|rd|th)?\b(?![,.:]\d)"
    rf"|(?<![\d,.])\b(?P<day2>{_DAY})(?:st|nd|rd|th)?\s+(?:of\s+)?(?P<month2>{_MONTH}))"
    r"(?:,?\s+(?P<year>[12]\d{3})\b)?"
    r"|\b(?P<iso>[12]\d{3}-\d\d-\d\d)(?!\d)"
)
_DATELINE = re.compile(
    r"\s*(?P<open>[(\[])?(?:(?:Published|Posted|Updated|Date)(?: on)?:?\s+)?"
    r"(?:[A-Z][A-Z .]{2,30}(?:, [A-Z][A-Za-z.]{1,15})?,\s+)?"
    rf"(?:{any_of(_WEEKDAYS)},?\s+)?(?:{_DATE.pattern})"
    r"(?:,?\s*(?:at\s|T)?\d\d?[:.]\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?(?:\s?[A-Z]{1,4}\b)?)?"
    r"(?(open)\s*[)\]]|(?:\s\([A-Za-z ]{2,20}\))?[^\S\n]*(?:\r?\n|[-–—:|]\s))"
)
_MENTION = re.compile(rf"{_DATE.pattern}|(?P<lone>{_MONTH})(?!\s+\d)|\b(?P<weekday>{any_of(_WEEKDAYS)})\b")
_MONTH_BEFORE = re.compile(rf"{_MONTH}\s+$")
_MONTH_AFTER = re.compile(rf"\s+(?:of\s+)?{_MONTH}")


def follows_month(before: str) -> bool:
    return bool(_MONTH_BEFORE.search(before))


def precedes_month(after: str) -> bool:
    return bool(_MONTH_AFTER.match(after))


def month_number(text: str) -> int | None:
    return _MONTHS.get(text.strip(" .").lower())


def parse_date(text: str, year: int | None = None) -> date | None:
    """The date that the whole of `text` states, in `year` if it states none."""
    found = _DATE.fullmatch(text.strip())
    return _date(found, year) if found else None


def read_publication_date(text: str) -> date:
    """A date given beside an article. Its time of day, if any, is passed over."""
    text = re.sub(rf"^{any_of(_WEEKDAYS + [day[:3] for day in _WEEKDAYS])},? ", "", text.strip())
    text, readings = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text), set()
    if found := re.match(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?!\d)", text):
        first, middle, last = map(int, found.groups())
        orders = [(first, middle, last)] if first > 999 else [(last, first, middle), (last, middle, first)]
        readings = {day for order in orders if order[0] > 999 and (day := _real_date(*order))}
    elif (
        found := _DATE.match(re.sub(r"[A-Za-z]{3,}", lambda m: m[0].title(), text[:40].replace("-", " ")))
    ) and (day := _date(found, None)):
        readings = {day}
    if len(readings) != 1:
        raise DateError(text, ambiguous=bool(readings))
    return readings.pop()


def write_date(day: date) -> str:
    """A date as an operand: no comma, so that it is one argument."""
    return f"{MONTH_NAMES[day.month - 1][:3]} {day.day} {day.year}"


def read_dateline(text: str) -> tuple[Span, date | None] | None:
    """The dateline that opens an article, and its date if it has a year."""
    found = _DATELINE.match(text[: len(text) - len(text.lstrip()) + 200])
    return (Span.of(text, 0, found.end()), _date(found, None)) if found else None


def read_dates(text: str, start: int, published: date) -> Iterator[Quantity]:
    """The dates, months and weekdays after `start`. One with no year is the latest such day."""
    for found in _MENTION.finditer(text, start):
        span = Span.matched(found)
        if found["lone"]:
            yield Quantity(span, span, Decimal(month_number(found["lone"]) or 0), kind="month")
            continue
        day: date | None
        if found["weekday"]:
            day = published - timedelta((published.weekday() - _WEEKDAYS.index(found["weekday"])) % 7)
        elif (day := _date(found, published.year)) and day > published:
            day = _date(found, published.year - 1)
        if day:
            yield Quantity(span, span, Decimal(day.toordinal()), kind="date")


def _date(found: re.Match[str], default_year: int | None) -> date | None:
    if found["iso"]:
        year, month, day = map(int, found["iso"].split("-"))
    else:
        year = int(found["year"] or default_year or 0)
        month = month_number(found["month"] or found["month2"]) or 0
        day = int(found["day"] or found["day2"])
    return _real_date(year, month, day)


def _real_date(year: int, month: int, day: int) -> date | None:
    real = year and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
    return date(year, month, day) if real else None
