"""A headline's blank, and the shape of number that it asks for."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from numhg.errors import InputError
from numhg.quantities import context
from numhg.quantities import lexicon as lex
from numhg.quantities.article import check_text
from numhg.quantities.lexicon import JOIN, any_of
from numhg.quantities.reader import read_quantities
from numhg.quantities.records import ONE, Bound, Quantity

BLANK = "____"
MAX_HEADLINE_CHARS = 500

_RUN = re.compile(r"_{2,}|\[MASK\]", re.I)
_LONE = re.compile("_")
_ZEROS = re.compile(r"(?:[,\s]000)+(?!\d)")
_SCALE_WORD = re.compile(rf"{JOIN}({any_of([*lex.MAGNITUDES, 'dozen', 'grand'])})(?:th)?\b", re.I | re.A)
_SECOND_END = re.compile(r"\s?(?:[-–]|(?P<to>to)|or)\s?(?P<sign>[$£€])?[\d.,]*\d", re.I)


@dataclass(frozen=True)
class Blank:
    """`scale` is what the filled-in figure is multiplied by: 1000 in "____K" and in "____,000"."""

    before: str
    after: str
    scale: Decimal
    currency: str
    percent: bool
    unit: str
    bound: Bound | None
    period: str
    others: tuple[Quantity, ...]

    @cached_property
    def masked(self) -> str:
        return self.before + BLANK + self.after

    @cached_property
    def measure(self) -> str:
        return "money" if self.currency else "percent" if self.percent else self.unit

    def scale_for(self, quantity: Quantity) -> Decimal:
        """The scale in which to state a number here: a bare "____m" is metres for a length."""
        metres = quantity.unit == "metre" and not self.currency and re.match(r"[mM]\b", self.after)
        return ONE if metres else self.scale

    @cached_property
    def short_year(self) -> bool:
        """Whether an apostrophe stands before it, as in "Class of '____"."""
        return self.before.endswith(("'", "’", "‘"))

    @cached_property
    def ordinal(self) -> str:
        """The ordinal ending glued to it, or ""."""
        found = re.match(r"(?:st|nd|rd|th)\b", self.after, re.I)
        return found[0].lower() if found else ""

    @cached_property
    def signed(self) -> bool:
        """Whether the headline already has the minus sign."""
        return bool(context.sign_before(self.before) or re.match(r"( degrees)? below", self.after, re.I))

    def fill(self, answer: str) -> str:
        return self.before + answer + self.after


def read_blank(headline: str) -> Blank:
    """Read the one blank of a headline: a run of underscores, or [MASK].

    A single underscore is the blank only where there is no longer run, so @a_b can stand beside one.
    """
    check_text(headline, "headline", MAX_HEADLINE_CHARS)
    found = list(_RUN.finditer(headline)) or [
        m
        for m in _LONE.finditer(headline)
        if not re.fullmatch(r"[^\W_]_[^\W_]", headline[max(0, m.start() - 1) : m.end() + 1])
    ]
    if not found:
        raise InputError("the headline has no blank: write ____ or [MASK] where the number goes")
    if len(found) > 1:
        raise InputError(f"the headline has {len(found)} blanks: it must have one")
    return blank_between(headline[: found[0].start()], headline[found[0].end() :])


def blank_between(before: str, after: str) -> Blank:
    currency = context.currency_before(before)
    second_end = _range_end(before, after, money=bool(currency))
    rest = after[second_end:]
    scale, length = _scale(rest, money=bool(currency))
    rest = rest[length:]
    return Blank(
        before,
        after,
        scale,
        currency or context.currency_after(rest),
        context.percent_after(rest),
        "" if currency else context.unit_after(rest),
        context.bound_around(before, rest),
        context.period_around(before, rest),
        (*read_quantities(before), *read_quantities(after, 0 if second_end else length)),
    )


def _range_end(before: str, after: str, *, money: bool) -> int:
    """The end of a range that the blank opens, or 0. "In ____ to $4B" and "by ____ to 18M" are no ranges."""
    if not (found := _SECOND_END.match(after)) or (found["to"] and context.is_step(before)):
        return 0
    unlike = context.percent_after(after[found.end() :]) if money else found["sign"]
    return 0 if unlike else found.end()


def _scale(after: str, *, money: bool) -> tuple[Decimal, int]:
    if zeros := _ZEROS.match(after):
        return lex.THOUSAND ** zeros[0].count("000"), zeros.end()
    if (word := _SCALE_WORD.match(after)) and (money or word[1].lower() != "grand"):
        return lex.SCALE_WORDS.get(word[1].lower(), lex.THOUSAND), word.end()
    if re.match(r"m\b", after):
        return lex.MILLION, 1
    return context.scale_after(after, money=money)
