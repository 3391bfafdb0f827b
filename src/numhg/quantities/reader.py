"""Find every number in a text."""

import re
from dataclasses import replace

from numhg.quantities import context, dates
from numhg.quantities.digits import VULGAR, read_digits
from numhg.quantities.records import Kind, Quantity, Span
from numhg.quantities.spoken import read_roman
from numhg.quantities.words import OPENING_WORDS, read_words

_OPENING = re.compile(rf"(?P<word>[^\W\d_{VULGAR}]+)|[0-9{VULGAR}]|(?<![\w.])\.(?=[0-9])")
_RANGE_JOIN = re.compile(r"%?\s?(?:[-–—]|to|or|(?P<and>and))\s?[$£€¥₹]?", re.I)
_FEET = re.compile(r"['’′] ?|[ -]?(?:foot|feet|ft)[ -]", re.I)
_YEAR = re.compile(r"1\d{3}|20\d\d|2100")
_BELOW_ZERO = re.compile(r"(?:\s?°[CF]?| degrees)? below zero\b")
_COUNT_BEFORE = re.compile(r"\b(?:than|least|nearly|almost|roughly|estimated) $")
# These letters match i and s in a case-blind pattern, yet spell no word of the lexicon.
_LOOKALIKES = str.maketrans("İıſ", "???")
_REACH = 32


def read_quantities(text: str, start: int = 0) -> list[Quantity]:
    """The numbers in `text` from `start` on, in order. Their spans do not overlap."""
    text = text.translate(_LOOKALIKES)
    found: list[Quantity] = []
    end = start
    for opening in _OPENING.finditer(text, start):
        if opening.start() < end:
            continue
        if not opening["word"]:
            quantity: Quantity | None = read_digits(text, opening.start())
        elif opening["word"].lower() in OPENING_WORDS:
            quantity = read_words(text, opening.start())
        else:
            quantity = read_roman(text, opening.start()) if opening["word"].isupper() else None
        if quantity:
            quantity = _describe(text, quantity, end)
            if found and _is_range(text, found[-1], quantity):
                found[-1], quantity = _share(found[-1], quantity)
            elif found and _is_inches(text, found[-1], quantity):
                quantity = replace(quantity, unit="inch", counts_things=False)
            found.append(quantity)
            end = quantity.span.end
    return found


def _describe(text: str, quantity: Quantity, floor: int) -> Quantity:
    """Add the sign, kind, currency, unit and bound. The sign may not reach back past `floor`."""
    if quantity.kind != "count":
        return quantity
    span, value = quantity.span, quantity.value
    before, after = text[max(0, span.start - _REACH) : span.start], text[span.end : span.end + _REACH]
    if (sign := context.sign_before(before)) and span.start - sign >= floor:
        span, value, before = Span.of(text, span.start - sign, span.end), -value, before[:-sign]
    elif below := _BELOW_ZERO.match(after):
        span, value = Span.of(text, span.start, span.end + below.end()), -value
    currency = context.currency_before(before) or context.currency_after(after)
    unit = quantity.unit or ("" if currency else context.unit_after(after))
    kind: Kind = "count"
    if currency:
        kind = "money"
    elif context.percent_after(after):
        kind = "percent"
    elif _YEAR.fullmatch(span.text) and not unit and not _COUNT_BEFORE.search(before):
        kind = "year"
    elif (
        1 <= value <= 31
        and quantity.figure.text.isdigit()
        and (dates.follows_month(before) or dates.precedes_month(after))
    ):
        kind, unit = "day", ""
    bound, period = context.bound_around(before, after), context.period_around(before, after)
    return replace(
        quantity,
        span=span,
        value=value,
        kind=kind,
        currency=currency,
        unit=unit,
        bound=bound,
        period=period,
        counts_things=kind == "count" and not unit and context.things_after(after),
    )


def _is_inches(text: str, feet: Quantity, rest: Quantity) -> bool:
    """As in "7 foot 3" and 7'3"."""
    plain = feet.unit == "foot" and rest.kind == "count" and not rest.unit and rest.value < 12
    return plain and bool(_FEET.fullmatch(text, feet.span.end, rest.span.start))


def _is_range(text: str, low: Quantity, high: Quantity) -> bool:
    join = _RANGE_JOIN.fullmatch(text, low.span.end, high.span.start)
    if not join or not (low.is_amount and high.is_amount):
        return False
    # "Fell 12% to £30m" and "gave $50 to 200 families" join unlike numbers.
    bare_end = low.kind == "money" and high.kind == "count" and (high.scale > 1 or "to" not in join[0])
    if low.kind not in ("count", high.kind) and not bare_end:
        return False
    before = text[max(0, low.span.start - 14) : low.span.start].lower()
    if join["and"] and "between" not in before:
        return False
    if low.scale == 1 and high.scale > 1:
        # "from 500 to 2 million" and "by $8 to $63 million" do not share a scale.
        return low.value < high.unscaled and not context.is_step(before)
    return low.value < high.value


def _share(low: Quantity, high: Quantity) -> tuple[Quantity, Quantity]:
    """In "$70-90 million" both ends are millions of dollars."""
    scale = high.scale if low.scale == 1 else low.scale
    kind = low.kind if high.kind == "count" else high.kind
    currency = low.currency or high.currency
    value = low.value * scale / low.scale
    return (
        replace(low, value=value, scale=scale, kind=kind, currency=currency, unit=high.unit, in_range=True),
        replace(high, kind=kind, currency=currency, in_range=True),
    )
