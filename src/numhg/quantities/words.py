"""Numbers in words: cardinals, ordinals, fractions and spoken decimals."""

import re
from dataclasses import replace
from decimal import Decimal

from numhg.quantities import lexicon as lex
from numhg.quantities.lexicon import JOIN, any_of
from numhg.quantities.records import ONE, Form, Quantity, Span
from numhg.quantities.spoken import read_clock

_YEAR_GROUP = any_of(w for w, unit in lex.UNITS.items() if unit in lex.YEAR_GROUPS)
_GROUPING = rf"(?:{any_of(lex.SCALE_WORDS)}|{_YEAR_GROUP})"
_LAST_DIGIT = rf"(?:{any_of(lex.DIGITS)}|{any_of(lex.DIGIT_ORDINALS)})"
_SMALL = (
    rf"(?:{any_of(lex.TENS)}{JOIN}{_LAST_DIGIT}\b|{any_of(lex.CARDINALS)}(?:\b|(?=fold\b))"
    rf"|{any_of(lex.ORDINALS)}\b)"
)
_SPOKEN_DIGIT = any_of([*lex.ZEROS, *lex.DIGITS, "oh"])

_GROUP = re.compile(
    rf"(?P<hundreds>(?:{_SMALL}|a){JOIN}hundred{JOIN}(?:and{JOIN})?)?(?P<small>{_SMALL})"
    rf"(?(hundreds)(?!{JOIN}(?:hundred|{any_of(lex.DIGITS)})\b))"
    rf"(?:{JOIN}point(?P<decimals>(?:{JOIN}{_SPOKEN_DIGIT}\b)+))?",
    re.I,
)
_HUNDREDS_OF = re.compile(rf"{JOIN}hundred(?={JOIN}{any_of(lex.MAGNITUDES)}\b)", re.I)
_FRACTION = re.compile(
    rf"(?:(?P<top>an?|{any_of(lex.DIGITS)}){JOIN})?(?P<bottom>{any_of(lex.DENOMINATORS)})(?P<s>s)?\b",
    re.I,
)
_AND_A_PART = re.compile(rf"{JOIN}and{JOIN}a{JOIN}(half|quarter)\b", re.I)
_SCALE = re.compile(rf"{JOIN}(?P<word>{_GROUPING})(?P<th>th)?\b", re.I)
_SCALE_OF_FRACTION = re.compile(rf"(?:{JOIN}of)?(?:{JOIN}a)?{_SCALE.pattern}", re.I)
_ARTICLE = re.compile(
    rf"an?(?={JOIN}(?:{_GROUPING}|(minute|hour|day|week|month|year|mile|foot|inch|ton))\b)", re.I
)
_BARE = re.compile(rf"(?:{any_of(lex.IMPLIED)}|dozen|hundred|thousand|million|decade|century)\b", re.I)
_NEXT_GROUP = re.compile(rf"{JOIN}(?:and{JOIN})?", re.I)
_ORDER_BEFORE = re.compile(rf"(?:\b(?:{any_of(lex.ORDINALS)}|last|latest|final|next)|\d\w\w){JOIN}$", re.I)
_PRONOUN_BEFORE = re.compile(rf"\b(?:no|the|this|that|which|any|every|loved){JOIN}$", re.I)
_SHARE_AFTER = re.compile(
    r"\s+(?:of|since|more|less|fewer|higher|lower|bigger|smaller|cheaper)\b|\s*[.,;]|\s*$", re.I
)
_SHARE_BEFORE = re.compile(rf"\b(?:by|{any_of(lex.BOUNDS)}|{lex.RISES}|{lex.FALLS}) $", re.I)
_LINKS = """to in as after on at by from over and but last this next amid under despite among for
with within across during if when while overnight say says said are were have""".split()
_LINK_AFTER = re.compile(rf"\s+{any_of(_LINKS)}\b", re.I)
# "Half an hour" and "a quarter-point cut" are amounts, not shares.
_MEASURED = r"(?:percentage|per ?cent|point|second|minute|hour|inch|mile|ton|degree)\b"
_OF_A_UNIT = re.compile(rf"(?:(?:{JOIN}of)?{JOIN}an?)?(?={JOIN}{_MEASURED})", re.I)
_HALVING = re.compile(rf"(?<!two )(?<!both )(?<!the ){any_of(lex.HALVINGS)}\b", re.I)

OPENING_WORDS = frozenset(
    {*lex.CARDINALS, *lex.ORDINALS, *lex.DENOMINATORS, *lex.IMPLIED, *lex.SCALE_WORDS}
    | {*lex.YEAR_GROUPS, *lex.HALVINGS, "a", "an"}
    | {word + "fold" for word in lex.CARDINALS}
)


def read_words(text: str, start: int) -> Quantity | None:
    """The number in words that opens at `start`, if one does."""
    if halving := _HALVING.match(text, start):
        span = Span(start, halving.end(), halving[0])
        return Quantity(span, span, ONE / 2, form="fraction")
    return (
        read_clock(text, start) or _fraction(text, start) or _cardinal(text, start) or _implied(text, start)
    )


def extend(text: str, quantity: Quantity) -> Quantity:
    """A figure with the "and a half" and the scale word that follow it."""
    if quantity.form == "ordinal":
        return quantity
    start = quantity.span.start
    if part := _AND_A_PART.match(text, quantity.span.end):
        span = Span.of(text, start, part.end())
        value = quantity.value + ONE / lex.DENOMINATORS[part[1].casefold()]
        quantity = replace(quantity, span=span, figure=span, value=value)
    pattern = _SCALE_OF_FRACTION if quantity.form == "fraction" else _SCALE
    if not (found := pattern.match(text, quantity.span.end)):
        return quantity
    scale, unit = _grouping(found["word"])
    span, value = Span.of(text, start, found.end()), quantity.value * scale
    form: Form = "ordinal" if found["th"] else "cardinal"
    if part := _AND_A_PART.match(text, span.end):  # "a million and a half"
        span = Span.of(text, start, part.end())
        return Quantity(span, span, value + scale / lex.DENOMINATORS[part[1].casefold()], unit=unit)
    if quantity.figure.text.casefold() in ("a", "an") or found["word"].casefold() == "hundred":
        return Quantity(span, span, value, form=form, unit=unit)
    return replace(quantity, span=span, value=value, scale=scale, form=form, unit=unit)


def _grouping(word: str) -> tuple[Decimal, str]:
    """A scale word's size, and the unit that it brings: "decades" are tens of years."""
    word = word.casefold()
    return (
        (lex.SCALE_WORDS[word], "") if word in lex.SCALE_WORDS else (lex.YEAR_GROUPS[lex.UNITS[word]], "year")
    )


def _before(text: str, start: int) -> str:
    return text[max(0, start - 16) : start]


def _fraction(text: str, start: int) -> Quantity | None:
    if not (found := _FRACTION.match(text, start)):
        return None
    top, bottom = (found["top"] or "").casefold(), found["bottom"].casefold()
    numerator = lex.DIGITS.get(top, 1)
    scaled = _SCALE_OF_FRACTION.match(text, found.end())
    unit = _OF_A_UNIT.match(text, found.end())
    if unit and bottom in ("half", "quarter") and not _ORDER_BEFORE.search(_before(text, start)):
        span = Span.of(text, start, unit.end())
        return Quantity(span, span, Decimal(numerator) / lex.DENOMINATORS[bottom])
    if not top:
        opens = start == 0 and text[found.end() : found.end() + 4].lower() == " of "  # "Third of Voters"
        is_fraction = bottom == "half" or (bottom == "quarter" and scaled) or opens
        if not is_fraction or _ORDER_BEFORE.search(_before(text, start)):
            return None
    elif top in ("a", "an") and bottom in lex.ORDINALS and not _is_share(text, start, found.end()):
        return None  # "a third man"
    if numerator >= lex.DENOMINATORS[bottom] or (numerator > 1) != bool(found["s"]):
        return None
    span = Span.of(text, start, found.end())
    return extend(text, Quantity(span, span, Decimal(numerator) / lex.DENOMINATORS[bottom], form="fraction"))


def _is_share(text: str, start: int, end: int) -> bool:
    linked = _LINK_AFTER.match(text, end) and _SHARE_BEFORE.search(_before(text, start))
    return bool(linked or _SHARE_AFTER.match(text, end))


def _sum_words(words: str) -> int:
    total = 0
    for word in re.findall(r"[^\W\d]+", words.casefold()):
        if word == "hundred":
            total = max(total, 1) * 100
        else:
            total += lex.CARDINALS.get(word) or lex.ORDINALS.get(word, 0)
    return total


def _group(text: str, start: int) -> Quantity | None:
    """A number below a thousand with its scale word: "two hundred and five million"."""
    if found := _GROUP.match(text, start):
        value = Decimal(_sum_words((found["hundreds"] or "") + found["small"]))
        if found["decimals"]:
            words = re.findall(r"\w+", found["decimals"].casefold())
            value += Decimal("0." + "".join(str(lex.DIGITS.get(word, 0)) for word in words))
        ordinal = re.split(JOIN, found["small"].casefold())[-1] in lex.ORDINALS
    elif (found := _ARTICLE.match(text, start)) and not found[1]:
        value, ordinal = ONE, False
    else:
        return None
    end = found.end()
    if not ordinal and (hundreds := _HUNDREDS_OF.match(text, end)):
        value, end = value * 100, hundreds.end()
    span = Span.of(text, start, end)
    return extend(text, Quantity(span, span, value, form="ordinal" if ordinal else "cardinal"))


def _cardinal(text: str, start: int) -> Quantity | None:
    if not (whole := _group(text, start)):
        return None
    before, word = _before(text, start), whole.span.text.casefold()
    if word == "one" and _PRONOUN_BEFORE.search(before) and text[whole.span.end : whole.span.end + 1] != "-":
        return None
    if word == "second" and re.search(r"\w-$|\d $|\bper $", before):
        return None
    last = whole
    while (size := _closing_magnitude(last)) and (join := _NEXT_GROUP.match(text, last.span.end)):
        rest = _group(text, join.end())
        if not rest or rest.value >= size or (size > lex.THOUSAND and not _closing_magnitude(rest)):
            break
        span = Span.of(text, start, rest.span.end)
        whole, last = Quantity(span, span, whole.value + rest.value, form=rest.form), rest
    return whole


def _closing_magnitude(quantity: Quantity) -> Decimal | None:
    size = lex.MAGNITUDES.get(re.split(JOIN, quantity.span.text.casefold())[-1])
    return size if size and size >= lex.THOUSAND else None


def _implied(text: str, start: int) -> Quantity | None:
    if found := _ARTICLE.match(text, start):
        span = Span.of(text, start, found.end() + 1 + len(found[1]))
        if part := _AND_A_PART.match(text, span.end):  # "an hour and a half"
            span, value = Span.of(text, start, part.end()), ONE + ONE / lex.DENOMINATORS[part[1].casefold()]
            return Quantity(span, span, value, unit=found[1].casefold())
        return Quantity(span, span, ONE, form="implied", unit=found[1].casefold())
    if not (found := _BARE.match(text, start)) or _ORDER_BEFORE.search(_before(text, start)):
        return None
    word, span = found[0].casefold(), Span.of(text, start, found.end())
    value, unit = (Decimal(lex.IMPLIED[word]), "") if word in lex.IMPLIED else _grouping(word)
    return Quantity(span, span, value, form="implied", unit=unit)
