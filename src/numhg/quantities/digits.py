"""Numbers in digits: grouped, decimal, fractional, ordinal, clock times and names such as 9/11."""

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal

from numhg.quantities.context import currency_before, scale_after
from numhg.quantities.dates import follows_month
from numhg.quantities.records import Kind, Quantity, Span
from numhg.quantities.words import extend

MAX_DIGITS = 24  # longer runs are identifiers, and would leave Decimal's exact range
VULGAR = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_MERIDIEM = r"\s?(?:[ap]\.?m\b|o['’]clock)"
_TIME = re.compile(rf"(\d\d?)(?:(?::\d\d){{1,2}}(?!\d)|(?:\.\d\d)?(?={_MERIDIEM}))", re.I)
_FRACTION = re.compile(rf"(?:(\d{{1,3}})[ -])?([1-7])[/⁄]([2-68])(?![\d/])|(\d{{1,3}})? ?([{VULGAR}])")
_COMPOUND = re.compile(r"(\d{1,4})(?:(?:/\d{1,4}){1,2}|-\d\d-\d\d|(?:\.\d\d?){2,3})(?!\d)")
_SEASON = re.compile(r"((?:19|20)\d\d)[-–](\d\d)(?![\d-])")
_UNSPACED = (
    r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d\d?(?:,\d\d)+,\d{3}(?!\d)(?:\.\d+)?"
    r"|(?P<dotted>\d{1,3}(?:\.\d{3}){2,}(?!\d))"
    r"|(?P<comma>\d+,\d\d?(?=\s?(?:%|per ?cent|[mb]illion|bn\b)))|\d*\.\d+|\d+"
)
_NUMBER = re.compile(r"[1-9]\d{0,2}(?:[ \u00a0\u2009\u202f]\d{3})+(?!\d|,\d|-\w)(?:\.\d+)?|" + _UNSPACED)
_DAY = re.compile(_UNSPACED)
_DAY_THEN_COUNT = re.compile(r"(?:[12]?\d|3[01]) (?!0)")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b", re.I)
_NAME_BEFORE = re.compile(r"(?:[A-Za-z]|\b(?<!\d-)(?:[A-Z]+[a-z]?|Covid|covid)-)$")


def read_digits(text: str, start: int) -> Quantity:
    """The number whose first digit, decimal point or fraction sign is at `start`."""
    before = text[max(0, start - 12) : start]
    money = currency_before(before)
    if not money and (found := _TIME.match(text, start)):
        return _plain(found, Decimal(found[1]), kind="time")
    if (found := _FRACTION.match(text, start)) and (fraction := _fraction(found)):
        return extend(text, fraction)
    if not money and (found := _COMPOUND.match(text, start)):
        return _plain(found, Decimal(found[1]), kind="name")
    if not money and (found := _SEASON.match(text, start)) and (int(found[1]) + 1) % 100 == int(found[2]):
        return _plain(found, Decimal(found[1]), kind="name")  # a fiscal year, 2024-25
    # In "on May 5 300 people came" the space does not group thousands.
    is_day = follows_month(before) and _DAY_THEN_COUNT.match(text, start)
    found = (_DAY if is_day else _NUMBER).match(text, start)
    assert found
    digits = re.sub(r"[\s,]", "", found[0].replace(",", ".") if found["comma"] else found[0])
    if len(digits) > MAX_DIGITS:
        return _plain(found, Decimal(0), kind="name")
    quantity = _plain(found, Decimal(digits.replace(".", "") if found["dotted"] else digits))
    if not money and _NAME_BEFORE.search(before):
        return replace(quantity, kind="name")
    if ordinal := _ORDINAL.match(text, found.end()):
        return replace(quantity, span=Span.of(text, start, ordinal.end()), form="ordinal")
    scale, length = scale_after(text[found.end() : found.end() + 32], money=bool(money))
    if length:
        span = Span.of(text, start, found.end() + length)
        return replace(quantity, span=span, value=quantity.value * scale, scale=scale)
    return extend(text, quantity)


def _plain(found: re.Match[str], value: Decimal, kind: Kind = "count") -> Quantity:
    span = Span.matched(found)
    return Quantity(span, span, value, kind=kind)


def _fraction(found: re.Match[str]) -> Quantity | None:
    whole = found[1] or found[4]
    top, bottom = unicodedata.normalize("NFKC", found[5]).split("⁄") if found[5] else (found[2], found[3])
    if int(top) >= int(bottom):
        return None
    quantity = _plain(found, Decimal(whole or 0) + Decimal(top) / Decimal(bottom))
    return quantity if whole else replace(quantity, form="fraction")
