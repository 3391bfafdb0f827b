"""Read a calculation as people and models type it."""

import re
from difflib import get_close_matches
from itertools import pairwise

from numhg.derive.tree import (
    ADJUSTERS,
    COMPARISONS,
    NEWSROOM,
    OPERATORS,
    READERS,
    CalculationError,
    Call,
    Node,
    Operand,
)
from numhg.quantities.dates import parse_date
from numhg.quantities.lexicon import MAGNITUDES, SCALE_LETTERS

MAX_CALCULATION_CHARS = 2_000
MAX_DEPTH = 32

_NAMES = {name.lower(): name for name in OPERATORS + NEWSROOM} | {"translate": "Trans"}
_LETTERS = {w: letter for letter, size in SCALE_LETTERS.items() for w in MAGNITUDES if MAGNITUDES[w] == size}
_CALL = re.compile(r"([A-Za-z]+)\s*\((.*)\)", re.S)
_THOUSANDS = re.compile(r"\d{3}(?!\d)")
_WHOLE = re.compile(r"(?<![\d.])\d{1,3}$")


def parse(text: str, article: str = "") -> Call:
    """Parse a calculation. Spacing, letter case and brackets missing at the end do not matter.

    A comma before three digits groups thousands unless the operator would then lack an operand.
    Where it could split in several places, as in Add(1,200,300), the `article` decides.
    """
    if len(text) > MAX_CALCULATION_CHARS:
        raise CalculationError(f"the calculation is over {MAX_CALCULATION_CHARS:,} characters long")
    text = " ".join(text.split())
    surplus = text.count("(") - text.count(")")
    text += ")" * surplus
    for _ in range(-surplus):
        text = text.removesuffix(")").rstrip()
    node = _node(text, article, 0)
    if isinstance(node, Operand):
        raise CalculationError(f"{text[:40]!r} is not a calculation such as Copy(12)")
    return node


def _node(text: str, article: str, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise CalculationError(f"the calculation is nested more than {MAX_DEPTH} deep")
    text = text.strip()
    if not text:
        raise CalculationError("an operand is missing")
    if not (found := _CALL.fullmatch(text)):
        return Operand(text)
    operator, inside = _operator(found[1]), found[2].strip()
    if operator in READERS:
        _split(inside)  # refuses Copy(1), Copy(2), whose brackets would pass for one pair
        nested = operator != "Span" and _CALL.fullmatch(inside)
        return Call(
            operator, (_node(inside, article, depth + 1) if nested or not inside else Operand(inside),)
        )
    parts, setting = _split(inside), ""
    if operator in ADJUSTERS:
        setting = _setting(operator, parts.pop().strip() if len(parts) > 1 else "")
        if len(parts) > 1:
            raise CalculationError(f"{operator} takes one number, not {len(parts)}")
    elif len(parts) == 1:
        parts = _split_number(operator, parts[0], article)
    if operator in COMPARISONS and len(parts) != 2:
        raise CalculationError(f"{operator} takes two numbers, not {len(parts)}")
    return Call(operator, tuple(_node(part, article, depth + 1) for part in parts), setting)


def _operator(name: str) -> str:
    known = [name.lower()] if name.lower() in _NAMES else get_close_matches(name.lower(), _NAMES, 1, 0.75)
    if not known:
        raise CalculationError(f"{name[:40]} is not an operator")
    return _NAMES[known[0]]


def _split(text: str) -> list[str]:
    """Split at the outermost commas, but not those inside a number or a date."""
    cuts, depth = [-1], 0
    for i, char in enumerate(text):
        depth += (char == "(") - (char == ")")
        if depth < 0:
            raise CalculationError("the brackets do not match")
        if char == "," and depth == 0:
            grouping = _WHOLE.search(text[max(0, i - 4) : i]) and _THOUSANDS.match(text, i + 1)
            dated = re.match(r" ?\d{4}\b", text[i + 1 : i + 7]) and text[cuts[-1] + 1 : i].count(" ") < 3
            if not grouping and not (dated and _lacks_year(text[cuts[-1] + 1 : i])):
                cuts.append(i)
    return [text[left + 1 : right] for left, right in pairwise([*cuts, len(text)])]


def _lacks_year(text: str) -> bool:
    return parse_date(text, 2000) is not None and parse_date(text) is None


def _split_number(operator: str, text: str, article: str) -> list[str]:
    groups = text.split(",")
    ways = [
        [",".join(groups[:i]), ",".join(groups[i:])]
        for i in range(1, len(groups))
        if groups[i][:1] != "0" and groups[i][:1].isdigit() and "(" not in text
    ]
    if not ways:
        raise CalculationError(f"{operator} needs two operands")

    def fit(way: list[str]) -> tuple[int, int]:
        present = sum(bool(re.search(rf"(?<![\d,]){re.escape(n.strip())}(?!,?\d)", article)) for n in way)
        return present, -abs(len(way[0]) - len(way[1]))

    return max(ways, key=fit)


def _setting(operator: str, text: str) -> str:
    if operator == "Paraphrase":
        letter = _LETTERS.get(text.lower(), text.upper())
        if letter not in SCALE_LETTERS:
            raise CalculationError("Paraphrase needs a scale: K, M, B or T")
        return letter
    if not re.fullmatch(r"(?:-?1?[0-9])?", text):
        raise CalculationError(f"{operator} needs a number of decimal places, not {text[:20]!r}")
    return str(int(text or 0))
