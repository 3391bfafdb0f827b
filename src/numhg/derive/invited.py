"""Calculations that an article's own wording invites, as against those that its numbers merely allow."""

import re
from itertools import pairwise

from numhg.derive.ground import Derivation
from numhg.derive.pairs import earlier, is_compound, is_dashed, is_part_of
from numhg.derive.tree import ADJUSTERS, operators_of
from numhg.derive.units import TIMES
from numhg.quantities import Article, Blank, read_quantities

_LAST_ITEM = re.compile(
    r"\b(?:and|plus)(?: (?:\w+ed|\w+ing))?(?: (?:another|a further|at least|about))? \W?$"
)
_OTHERS = re.compile(r" others?\b", re.I)
# The others of "a man died and 22 others were hurt" are not of his kind.
_ONE_AND = re.compile(r"[a-z](?<!ed)(?<!dead),? (?:and|or) (?:at least )?$")
_LAST_YEAR, _NEXT_YEAR = (
    re.compile(rf"\b{word} (?:year|spring|summer|fall|autumn|winter)\b", re.I) for word in ("last", "next")
)


def invitation(derivation: Derivation, article: Article) -> str:
    """What the wording makes of its operands: "list", "change", "score", "part", "compound", "term" or ""."""
    sources = list(dict.fromkeys(derivation.sources))
    if len(sources) < 2 or any(not q.is_amount for q in sources):
        return ""
    steps = operators_of(derivation.calculation) - {"Trans", *ADJUSTERS}
    if steps == {"Add"}:
        return "list" * _is_list(derivation, article)
    if steps == {"Multiply"} and sources[0].period and sources[0].period == sources[1].unit:
        return "term"  # "$15 million a year" for "three years"
    first, second = sorted(sources, key=lambda q: q.span.start)[:2]
    if is_compound(first, second, article.text):
        return "compound"
    if is_part_of(first, second, article):
        return "part" * ("Change" not in steps)
    if is_dashed(first, second, article.text):
        return "score" * (steps == {"Subtract"} and first.kind == "count")
    if len(derivation.sources) > 2:  # a step, and the level that it reached
        return "change"
    compares = steps & {"Change", "Ratio", "Subtract"} and second.measure in (first.measure, "")
    then = earlier(first, second, article) if compares else None
    return "change" * bool(then and ("Change" not in steps or then == sources[0]))


def is_invited(derivation: Derivation, article: Article) -> bool:
    return bool(invitation(derivation, article))


def invites_one_more_or_fewer(derivation: Derivation, article: Article, blank: Blank) -> bool:
    """Whether it adds or takes away a 1 that is there in words.

    "Ohio and 16 other states" are 17, "almost 70 years" are 69, and "last year" is this one less 1. In a
    headline, "Mayor, ____ Others" leaves one out, and "After 3 Fires, a ____th" adds one.
    """
    call, sources = derivation.calculation, derivation.sources
    if call.operator not in ("Add", "Subtract") or str(call.args[-1]) != "1" or len(sources) != 1:
        return False
    q, adds = sources[0], call.operator == "Add"
    if q.kind == "year":
        return bool((_NEXT_YEAR if adds else _LAST_YEAR).search(article.text))
    if not adds:
        return (q.bound == "nearly" and q.unit in TIMES) or bool(_OTHERS.match(blank.after))
    if (blank.ordinal or blank.before.endswith("No. ")) and any(n.value == q.value for n in blank.others):
        return True
    before = article.text[max(0, q.span.start - 40) : q.span.start]
    uncounted = _ONE_AND.search(before) and not read_quantities(before)
    return bool(uncounted and _OTHERS.match(article.text, q.span.end))


def _is_list(derivation: Derivation, article: Article) -> bool:
    """As in "120 jobs at one site and 45 at another"."""
    gaps = [article.text[a.end : b.start] for a, b in pairwise(derivation.evidence)]
    close = all(len(gap) < 70 and not re.search(r"[.;] |includ", gap) for gap in gaps)
    return bool(gaps and close and _LAST_ITEM.search(gaps[-1]))
