"""The figures that a headline could be built on: an article's numbers, in the forms that headlines use."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from numhg.derive.candidates import enumerate_derivations, restatements
from numhg.derive.execute import execute
from numhg.derive.ground import Derivation, same_answer
from numhg.derive.invited import invitation
from numhg.derive.trace import trace
from numhg.derive.tree import is_arithmetic, operators_of
from numhg.errors import InputError
from numhg.quantities import Article, Quantity, Span
from numhg.quantities import lexicon as lex
from numhg.quantities.blank import blank_between
from numhg.quantities.claims import Claim, ordinal_ending, read_claims

_NEARLY = Decimal("0.9")  # 980,000 may be put as 1M
_MOST_TERMS = 12  # more numbers than this in one sentence are a table
_CURRENCY_WORDS = {"JPY": " yen", "INR": " rupees", "CNY": " yuan", "KRW": " won"}
_PAIR = re.compile(r"\d\S*(?:[-–]| in | to )\W?\d")
_STAMP = re.compile(r"(?:^|\n)(?:First |Last )?(?i:published|posted|updated)\b[^\n.]{0,40}(?:\. \d\d?, )?$")
_NOTICE = re.compile(r"(?:©|\([Cc]\)|\bCopyright) ?[\d\s,–-]*\||\|.{0,60}\b(?i:all rights reserved)")
_NO_AMOUNT = re.compile(
    r"\b(?!\d\d0-\d\d00)\d{3}[-.]\d{4}\b"
    r"|\bfirst (?:lady|aid|responder)|\b(?:no|some) one\b|\bmin(?:ute)? read",
    re.I,
)


@dataclass(frozen=True)
class Figure:
    """`text` is how a headline puts it: "$222K", where the derivation's answer is 222."""

    derivation: Derivation
    text: str

    @property
    def answer(self) -> str:
        return self.derivation.answer

    @property
    def source(self) -> Quantity:
        """Of several operands, the first that is no date; or else the last in the article."""
        sources = self.derivation.sources
        undated = (q for q in sources if q.kind not in ("year", "month", "date"))
        return next(undated, max(sources, key=lambda q: q.span.start))

    @cached_property
    def claim(self) -> Claim:
        return read_claims(self.text)[0]

    @cached_property
    def is_pair(self) -> bool:
        """As a score, a range or "1 in 5" is. The derivation is of its first number."""
        return len(read_claims(self.text)) > 1

    @property
    def is_close(self) -> bool:
        """Whether any rounding keeps near the article's number. 1% is no way to put 0.8%."""
        if (calculation := self.derivation.calculation).operator not in ("Round", "SRound"):
            return True
        exact = execute(calculation.args[0])
        return abs(execute(calculation) - exact) <= abs(exact) * (1 - _NEARLY)

    def is_in(self, headline: str) -> bool:
        """Whether a headline has this figure, or the number that it rounds. 5 is not $5M, nor May 5."""
        own, source = self.claim, self.source
        values = {
            abs(own.quantity.value),
            *([] if is_arithmetic(self.derivation.calculation) else [abs(source.value)]),
        }
        for claim in read_claims(headline):
            if source.kind in ("name", "time"):
                same = self.answer in (claim.answer, *re.findall(r"\d+", claim.answer))
            else:
                same = abs(claim.quantity.value) in values or (
                    claim.glued == "%" and claim.answer == self.answer
                )
            nature = (claim.blank.currency, claim.blank.percent) == (own.blank.currency, own.blank.percent)
            if same and nature and (source.kind != "day" or claim.quantity.kind in ("day", "name")):
                return not self.is_pair or _answers(self.text) <= _answers(headline)
        return False


def _answers(text: str) -> set[str]:
    return {claim.answer for claim in read_claims(text)}


def newsworthy(article: Article) -> list[Quantity]:
    """The numbers that call for one in a headline: no day, hour or telephone number, nor "a man"."""
    return [
        q
        for q in article.quantities
        if q.form != "implied" and q.kind not in ("day", "time") and is_of_the_story(q, article)
    ]


def is_of_the_story(q: Quantity, article: Article) -> bool:
    """As against a telephone number, an idiom, or the year of a byline or a copyright."""
    before = article.text[max(0, q.span.start - 60) : q.span.start]
    around = before[-9:] + article.text[q.span.start : q.span.end + 9]
    marked = f"{before}|{article.text[q.span.start : q.span.end + 80]}"
    stamped = not q.is_amount and (_STAMP.search(before) or _NOTICE.search(marked))
    return not (stamped or _NO_AMOUNT.search(around))


def figures_of(article: Article, quantities: Iterable[Quantity]) -> list[Figure]:
    """Stated numbers only. A sum is seldom the figure that an editor picks, but `named` can find one."""
    found = []
    for q in quantities:
        for before, after in _forms(q):
            for derivation in restatements(q, article, blank_between(before, after)):
                if before == "'" and len(derivation.answer) > 2:
                    continue
                ending = ordinal_ending(derivation.answer) if after == "th" else after
                text = _whole_name(q, article) if q.kind == "name" else before + derivation.answer + ending
                found.append(Figure(derivation, text))
    return found


def worked_out(article: Article, term: Quantity) -> list[Figure]:
    """What the wording around a number invites: its change in per cent, or the total of its list."""
    place = article.sentence_at(term.span.start)
    near = tuple(q for q in article.quantities if article.sentence_at(q.span.start) == place)
    if len(near) > _MOST_TERMS:
        return []
    around, found = replace(article, quantities=near), []
    for after, wanted, last in (("%", "change", "Change"), ("", "list", "Add")):
        for derivation in enumerate_derivations(around, blank_between("", after)):
            steps = operators_of(derivation.calculation)
            whole = derivation.answer.replace(",", "").isdecimal() and (after or term.kind == "count")
            stated = any(q.kind == "percent" if after else str(q.value) == derivation.answer for q in near)
            invited = (
                last in steps and term in derivation.sources and invitation(derivation, article) == wanted
            )
            if whole and invited and not stated:
                found.append(Figure(derivation, derivation.answer + after))
    return found


def as_claimed(claim: Claim, derivation: Derivation) -> Figure:
    ending = re.match(r"%|[A-Za-z]{1,2}\b|(?: [MBTmbt]r?illion)?", claim.blank.after)
    sign = lex.MARK_OF_CURRENCY.get(claim.blank.currency, "")
    return Figure(derivation, sign + derivation.answer + (ending[0] if ending else ""))


def named(number: str | Span, article: Article) -> list[Figure]:
    """The figures that an editor may mean by a number such as "$2.5M", or by a span of the article."""
    if isinstance(number, Span):
        if number.start < 0 or number != Span.of(article.text, number.start, number.end):
            raise InputError("the span to build on is not in this article")
        pointed = [q for q in article.quantities if q.span.start < number.end and number.start < q.span.end]
        if found := figures_of(article, pointed[:1]):
            return found
        raise InputError(f"the article has no number to build a headline on at character {number.start}")
    claim, *second = read_number(number)
    if second:
        return _pairs(number.strip(), claim, second[0], article)
    wanted = claim.quantity
    alike = [
        q
        for q in article.quantities
        if wanted.kind not in ("money", "percent")
        or wanted.kind == ("percent" if q.form == "fraction" else q.kind)
        if not wanted.currency or q.currency in ("", wanted.currency)
    ]
    found = [
        figure
        for figure in figures_of(article, alike)
        if same_answer(figure.answer.lstrip("-"), claim.answer)
        and (wanted.value >= 0 or figure.source.value < 0)
        if wanted.scale == 1 or figure.claim.quantity.value == wanted.value
    ]
    fair = [figure for figure in found if _is_fair(figure.derivation)]
    if found := [figure for figure in found if figure.source.value == wanted.value] or fair:
        return [figure for figure in found if figure.source.form != "implied"] or found
    traced = trace(
        "-" * (wanted.value < 0) + claim.answer, article, claim.blank, newsroom=True, keep=_is_fair
    )
    if traced and (is_arithmetic(traced.calculation) or traced.sources[0] in alike):
        return [as_claimed(claim, traced)]
    raise InputError(f"nothing in the article gives {number}, so no headline can be built on it")


def _is_fair(derivation: Derivation) -> bool:
    """An editor means neither a number that is cut down to the figure, nor a range's end, rounded."""
    steps = operators_of(derivation.calculation)
    return "SRound" not in steps and not ("Round" in steps and any(q.in_range for q in derivation.sources))


def _pairs(number: str, first: Claim, second: Claim, article: Article) -> list[Figure]:
    wanted = first.quantity.value, second.quantity.value
    starts = (one for one, other in pairwise(article.quantities) if (one.value, other.value) == wanted)
    found = [f for f in figures_of(article, starts) if same_answer(f.answer, first.answer)]
    if not found:
        raise InputError(f"nothing in the article gives {number}, so no headline can be built on it")
    return [Figure(figure.derivation, number) for figure in found]


def read_number(number: str) -> list[Claim]:
    """One number; or two that make one figure, as in a score, a range or "1 in 5"."""
    claims = read_claims(number) if 0 < len(number.strip()) <= 60 else []
    if len(claims) != 1 and not (len(claims) == 2 and _PAIR.search(number)):
        raise InputError('the number to build on must be one number, such as 13, "$2.5M", 40% or 3-1')
    return claims


def _forms(q: Quantity) -> Iterator[tuple[str, str]]:
    """What may stand before and after its numeral."""
    word = _CURRENCY_WORDS.get(q.currency, "")
    sign = "" if word else lex.MARK_OF_CURRENCY.get(q.currency, "")
    if q.kind == "percent" or q.form == "fraction":
        yield "", "%"
    elif q.kind == "year":
        yield from (("", ""), ("'", ""))
    elif q.form == "ordinal" and q.scale == 1:
        yield "", "th"
    elif q.kind not in ("count", "money"):
        yield "", ""
    else:
        if abs(q.value) < 10 * lex.MILLION:
            yield sign, word
        for letter, scale in lex.SCALE_LETTERS.items():
            if _NEARLY <= abs(q.value) / scale < 1000:
                yield sign, letter + word
        if q.unit == "year" and q.scale in (10, 100):
            yield "", " decades" if q.scale == 10 else " centuries"


def _whole_name(q: Quantity, article: Article) -> str:
    """The F-35 of which the number is 35."""
    stem = re.search(r"[A-Za-z][A-Za-z-]{0,15}$", article.text[max(0, q.span.start - 16) : q.span.start])
    return (stem[0] if stem else "") + q.span.text
