"""Edits that put a headline's number right, in the headline's own style."""

import re
from decimal import Decimal

from numhg.quantities import Quantity
from numhg.quantities import lexicon as lex
from numhg.quantities.claims import Claim, ordinal_ending
from numhg.quantities.records import Bound
from numhg.verdicts.finding import Edit

_WORDS = {"cardinal": lex.DIGITS | {"ten": 10}, "ordinal": lex.DIGIT_ORDINALS}
_SHORT = {lex.THOUSAND: "k", lex.MILLION: "m", lex.BILLION: "bn", lex.TRILLION: "tn"}
_BOUND_WORDS = {"over": "more than", "under": "less than", "at most": "up to"}


def new_figure(claim: Claim, answer: str) -> Edit:
    q, figure = claim.quantity, claim.quantity.figure
    if claim.is_decade and answer.isdigit():
        answer = answer[:-1] + "0"
    elif claim.blank.currency and q.scale == 1 and re.search(r"\.\d$", answer):
        answer += "0"
    elif "," in figure.text and answer.isdigit():
        answer = f"{int(answer):,}"
    elif figure.text.isdigit() and len(figure.text) > 3:
        answer = answer.replace(",", "")
    if q.spelled and (word := next((w for w, n in _WORDS.get(q.form, {}).items() if str(n) == answer), "")):
        plain = claim.glued in ("", claim.blank.ordinal)
        return Edit(figure.start, figure.end, _in_case_of(figure.text, word) + ("" if plain else claim.glued))
    if q.form == "ordinal" and q.scale == 1:
        return Edit(figure.start, q.span.end, answer + ordinal_ending(answer))
    return Edit(
        figure.start, figure.end, answer + (claim.glued.lower() if figure.text.islower() else claim.glued)
    )


def new_scale(claim: Claim, scale: Decimal, headline: str) -> Edit:
    q = claim.quantity
    old = headline[q.figure.end : q.span.end]
    if scale == 1:
        text = ""
    elif len(old) > 4:
        text = old[0] + _in_case_of(old[1:], lex.WORD_OF_SCALE[scale])
    elif old.islower() or (not old and q.currency in ("GBP", "EUR")):
        text = _SHORT[scale]
    else:
        text = lex.LETTER_OF_SCALE[scale]
    return Edit(q.figure.end, q.span.end, text)


def new_bound(claim: Claim, bound: Bound | None, headline: str) -> tuple[Edit, ...]:
    """Nothing where the headline's bound is a verb, such as "tops", which no other word can replace."""
    if not (span := claim.bound_span) or span.text.lower() in (*lex.BOUND_VERBS, "nears"):
        return ()
    if not bound:
        return (Edit(span.start, span.end + 1, ""),)
    words = _BOUND_WORDS.get(bound, bound)
    titled = span.text.istitle() and not re.search(r" [a-z]{5,}", headline)
    return (Edit(span.start, span.end, words.title() if titled else _in_case_of(span.text, words)),)


def new_currency(claim: Claim, source: Quantity, headline: str) -> tuple[Edit, ...]:
    old = re.compile(rf"{lex.any_of(lex.CURRENCY_MARKS)}$").search(headline, 0, claim.quantity.span.start)
    return (Edit(old.start(), old.end(), lex.MARK_OF_CURRENCY[source.currency or "GBP"]),) if old else ()


def _in_case_of(old: str, word: str) -> str:
    return word.upper() if old.isupper() and len(old) > 1 else word.capitalize() if old[0].isupper() else word
