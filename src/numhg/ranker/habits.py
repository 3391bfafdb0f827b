"""Editors' habits that the networks underrate. The weights were chosen on training and validation rows."""

import re
from collections import defaultdict
from collections.abc import Sequence

from numhg.derive import Derivation, execute
from numhg.derive.invited import invites_one_more_or_fewer
from numhg.quantities import Blank
from numhg.quantities.claims import Claim
from numhg.ranker.question import Question
from numhg.verdicts.rules import unrounded

_ONE_IN_WORDS = 4.0
_ROUNDED, _EXTRA_DIGIT = 2.0, 0.7  # in a tight headline; the second for each digit past two
_ROUNDED_ON_THE_WIRE = 0.5
_AT_THE_BOUND, _PAST_THE_BOUND = 0.4, 0.2
_TIGHT = 70  # characters


def as_editors_write(question: Question, judged: Sequence[float], screened: Sequence[float]) -> list[float]:
    """The judge's chances, with each figure's shared out anew among its roundings.

    The judge favours a form whose first token the article has, such as 382 for 382,866, so the
    screen has an equal say in the form.
    """
    article, blank = question.article, question.blank
    figures: dict[object, dict[int, Derivation]] = defaultdict(dict)
    for i, option in enumerate(question.options):
        if judged[i] and (found := option.derivation):
            figures[unrounded(found.calculation), found.sources][i] = found
    chances = list(judged)
    for forms in figures.values():
        whole = sum(judged[i] for i in forms)
        if any(invites_one_more_or_fewer(form, article, blank) for form in forms.values()):
            whole *= _ONE_IN_WORDS
        weights = {i: (judged[i] * screened[i]) ** 0.5 * _style(form, blank) for i, form in forms.items()}
        for i, weight in weights.items():
            chances[i] = whole * weight / (sum(weights.values()) or 1)
    total = sum(chances)
    return [chance / total for chance in chances]


def _style(form: Derivation, blank: Blank) -> float:
    weight, bound = 1.0, Claim(form.sources[0], blank, form.answer).bound
    if bound in ("over", "nearly") and form.sources[0].bound != bound:
        shown, exact = execute(form.calculation), execute(unrounded(form.calculation))
        holds = (shown < exact) == (bound == "over")
        weight = _AT_THE_BOUND if shown == exact else 1 if holds else _PAST_THE_BOUND
    if _is_tight(blank.masked):
        digits = len(re.sub(r"\D", "", form.answer).lstrip("0")) if "." in form.answer else 0
        weight *= _EXTRA_DIGIT ** max(0, digits - 2) * (
            _ROUNDED if form.calculation.operator == "Round" else 1
        )
    elif blank.masked.isupper() and execute(form.calculation) != execute(unrounded(form.calculation)):
        weight *= _ROUNDED_ON_THE_WIRE
    return weight


def _is_tight(headline: str) -> bool:
    """Short and in title case. The wires, and those who write in sentences, keep their decimals."""
    return len(headline) <= _TIGHT and not headline.isupper() and not re.search(r"(?<!\S)[a-z]{5}", headline)
