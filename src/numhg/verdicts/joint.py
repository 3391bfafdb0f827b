"""Numbers that make one claim together: a score, a record, a range, odds, or a rate and its base."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from numhg.derive import Call
from numhg.derive.ground import in_scale, quote
from numhg.derive.pairs import is_dashed
from numhg.derive.tree import is_arithmetic
from numhg.derive.units import rival_units
from numhg.quantities import Article, Quantity
from numhg.quantities.claims import Claim
from numhg.quantities.lexicon import ODDS
from numhg.verdicts import mend
from numhg.verdicts.finding import FLAGGED, Finding

Found = tuple[Claim, Finding]

_PER = re.compile(r"(?: \w+){0,3} per ", re.I)
_TO = re.compile(r"%?(?: \w+)? (?:to|and) \W?")


def together(headline: str, article: Article, findings: list[Found]) -> list[Found]:
    """Each number's own finding, revised by that of the number which it is joined to."""
    revised = list(findings)
    for i in range(1, len(revised)):
        (first, one), (second, other) = revised[i - 1 : i + 1]
        join = headline[first.quantity.span.end : second.quantity.span.start]
        if "name" in (one.verdict, other.verdict):
            continue
        if ODDS.fullmatch(join) or _PER.fullmatch(join):
            one, other = _as_odds(first, one, other)
        elif is_dashed(first.quantity, second.quantity, headline):
            one, other = _as_pair((first, one), (second, other), article)
        revised[i - 1 : i + 1] = (first, one), (second, other)
    return revised


def _as_odds(part: Claim, of_part: Finding, of_whole: Finding) -> tuple[Finding, Finding]:
    """Where 80% bears out the 4 of "4 in 5", it has used the 5. In "1 in 5" it is the 5 that tells."""
    telling = of_whole if part.answer == "1" else of_part
    if not (telling.calculation and is_arithmetic(telling.calculation)):
        return of_part, of_whole
    # The other number is only a base. It is wrong or right with the first, and has no fix of its own.
    base = replace(telling, edits=(), otherwise=telling.otherwise and replace(telling.otherwise, edits=()))
    if part.answer == "1":
        return base if telling.verdict == "supported" else of_part, of_whole
    stated = of_whole.verdict == "supported" and not of_whole.otherwise
    return of_part, of_whole if stated else base


def _as_pair(first: Found, second: Found, article: Article) -> tuple[Finding, Finding]:
    """A score stands or falls whole. Which side won is for the verifier, so either order will do."""
    values = [claim.quantity.value for claim, _ in (first, second)]
    pairs = [
        (a, b)
        for a, b in pairwise(article.quantities)
        if is_dashed(a, b, article.text) or _TO.fullmatch(article.text, a.span.end, b.span.start)
        if a.kind == b.kind == first[0].quantity.kind and a.currency == first[0].quantity.currency
    ]
    pairs += [(b, a) for a, b in pairs]
    if same := next(((a, b) for a, b in pairs if [a.value, b.value] == values), None):
        if rival_units(same[1].measure, second[0].quantity.measure):
            return first[1], second[1]
        return _stated(*first, same[0], same, article), _stated(*second, same[1], same, article)
    if first[1].verdict == second[1].verdict == "supported" and not second[0].blank.measure:
        for a, b in pairs:
            pointed = (a.span,) == first[1].evidence and (
                is_dashed(a, b, article.text) or is_dashed(b, a, article.text)
            )
            if pointed and a.value == values[0] and a.scale == 1 and abs(b.value - values[1]) >= 1:
                edits = (mend.new_figure(second[0], b.figure.text),)
                return first[1], Finding("contradicted", _has((a, b), article), _copy(b), (b.span,), edits)
    # A fix may not make a draw of it.
    return _no_draw(first[1], values[1]), _no_draw(second[1], values[0])


def _stated(
    claim: Claim, found: Finding, q: Quantity, pair: tuple[Quantity, Quantity], article: Article
) -> Finding:
    if found.verdict not in FLAGGED and not found.otherwise:
        return found
    return Finding("supported", _has(pair, article), in_scale(quote(q), claim.blank.scale), (q.span,))


def _no_draw(found: Finding, other: Decimal) -> Finding:
    drawn = any(edit.text == f"{other:,f}" for edit in found.edits)
    return replace(found, edits=()) if drawn else found


def _copy(q: Quantity) -> Call:
    return in_scale(quote(q), Decimal(1))


def _in_order(*pair: Quantity) -> list[Quantity]:
    return sorted(pair, key=lambda q: q.span.start)


def _has(pair: tuple[Quantity, Quantity], article: Article) -> str:
    first, second = _in_order(*pair)
    return f'the article has "{article.text[first.span.start : second.span.end]}"'
