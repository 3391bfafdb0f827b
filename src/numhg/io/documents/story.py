"""What a document holds."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from numhg.errors import DateError, InputError
from numhg.quantities.article import MAX_ARTICLE_CHARS
from numhg.quantities.dates import read_publication_date
from numhg.quantities.lexicon import flat
from numhg.quantities.prose import headline_of
from numhg.quantities.prose.style import ends_sentence, is_headline, is_masthead

# A footnote's mark or a power would otherwise run into the number before it.
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

_MARKS = {"title": "# ", "heading": "## ", "item": "- "}


@dataclass(frozen=True, slots=True)
class Document:
    """`headline` is "" where it has none. `line` is the headline's in the file, or 0 in one with no lines."""

    body: str
    headline: str = ""
    date: datetime.date | None = None
    line: int = 0


@dataclass(frozen=True, slots=True)
class Block:
    """A "title" is marked as the story's own. A "row" has tabs between its cells."""

    kind: Literal["title", "heading", "paragraph", "bold", "item", "row"]
    text: str


def document_of(blocks: Iterable[Block], headline: str = "") -> Document:
    """Headings stay in the body, marked as Markdown's: they are no evidence, but may give a table's scale."""
    pieces, chars, opening, before = list[str](), 0, True, ""
    for block in blocks:
        if not (text := block.text.strip(" \n" if block.kind == "row" else None)).strip():
            continue
        kind = block.kind
        if kind == "bold" and opening and len(text) < 150 and not ends_sentence(text) and text[-1] != ":":
            kind = "bold" if text.isupper() or len(text.split()) < 3 else "heading"
        text = flat(text) if kind in ("title", "heading") else text
        if kind == "title" and opening and not (headline or is_masthead(text)):
            headline = text
        elif text != headline:
            pieces += ["\n" if before == kind in ("row", "item") else "\n\n", _MARKS.get(kind, ""), text]
            opening &= kind in ("title", "heading") or is_headline(text) or not ends_sentence(text)
            before = kind
        if (chars := chars + len(text)) > MAX_ARTICLE_CHARS:
            raise InputError(f"the article is too long: the limit is {MAX_ARTICLE_CHARS:,} characters")
    body = "".join(pieces[1:])
    return Document(body, headline or (found.text if (found := headline_of(body)) else ""))


def first_date(texts: Iterable[object]) -> datetime.date | None:
    for text in texts:
        with suppress(DateError):
            return read_publication_date(str(text))
    return None


def line_of(headline: str, source: str, start: int = 0) -> int:
    """The line on which a headline's first words stand, whatever markup is among them; or 1."""
    words = map(re.escape, re.findall(r"[A-Za-z0-9]+", headline)[:5])
    pattern = re.compile(r"(?:<[^<>]{0,300}>|&#?\w{2,8};|[^A-Za-z0-9]){1,40}?".join(words))
    found = pattern.search(source, start) or pattern.search(source)
    return source.count("\n", 0, found.start()) + 1 if found else 1
