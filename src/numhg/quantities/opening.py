"""A text's own headline, which is no evidence for any headline."""

import re

from numhg.quantities.dates import read_dateline

_OPENING_LINE = re.compile(r"\s*(?P<line>[^\n]+?)[ \r]*\n(?P<gap>[ \r]*\n)?\s*(?=\S)")
_UNFINISHED = re.compile(r"""[^\n\t]{1,140}[^\s.,:;?!…"”](?<![.][’')])""")


def without_headline(text: str, headline: str = "") -> str:
    """Spaces take its place, so that spans stay those of the text as given."""
    if not (first := _OPENING_LINE.match(text)):
        return text
    line, rest = first["line"], text[first.end() :]
    words = re.findall(r"\b[^\W\d_]{4,}", line)
    titled = len(words) > 1 and not any(word.islower() for word in words) and not rest[0].islower()
    looks_it = _UNFINISHED.fullmatch(line) and (first["gap"] or titled) and re.search(r"\w[.!?]", rest)
    if _words(line) == _words(headline) or (looks_it and not read_dateline(text)):
        return " " * first.end("line") + text[first.end("line") :]
    return text


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
