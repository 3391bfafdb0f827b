"""What the characters on either side of a number, or of a blank, say about it."""

import re
from decimal import Decimal

from numhg.quantities import lexicon as lex
from numhg.quantities.lexicon import JOIN, any_of
from numhg.quantities.records import ONE, Bound

_MARK = rf"(?<![A-Za-z]){any_of(lex.CURRENCY_MARKS)}|[$£€¥₹]"
_CURRENCY_BEFORE = re.compile(rf"({_MARK})\s?$")
_CURRENCY_AFTER = re.compile(rf"{JOIN}?({any_of(lex.CURRENCY_WORDS)}\b|[€£](?!\s?\d))", re.I)
_PERCENT = re.compile(rf"{JOIN}?(?:[%％]|per{JOIN}?cent\b|pct\b|pc\b)", re.I)
_DEGREES = rf"(?:{JOIN}?°{JOIN}?|{JOIN}degrees?{JOIN})"
_SPECIAL_UNIT = re.compile(
    rf"(?i:{JOIN}?(?:(?P<percentage_point>percentage{JOIN}points?)|(?P<basis_point>basis{JOIN}points?|bps?))\b)"
    r"|(?P<foot>['’′](?= ?\d\d?(?:[\"”″]|'')))"
    rf"|(?P<celsius>{_DEGREES}?C\b(?!-\d)|{_DEGREES}?{JOIN}?(?i:celsius))"
    rf"|(?P<fahrenheit>{_DEGREES}?F\b(?!-\d)|{_DEGREES}?{JOIN}?(?i:fahrenheit))"
    rf"|(?i:{JOIN}?(?:(?P<kph>km/h|kph|kilomet\w+ (?:an|per) hour)|(?P<mph>miles (?:an|per) hour)))"
    r"|(?P<cent>p\b(?!\.m))"
)
_OR_MORE = re.compile(r"\+(?! ?\d)|-plus\b| or more\b", re.I)
_LOOSE_MEASURE = re.compile(
    r" (?:nights|seasons|summers|winters|terms|weekends|birthdays|anniversaries|stories|storeys|floors|laps"
    r"|candles|says|dies|faces|remains|gets|becomes|lives)\b",
    re.I,
)
_UNIT = re.compile(
    rf"(?:\+|{JOIN}(?:plus|more|straight|consecutive))?{JOIN}?({any_of(lex.UNITS)})(?![a-z])", re.I
)
_BOUND = re.compile(rf"\b({any_of(lex.BOUNDS)})\s(?:an?\s)?(?:(?:{_MARK})\s?)?$", re.I)
_PERIODS = {
    **dict.fromkeys(("annual", "annually", "annum", "yearly", "yr"), "year"),
    **{"monthly": "month", "weekly": "week", "daily": "day", "hourly": "hour"},
    **dict.fromkeys(("altogether", "all"), "total"),
}
_PERIOD_AFTER = re.compile(
    r"(?: (?!in\b|for\b|after\b|over\b|within\b|and\b)[a-z]+)??"
    r"(?:(?:[ -](?:an?|per|each|every)[ -]|/)(year|annum|yr|month|week|day|hour)\b"
    r"(?![ -](?:ago|later|after|before|earlier|old|into|early))"
    r"| (annually|yearly|monthly|weekly|daily|altogether)\b| in (total|all(?=[.,;]|$)))",
    re.I,
)
_PERIOD_BEFORE = re.compile(
    r"\b(total|annual|yearly|monthly|weekly|daily|hourly)(?:l?ing|s|(?: \w+)? (?:of|to|is|was)) \W?$", re.I
)
_SIGN = re.compile(rf"(?:\b(?:minus|negative){JOIN}|(?:^|(?<=[\s(\[]))[-−–])$", re.I)
_NOT_A_SIGN = re.compile(r"(?:[\d%]\s?[-−–]|\bor minus.|\n\s*[-–])$")
_SHORT_WORD = any_of([*lex.SCALE_ABBREVIATIONS, "million", "billion"])
_SHORT_SCALE = re.compile(
    rf"(?P<letter>[kmbt])(?![a-z\d²³]|/(?:s|h|hr)\b)|{JOIN}?(?P<word>{_SHORT_WORD})\b", re.I
)
_SPACED_LETTER = re.compile(r"\s(?P<letter>[kmbKMB])(?![\w.'’-])")
_COUNTED = re.compile(
    r"\s(?:(?:new|more|extra|fewer)\s)?(?:people|children|men|women|fish|staff|sterling|yen|yuan"
    r"|(?!(?:across|towards|upwards|downwards|was|has|as|is|its|hurdles|waves|heats|finals|cliffs)\b)"
    r"[a-z]+[^\Ws]s)\b",
    re.I,
)


def currency_before(before: str) -> str:
    """The ISO code of the sign or code that ends `before`, or "". A bare $ is taken as USD."""
    found = _CURRENCY_BEFORE.search(before[-6:])
    return lex.CURRENCY_MARKS[found[1]] if found else ""


def currency_after(after: str) -> str:
    found = _CURRENCY_AFTER.match(after)
    return (lex.CURRENCY_WORDS | lex.CURRENCY_MARKS).get(found[1].casefold(), "") if found else ""


def percent_after(after: str) -> bool:
    return bool(_PERCENT.match(after))


def unit_after(after: str) -> str:
    if special := _SPECIAL_UNIT.match(after):
        return str(special.lastgroup).replace("_", " ")
    found = _UNIT.match(after)
    return lex.UNITS.get(found[1].casefold(), "") if found else ""


def things_after(after: str) -> bool:
    """Whether a plural noun follows that is no measure of time or length."""
    return bool(_COUNTED.match(after)) and not _LOOSE_MEASURE.match(after)


def bound_around(before: str, after: str) -> Bound | None:
    if found := _BOUND.search(before):
        return lex.BOUNDS.get(found[1].casefold())
    return "at least" if _OR_MORE.match(after) else None


def period_around(before: str, after: str) -> str:
    """The unit of time that an amount recurs in, "total" for a stated total, or ""."""
    if found := _PERIOD_AFTER.match(after) or _PERIOD_BEFORE.search(before):
        word = next(group for group in found.groups() if group).casefold()
        return _PERIODS.get(word, word)
    return ""


def is_step(before: str) -> bool:
    """Whether "by" brings the number in, so that a "to" after it leads to a level."""
    return bool(re.search(r"\bby \W?$", before, re.I))


def sign_before(before: str) -> int:
    """The length of the minus sign or word that ends `before`; 0 if there is none."""
    found = _SIGN.search(before)
    return len(found[0]) if found and not _NOT_A_SIGN.search(before) else 0


def scale_after(after: str, *, money: bool) -> tuple[Decimal, int]:
    """The short scale (K, m, bn) that opens `after`, and its length; (1, 0) if there is none.

    A small m is a million behind a currency or before things counted ("2m journeys"), and
    otherwise metres. A small b or t is a scale only behind a currency, as is the L of lakh.
    """
    if money and re.match(r"L\b", after):
        return lex.MAGNITUDES["lakh"], 1
    found = _SHORT_SCALE.match(after) or (_SPACED_LETTER.match(after) if money else None)
    if not found:
        return ONE, 0
    if not (letter := found["letter"]):
        word = found["word"].casefold()
        return (lex.SCALE_ABBREVIATIONS | lex.MAGNITUDES).get(word, ONE), found.end()
    if money or letter in "kKMBT" or (letter == "m" and _COUNTED.match(after, found.end())):
        return lex.SCALE_LETTERS.get(letter.upper(), ONE), found.end()
    return ONE, 0
