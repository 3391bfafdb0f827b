"""What an article's wording says of two numbers together: which is the earlier, and what they make."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from numhg.derive.building import amounts_of, with_neighbours
from numhg.derive.units import UNIT_SIZES
from numhg.quantities import Article, Quantity
from numhg.quantities import lexicon as lex

NEAR = 400  # characters between two numbers that may still be compared

_HEDGE = (
    rf"(?:(?:{lex.any_of(lex.BOUNDS)}|an?|the|its|just|only|revised|record|high of|low of|peak of) ){{0,3}}"
)
_LAST = r"last (?:year|month|quarter|week|season)"
_SIGN = rf"(?:{lex.any_of(lex.CURRENCY_MARKS)} ?)?$"
_THEN_BEFORE = re.compile(
    r"\b(?:from|compared (?:with|to)|versus|vs\.?|against|instead of|previous(?:ly)?|earlier|original(?:ly)?"
    rf"|current(?:ly)?|{_LAST}['’]s)"
    rf"(?: (?:\w+ ){{0,3}}(?:of|was|at))? {_HEDGE}{_SIGN}",
    re.I,
)
_NOW_BEFORE = re.compile(rf"\b(?:to|now(?: \w+){{0,2}}) {_HEDGE}{_SIGN}", re.I)
_THEN_AFTER = re.compile(
    rf"[^.;,\d]{{0,30}}?\b(?:earlier|ago|before|previous(?:ly)?|prior|{_LAST})\b",
    re.I,
)
_YEAR_AFTER = re.compile(r"[^.;,\d]{0,25}?\b(?:in|for) ((?:19|20)\d\d)\b")
_OF = re.compile(r"(?:%| per ?cent)? of (?:\w+['’]?s? ){0,3}\W?")
_DASH = re.compile(r"[-–]|-to-")
_TO = re.compile(rf"(?: [a-z]+){{0,2}},? to {_HEDGE}{_SIGN}")
_BETWEEN_PARTS = re.compile(r"['’′]|[ -]?[a-z]*,?(?:[ -]and)?[ -]?")
_MOVED = re.compile(rf"\b(?:(?P<up>{lex.RISES})|{lex.FALLS})\b[^.;\d]{{0,60}}$", re.I)
_WAY = re.compile(rf"\b(?:(?P<up>{lex.RISES})|{lex.FALLS})\b", re.I)
_MORE = re.compile(
    rf"\S* (?:points? )?(?:(?P<up>more|higher|extra|{lex.RISES})|less|fewer|lower|{lex.FALLS})\b", re.I
)
_RESULT_BEFORE = re.compile(rf"\b(loss|profit) of {_SIGN}")
_RESULT_AFTER = re.compile(r"(?: net)? (loss|profit)\b")
_LEAD = re.compile(rf"\b(?:(?P<word>to|by|from)|{lex.RISES}|{lex.FALLS}) {_HEDGE}{_SIGN}", re.I)


def earlier(one: Quantity, other: Quantity, article: Article) -> Quantity | None:
    """The one from which the other has changed, where the wording says: "to 612 from 680"."""
    first, second = sorted((one, other), key=lambda q: q.span.start)
    if article.sentence_at(second.span.start) - article.sentence_at(first.span.start) > 1:
        return None
    years = [_YEAR_AFTER.match(article.text, q.span.end) for q in (first, second)]
    if years[0] and years[1] and years[0][1] != years[1][1]:
        return first if years[0][1] < years[1][1] else second
    (age, lead), (other_age, other_lead) = (_age(q, article) for q in (first, second))
    if other_lead == "from" and age < 2:
        return second
    if lead == "from" and other_lead != "to":  # what it changed to came before it
        return None
    return None if max(age, other_age) < 1 or age == other_age else first if age > other_age else second


def _age(q: Quantity, article: Article) -> tuple[int, str]:
    """How surely it belongs to the past, and "from" or "to" if such a word leads it."""
    before = article.text[max(0, q.span.start - 60) : q.span.start]
    return _age_after(before, bool(_THEN_AFTER.match(article.text, q.span.end)))


@lru_cache(maxsize=512)  # a number is asked about for each of its pairs
def _age_after(before: str, then: bool) -> tuple[int, str]:
    if found := _THEN_BEFORE.search(before):
        return 2 + then, "from" * found[0].lower().startswith(("from", "compared", "v", "against"))
    return (then - 1, "to") if _NOW_BEFORE.search(before) else (then, "")


def compared(article: Article) -> Iterator[tuple[Quantity, Quantity, bool]]:
    """Like amounts that stand near each other, and whether the first is known to be the earlier."""
    amounts = [q for q in amounts_of(article) if q.form == "cardinal" and q.value > 0]
    for first, second in pairwise(amounts):  # in "200 acres, down from 300" the unit is said once
        bare = first.unit and not (second.measure or second.counts_things)
        if bare and second.span.start - first.span.end < 60 and earlier(first, second, article) is second:
            yield second, first, True
    for first, rest in with_neighbours(amounts):
        for place, second in enumerate(rest[:3]):
            if second.span.start - first.span.end > NEAR or first.value == second.value:
                continue
            if {_result(first, article), _result(second, article)} == {"loss", "profit"}:
                continue
            if then := earlier(first, second, article):
                yield then, second if then is first else first, True
            elif place < (1 if first.kind == "percent" else 2) and not (first.spelled and second.spelled):
                yield first, second, False


def _result(q: Quantity, article: Article) -> str:
    """Whether it is called a "loss" or a "profit", between which there is no ratio."""
    before = article.text[max(0, q.span.start - 24) : q.span.start]
    found = _RESULT_BEFORE.search(before) or _RESULT_AFTER.match(article.text, q.span.end)
    return found[1] if found else ""


def steps(article: Article) -> Iterator[tuple[Quantity, Quantity, bool]]:
    """In "fell by 150 to 610": the step, the level reached, and whether it rose."""
    for step, level in pairwise(q for q in article.quantities if q.kind in ("count", "money")):
        before = article.text[max(0, step.span.start - 80) : step.span.start]
        if (
            step.kind == level.kind
            and step.value > 0 < level.value
            and _TO.fullmatch(article.text, step.span.end, level.span.start)
            and not _THEN_BEFORE.search(before)
            and (moved := _MOVED.search(before))
            and (not moved["up"] or step.value < level.value)
        ):
            yield step, level, bool(moved["up"])


def lead(before: str) -> str:
    """How the words before a number bring it in: "to", "by", "from", "moved" as in "fell 5%", or ""."""
    found = _LEAD.search(before[-50:])
    return (found and (found["word"] or "moved").lower()) or ""


def direction(before: str, after: str) -> str:
    """Which way the words around a number say that something went: "up", "down" or ""."""
    found = _MORE.match(after) or [None, *_WAY.finditer(before[-80:])][-1]
    return "" if not found else "up" if found["up"] else "down"


def directions(text: str) -> set[str]:
    """Each way that a text says that something went."""
    return {"up" if found["up"] else "down" for found in _WAY.finditer(text)}


def is_part_of(part: Quantity, whole: Quantity, article: Article) -> bool:
    return any(join.fullmatch(article.text, part.span.end, whole.span.start) for join in (lex.ODDS, _OF))


def is_dashed(first: Quantity, second: Quantity, text: str) -> bool:
    """Whether two numbers are a score, a record, a vote or a range: 118-112, 12-3, $5-7 million."""
    return bool(_DASH.fullmatch(text[first.span.end : second.span.start].strip("%$£€")))


def is_compound(major: Quantity, minor: Quantity, text: str) -> bool:
    """Whether two numbers make one amount, as in "2 hours 15 minutes" and "7 foot 3"."""
    size = UNIT_SIZES.get((major.unit, minor.unit))
    joined = _BETWEEN_PARTS.fullmatch(text, major.span.end, minor.span.start)
    return bool(size and joined and size % 1 == 0 and 0 < minor.value < size)


def compounds(article: Article) -> Iterator[tuple[Quantity, Quantity]]:
    return (pair for pair in pairwise(article.quantities) if is_compound(*pair, article.text))
