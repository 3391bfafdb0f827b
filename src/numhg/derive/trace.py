"""Find the derivation of a known answer, with no model: for rows that have no labelled calculation."""

from collections.abc import Callable

from numhg.derive.candidates import enumerate_derivations
from numhg.derive.execute import in_nine_operators
from numhg.derive.ground import Derivation, same_answer
from numhg.derive.invited import is_invited
from numhg.derive.tree import calls, is_arithmetic
from numhg.quantities import Article, Blank
from numhg.quantities.lexicon import stems

_NEAR = 80  # characters on either side of an operand
_SHIFTED = ("percent", "celsius")  # whose conversions end in adding or subtracting
_TOGETHER = 250  # how far apart the terms of a sum may stand


def trace(
    answer: str,
    article: Article,
    blank: Blank,
    *,
    newsroom: bool = False,
    keep: Callable[[Derivation], bool] = bool,
) -> Derivation | None:
    """The plainest derivation of `answer`, from the numbers that share most words with the headline.

    With enough arithmetic any small number can be derived, so terms must be alike and stand together.
    It is put in NumHG's nine operators, unless `newsroom` allows Change, Share, Ratio and Average.
    Only those to `keep` count.
    """
    words = stems(blank.masked)

    def plainness(derivation: Derivation) -> tuple[bool, bool, int, int, int]:
        near = " ".join(article.text[max(0, s.start - _NEAR) : s.end + _NEAR] for s in derivation.evidence)
        steps = sum(c.operator not in ("Copy", "Trans") for c in calls(derivation.calculation))
        return (
            not is_arithmetic(derivation.calculation),
            len(derivation.sources) > 1 and is_invited(derivation, article),
            -steps - sum(q.form == "implied" for q in derivation.sources),
            is_arithmetic(derivation.calculation) and _is_dated(derivation),
            len(words & stems(near)),
        )

    found = [
        derivation
        for derivation in enumerate_derivations(article, blank)
        if same_answer(derivation.answer, answer)
        and derivation.verified
        and keep(derivation)
        and is_plausible(derivation, article)
    ]
    if newsroom:
        return max(found, key=plainness, default=None)
    # An average divides by a count that the article does not state, which the nine cannot ground.
    found = [d for d in found if all(call.operator != "Average" for call in calls(d.calculation))]
    best = max(found, key=plainness, default=None)
    return best and Derivation(in_nine_operators(best.calculation), best.answer)


def _is_dated(derivation: Derivation) -> bool:
    return any(q.kind in ("year", "month", "date") for q in derivation.sources)


def is_plausible(derivation: Derivation, article: Article) -> bool:
    if not is_arithmetic(derivation.calculation) or _is_dated(derivation) or is_invited(derivation, article):
        return True
    sources, evidence = derivation.sources, derivation.evidence
    if len(sources) == 1:  # a change of unit, but not one more or one fewer
        return derivation.calculation.operator not in ("Add", "Subtract") or sources[0].measure in _SHIFTED
    alike = len({q.unit for q in sources}) == 1 and all(q.form != "ordinal" for q in sources)
    return alike and evidence[-1].start - evidence[0].end <= _TOGETHER
