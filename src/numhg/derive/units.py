"""Units of one kind, and the factors between them."""

from decimal import Decimal

# (larger unit, smaller unit): how many of the smaller make the larger
UNIT_SIZES = {
    (larger, smaller): Decimal(size)
    for larger, smaller, size in map(
        str.split,
        """minute second 60, hour minute 60, day hour 24, week day 7, month day 30, year day 365,
        year week 52, year month 12, decade year 10, century year 100, foot inch 12, yard foot 3,
        mile foot 5280, kilometre metre 1000, mile kilometre 1.609, metre foot 3.281, metre yard 1.094,
        pound ounce 16, ton pound 2000, tonne kilogram 1000, kilogram pound 2.205, tonne ton 1.102,
        hectare acre 2.471, month week 4.345, centimetre millimetre 10, metre centimetre 100,
        inch centimetre 2.54, inch millimetre 25.4, kilogram gram 1000, ounce gram 28.35, gallon litre 3.785,
        mph kph 1.609, money cent 100""".split(","),
    )
} | {(name, "basis point"): Decimal(100) for name in ("point", "percent", "percentage point")}
FAHRENHEIT_STEP, FAHRENHEIT_ZERO = Decimal("1.8"), 32
TIMES = {"second", "minute", "hour", "day", "week", "month", "year"}
_KINDS = [
    TIMES,
    {"millimetre", "centimetre", "inch", "foot", "yard", "mile", "metre", "kilometre"},
    {"gram", "ounce", "pound", "kilogram", "ton", "tonne"},
    {"acre", "hectare"},
    {"litre", "gallon"},
    {"mph", "kph"},
    {"celsius", "fahrenheit"},
    {"money", "cent"},
    {"percent", "basis point"},
    {"percentage point", "basis point"},
]


def rival_units(one: str, other: str) -> bool:
    """Whether two units measure the same thing differently. Publishers mix tons and tonnes."""
    pair = {one, other}
    return len(pair) == 2 and pair != {"ton", "tonne"} and any(pair <= kind for kind in _KINDS)


def is_time_or_length(unit: str) -> bool:
    return any(unit in kind for kind in _KINDS[:2])
