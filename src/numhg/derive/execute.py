"""Execute a calculation exactly, in Decimal."""

import operator
from collections.abc import Callable
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from functools import lru_cache, reduce

from numhg.derive.tree import NEWSROOM, CalculationError, Call, Node, Operand
from numhg.quantities import Quantity, read_quantities
from numhg.quantities.dates import month_number, parse_date
from numhg.quantities.lexicon import SCALE_LETTERS

_CONTEXT = Context(prec=40, Emax=60, Emin=-60)
# A third is cut off at 28 digits. Dropping the last few again makes three thirds exactly one.
_SETTLED = Context(prec=24, rounding=ROUND_HALF_UP)
_ROUNDING = {"Round": ROUND_HALF_UP, "SRound": ROUND_DOWN}
_ARITHMETIC: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": operator.truediv,
}
_NEWSROOM: dict[str, Callable[..., Decimal]] = {
    "Change": lambda then, now: abs(now - then) / then * 100,
    "Share": lambda part, whole: part / whole * 100,
    "Ratio": operator.truediv,
    "Average": lambda *terms: sum(terms) / len(terms),
}
ANY_YEAR = 2001


def execute(node: Node) -> Decimal:
    """The value of a calculation. Raises CalculationError where it has none."""
    if isinstance(node, Call) and node.worked is not None:
        return node.worked
    try:
        with localcontext(_CONTEXT):
            value = _SETTLED.plus(_value(node))
    except ZeroDivisionError:
        raise CalculationError("it divides by zero") from None
    except DecimalException:
        raise CalculationError("its value is undefined or too large") from None
    if isinstance(node, Call):
        object.__setattr__(node, "worked", value)
    return value


def in_nine_operators(call: Call) -> Call:
    """The same calculation in NumHG's operators."""
    args = tuple(in_nine_operators(arg) if isinstance(arg, Call) else arg for arg in call.args)
    if call.operator not in NEWSROOM:
        return Call(call.operator, args, call.setting)
    if call.operator == "Average":
        return Call("Divide", (Call("Add", args), Operand(str(len(args)))))
    if call.operator == "Change":
        args = Call("Subtract", tuple(sorted(args, key=execute, reverse=True))), args[0]
    ratio = Call("Divide", args)
    return ratio if call.operator == "Ratio" else Call("Multiply", (ratio, Operand("100")))


@lru_cache(maxsize=4096)
def read_operand(text: str) -> Quantity | None:
    """The number that an operand's text states."""
    return next(iter(read_quantities(text)), None)


def operand_date(node: Node) -> date | None:
    """The date that an operand states, if it is one."""
    return parse_date(node.text, ANY_YEAR) if isinstance(node, Operand) and not node.text.isdigit() else None


@lru_cache(maxsize=4096)
def is_phrase(text: str) -> bool:
    """Whether an operand names a thing to count, such as "Jane Doe" or "a 16-year-old boy"."""
    found = read_operand(text)
    if found is None:
        return month_number(text) is None
    return len(text.split()) > 1 and text[found.span.end :].startswith("-year-old")


def _value(node: Node) -> Decimal:
    if isinstance(node, Operand):
        if found := read_operand(node.text):
            return found.value
        if month := month_number(node.text):
            return Decimal(month)
        raise CalculationError(f"{node.text[:40]!r} is not a number")
    if node.operator == "Span":
        return Decimal(1)
    if node.operator in _ARITHMETIC:
        return _arithmetic(node)
    if node.operator in _NEWSROOM:
        return _NEWSROOM[node.operator](*map(_value, node.args))
    value = _value(node.args[0])
    if node.operator == "Paraphrase":
        return value / SCALE_LETTERS[node.setting]
    if node.operator in _ROUNDING:
        return _SETTLED.plus(value).quantize(Decimal(1).scaleb(-int(node.setting)), _ROUNDING[node.operator])
    return value


def _arithmetic(call: Call) -> Decimal:
    if call.operator == "Subtract" and len(call.args) == 2:
        later, earlier = map(operand_date, call.args)
        if later and earlier:
            return Decimal(_days_between(call, later, earlier))
    return reduce(_ARITHMETIC[call.operator], (_term(call.operator, arg) for arg in call.args))


def _days_between(call: Call, later: date, earlier: date) -> int:
    """A date with no year is the nearest such day that keeps the first operand the later one."""
    first, second = (parse_date(str(arg)) for arg in call.args)
    if first and second:
        return (first - second).days
    year = (first or second or later).year
    later, earlier = (parse_date(str(arg), year) or later for arg in call.args)
    return (later - earlier).days % 365


def _term(name: str, node: Node) -> Decimal:
    if isinstance(node, Operand):
        if name == "Add" and is_phrase(node.text):
            return Decimal(1)
        if name in ("Multiply", "Divide") and node.text.endswith(("%", "％")):
            return _value(node) / 100
    return _value(node)
