"""Edits that put a headline's number right, in the headline's own style."""

import re
from dataclasses import replace
from decimal import Decimal

from numhg.quantities import Quantity
from numhg.quantities import lexicon as lex
from numhg.quantities.claims import Claim, ordinal_ending
from numhg.quantities.records import Bound
from numhg.verdicts.finding import Edit

_WORDS = {"cardinal": lex.DIGITS | {"ten": 10}, "ordinal": lex.DIGIT_ORDINALS}
_SHORT = {lex.THOUSAND: "k", lex.MILLION: "m", lex.BILLION: "bn", lex.TRILLION: "tn"}
_BOUND_WORDS = {"over": "more than", "under": "less than", "at most": "up to"}
_FRACTIONS = {
    "a tenth": 10,
    "a fifth": 20,
    "a quarter": 25,
    "a third": 33,
    "half": 50,
    "two-thirds": 67,
    "three-quarters": 75,
}
_STEMS = {2: "doubl", 3: "tripl", 4: "quadrupl"}
_FURTHEST = 50  # times; a number further than that from the headline's is no slip of the pen
# After these, one and many read alike: "1 Dead" and "3 Dead", but not "1 People" or "3 Dies".
_ANY_NUMBER = re.compile(
    r"$|[^ \w]|\w| (?:dead|hurt|missing|shot|\w+ed|in|at|as|on|of|to|for|after|per ?cent|pct|\w+illion)\b",
    re.I,
)


def is_printable(claim: Claim, answer: str) -> bool:
    """Whether the headline could go to press with this figure in place of its own."""
    old, new = claim.figure, replace(claim, answer=answer).figure
    if old is None or new is None:
        return (old is None) == (new is None)
    after = claim.blank.after
    if (old == 1) != (new == 1) and not (claim.blank.currency or _ANY_NUMBER.match(after)):
        return False
    if claim.blank.percent and new > 100 and (claim.glued or re.match(r"(?:%| per ?cent) of\b", after, re.I)):
        return False
    whole = claim.quantity.counts_things and claim.quantity.scale == 1 and old % 1 == 0
    return not (whole and new % 1) and (
        not old or not new or 1 / Decimal(_FURTHEST) < abs(new / old) < _FURTHEST
    )


def in_words(claim: Claim, value: Decimal) -> tuple[Edit, ...]:
    """Another multiple or fraction in words, where one is close to the value."""
    span = claim.quantity.span
    if claim.is_multiple:
        stem, ending = _STEMS.get(round(value)), span.text.lower().partition("l")[2]
        fits = claim.blank.unit == "time" and ending and abs(value - round(value)) <= Decimal("0.15")
        word = stem + ending if stem and fits else ""
    else:
        word = next((words for words, share in _FRACTIONS.items() if abs(value - share) <= 1), "")
    if not word or claim.bound or not claim.quantity.spelled:
        return ()
    if span.start and span.text.split()[-1].istitle():
        return (Edit(span.start, span.end, re.sub("^A ", "a ", word.title())),)
    return (Edit(span.start, span.end, _in_case_of(span.text, word)),)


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


def new_article(claim: Claim, answer: str) -> tuple[Edit, ...]:
    """It is "a 7-year-old", and "an 11-year-old"."""
    if not (old := re.search(r"\b(an?) [$£€]?$", claim.blank.before, re.I)):
        return ()
    word = "an" if re.match(r"8|1[18](?:\d{3})*(?!\d)", answer.replace(",", "")) else "a"
    word = word.capitalize() if old[1][0] == "A" else word
    return (Edit(*old.span(1), word),) * (word != old[1])


def new_scale(claim: Claim, scale: Decimal, headline: str) -> Edit:
    q = claim.quantity
    old = headline[q.figure.end : q.span.end]
    if scale == 1:
        text = ""
    elif len(old) > 4:
        word = old.lstrip().removeprefix("-")
        text = old.removesuffix(word) + _in_case_of(word, lex.WORD_OF_SCALE[scale])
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
    mark = lex.MARK_OF_CURRENCY[source.currency or "GBP"]
    return (Edit(old.start(), old.end(), mark + " " * mark.isalpha()),) if old else ()


def _in_case_of(old: str, word: str) -> str:
    return word.upper() if old.isupper() and len(old) > 1 else word.capitalize() if old[0].isupper() else word
