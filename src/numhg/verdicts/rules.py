"""The exact rules: whether a value, its bound and its nature agree with what a headline claims."""

import re
from decimal import Decimal

from numhg.derive import Call, Derivation, Node, execute
from numhg.derive.tree import calls, converts, is_arithmetic, operators_of
from numhg.derive.units import TIMES
from numhg.quantities.claims import Claim
from numhg.quantities.lexicon import BOUNDS, FALLS, MULTIPLES, RISES, any_of
from numhg.quantities.records import Bound
from numhg.verdicts.roles import role

# How far a figure may stand from the exact value, as a share of that value.
_ROUNDED, _CUT, _CUT_TIME, _COARSE = Decimal("0.34"), Decimal("0.17"), Decimal("0.24"), Decimal("0.07")
_ABOUT, _ROOM, _LOOSEST_BOUND = Decimal("0.15"), Decimal("0.14"), 2
FLOORS, CEILINGS = ("over", "at least"), ("under", "at most")
_MOVES_BY = re.compile(
    rf"\b(?:{RISES}|{FALLS})(?: by)?(?: {any_of(BOUNDS)})? ____(?!(?:%| per ?cent) of)", re.I
)
_FALL = re.compile(rf"\b(?:{FALLS}|off|los(?:ses|ing)|contract(?:ion)?|downturn)\b", re.I)


def unrounded(call: Call) -> Call:
    """A calculation without its last rounding."""
    if call.operator not in ("Round", "SRound"):
        return call
    return call.args[0] if isinstance(call.args[0], Call) else Call("Copy", call.args)


def exact_value(claim: Claim, calculation: Call) -> Decimal:
    """A minus sign that the headline has, or puts in words, is not compared."""
    value = execute(calculation)
    if value >= 0:
        return value
    by_so_much = _FALL.search(claim.blank.before) and not re.search(r"\bto \W?$", claim.blank.before, re.I)
    return abs(value) if claim.blank.signed or by_so_much else value


def source_bound(derivation: Derivation) -> Bound | None:
    """The bound on a calculation's value: its operands', where they add up and agree."""
    bounds = {q.bound for q in derivation.sources} - {None}
    if len(bounds) == 1 and not any(c.operator == "Subtract" for c in calls(derivation.calculation)):
        return bounds.pop()
    return "about" if bounds else None


def rounding(claim: Claim, derivation: Derivation) -> Call | None:
    """The calculation, rounded so that it gives the claim's figure; None if no fair rounding does."""
    calculation, figure = derivation.calculation, claim.figure
    if figure is None or any(q.kind in ("name", "time") for q in derivation.sources):
        return calculation if derivation.answer == claim.answer else None
    value = exact_value(claim, calculation)
    if value == figure:
        return calculation
    if abs(figure - value) > abs(value):  # as most are, and no rounding goes so far
        return None
    in_words = claim.is_multiple or claim.quantity.form == "fraction"
    if in_words and not _is_near_enough(claim, figure, value):
        return None
    decade = claim.is_decade
    dated = claim.quantity.kind in ("year", "day") or claim.blank.short_year or claim.blank.ordinal
    if not value or (dated and not decade):
        return None
    whole, _, decimals = claim.answer.replace(",", "").partition(".")
    zeros = 0 if decimals else len(whole) - len(whole.rstrip("0"))
    # 193 may be called 200, but 19 dead are not 20, nor is someone of 78 "80".
    loose = value >= 100 or claim.bound or source_bound(derivation) or claim.is_measure
    inner: Node = calculation.args[0] if calculation.operator == "Copy" else calculation
    drift = abs(figure - value) / abs(value)
    ways = [
        ("Round", len(decimals), _ROUNDED if abs(value) >= 1 or decimals else _CUT),
        # Time is counted in the units that are complete: 60 hours are "2 days".
        ("SRound", len(decimals), _CUT_TIME if claim.blank.unit in TIMES else _CUT),
    ]
    ways += [(name, -n, _COARSE) for n in range(1, zeros + 1) if loose for name in ("Round", "SRound")]
    for operator, places, limit in [("SRound", -1, Decimal(1))] if decade else ways:
        rounded = Call(operator, (inner,), str(places))
        if drift <= limit and abs(places) < 20 and exact_value(claim, rounded) == figure:
            return rounded
    return calculation if in_words else None


def _is_near_enough(claim: Claim, figure: Decimal, value: Decimal) -> bool:
    """ "A third" is fair for 31% and 35%, and "doubles" for 1.9 and 2.3 times."""
    if claim.blank.percent:
        return abs(value - figure) <= min(figure / 8, Decimal(4))
    return figure * Decimal("0.93") <= value < figure + Decimal("0.4")


def bound_holds(claim: Claim, derivation: Derivation) -> bool:
    """Whether "over", "nearly" or the like is true of the value, and still tells the reader its size."""
    figure, value, given = claim.figure, exact_value(claim, derivation.calculation), source_bound(derivation)
    if not claim.bound or figure is None:
        return False
    if value == figure:
        if given is None:
            return not _excludes_its_figure(claim)
        return given == "about" or claim.bound == "about" or (given in FLOORS) == (claim.bound in FLOORS)
    if value <= 0 or figure <= 0:
        return value > figure if claim.bound in FLOORS else claim.bound in CEILINGS and value < figure
    if claim.bound in FLOORS:
        return figure < value < figure * _LOOSEST_BOUND and given not in CEILINGS
    if claim.bound in CEILINGS:
        return value < figure < value * _LOOSEST_BOUND and given not in FLOORS
    near = abs(figure - value) <= _ABOUT * max(figure, value) or rounding(claim, derivation) is not None
    return near and (claim.bound == "about" or value < figure)


def _excludes_its_figure(claim: Claim) -> bool:
    """ "Below 2.8%" is false of 2.8%. But a round figure may be a mark, and a bare "over" a preposition."""
    digits, words = claim.answer.replace(",", "").replace(".", ""), claim.bound_span
    plain = words and (
        words.text.lower() not in ("over", "under") or role(claim.blank.before, claim.blank.after)
    )
    return bool(plain) and claim.bound in ("over", "under") and len(digits) > 1 and digits[-1] not in "05"


def allows(claim: Claim, derivation: Derivation) -> bool:
    """Whether the article's own hedge leaves room for the claim: "nearly 280" does not rule out 278."""
    figure, given = claim.figure, source_bound(derivation)
    if not given or figure is None or derivation.sources[0].kind in ("name", "time"):
        return False
    value = exact_value(claim, derivation.calculation)
    side = given == "about" or (figure > value) == (given in FLOORS)
    return side and figure != value and abs(figure - value) < _ROOM * abs(value)


def agrees(claim: Claim, derivation: Derivation) -> bool:
    return bound_holds(claim, derivation) if claim.bound else rounding(claim, derivation) is not None


def could_mean(claim: Claim, derivation: Derivation) -> bool:
    """Whether a multiple or a fraction in words could be this. Any "two" does not bear out "Doubles"."""
    first, worked = derivation.sources[0], converts(derivation.calculation)
    if claim.blank.unit == "time" and claim.is_multiple:
        return worked or (
            not is_arithmetic(derivation.calculation)
            and (first.unit == "time" or first.span.text.lower() in MULTIPLES)
        )
    if claim.quantity.form == "fraction" and not worked:
        return all(q.kind == "percent" for q in derivation.sources)
    return True


def is_like(claim: Claim, derivation: Derivation) -> bool:
    """Whether it is the claim's own kind of number, and so could stand in its place."""
    q, blank, first = claim.quantity, claim.blank, derivation.sources[0]
    if q.kind == "year" or blank.short_year:
        return bool(re.fullmatch(r"\d\d" if blank.short_year else r"[12]\d{3}", derivation.answer))
    if is_arithmetic(derivation.calculation):
        # A year and a length of time make another year; two dates make a length of time.
        dated = first.kind == "year" and sum(s.kind == "year" for s in derivation.sources) == 1
        return q.kind not in ("time", "day") and (not dated or claim.is_decade or bool(blank.ordinal))
    if claim.is_decade and first.kind == "year":
        return True
    if first.form == "fraction" or (first.form == "ordinal" and q.kind == "count" and q.measure):
        return False
    # A bare number may be money in a currency that the reader does not know, or a share in a poll.
    bare = q.kind == "count" and not q.unit and not q.counts_things and first.kind in ("money", "percent")
    return first.kind == q.kind or (bare and not role(blank.before, blank.after)) or first.unit == "pound"


def mismatch(claim: Claim, derivation: Derivation) -> str:
    """Why a calculation gives another kind of number than the claim's, whatever its value; or ""."""
    blank, sources = claim.blank, derivation.sources
    operators = operators_of(derivation.calculation)
    rescaled, first = converts(derivation.calculation), sources[0]
    gap = (
        "Subtract" in operators
        and not rescaled
        and len(sources) == 2
        and all(q.kind == "percent" for q in sources)
    )
    points = gap or (first.unit == "percentage point" and not rescaled)
    if blank.percent and points:
        return "that is in percentage points, not percent"
    is_share = "Share" in operators or (operators >= {"Divide", "Multiply"} and "Subtract" not in operators)
    if blank.percent and is_share and len(sources) == 2 and _MOVES_BY.search(blank.masked):
        return "that is a share, not a change"
    if blank.unit == "percentage point" and not points and first.unit != "point":
        return "that is not in percentage points"
    if blank.currency not in ("", "GBP") and first.unit == "pound":
        return "that is in pounds"
    counts = claim.quantity.counts_things or role(blank.before, blank.after)
    if first.kind == "percent" and not rescaled and (claim.is_odds or (counts and not blank.measure)):
        return "that is a percentage"
    # "2000 homes" is read as a year, and is still right for "2,000 Homes".
    dated = first.kind == "day" or (first.kind == "year" and first.value != claim.quantity.value)
    wants_year = claim.quantity.kind == "year" or blank.short_year
    if dated and len(sources) == 1 and not wants_year and (counts or blank.measure):
        return "that is a date"
    if (
        blank.signed
        and blank.unit in ("degree", "celsius", "fahrenheit")
        and execute(derivation.calculation) > 0
    ):
        return "that is above zero"
    periods = {q.period for q in sources} - {""}
    if blank.period and not rescaled and periods and blank.period not in periods:
        period = periods.pop()
        return "that is the total" if period == "total" else f"that is the amount for each {period}"
    return ""


def is_guesswork(derivation: Derivation) -> bool:
    """One more or one fewer than a stated count: the article's numbers alone do not bear that out."""
    call, sources = derivation.calculation, derivation.sources
    return (
        is_arithmetic(call) and str(call.args[-1]) == "1" and len(sources) == 1 and sources[0].kind == "count"
    )
