"""The exact calculations that could stand behind a claim, each with its chance."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from numhg.derive import Call, Derivation
from numhg.derive.explain import plural
from numhg.derive.ground import write_answer
from numhg.derive.invited import invitation, invites_one_more_or_fewer
from numhg.derive.pairs import compounds, direction, earlier
from numhg.derive.tree import is_arithmetic, operators_of
from numhg.quantities import Article, Quantity
from numhg.quantities.claims import Claim
from numhg.quantities.lexicon import HALVINGS, RISES
from numhg.verdicts import rules
from numhg.verdicts.roles import miscount, role, role_in

_SUM_SHARE = 0.15  # of its terms' chances that the sum of "5 here and 3 there" gets
_WORDED = 0.1  # the least chance of a multiple, or a margin, that the article states or invites
_RISEN = re.compile(rf"\b(?:{RISES})(?: (?:by|was|of))? $", re.I)
_COMPARES = re.compile(r"twice|thrice|\w+le (?:the|that|those|what|its|their|last)\b", re.I)


@dataclass(slots=True)
class Candidate:
    """An exact calculation, the likeliest of its roundings, and the chance of them all together."""

    exact: Derivation
    shown: Derivation
    chance: float = 0.0
    is_guess: bool = False

    @property
    def is_stated(self) -> bool:
        return not is_arithmetic(self.exact.calculation)

    @property
    def operators(self) -> set[str]:
        return operators_of(self.exact.calculation)


@dataclass(frozen=True, slots=True)
class Candidates:
    """`like` give the claim's kind of number; `unlike` do not, for a reason. `nothing` is the chance left.

    The ranker is best at finding the right figures, and worst at what to do with them. So a figure
    passes its chance on to what is rightly worked out from it.
    """

    like: list[Candidate]
    unlike: list[tuple[Candidate, str]]
    nothing: float

    @classmethod
    def of(cls, claim: Claim, article: Article, options: Iterable[tuple[Derivation, float]]) -> Self:
        found: dict[tuple[Call, tuple[Quantity, ...]], Candidate] = {}
        for derivation, chance in sorted(options, key=lambda option: -option[1]):
            exact = exact_form(derivation, claim)
            found.setdefault(
                (exact.calculation, exact.sources), Candidate(exact, derivation)
            ).chance += chance
        nothing = 1 - sum(candidate.chance for candidate in found.values())
        wanted = role(claim.blank.before, claim.blank.after) if claim.quantity.kind == "count" else ""
        parts = {minor: major for major, minor in compounds(article)}
        judged = [
            (
                b,
                miscount(b.exact, wanted, article)
                or rules.mismatch(claim, b.exact)
                or _other_way(b, claim, article)
                or _above_zero(b, claim, article)
                or _spread(b, claim, article)
                or _part_of_one(b, claim, parts),
            )
            for b in found.values()
            if rules.could_mean(claim, b.exact)
        ]
        like, unlike = [b for b, why in judged if not why], [(b, why) for b, why in judged if why]

        stated = {b.exact.sources[0]: b.chance for b in like if b.is_stated}
        for candidate in like:
            invited = invitation(candidate.exact, article)
            worded = invites_one_more_or_fewer(candidate.exact, article, claim.blank)
            candidate.is_guess = rules.is_guesswork(candidate.exact) and not worded
            if invited in ("list", "term"):
                candidate.chance += _SUM_SHARE * sum(stated.get(q, 0) for q in candidate.exact.sources)
            # The ranker reads "Rents Double" as "Rents ____ Times", which no editor wrote.
            multiple = claim.is_multiple and (invited or len(candidate.exact.sources) == 1)
            if multiple or (invited == "score" and claim.blank.before.lower().endswith(" by ")):
                candidate.chance = max(candidate.chance, _WORDED)
        for candidate in (b for b, _ in unlike if b.chance > 0.01):
            if wanted == "casualties":
                heirs = [
                    b
                    for b in like
                    if {*candidate.exact.sources} < {*b.exact.sources} and b.operators == {"Add"}
                ]
            elif miscount(candidate.exact, wanted, article):
                heirs = [b for b in like if b.is_stated and role_in(article, b.exact.sources[0]) == wanted]
            else:
                heirs = [b for b in like if _restates(b, candidate, claim)]
            for heir in heirs:
                heir.chance += candidate.chance / len(heirs)
            nothing += 0 if heirs else candidate.chance
        return cls(like, unlike, nothing)


def exact_form(derivation: Derivation, claim: Claim) -> Derivation:
    exact = rules.unrounded(derivation.calculation)
    return (
        derivation if exact is derivation.calculation else Derivation(exact, write_answer(exact, claim.blank))
    )


def _other_way(candidate: Candidate, claim: Claim, article: Article) -> str:
    """A multiple has no sign, so the verifier cannot tell from its working which way the amount went."""
    sources, word = candidate.exact.sources, claim.quantity.span.text.lower()
    if not (claim.is_multiple or claim.blank.unit == "time") or len(sources) != 2:
        return ""
    said = direction(claim.blank.before, claim.blank.after)
    if claim.is_multiple and not _COMPARES.match(f"{word}{claim.blank.after}"):
        said = "down" if word in HALVINGS else "up"
    if not (said and (then := earlier(sources[0], sources[1], article))):
        return ""
    rose = then.value < max(q.value for q in sources)
    return "" if rose == (said == "up") else f"that is a {'rise' if rose else 'fall'}"


def _above_zero(candidate: Candidate, claim: Claim, article: Article) -> str:
    """A headline's -3% will do for "fell 3%", but not for "rose 3%"."""
    q = candidate.exact.sources[0]
    if not (claim.blank.signed and claim.blank.percent and candidate.is_stated and q.value > 0):
        return ""
    sentence = article.sentences[article.sentence_at(q.span.start)]
    return "that is above zero" if _RISEN.search(article.text, sentence.start, q.span.start) else ""


def _spread(candidate: Candidate, claim: Claim, article: Article) -> str:
    """A sum spent "over three years" is not that much a year."""
    q, period = candidate.exact.sources[0], claim.blank.period
    if not candidate.is_stated or q.period or period in ("", "total"):
        return ""
    term = re.compile(rf"[^.;]{{0,100}}?\bover (?:the (?:next|past|last) )?[\w-]+ {period}s\b")
    return "that is the total" if term.match(article.text, q.span.end) else ""


def _restates(candidate: Candidate, other: Candidate, claim: Claim) -> bool:
    """Whether it puts another's figures in a new form, such as a total as a year's share."""
    changes = (
        {"Subtract"} if claim.blank.unit == "percentage point" else {"Multiply", "Divide", "Change", "Ratio"}
    )
    return bool(changes & candidate.operators) and {*other.exact.sources} <= {*candidate.exact.sources}


def _part_of_one(candidate: Candidate, claim: Claim, parts: dict[Quantity, Quantity]) -> str:
    """The 20 minutes of "an hour and 20 minutes" will do only beside the hour."""
    major = parts.get(candidate.exact.sources[0]) if candidate.is_stated else None
    if not major or any(q.unit == major.unit for q in claim.blank.others):
        return ""
    return f"that comes on top of {major.value} {major.unit if major.value == 1 else plural(major.unit)}"
