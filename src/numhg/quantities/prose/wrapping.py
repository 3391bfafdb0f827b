"""Join the lines of a paragraph that was hard-wrapped, hyphenated or double-spaced."""

import re
from collections.abc import Iterator
from itertools import pairwise

from numhg.quantities import lexicon as lex
from numhg.quantities.prose.style import (
    ends_sentence,
    is_date,
    is_headline,
    is_titled,
    repeated_share,
    words_of,
)
from numhg.quantities.prose.traced import Traced

BULLET = re.compile(r"[-*+•·▪◦‣] +")
# What a mail says above the story in it.
GREETING = re.compile(r"(?:Hi|Hello|Hey|Dear)(?: \w+){0,3},|On .{5,120}\d.{0,120} wrote:")

_LINE = re.compile(r"[^\s][^\n]*(?<! )")
_HEADER = re.compile(r"(?:From|To|Cc|Sent|Date|Subject|Contact|Headline|Title):")
_OWN_LINE = re.compile(rf"# |{BULLET.pattern}|{_HEADER.pattern}")
_FIELD = re.compile(r"[^:.,]{1,30}: |\d\d?[.)] ")
_DANGLING = re.compile(
    r"(?:[,$£€]|,[\"”]|\b(?:an?|the|of|to|in|on|at|by|for|from|with|until|and|or|than|that|its|was|were"
    r"|Mrs?\.|Dr\.))$"
)
_OPENS_SENTENCE = re.compile(
    r"[\"“]?(?:An?|The|At|In|On|By|It) |[A-Z]{3}[A-Za-z ,.]{0,30}(?:\(\w+\))? ?[-–—]"
)
_NUMBER_WORDS = frozenset({*lex.CARDINALS, *lex.ORDINALS, *lex.DENOMINATORS, *lex.SCALE_WORDS, *lex.IMPLIED})
# Syllables that only look like numbers: ten-sion, quarter-back.
_FALSE_NUMBER = re.compile(r"ten(?:[dnstu][aeiou]|an|ta|ab)|quarter(?:b|ly)|half(?:w|t)|second(?:ar|ly)")
_COMPOUNDING = frozenset("self well non anti long short high low full all record near multi year".split())
_WIDEST = 160  # characters of a line that was wrapped
_TYPED = 25, 100  # and of one whose length alone may show that


def unwrapped(text: Traced, headline: str = "") -> Traced:
    """Lines are left with one line break between them, and words with one space."""
    text = text.sub(r" {2,}", " ")
    return text.edited(_breaks(text.text, words_of(headline)))


def _breaks(text: str, headline: list[str]) -> Iterator[tuple[int, int, str]]:
    if not (lines := list(_LINE.finditer(text))):
        return
    pairs = [(a, b, text.count("\n", a.end(), b.start())) for a, b in pairwise(lines)]
    sure = [(a[0], b[0], gap) for a, b, gap in pairs if _runs_on(a[0], b[0])]
    least_gap = min((gap for _, b, gap in pairs if not _OWN_LINE.match(b[0])), default=1)
    if not sure and least_gap > 1 and (longest := max(len(line[0]) for line in lines)) <= _TYPED[1]:
        sure = [
            (a[0], b[0], gap)
            for a, b, gap in pairs
            if gap == least_gap and _is_cut_short(a[0], b[0], longest)
        ]
    # Empty lines part paragraphs, unless sentences mostly run on across them.
    spacing = min((gap for *_, gap in sure), default=1)
    widths = sorted(len(line[0]) for line in lines if len(line[0]) <= _WIDEST and "\t" not in line[0])
    width = max((len(a) for a, _, _ in sure), default=widths[-1] if widths else _WIDEST)
    known, opening, paragraph = set(re.findall(r"[\w-]+", text.casefold())), True, ""
    yield 0, lines[0].start(), ""
    for a, b, gap in pairs:
        line, following = a[0], b[0]
        paragraph = f"{paragraph} {line}".lstrip()[:600]
        repeats_headline = headline and words_of(paragraph) == headline and not following[0].islower()
        if repeats_headline or (opening and (is_date(line) or (gap > 1 and _HEADER.match(line)))):
            joined = False
        elif _runs_on(line, following):
            joined = following[0].islower() or gap <= spacing
        elif gap > spacing or _stands_alone(line, following) or len(line) > _WIDEST:
            joined = False
        else:
            reach = len(line) + 1 + len(following.split()[0])
            if opening and is_headline(paragraph):
                both_titled = is_titled(paragraph) and is_titled(following) and spacing == 1
                joined = reach > max(width, len(following)) or (both_titled and reach > 0.75 * width)
                joined &= not (_OPENS_SENTENCE.match(following) or line.endswith(('"', "”")))
            else:
                joined = reach > 0.75 * width or following[0] in "0123456789$£€"
                joined &= bool(sure or re.search(r"[.!?]", following) or re.search(r"[a-z]{3}\. ", line))
        if joined and re.search(r"\w[-‐]$", line[-2:]):
            yield a.end() - _is_split_word(line, following, known), b.start(), ""
        else:
            yield a.end(), b.start(), " " if joined else "\n"
        if not joined:
            opening, paragraph = opening and not ends_sentence(line), ""
    yield lines[-1].end(), len(text), ""


def _is_cut_short(line: str, following: str, width: int) -> bool:
    """Whether a full line with no stop goes on. Under a headline, the story is longer or says it again."""
    full = len(line) + 1 + len(following.split()[0]) > width and len(line) >= _TYPED[0]
    if not full or _stands_alone(line, following) or is_titled(line) or _OPENS_SENTENCE.match(following):
        return False
    short = len(following) < len(line) + len(following.split()[0]) and ends_sentence(following)
    return not _FIELD.match(line) and (
        not is_headline(line) or (short and not repeated_share(line, following))
    )


def _stands_alone(line: str, following: str) -> bool:
    if GREETING.fullmatch(line):
        return True
    if line.startswith("# ") or "\t" in line or "\t" in following or _OWN_LINE.match(following):
        return True
    listed = _FIELD.match(line) and _FIELD.match(following)
    grouped = line[-1].isdigit() and re.match(r"\d{3}\b", following)  # joined, 12 and 300 would be 12 300
    return bool(listed or grouped) or (ends_sentence(line) and not following[0].islower())


def _runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that a sentence goes on."""
    if _stands_alone(line, following) or ends_sentence(line):
        return False
    small = (following[0].islower() or following.startswith("& ")) and not re.match(r"[a-z]+[A-Z]", following)
    return small or bool(_DANGLING.search(line[-8:]) or re.search(r"\w[-‐]$", line[-2:]))


def _is_split_word(line: str, following: str, known: set[str]) -> bool:
    """Whether the hyphen that ends `line` is the typesetter's (mil-lion) or the writer's (twenty-three)."""
    left, right = re.search(r"[\w-]*$", line[-40:-1]), re.match(r"[a-z]*", following)
    if not (left and left[0].isalpha() and right and right[0]):
        return False
    head, tail = left[0].casefold(), right[0]
    if head + tail in _NUMBER_WORDS or head + tail in known or _FALSE_NUMBER.match(head + tail):
        return not (head == "ten" and tail in lex.UNITS)
    whole_words = head in _COMPOUNDING or (head in known and min(len(head), len(tail)) > 3)
    chained = following.startswith(f"{tail}-") or f"{head}-{tail}" in known
    return not (whole_words or chained or head in _NUMBER_WORDS or tail in lex.SCALE_WORDS)
