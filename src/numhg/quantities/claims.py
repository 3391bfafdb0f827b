"""The numbers of a finished headline, each as a blank and the answer that the headline gives."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from numhg.errors import InputError
from numhg.quantities.article import check_text
from numhg.quantities.blank import MAX_HEADLINE_CHARS, Blank, blank_between
from numhg.quantities.lexicon import BOUNDS, HALVINGS, MULTIPLES, ODDS, YEAR_GROUPS, any_of
from numhg.quantities.reader import read_quantities
from numhg.quantities.records import Bound, Quantity, Span
from numhg.quantities.spoken import clock_digits

_BOUND_WORDS = re.compile(rf"\b{any_of(BOUNDS)}(?=\s\S{{0,4}}\s?$)", re.I)
# A mark is passed where nothing follows the number. A "$5M Bill" is passed in another sense.
_PASSES = re.compile(
    r"\b(?:pass(?:es|ed)?|past|cross(?:es|ed)|breaks?) \S{0,3}____(?:[a-z%]{1,2}| \w+illion)?"
    r"(?:$|[,;:]| (?:mark|as|after|in|for|on)\b)",
    re.I,
)
# After these, "over" and "under" set no bound: "Sued Over $5M Loan", "Jailed Under 1917 Law".
_DISPUTE = re.compile(
    r"\b(?:sue[sd]?|suit|lawsuit|fights?|feud|row|spat|clash(?:es)?|battles?|dispute|anger|outrage|fury|uproar|furor"
    r"|backlash|protests?|probed?|fire[sd]?|quits?|resigns?|jailed|arrested|charged|fined|killed|shot|murdered|stabbed"
    r"|sorry|apologi[sz]es|fears?|concerns?|questions|split|takes?|took|hands?|turns?|pulls?|pulled|runs?|ran)"
    r"['’]?(?: \w+){0,2}? (?:over|under) \S{0,4}$|(?:over|under) an? [$£€]$",
    re.I,
)

# "Doubles Down", "Doubles as a Clinic", "Mixed Doubles" and "Triple Crown" claim no multiple.
_NO_MULTIPLE = re.compile(
    r"(?:\b(?:mixed|men['’]s|women['’]s|an?|in|body|the) |-)____(?:e|es)\b"
    r"|____\w*(?:-| (?:down|up|back|as an?|final|title|match|partner|champion|gold|or nothing)s?\b)",
    re.I,
)
_MULTIPLE = re.compile(
    r"____(?:es|ed|ing)\b|____e(?:$|[,;:]| (?:to|in|at|as|after|since|from|by|under|over|on|amid|for)\b)"
    rf"|\b(?:to|will|would|could|may|might|is|was|are|were|than|{any_of(BOUNDS)}) ____e\b"
    r"|____\w* (?:as \w+|the|its|their|that|what|last|[$£€\d]|\w+['’]s?(?!\w))",
    re.I,
)


@dataclass(frozen=True)
class Claim:
    """A number in words is put as NumHG would have it: "Third" is 3 in "____rd", "Half" 50 in "____%".

    Likewise "Doubles" is 2 in "____ Times", and "Halves" 50 in "____% Lower". `glued` is what that adds
    after the blank.
    """

    quantity: Quantity
    blank: Blank
    answer: str
    glued: str = ""

    @cached_property
    def figure(self) -> Decimal | None:
        """The answer's value; None for one such as 9/11."""
        plain = self.answer.replace(",", "")
        return Decimal(plain) if re.fullmatch(r"-?[0-9]*\.?[0-9]+", plain) else None

    @cached_property
    def bound(self) -> Bound | None:
        if _PASSES.search(self.blank.masked):
            return "over"
        disputed = self.blank.bound in ("over", "under") and _DISPUTE.search(self.blank.before)
        return None if disputed or self.quantity.kind in ("year", "day", "time") else self.blank.bound

    @cached_property
    def bound_span(self) -> Span | None:
        found = _BOUND_WORDS.search(self.blank.before)
        return Span.matched(found) if found else None

    @cached_property
    def is_decade(self) -> bool:
        """As in "the 1960s" and "in her 40s"."""
        return self.answer.endswith("0") and bool(re.match(r"['’]?s\b", self.blank.after))

    @cached_property
    def is_multiple(self) -> bool:
        """As in "Doubles" and "Twice as Likely", which have no figure to change."""
        return self.quantity.span.text.lower() in (*MULTIPLES, *HALVINGS)

    @cached_property
    def is_odds(self) -> bool:
        """Whether it is either number of "4 in 5"."""
        return bool(
            re.search(rf"\d{ODDS.pattern}____(?!%)|____{ODDS.pattern}\d\d?\b", self.blank.masked, re.I)
        )

    @cached_property
    def is_measure(self) -> bool:
        """Whether it is money, a share or a large amount, which are commonly given in round figures."""
        return bool(self.blank.currency or self.blank.percent or self.blank.scale > 1)


def read_claims(headline: str) -> list[Claim]:
    """Words that only imply a number, such as "Twins", are not claims. Multiples and Roman numerals are."""
    check_text(headline, "headline", MAX_HEADLINE_CHARS)
    if re.search(r"_{3,}|\[MASK\]", headline):
        raise InputError("the headline has a blank, so fill it before it is checked")
    if foreign := re.search(r"(?![0-9])\d", headline):
        raise InputError(f"the headline has the digit {foreign[0]}: write its numbers with 0 to 9")
    return [_claim(headline, q) for q in read_quantities(headline) if _is_claim(headline, q)]


def _is_claim(headline: str, q: Quantity) -> bool:
    if (word := q.span.text.lower()) not in MULTIPLES:
        return q.form != "implied" or q.kind == "name"
    ending = word.partition("l")[2]  # "twice" has none
    marked = f"{headline[: q.span.start]}____{ending}{headline[q.span.end :]}"
    return bool(_MULTIPLE.search(marked)) and not _NO_MULTIPLE.search(marked)


def ordinal_ending(digits: str) -> str:
    return "th" if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1:], "th")


def _claim(headline: str, quantity: Quantity) -> Claim:
    figure, answer, glued = quantity.figure, f"{abs(quantity.unscaled).normalize():f}", ""
    if quantity.form == "fraction":
        answer, glued = f"{quantity.value * 100:.0f}", "% Lower" if figure.text.lower() in HALVINGS else "%"
    elif figure.text.lower() in MULTIPLES:
        glued = " Times"
    elif quantity.spelled and quantity.kind in ("name", "time"):
        answer = clock_digits(figure.text) or answer
    elif quantity.kind in ("name", "time") or figure.text.replace(",", "").replace(".", "", 1).isdecimal():
        answer = figure.text
    elif quantity.form == "ordinal" and quantity.scale == 1:
        glued = ordinal_ending(answer)
    elif any(word in figure.text.lower() for word in YEAR_GROUPS):  # "a Decade" is 10 in "____ Years"
        glued = " Years"
    return Claim(
        quantity, blank_between(headline[: figure.start], glued + headline[figure.end :]), answer, glued
    )
