"""Candidate calculations on parts and wholes: shares, odds, rates and averages."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from numhg.derive.building import (
    HUNDRED,
    NEIGHBOURS,
    ONE,
    amounts_of,
    call_of,
    rounded,
    roundings,
)
from numhg.derive.ground import in_scale, quote
from numhg.derive.pairs import NEAR, compared, is_part_of
from numhg.derive.tree import Call, Operand
from numhg.quantities import Article, Blank, Quantity
from numhg.quantities.lexicon import ODDS

_EACH = re.compile(r"\b(?:per|each|apiece|average[sd]?|an? (?:head|person|game|match|share|\w+er))\b", re.I)
_APIECE = re.compile(r"[^.,;\d]{0,25}?\b(?:each|apiece)\b(?! (?:year|month|week|day))")
_OF_THEM = re.compile(r"(?:%| per ?cent)? of (?:them|those|these|whom|which|that)\b")
_PER = re.compile(r"(?: [^\W\d]+){0,3} per (1,?000|10,?000|100,?000)\b", re.I)
_MOST_AVERAGED = 6
_AVERAGES = re.compile(r"\baverage[sd] \W?$", re.I)
_AVERAGE = re.compile(r"\baverag", re.I)


def shares(article: Article, blank: Blank) -> Iterator[Call]:
    """Per cent from fractions and parts; and "1 in ____" or "____ in 5" from any of those."""
    of = next(
        (q for q in blank.others if re.match(rf"{ODDS.pattern}{re.escape(q.span.text)}", blank.after, re.I)),
        None,
    )
    one_in = re.search(rf"\b(?:1|one){ODDS.pattern}$", blank.before, re.I)
    if not (blank.percent or one_in or of):
        return
    for q in amounts_of(article):
        if q.value <= 0 or (q.form != "fraction" and not (q.kind == "percent" and q.value < 100)):
            continue
        unity = ONE if q.form == "fraction" else HUNDRED
        if blank.percent:
            share = (
                call_of("Multiply", quote(q), HUNDRED)
                if unity is ONE
                else call_of("Subtract", HUNDRED, quote(q))
            )
            yield from roundings(share, coarse=False)
        elif one_in:
            yield Call("Round", (call_of("Divide", unity, quote(q)),), "0")
        elif of:
            part = call_of("Multiply", quote(q), Operand(f"{of.value:f}"))
            yield Call("Round", (part if unity is ONE else call_of("Divide", part, HUNDRED),), "0")
    for low, high, stated in _parts(article):
        if blank.percent:
            yield from rounded(call_of("Share", quote(low), quote(high)), finely=stated)
        elif one_in:
            yield from rounded(call_of("Ratio", quote(high), quote(low)))
        elif of:
            times = Operand(f"{of.value:f}")
            yield from rounded(call_of("Multiply", call_of("Divide", quote(low), quote(high)), times))


def _parts(article: Article) -> Iterator[tuple[Quantity, Quantity, bool]]:
    """Each part and its whole, and whether the article joins them as such: "12 of the 40"."""
    for part, whole in pairwise(amounts_of(article)):
        alike = part.kind == whole.kind and part.form != "implied"  # unlike "tripled in ten years"
        if alike and is_part_of(part, whole, article) and 0 < part.value < whole.value:
            yield part, whole, True
    for one, other, _ in compared(article):
        if one.kind != "percent":
            low, high = sorted((one, other), key=lambda q: q.value)
            yield low, high, False


def rates(article: Article, blank: Blank) -> Iterator[Call]:
    """What a share or a sum for each comes to; and, where the headline asks, an amount for each or a mean."""
    if blank.percent or blank.ordinal:
        return
    amounts = [q for q in amounts_of(article) if q.value > 0]
    wanted = [
        q
        for q in amounts
        if (q.kind, q.form) == ("money" if blank.currency else "count", "cardinal")
        and q.unit in ("", blank.unit)
    ]
    for share, whole in _shares_of_wholes(amounts, article):
        if whole in wanted:
            part = call_of("Multiply", quote(whole), quote(share))
            part = call_of("Divide", part, HUNDRED) if share.kind == "percent" else part
            yield from roundings(in_scale(part, blank.scale), coarse=False)
    for total in _totals(wanted, amounts, article) if blank.currency else ():
        yield from roundings(in_scale(total, blank.scale), coarse=False)
    if _EACH.search(blank.masked):
        for rate in _for_each(amounts, set(wanted), _PER.match(blank.after)):
            yield from rounded(in_scale(rate, blank.scale), finely=True)
    if _AVERAGE.search(blank.masked):
        for _, sentence in groupby(wanted, lambda q: article.sentence_at(q.span.start)):
            run = list(sentence)[:_MOST_AVERAGED]
            for terms in (
                run[start:end] for start in range(len(run)) for end in range(start + 2, len(run) + 1)
            ):
                yield from rounded(in_scale(call_of("Average", *map(quote, terms)), blank.scale), finely=True)


def needs_a_rate(article: Article, blank: Blank) -> bool:
    """Whether the blank is so many "per 100,000", or what someone "averages", and the article states none."""
    if per := _PER.match(blank.after):
        return all(q.value != int(per[1].replace(",", "")) for q in article.quantities)
    stated = (
        _EACH.search(article.text)
        or _AVERAGE.search(article.text)
        or any(q.period for q in article.quantities)
    )
    return bool(_AVERAGES.search(blank.before)) and not stated


def _shares_of_wholes(amounts: list[Quantity], article: Article) -> Iterator[tuple[Quantity, Quantity]]:
    """As in "80% of the 500", and in "500 came, and 80% of them"."""
    for i, share in enumerate(amounts):
        if share.kind == "percent" or share.form == "fraction":
            yield from ((share, q) for q in amounts[i + 1 : i + 2] if is_part_of(share, q, article))
            if _OF_THEM.match(article.text, share.span.end):
                yield from ((share, q) for q in amounts[max(0, i - NEIGHBOURS) : i] if q.value > 2)


def _totals(sums: list[Quantity], amounts: list[Quantity], article: Article) -> Iterator[Call]:
    """What "$10 million apiece" comes to, for each of the first few small counts."""
    counts = {
        q.value: q
        for q in reversed(amounts)
        if q.kind == "count" and not q.unit and q.form != "ordinal" and q.value in range(2, 100)
    }
    heads = sorted(counts.values(), key=lambda q: q.span.start)[:NEIGHBOURS]
    for each in sums:
        if _APIECE.match(article.text, each.span.end):
            yield from (call_of("Multiply", quote(each), quote(q)) for q in heads)


def _for_each(amounts: list[Quantity], totals: set[Quantity], per: re.Match[str] | None) -> Iterator[Call]:
    for i, total in enumerate(amounts):
        for heads in amounts[max(0, i - NEIGHBOURS) : i + NEIGHBOURS + 1] if total in totals else ():
            counted = (heads.kind, heads.form, heads.unit) == ("count", "cardinal", "") and heads.value > 1
            if heads is total or not counted or abs(heads.span.start - total.span.start) > NEAR:
                continue
            rate = call_of("Divide", quote(total), quote(heads))
            if per and total.value < heads.value:
                yield call_of("Multiply", rate, Operand(per[1].replace(",", "")))
            elif not per and total.value > heads.value:
                yield rate
