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


def is_headline(line: str) -> bool:
    if (
        len(line) > MAX_LINE
        or "\t" in line
        or line.endswith((",", ";", ":"))
        or not re.search(r"[^\W\d]", line)
    ):
        return False
    if line.rstrip("\"'”’)]").endswith(".") and not line.endswith("...") and ends_sentence(line):
        # A sentence of names has a verb in small letters; one in capitals is a wire's.
        return is_titled(line) and not line.isupper() and not re.search(r" (?!and|the|for)[a-z]{3}|\. ", line)
    weight = sum(weight for weight, mark in _PROSE if re.search(mark, line))
    return is_titled(line) or (weight < 2 and not re.search(r"[a-z]{3}\. [A-Z]", line))
