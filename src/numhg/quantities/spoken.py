"""Numbers that words or letters stand for whole: "a quarter to eleven", and the IV of "Henry IV"."""

import re
from decimal import Decimal
from itertools import zip_longest

from numhg.quantities import lexicon as lex
from numhg.quantities.lexicon import JOIN, any_of
from numhg.quantities.records import Quantity, Span

_HOURS = {word: n for word, n in lex.CARDINALS.items() if 1 <= n <= 12} | {"noon": 12, "midnight": 12}
_MINUTES = {"five": 5, "ten": 10, "quarter": 15, "twenty": 20, "twenty-five": 25, "half": 30}
_AT_NIGHT = r"(?= ?[ap]\.?m\b| o['’]clock| at night| in the (?:morning|afternoon|evening))"
# "Five to ten" is mostly a range, and "a quarter to two" may be a fall, so "to" needs a time of day.
_CLOCK = re.compile(
    rf"(?:a{JOIN})?(?P<minutes>{any_of(_MINUTES)}){JOIN}(?:past|(?P<to>to)){JOIN}"
    rf"(?P<hour>{any_of(_HOURS)}|1[0-2]|[1-9])\b(?(to)(?:{_AT_NIGHT}|(?<=noon)|(?<=midnight)))",
    re.I | re.A,
)
_LETTERS = {"I": 1, "V": 5, "X": 10, "L": 50}
ROMAN = r"(?=[IVXL]{2})(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?!\w)"
_ROMAN = re.compile(ROMAN)
_NAME_BEFORE = re.compile(r"\b[A-Z][a-z]+ $")


def read_clock(text: str, start: int) -> Quantity | None:
    if not (found := _CLOCK.match(text, start)) or (found["to"] and found["minutes"].lower() == "half"):
        return None
    span = Span(start, found.end(), found[0])
    return Quantity(span, span, Decimal(_hour_and_minute(found)[0]), kind="time")


def clock_digits(words: str) -> str:
    """10:45 for "a quarter to eleven"; "" for what is no time in words."""
    found = _CLOCK.match(words + " at night")
    return "{}:{:02}".format(*_hour_and_minute(found)) if found else ""


def _hour_and_minute(found: re.Match[str]) -> tuple[int, int]:
    hour, minutes = (
        _HOURS.get(found["hour"].lower()) or int(found["hour"]),
        _MINUTES[found["minutes"].lower()],
    )
    return (hour - 1 or 12, 60 - minutes) if found["to"] else (hour, minutes)


def read_roman(text: str, start: int) -> Quantity | None:
    """Two letters or more, after a name or alone. A lone I, V or X is mostly something else."""
    found = _ROMAN.match(text, start)
    if not found or not (found[0] == text or _NAME_BEFORE.search(text[max(0, start - 24) : start])):
        return None
    span = Span(start, found.end(), found[0])
    return Quantity(span, span, Decimal(roman_value(found[0])), kind="name", form="implied")


def roman_value(letters: str) -> int:
    values = [_LETTERS[letter] for letter in letters.upper()]
    return sum(-one if one < after else one for one, after in zip_longest(values, values[1:], fillvalue=0))
