"""Tell a headline from a sentence by how it is written."""

import re

from numhg.quantities.dates import read_dateline
from numhg.quantities.lexicon import CARDINALS, any_of

ABBREVIATION = re.compile(
    r"\b(?:[A-Za-z]|Mrs?|Ms|Dr|St|Mt|Gov|Sen|Rep|Gen|Lt|Sgt|Col|Capt|Prof|Rev|Jr|Sr|No|Inc|Corp|Co"
    r"|Rs|vs|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|Calif|Fla)\.$"
)
MAX_LINE = 200  # characters of a line that may be a headline

_PASSIVE = (
    "fined|awarded|jailed|sentenced|ordered|charged|aged|offered|handed|denied|banned|rescued|estimated"
)
_PAST = (
    "was|were|had|said|died|rose|fell|grew|took|gave|went|came|broke|began|sank|became|ran|saw|swam|fled|flew"
    "|drove|threw|drew|stole|blew|tore|shook|wrote|chose|withdrew|froze"
)
# Marks of a whole sentence, with their weights. Headlines drop articles and auxiliaries, and shun the past.
_PROSE = (
    (2, rf"\b(?:{_PAST})\b"),
    (2, rf"\b(?!{_PASSIVE})(?:[a-z]+[a-df-z]ed|won|lost|sold|spent|left|struck|bought)(?<!hundred) "
        rf"(?:[$£€]?\d|(?:an?|the|its|at least|more than|about|nearly|{any_of(CARDINALS)})\b)"),
    (1, r"^(?:An?|The|It|There|This) "),
    (1, r" (?:an?|the) "),
    (1, r"\b(?:has|have|will|is|are)\b"),
    (2, r"\b(?:has|have) (?:been|[a-z]+ed)\b"),
    (1, r"\b(?:[A-Z][a-z]{2,5}day|yesterday|today|overnight|(?:last|this|next) (?:night|week|month|year))\b"),
    (1, r"\b(?:on [A-Z][a-z]{2,5}day|yesterday|last (?:night|week|month))$"),
    (1, r"^(?:\S+ ){15}"),
    (-2, r"^[^:]{1,60}: |, [\w ]{1,30} says?$"),
)  # fmt: skip
_SLIGHT = frozenset("the and for with from that are was were has have will its said says after".split())
# What a story's first paragraph opens with, and what only a later one does.
_LEAD = re.compile(r"By [A-Z]\S* [A-Z]|\([A-Z]\w+\)|[A-Z]{4}[A-Za-z ,.]{0,30}(?:\(\w+\) ?[-–—]| -| ?[–—])")
_SEQUEL = re.compile(r"(?:He|She|They|It|But|And|Another|Its|His|Her|Their|That|Those|These|Then) ")
_ATTRIBUTED = re.compile(r"(?:[A-Z][\w.'’-]* ){0,3}[A-Z][\w.'’-]*: ['\"‘“][^.]{1,80}\.['\"’”]")
# A publisher's name or address, above its headline.
_MASTHEAD = re.compile(
    r"(?:The |THE )?(?:[A-Z][^\s\d]* ){1,2}(?i:inc|ltd|llc|plc|corp|corporation|company|group|trust|council"
    r"|authority|department|foundation|association|university|post|times|news|gazette|herald|journal|tribune"
    r"|courier|chronicle|observer|daily|blog)\.?"
    r"|(?i:(?:department|office|city|university|ministry) of)(?: [^\s\d]+){1,2}"
    r"|(?:.*, )?\d+ (?:[A-Z][\w.]* ){1,2}(?:Road|Rd|Street|St|Avenue|Ave|Lane|Drive|Way|Square)\.?(?:,.*)?"
)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def ends_sentence(line: str) -> bool:
    bare = line.rstrip("\"'”’)]")
    return bare.endswith((".", "!", "?")) and not ABBREVIATION.search(bare[-8:])


def is_date(line: str) -> bool:
    dated = read_dateline(line + "\n")
    return dated is not None and dated[0].end > len(line)


def is_titled(line: str) -> bool:
    """In title case, or in capitals."""
    long = re.findall(r"(?<![\w'’-])(?!with|from|over|into|than|after|amid|near)[^\W\d_]{4,}", line)
    return len(long) > 1 and not any(word.islower() for word in long)


def is_masthead(line: str) -> bool:
    return len(line) <= MAX_LINE and bool(_MASTHEAD.fullmatch(line)) and not CARDINALS.keys() & words_of(line)


def is_headline(line: str, following: str = "") -> bool:
    """`following` is the text under it, where that is known."""
    if (
        len(line) > MAX_LINE
        or "\t" in line
        or line.endswith((",", ";", ":"))
        or not re.search(r"[^\W\d]", line)
    ):
        return False
    if line.rstrip("\"'”’)]").endswith(".") and not line.endswith("...") and ends_sentence(line):
        # A sentence of names has a verb in small letters; one in capitals is a wire's.
        wire = line.isupper() and (not following or following.isupper() or _LEAD.match(line))
        plain = is_titled(line) and not wire and not re.search(r" (?!and|the|for)[a-z]{3}|\. ", line)
        return plain or bool(following and _ATTRIBUTED.fullmatch(line))
    weight = sum(weight for weight, mark in _PROSE if re.search(mark, line))
    if following and not ends_sentence(line):
        weight += _as_sentence_before(following, line)
    return is_titled(line) or (weight < 2 and not re.search(r"[a-z\d]{3}\. [A-Z]", line))


def repeated_share(line: str, following: str) -> float:
    """How much of what a line speaks of comes again in the text under it."""
    own, later = (
        {word[:4] for word in words_of(text) if len(word) > 2 and word not in _SLIGHT}
        for text in (line, following[:300])
    )
    return len(own & later) / max(len(own), 1)


def _as_sentence_before(following: str, line: str) -> int:
    """A story says its headline again, but goes on from its first sentence."""
    shared = repeated_share(line, following)
    return (
        2 * bool(_SEQUEL.match(following))
        - 9 * bool(_LEAD.match(following))
        + (shared < 0.2)
        - (shared >= 0.5)
        + bool(re.match(r"(?:We|I|He|She|They|If|When|In|On|For|After) ", line))
        - 2 * bool(re.search(r"(?:^| )['‘]\w|\w[\"”]$", line))
    )
