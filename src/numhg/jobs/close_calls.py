"""The wrong number that the ranker would soonest put in a real headline. A verifier learns most from it."""

from copy import copy

from numhg.derive import Derivation
from numhg.quantities import Article
from numhg.quantities.claims import Claim, read_claims
from numhg.ranker import RANKER
from numhg.ranker.question import Question
from numhg.verdicts import rules
from numhg.verdicts.belief import CloseCall
from numhg.verdicts.names import is_idiom


def close_call(article: Article, headline: str) -> CloseCall | None:
    """None unless the headline has one number, in digits and with no bound, which the article gives."""
    claims = [claim for claim in read_claims(headline) if not is_idiom(claim)]
    if len(claims) != 1 or (claim := claims[0]).quantity.spelled or claim.bound or not claim.figure:
        return None
    screens = copy(RANKER.load(RANKER.built_in))
    screens.settings = screens.settings.model_copy(update={"sure": 0})  # so the judge reads nothing
    question = Question.of(article, claim.blank)
    options = sorted(zip(screens.rank(question), question.options, strict=True), key=lambda o: -o[0])
    derived = [(chance, option.derivation) for chance, option in options if option.derivation]
    right = next((found for _, found in derived if found.answer == claim.answer), None)
    for chance, rival in derived if right else ():
        text = claim.blank.fill(rival.answer)
        others = [c for c in read_claims(text) if c.quantity.span.start == claim.quantity.span.start]
        if right and others and _differs(claim, right, others[0], rival):
            return CloseCall([(claim, right)], text, [(others[0], rival)], chance)
    return None


def _differs(claim: Claim, right: Derivation, other: Claim, rival: Derivation) -> bool:
    """Another rounding of the same figure is not wrong, and what the rules stop needs no verifier."""
    if rival.sources == right.sources or rules.agrees(claim, rival) or rules.mismatch(other, rival):
        return False
    value, wrong = claim.quantity.value, other.quantity.value
    return value != wrong and (claim.quantity.kind == "year" or abs(wrong - value) * 10 > abs(value))
