"""The verifier's say in filling a blank: it reads the finished headline."""

import math
from collections.abc import Sequence
from contextlib import suppress

from numhg.errors import InputError
from numhg.quantities.claims import read_claims
from numhg.ranker.question import Option, Question
from numhg.verdicts.belief import Belief, Believe
from numhg.verdicts.judgement import BARS, chance
from numhg.verdicts.rules import unrounded

_CLOSE = 0.01  # an answer with this share of the likeliest one's chance is read too
_MOST = 3
_HIGHEST = 3.5  # the verifier seldom gives better odds
_NOTHING = -1.0  # the odds that an answer must beat to gain on "nothing fits"


def reconsidered(question: Question, chances: Sequence[float], believe: Believe) -> list[float]:
    """It settles a close call between answers. If it does not believe the winner, all the chances fall."""
    totals = question.by_answer(chances)
    least = _CLOSE * max((total for key, total in totals.items() if key), default=0)
    close = sorted((key for key in totals if key and totals[key] > least), key=lambda key: -totals[key])
    beliefs, read = dict[str, Belief](), dict[object, Belief]()
    for key in close[:_MOST]:
        if any(totals[key] * math.exp(_HIGHEST - b.odds) < totals[other] for other, b in beliefs.items()):
            break
        giving = (i for i, option in enumerate(question.options) if option.key == key)
        option = question.options[max(giving, key=chances.__getitem__)]
        # How to round is a matter of style, which the ranker knows better.
        figure = (unrounded(found.calculation), found.sources) if (found := option.derivation) else key
        if figure not in read:
            read[figure] = _belief(question, option, believe)
        beliefs[key] = read[figure]
    if not beliefs:
        return list(chances)
    weights = {key: totals[key] * math.exp(belief.odds) for key, belief in beliefs.items()}
    best = beliefs[max(weights, key=weights.__getitem__)]
    weights[""] = totals[""] * math.exp(_NOTHING)
    scale = sum(totals[key] for key in weights) / sum(weights.values())
    moved = {key: scale * weight / totals[key] for key, weight in weights.items() if weight}
    trust = min(1, chance(best, 1) / BARS["strict"])
    return [trust * p * moved.get(option.key, 1) for option, p in zip(question.options, chances, strict=True)]


def _belief(question: Question, option: Option, believe: Believe) -> Belief:
    headline, place, traced = question.blank.fill(option.answer), len(question.blank.before), []
    with suppress(InputError):  # such as for digits of another script, which `fill` lets stand
        claims = [c for c in read_claims(headline) if c.quantity.span.start <= place < c.quantity.span.end]
        traced = [(claim, option.derivation) for claim in claims if option.derivation]
    return believe(question.article, headline, traced)
