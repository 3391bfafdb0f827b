"""Tie a calculation to its article and to the blank that it fills."""

import re
from collections.abc import Set
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from numhg.derive.execute import execute, is_phrase, operand_date, read_operand
from numhg.derive.tree import ARITHMETIC, Call, Node, Operand, calls, operands, operators_of
from numhg.derive.units import FAHRENHEIT_STEP, FAHRENHEIT_ZERO, UNIT_SIZES
from numhg.quantities import Article, Blank, Quantity, Span
from numhg.quantities import lexicon as lex
from numhg.quantities.dates import month_number, read_dates
from numhg.quantities.spoken import clock_digits

# Numbers that a calculation may use though the article does not state them: one more or fewer,
# per cent, the turn of a century, and the sizes of units.
CONSTANTS: dict[str, Set[int | Decimal]] = {
    "Add": {1, 12, FAHRENHEIT_ZERO},
    "Subtract": {1, FAHRENHEIT_ZERO, 100, 1800, 1900, 2000},
    **dict.fromkeys(("Multiply", "Divide"), frozenset({1, 100, FAHRENHEIT_STEP, *UNIT_SIZES.values()})),
}


@dataclass(frozen=True, slots=True)
class Derivation:
    """A calculation with its `answer`, written as the blank needs it.

    `missing` lists the operands that the article does not have, and `sources` where it has the others.
    """

    calculation: Call
    answer: str
    missing: tuple[str, ...] = ()
    sources: tuple[Quantity, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sources", tuple(o.source for o in operands(self.calculation) if o.source))

    @property
    def evidence(self) -> tuple[Span, ...]:
        """The operands' spans, in the article's order. A date given beside the article has none."""
        return tuple(sorted({q.span for q in self.sources if q.span.text}, key=lambda s: s.start))

    @property
    def verified(self) -> bool:
        return bool(self.evidence) and not self.missing


def resolve(calculation: Call, article: Article, blank: Blank) -> Derivation:
    """Find a calculation's operands in the article, restate it for the blank, and execute it."""
    grounder = _Grounder(article, blank)
    grounded = grounder.ground(calculation)
    restated = _restate(grounded, blank)
    return Derivation(restated, write_answer(restated, blank), tuple(grounder.missing))


def conflicts(quantity: Quantity, blank: Blank) -> bool:
    """Whether a number cannot be what the blank asks for, whatever the words around it."""
    if blank.percent:
        return quantity.kind in ("money", "year", "day", "time")
    if not blank.currency:
        return False
    named = {quantity.currency or blank.currency, blank.currency}
    # A bare $ is whichever dollar the publisher takes for granted.
    same = len(named) == 1 or ("USD" in named and named <= lex.DOLLARS)
    return not same or quantity.kind in ("percent", "day", "time")


def write_answer(calculation: Call, blank: Blank) -> str:
    """What goes in the blank. A name or a time is copied as text, and '09 keeps its zero."""
    first = calculation.args[0]
    copied = first.text if calculation.operator == "Copy" and isinstance(first, Operand) else ""
    if re.fullmatch(r"\d+(?:[/:-]\d+)+|\d{4}–\d\d|0\d+|\d+(?:\.\d+){2,}", copied) and not _is_grouped(copied):
        return copied
    if calculation.operator == "Trans" and (clock := clock_digits(str(first))):
        return clock
    value = execute(calculation)
    if not copied or not re.fullmatch(r"[\d,.]+", copied):
        value = value.normalize()  # only a copy keeps the zero of $2.50
    if blank.signed:
        value = abs(value)
    if blank.short_year and calculation.operator == "Subtract" and value in range(10):
        return f"{value:02f}"
    grouped = abs(value) >= 10_000 or (
        abs(value) >= 1000 and any(re.search(r"\d[,\s]\d{3}(?!\d)", o.text) for o in operands(calculation))
    )
    return f"{value + 0:,f}" if grouped and not re.fullmatch(r"\d+", copied) else f"{value + 0:f}"


def same_answer(one: str, other: str) -> bool:
    """Whether two answers are the same text, apart from thousands commas and outer spaces."""
    return one.strip().replace(",", "") == other.strip().replace(",", "")


def _is_grouped(text: str) -> bool:
    return bool(re.fullmatch(r"\d{1,3}(?:\.\d{3}){2,}", text))


def quote(quantity: Quantity, *, whole: bool = True) -> Node:
    """A quantity as an operand: its whole value, or its figure without the scale."""
    text = quantity.figure.text
    if whole and quantity.scale != 1:
        # "540m" and the "70" of "70-90 million" do not state their value once they stand alone.
        own = read_operand(quantity.span.text)
        stated = own and own.value == quantity.value
        text = quantity.span.text if stated else f"{text} {lex.WORD_OF_SCALE.get(quantity.scale, '')}"
    if quantity.value < 0 and (alone := read_operand(text)) and alone.value > 0:
        text = ("minus " if quantity.spelled else "-") + text
    operand = Operand(" ".join(text.split()), quantity)
    return Call("Trans", (operand,)) if quantity.spelled else operand


def in_scale(node: Node, scale: Decimal) -> Call:
    """A whole value, restated in a blank's scale."""
    if scale in lex.LETTER_OF_SCALE:
        return Call("Paraphrase", (node,), lex.LETTER_OF_SCALE[scale])
    if scale != 1:
        return Call("Divide", (node, Operand(str(scale))))
    return node if isinstance(node, Call) else Call("Copy", (node,))


def publication(article: Article, part: str) -> Quantity | None:
    """The "year", "month" or "date" of publication, at its place in the dateline if it has one."""
    if not (day := article.published):
        return None
    line = article.dateline.text if article.dateline else ""
    span = Span(0, 0, "")
    if (year := line.find(str(day.year))) >= 0:
        start = year if part == "year" else min(year, len(line) - len(line.lstrip(" ([\n\t")))
        span = Span.of(line, start, year + 4)
    if part == "year":
        return Quantity(span, span, Decimal(day.year), kind="year")
    if part == "month":
        return Quantity(span, span, Decimal(day.month), kind="month")
    return Quantity(span, span, Decimal(day.toordinal()), kind="date")


class _Grounder:
    def __init__(self, article: Article, blank: Blank) -> None:
        self.article, self.blank = article, blank
        self.missing: list[str] = []
        self.used: set[Span] = set()
        self.words = set(re.findall(r"\w{4,}", blank.masked.lower()))
        self.dates = [q for part in ("year", "month", "date") if (q := publication(article, part))]
        if article.published:
            self.dates += read_dates(article.text, article.body_start, article.published)

    def ground(self, call: Call) -> Call:
        args = tuple(self.ground(a) if isinstance(a, Call) else self._operand(a, call) for a in call.args)
        return replace(call, args=args)

    def _operand(self, operand: Operand, parent: Call) -> Operand:
        stated = read_operand(operand.text)
        constant = (
            stated
            and re.fullmatch(r"[\d,.]+", operand.text)
            and stated.value in CONSTANTS.get(parent.operator, ())
        )
        matches = self._matches(operand, parent)
        if constant:  # "one" or "1" is an operand only where the article has it to spare
            matches = [
                q
                for q in matches
                if q.span not in self.used and q.form != "implied" and q.scale in (1, self.blank.scale)
            ]
        if not matches:
            in_headline = (
                stated
                and parent.operator in ARITHMETIC
                and any(q.value == stated.value for q in self.blank.others)
            )
            if not constant and not in_headline:
                self.missing.append(operand.text)
            return Operand(operand.text)
        best = max(matches, key=lambda q: self._fit(q, operand))
        self.used.add(best.span)
        return Operand(operand.text, best)

    def _matches(self, operand: Operand, parent: Call) -> list[Quantity]:
        text = operand.text
        if parent.operator == "Span" or (parent.operator == "Add" and is_phrase(text)):
            return self._verbatim(text)
        if day := operand_date(operand):
            return [q for q in self.dates if q.kind == "date" and _same_day(q, day.month, day.day)]
        if month := month_number(text):
            return [q for q in self.dates if q.kind == "month" and q.value == month] or self._verbatim(text)
        if not (stated := read_operand(text)) or (stated.kind in ("name", "time") and not text.isdigit()):
            return self._verbatim(text)
        pool = [*self.article.quantities, *(q for q in self.dates if q.kind == "year")]
        return [
            q
            for q in pool
            if abs(stated.value) in (abs(q.value), abs(q.unscaled))
            or (parent.operator in ("Copy", "Trans") and stated.value * self.blank.scale == q.value)
            or (q.kind in ("name", "time") and text in re.findall(r"\d+", q.span.text))
        ]

    def _verbatim(self, text: str) -> list[Quantity]:
        pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, text.split())) + r"(?!\w)"
        spans = [Span.matched(m) for m in re.compile(pattern, re.I).finditer(self.article.text)]
        return [Quantity(s, s, Decimal(1), kind="name") for s in spans]

    def _fit(self, quantity: Quantity, operand: Operand) -> tuple[bool, bool, bool, int]:
        """Among equal numbers, prefer the one that suits the blank and shares its words."""
        blank, stated = self.blank, read_operand(operand.text)
        scale = quantity.value / stated.value if stated and stated.value else quantity.scale
        near = self.article.text[max(0, quantity.span.start - 60) : quantity.span.end + 60]
        return (
            quantity.span not in self.used,
            abs(scale) == blank.scale_for(quantity),
            bool(quantity.currency) == bool(blank.currency) and (quantity.kind == "percent") == blank.percent,
            len(self.words & set(re.findall(r"\w{4,}", near.lower()))),
        )


def _same_day(quantity: Quantity, month: int, day: int) -> bool:
    found = date.fromordinal(int(quantity.value))
    return (found.month, found.day) == (month, day)


def _restate(call: Call, blank: Blank) -> Call:
    """Add the step that labels leave out: 0.9bn is 900 in "____m", a quarter 25 in "____%"."""
    used = operators_of(call)
    if call.operator in ("Round", "SRound"):
        inner = call.args[0]
        plain = inner if isinstance(inner, Call) else Call("Copy", (inner,))
        restated = _restate(plain, blank)
        return call if restated == plain else replace(call, args=(restated,))
    if call.operator == "Paraphrase":
        exact = used <= {"Paraphrase", "Copy", "Trans", "Add", "Subtract"}
        once = sum(c.operator == "Paraphrase" for c in calls(call)) == 1
        return replace(call, args=(_whole(call.args[0]),)) if exact and once else call
    sources = [o.source for o in operands(call) if o.source]
    if used - {"Copy", "Trans", "Add", "Subtract"} or len(sources) != len(list(operands(call))):
        return call
    if any(q.kind in ("name", "time", "date", "month") for q in sources):
        return call
    if blank.percent and all(q.form == "fraction" for q in sources):
        return Call("Multiply", (_uncopied(call), Operand("100")))
    whole, scale = _whole(call), blank.scale_for(sources[0])
    if blank.unit in lex.YEAR_GROUPS or execute(call) * scale == execute(whole):
        return call
    return in_scale(_uncopied(whole), scale)


def _uncopied(node: Node) -> Node:
    return node.args[0] if isinstance(node, Call) and node.operator == "Copy" else node


def _whole(node: Node) -> Node:
    """The same calculation on its sources' whole values: 0.9 becomes 0.9bn."""
    first = node if isinstance(node, Operand) else node.args[0]
    if isinstance(node, Call) and (node.operator not in ("Copy", "Trans") or isinstance(first, Call)):
        return replace(node, args=tuple(map(_whole, node.args)))
    assert isinstance(first, Operand)
    return quote(first.source) if first.source and abs(execute(first)) != abs(first.source.value) else node
