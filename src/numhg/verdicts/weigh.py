"""Weigh a claim's best derivation against its rivals."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from numhg.derive import Call, Derivation, execute
from numhg.derive.explain import working
from numhg.derive.families.elapsed import needs_date
from numhg.derive.ground import conflicts, in_scale, quote, write_answer
from numhg.derive.pairs import compounds
from numhg.derive.plain import in_plain_words
from numhg.derive.tree import is_arithmetic
from numhg.derive.units import rival_units
from numhg.quantities import Article, Quantity
from numhg.quantities import lexicon as lex
from numhg.quantities.claims import Claim
from numhg.quantities.records import Bound
from numhg.verdicts import mend, rules
from numhg.verdicts.candidates import Candidate, Candidates, exact_form
from numhg.verdicts.finding import Edit, Finding

Strictness = Literal["lenient", "normal", "strict"]

# A number passes the first test where its chance is at least this share of its strongest rival's.
SHARES: dict[Strictness, float] = {"lenient": 0.0001, "normal": 0.0005, "strict": 0.05}
_ARITHMETIC_COST = 3  # a worked-out number needs so many times that share
NOTHING_WEIGHT = 0.3  # of "nothing fits", which the ranker meets more often in training than in use
_LEAST_RIVAL = 0.1  # so that a remote chance is not enough just because no rival is left
_UNSEEN = Decimal("0.03")
_HAS = "the article has "
_CONTRADICTS = 0.4  # the chance at which a rival is what the article says


class Weighing:
    """`options` pairs each derivation for the claim's blank with the ranker's chance for it."""

    def __init__(
        self, claim: Claim, headline: str, article: Article, options: Iterable[tuple[Derivation, float]]
    ) -> None:
        self.claim, self.headline, self.article = claim, headline, article
        self.candidates = Candidates.of(claim, article, options)

    def finding(self, strictness: Strictness) -> Finding:
        claim, share = self.claim, SHARES[strictness]
        agreeing, rivals = list[Candidate](), defaultdict[str, list[Candidate]](list)
        for candidate in self.candidates.like:
            (agreeing if rules.agrees(claim, candidate.exact) else rivals[candidate.exact.answer]).append(
                candidate
            )
        # The ranker cannot tell that "Wins ____ Delegates" once held a year. Only like rivals like.
        real = [
            group
            for group in rivals.values()
            if not (agreeing and rules.allows(claim, group[0].exact))
            and any(rules.is_like(claim, b.exact) for b in group if b.chance >= _chance(group) / 4)
        ]
        strongest = max(real, key=_chance, default=[])
        against = max(_chance(strongest), self.candidates.nothing * NOTHING_WEIGHT, _LEAST_RIVAL)
        standing = [b for b in agreeing if b.chance and not b.is_guess]
        own = sum(map(_standing, standing)) / against
        if own < 1 and not claim.blank.ordinal and _chance(agreeing) > max(against, _CONTRADICTS):
            standing, own = standing if own >= share else agreeing, 1
        if own < share:
            return self._objection(agreeing, strongest)
        found = self._supported(max(standing, key=_standing).exact)
        return replace(found, share=own, otherwise=self._objection(agreeing, strongest)) if own < 1 else found

    def _objection(self, agreeing: Sequence[Candidate], strongest: Sequence[Candidate]) -> Finding:
        if needs_date(self.article, self.claim.blank):
            return Finding("unverified", "it cannot be known without the publication date: give that date")
        rival = max(strongest, key=_standing) if _chance(strongest) >= _CONTRADICTS else None
        if found := self._other_scale(rival) or self._wrong_bound():
            return found
        if rival and not rules.is_guesswork(rival.exact):
            return self._contradicted(rival.shown)
        return (
            self._other_currency() or self._other_unit() or self._other_nature() or self._unverified(agreeing)
        )

    def _supported(self, exact: Derivation) -> Finding:
        calculation = rules.rounding(self.claim, exact) or exact.calculation
        return Finding("supported", self._says(exact, calculation), calculation, exact.evidence)

    def _contradicted(self, shown: Derivation) -> Finding:
        claim, exact = self.claim, exact_form(shown, self.claim)
        shown = _fit_to_print(shown, exact, claim)
        reason = self._says(shown, shown.calculation)
        edits: tuple[Edit, ...] = (mend.new_figure(claim, shown.answer),)
        if claim.bound and not rules.agrees(replace(claim, answer=shown.answer), exact):
            edits = (mend.new_figure(claim, exact.answer),)
            if not rules.agrees(replace(claim, answer=exact.answer), exact):
                edits += mend.new_bound(claim, rules.source_bound(exact), self.headline)
        edits += mend.new_article(claim, shown.answer)
        if claim.is_multiple or claim.quantity.form == "fraction":
            edits = mend.in_words(claim, abs(execute(exact.calculation))) or edits * (not claim.is_multiple)
        # The hours of "2 hours 50 minutes" are no fix by themselves.
        in_part = any(exact.sources == (major,) for major, _ in compounds(self.article))
        if in_part or not mend.is_printable(claim, shown.answer):
            edits = ()
        if unlike := self._other_nature():
            reason += f"; it also has {unlike.reason.removeprefix(_HAS)}"
            edits *= not claim.blank.percent  # "5%" for 5 points wants another word, not another number
        return Finding("contradicted", reason, shown.calculation, shown.evidence, edits)

    def _wrong_bound(self) -> Finding | None:
        """The figure is the article's, but it is not "over" or "nearly" that."""
        claim, best = self.claim, max(self.candidates.like, key=_standing, default=None)
        if not (claim.bound and claim.figure and best and best.chance >= _CONTRADICTS):
            return None
        if not (rounded := rules.rounding(claim, best.exact)):
            return None
        value = rules.exact_value(claim, best.exact.calculation)
        bound: Bound | None = "over" if value > claim.figure else "nearly" if value < claim.figure else None
        edits = mend.new_bound(claim, bound or rules.source_bound(best.exact), self.headline)
        edits = edits or (mend.new_figure(claim, best.exact.answer),) * (value != claim.figure)
        reason = (
            f"{self._says(best.exact, best.exact.calculation)}, which is not {claim.bound} {claim.answer}"
        )
        return Finding("contradicted", reason, rounded, best.exact.evidence, edits)

    def _other_scale(self, rival: Candidate | None) -> Finding | None:
        """The article has the figure, but in millions where the headline has billions, or the like."""
        claim, blank = self.claim, self.claim.blank
        scaled = claim.quantity.scale in lex.SCALE_LETTERS.values()
        if not (scaled or (blank.currency and blank.scale == 1)):
            return None
        found = []
        for q in self.article.quantities:
            telling = q.scale > 1 and q.unscaled == claim.figure and len(claim.answer.strip("0")) > 1
            if rival and rival.chance > 0.9 and q not in rival.exact.sources and not telling:
                continue
            if q.kind != claim.quantity.kind or conflicts(q, blank):
                continue
            for scale in {Decimal(1), *lex.SCALE_LETTERS.values()} - {blank.scale}:
                exact = Derivation(in_scale(quote(q), scale), "")
                if (scale > 1 or q.kind == "money") and rules.agrees(claim, exact):
                    found.append(
                        (
                            abs(execute(exact.calculation) - (claim.figure or 0)),
                            scale == 1,
                            q.span.start,
                            scale,
                            exact,
                        )
                    )
        if not found:
            return None
        *_, scale, exact = min(found, key=lambda entry: entry[:3])
        reason, edit = self._says(exact, None), mend.new_scale(claim, scale, self.headline)
        calculation = rules.rounding(claim, exact) or exact.calculation
        return Finding("contradicted", f"{reason}: the scale is wrong", calculation, exact.evidence, (edit,))

    def _other_currency(self) -> Finding | None:
        claim, blank = self.claim, self.claim.blank
        for q in self.article.quantities if blank.currency else ():
            exact = Derivation(in_scale(quote(q), blank.scale), "")
            foreign = (q.currency and conflicts(q, blank)) or (q.unit == "pound" and blank.currency != "GBP")
            if foreign and rules.agrees(claim, exact):
                reason, edits = self._says(exact, None), mend.new_currency(claim, q, self.headline)
                return Finding(
                    "contradicted", f"{reason}: another currency", exact.calculation, exact.evidence, edits
                )
        return None

    def _other_unit(self) -> Finding | None:
        """The article has the figure in another unit. The mend is its conversion, where there is one."""
        claim = self.claim
        for q in self.article.quantities:
            if q.value == claim.quantity.value and rival_units(q.measure, claim.blank.measure):
                for exact in (b.exact for b in self.candidates.like if b.exact.sources == (q,)):
                    return self._contradicted(exact)
                reason = f"{_HAS}{_in_its_words(q, self.article)}: another unit"
                return Finding("contradicted", reason, None, (q.span,))
        return None

    def _other_nature(self) -> Finding | None:
        for candidate, why in self.candidates.unlike:
            exact = candidate.exact
            if rules.agrees(self.claim, exact) and (candidate.chance > 0.001 or len(exact.sources) == 1):
                reason = f"{self._says(exact, exact.calculation)}, but {why}"
                return Finding("contradicted", reason, exact.calculation, exact.evidence)
        return None

    def _unverified(self, agreeing: Sequence[Candidate]) -> Finding:
        if stated := [b for b in agreeing if b.is_stated]:
            exact = max(stated, key=_standing).exact
            return Finding(
                "unverified", f"{self._says(exact, None)}, but of something else", None, exact.evidence
            )
        return Finding("unverified", "nothing in the article gives this number")

    def _says(self, derivation: Derivation, calculation: Call | None) -> str:
        quoted = " and ".join(_in_its_words(q, self.article) for q in dict.fromkeys(derivation.sources))
        worked = f": {working(calculation)}" if calculation and is_arithmetic(calculation) else ""
        if worked.count("=") > 1:
            worked = f": {in_plain_words(derivation, self.article).removesuffix('.')}"
        return f"{_HAS}{quoted}{worked}"


def _fit_to_print(shown: Derivation, exact: Derivation, claim: Claim) -> Derivation:
    """A mend does not round 6.5 to 7, nor spell a conversion out to 112.63."""
    value = execute(exact.calculation)
    if len(exact.answer) <= 4 and abs(execute(shown.calculation) - value) > abs(value) * _UNSEEN:
        return exact
    if is_arithmetic(exact.calculation) and len(shown.answer) > 4 and "." in shown.answer:
        rounded = Call("Round", (exact.calculation,), "2" if abs(value) < 10 else "0")
        return Derivation(rounded, write_answer(rounded, claim.blank))
    return shown


def _chance(candidates: Iterable[Candidate]) -> float:
    return sum(candidate.chance for candidate in candidates)


def _standing(candidate: Candidate) -> float:
    return candidate.chance / (1 if candidate.is_stated else _ARITHMETIC_COST)


_LEAD = re.compile(rf"(?:\b{lex.any_of(lex.BOUNDS)}\s)?(?:{lex.any_of(lex.CURRENCY_MARKS)})?$", re.I)
_LINKING = (
    "and or but the a an of to in on at by for from with as after over per last that who when was were is"
    " this next behind ahead"
)
_TAIL = re.compile(rf"%|°?[A-Za-z]{{1,3}}\b|(?:[ -](?!{lex.any_of(_LINKING.split())}\b)[a-z]+\b)?")


def _in_its_words(q: Quantity, article: Article) -> str:
    """A number with the bound and sign before it and the word after it."""
    if q.span.end <= article.body_start:
        return f"the date {article.published}"
    lead = _LEAD.search(article.text[max(0, q.span.start - 20) : q.span.start])
    tail = _TAIL.match(article.text, q.span.end)
    return '"' + " ".join(f"{lead[0] if lead else ''}{q.span.text}{tail[0] if tail else ''}".split()) + '"'
