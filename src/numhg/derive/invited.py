"""Calculations that an article's own wording invites, as against those that its numbers merely allow."""

import re
from itertools import pairwise

from numhg.derive.ground import Derivation
from numhg.derive.pairs import earlier, is_compound, is_dashed, is_part_of
from numhg.derive.tree import ADJUSTERS, calls
from numhg.quantities import Article

_LAST_ITEM = re.compile(
    r"\b(?:and|plus)(?: (?:\w+ed|\w+ing))?(?: (?:another|a further|at least|about))? \W?$"
)


def invitation(derivation: Derivation, article: Article) -> str:
    """What the wording makes of its operands: "list", "change", "score", "part", "compound", "term" or ""."""
    sources = list(dict.fromkeys(derivation.sources))
    if len(sources) < 2 or any(q.kind not in ("count", "money", "percent") for q in sources):
        return ""
    steps = {call.operator for call in calls(derivation.calculation)} - {"Trans", *ADJUSTERS}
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


def _is_list(derivation: Derivation, article: Article) -> bool:
    """As in "120 jobs at one site and 45 at another"."""
    gaps = [article.text[a.end : b.start] for a, b in pairwise(derivation.evidence)]
    close = all(len(gap) < 70 and not re.search(r"[.;] |includ", gap) for gap in gaps)
    return bool(gaps and close and _LAST_ITEM.search(gaps[-1]))
