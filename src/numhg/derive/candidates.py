"""Enumerate the derivations that an article allows for a blank.

Arithmetic joins only like numbers that stand near each other. That keeps the list in step with
the article's length, and keeps unrelated numbers from "deriving" whatever is asked.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain, pairwise

from numhg.derive.building import HUNDRED, NEIGHBOURS, ONE, amounts_of, call_of, roundings, with_neighbours
from numhg.derive.families.changes import changes
from numhg.derive.families.elapsed import from_dates
from numhg.derive.families.parts import needs_a_rate, rates, shares
from numhg.derive.ground import Derivation, conflicts, in_scale, quote, write_answer
from numhg.derive.pairs import compounds
from numhg.derive.tree import CalculationError, Call, Node, Operand, converts
from numhg.derive.units import FAHRENHEIT_STEP, FAHRENHEIT_ZERO, UNIT_SIZES, is_time_or_length, rival_units
from numhg.quantities import Article, Blank, Quantity, Span
from numhg.quantities.lexicon import YEAR_GROUPS

_NAME = r"[A-Z][\w'’-]{1,20}(?: [A-Z][\w'’-]{1,20}){0,2}"
_LIST = re.compile(rf"\b{_NAME}(?:, (?:\d\d?, )?{_NAME}){{0,8}}(?:, \d\d?)?,? and {_NAME}")
_AN_AGE = re.compile(r"\b(?i:(?:dead|die[sd]?) at|aged?) ____(?![ -]?\w)|^[^,]*\b[A-Z][^\s\d,]*, ____, ")
_TOP = re.compile(r"\b(?:the top(?= of| spot)|top(?:s|ped)(?= the))")


def enumerate_derivations(article: Article, blank: Blank) -> list[Derivation]:
    """Every derivation worth weighing, each grounded in the article. Several may give one answer."""
    if needs_a_rate(article, blank):
        return _grounded(rates(article, blank), blank)
    families = (_stated, _converted, _periodic, _neighbouring, _combined, shares, from_dates, _counted)
    more = (changes, rates, _compounded)
    return _grounded(chain.from_iterable(family(article, blank) for family in families + more), blank)


def restatements(quantity: Quantity, article: Article, blank: Blank) -> list[Derivation]:
    """The derivations that only put one of the article's numbers in the blank's form."""
    alone = replace(article, quantities=(quantity,))
    return _grounded((shares if quantity.form == "fraction" else _stated)(alone, blank), blank)


def _grounded(calculations: Iterable[Call], blank: Blank) -> list[Derivation]:
    found: dict[tuple[str, str, tuple[Span, ...]], Derivation] = {}
    for calculation in calculations:
        try:
            derivation = Derivation(calculation, write_answer(calculation, blank))
        except CalculationError:
            continue
        if _suits(derivation, blank):
            found.setdefault((derivation.answer, _arithmetic(calculation), derivation.evidence), derivation)
    return list(found.values())


def _arithmetic(call: Call) -> str:
    inner = call.args[0]
    return (
        _arithmetic(inner)
        if call.setting and isinstance(inner, Call)
        else call.operator * (len(call.args) > 1)
    )


def _suits(derivation: Derivation, blank: Blank) -> bool:
    answer, sources = derivation.answer, derivation.sources
    if len(sources) == 1 and conflicts(sources[0], blank):
        return False
    if any(
        rival_units(q.measure, blank.measure) or (q.counts_things and is_time_or_length(blank.unit))
        for q in sources
    ) and not converts(derivation.calculation):
        return False
    if any(blank.currency and q.currency and conflicts(q, blank) for q in sources):
        return False
    if sources[0].kind == "year" and len(answer) > 3 and _AN_AGE.search(blank.masked):
        return False
    if "." in answer and (blank.ordinal or re.match(r"[,\s]000|\.\d", blank.after)):
        return False
    if derivation.calculation.operator == "Copy":
        return len(answer) <= 20
    whole, _, decimals = answer.replace(",", "").partition(".")
    if len(decimals) > 3 or len(whole) > (4 if blank.scale > 1 else 13):
        return False
    if whole.lstrip("-") == "0" and decimals[:1] in ("", "0") and derivation.calculation.operator != "Trans":
        return blank.percent and bool(decimals)
    return True


def _stated(article: Article, blank: Blank) -> Iterator[Call]:
    """Numbers as the article states them: copied, put in digits, restated in scale, rounded."""
    for q in article.quantities:
        if q.kind in ("name", "time") and q.spelled:
            yield from [call_of("Trans", Operand(q.span.text, q))] * (blank.scale == 1 and not blank.measure)
            continue
        if q.kind in ("name", "time"):
            whole = q.kind == "name" and q.span.text.count(".") == 1  # the 2.5 of PM2.5
            pieces = [q.span.text, *([] if whole else re.findall(r"\d+", q.span.text))]
            yield from (call_of("Copy", Operand(piece, q)) for piece in pieces if blank.scale == 1)
            continue
        if q.form == "fraction" and blank.percent:
            continue
        scale = blank.scale_for(q)
        if q.scale == scale or (
            q.unit == "year" and blank.unit in YEAR_GROUPS and YEAR_GROUPS[blank.unit] == q.scale
        ):
            figure = in_scale(quote(q, whole=False), Decimal(1))
            exact = q.kind in ("year", "day") or q.form == "ordinal"
            yield from [figure] if exact else roundings(figure)
        elif q.kind != "day" and abs(q.value) * 10 >= scale:
            yield from roundings(in_scale(quote(q), scale))
        if q.kind == "year" and blank.scale == 1:
            yield from _short_year(quote(q), q, blank)
            if re.match(r"['’]?s\b", blank.after) and q.value % 10:
                yield Call("SRound", (quote(q),), "-1")
                yield from _short_year(Call("SRound", (quote(q),), "-1"), q, blank)
            if blank.ordinal and "centur" in blank.after.lower():
                yield call_of("Add", Call("SRound", (call_of("Divide", quote(q), HUNDRED),), "0"), ONE)


def _short_year(year: Node, source: Quantity, blank: Blank) -> Iterator[Call]:
    if (
        blank.short_year or re.match(r"['’]?s\b", blank.after) or re.search(r"\d[-–]$", blank.before)
    ) and source.value >= 1800:
        yield call_of("Subtract", year, Operand(str(min(source.value // 100 * 100, 2000))))


def _converted(article: Article, blank: Blank) -> Iterator[Call]:
    """Numbers in another unit than the blank's: 72 hours for "____ Days"."""
    for q in amounts_of(article):
        step, zero = Operand(str(FAHRENHEIT_STEP)), Operand(str(FAHRENHEIT_ZERO))
        if (units := (q.measure, blank.measure)) == ("celsius", "fahrenheit"):
            yield from roundings(call_of("Add", call_of("Multiply", quote(q), step), zero), coarse=False)
        elif units == ("fahrenheit", "celsius"):
            yield from roundings(call_of("Divide", call_of("Subtract", quote(q), zero), step), coarse=False)
        for operator, pair in (("Multiply", units), ("Divide", units[::-1])):
            if size := UNIT_SIZES.get(pair):
                yield from roundings(
                    in_scale(call_of(operator, quote(q), Operand(str(size))), blank.scale), coarse=False
                )


def _compounded(article: Article, blank: Blank) -> Iterator[Call]:
    """Two numbers as one: 135 minutes, or 2.25 hours, for "2 hours 15 minutes"."""
    for major, minor in compounds(article):
        size = Operand(str(UNIT_SIZES[major.unit, minor.unit]))
        whole = call_of("Trans", Operand(major.span.text, major)) if major.form == "implied" else quote(major)
        if blank.unit == minor.unit:
            yield call_of("Add", call_of("Multiply", whole, size), quote(minor))
        elif blank.unit == major.unit != "foot":  # 7 foot 3 would round to 7.3 feet
            yield from roundings(call_of("Add", whole, call_of("Divide", quote(minor), size)), coarse=False)


def _periodic(article: Article, blank: Blank) -> Iterator[Call]:
    """Amounts over another period: $60 million in 10 years for "$____M a Year", and the reverse."""
    amounts = amounts_of(article)
    for i, q in enumerate(amounts):
        if q.kind != ("money" if blank.currency else "count") or q.period == blank.period:
            continue
        recurs = q.period not in ("", "total")
        operator, unit = ("Multiply", q.period) if recurs else ("Divide", blank.period)
        near = amounts[max(0, i - NEIGHBOURS) : i + NEIGHBOURS + 1]
        ways = [
            call_of(operator, quote(q), quote(length))
            for length in near
            if unit and length.unit == unit != q.unit and length.value > 1
        ]
        if recurs and blank.period not in ("", "total"):
            ways = [
                call_of(operator, quote(q), Operand(str(size)))
                for operator, units in (("Multiply", (blank.period, unit)), ("Divide", (unit, blank.period)))
                if (size := UNIT_SIZES.get(units))
            ]
        for way in ways:
            yield from roundings(in_scale(way, blank.scale), coarse=False)


def _neighbouring(article: Article, blank: Blank) -> Iterator[Call]:
    """One more or one fewer: the gunman among the dead, the next in a series."""
    if blank.scale > 1 or blank.currency or blank.percent:
        return
    for q in article.quantities:
        if q.kind == "count" and q.form in ("cardinal", "ordinal") and q.value in range(1, 200):
            yield call_of("Add", quote(q), ONE)
            yield call_of("Subtract", quote(q), ONE)


def _in_blank_scale(operator: str, terms: list[Quantity], blank: Blank) -> Call:
    if all(q.scale == blank.scale for q in terms):
        return call_of(operator, *(quote(q, whole=False) for q in terms))
    return in_scale(call_of(operator, *map(quote, terms)), blank.scale)


def _combined(article: Article, blank: Blank) -> Iterator[Call]:
    """Sums, differences and products."""
    amounts = [q for q in amounts_of(article) if q.form != "fraction" and q.value > 0]
    wanted = "money" if blank.currency else "percent" if blank.percent or "point" in blank.unit else "count"
    like = [
        q
        for q in amounts
        if q.kind in (wanted, "count" if blank.unit else wanted)
        and q.value * 100 >= blank.scale
        and (q.scale < 1000 or blank.scale > 1 or blank.currency)
        and q.unit in (blank.unit, "")
        and (q.form != "implied" or q.value == 2)
    ]
    for first, rest in with_neighbours(like):
        for second in rest:
            if not (first.in_range and second.in_range):  # the ends of a range make no total
                yield from roundings(_in_blank_scale("Add", [first, second], blank), coarse=False)
            ordered = sorted((first, second), key=lambda q: -q.value)
            yield from roundings(_in_blank_scale("Subtract", ordered, blank), coarse=False)
        for count in (2, 3):
            run = [first, *rest[:count]]
            if len(run) > count and run[-1].span.start - first.span.start < 300:
                yield from roundings(_in_blank_scale("Add", run, blank), coarse=False)
    if blank.currency or blank.scale > 1:
        for first, second in pairwise(amounts):
            near = article.sentence_at(first.span.start) == article.sentence_at(second.span.start)
            kinds = sorted((first.kind, second.kind))
            if (
                near
                and kinds == ["count", "money" if blank.currency else "count"]
                and 1 < min(first.value, second.value) < 1000
            ):
                yield from roundings(
                    in_scale(call_of("Multiply", quote(first), quote(second)), blank.scale), coarse=False
                )


def _counted(article: Article, blank: Blank) -> Iterator[Call]:
    """What is counted without a number: "Ohio, Iowa and Utah" for "____ States", "the top" for "No. ____"."""
    if blank.scale > 1 or blank.currency or blank.percent or blank.unit or blank.ordinal:
        return
    if blank.before.endswith("No. ") and (top := _TOP.search(article.text, article.body_start)):
        yield _one(top)
    for listed in _LIST.finditer(article.text, article.body_start):
        yield call_of("Add", *map(_one, re.compile(_NAME).finditer(article.text, *listed.span())))


def _one(found: re.Match[str]) -> Call:
    span = Span.matched(found)
    return call_of("Span", Operand(span.text, Quantity(span, span, Decimal(1), kind="name")))
