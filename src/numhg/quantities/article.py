"""An article, read once: its date, sentences and numbers."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter

from numhg.errors import InputError
from numhg.quantities.dates import read_dateline
from numhg.quantities.prose import Traced, prose_of
from numhg.quantities.prose.style import ABBREVIATION
from numhg.quantities.reader import read_quantities
from numhg.quantities.records import Quantity, Span

MAX_ARTICLE_CHARS = 100_000
MAX_NUMBERS = 5_000

_BREAK = re.compile(r"""[.!?]["'”’)\]]*\s+(?=["'“‘(\[]?[A-Z\d$£€])|\n""")
_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Article:
    """`text` is the plain prose that is evidence, and every span here is of it. `source` leads back.

    `quantities` and `sentences` leave the dateline out: its day and hour support no headline.
    """

    text: str
    dateline: Span | None
    published: date | None
    sentences: tuple[Span, ...]
    quantities: tuple[Quantity, ...]
    source: Traced = field(compare=False, repr=False)

    @property
    def body_start(self) -> int:
        return self.dateline.end if self.dateline else 0

    def sentence_at(self, position: int) -> int:
        """The index of the sentence that holds `position`; -1 in the dateline."""
        return bisect_right(self.sentences, position, key=_START) - 1


def read_article(given: str, published: date | None = None, *, headline: str = "") -> Article:
    """Read an article. A given publication date overrules the dateline's. `headline` is the one to check."""
    check_text(given, "article", MAX_ARTICLE_CHARS)
    source = prose_of(given, headline)
    text = source.text
    dateline, dated = read_dateline(text) or (None, None)
    start = dateline.end if dateline else 0
    quantities, sentences = read_quantities(text, start), split_sentences(text, start)
    if len(quantities) > MAX_NUMBERS:
        raise InputError(f"the article has {len(quantities):,} numbers: the limit is {MAX_NUMBERS:,}")
    return Article(text, dateline, published or dated, sentences, tuple(quantities), source)


def check_text(text: object, name: str, limit: int) -> None:
    """Refuse an article or headline that is empty, too long or not text."""
    if not isinstance(text, str):
        raise InputError(f"the {name} is not text")
    if len(text) > limit:
        raise InputError(f"the {name} has {len(text):,} characters: the limit is {limit:,}")
    if not text.strip():
        raise InputError(f"the {name} is empty")
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"the {name} has a broken character (half of a surrogate pair)")


def split_sentences(text: str, start: int = 0) -> tuple[Span, ...]:
    edges = [start]
    for found in _BREAK.finditer(text, start):
        stop = found.start()
        if "\n" in found[0] or not ABBREVIATION.search(text[max(0, stop - 6) : stop + 1]):
            edges.append(found.end())
    sentences = []
    for left, right in zip(edges, [*edges[1:], len(text)], strict=True):
        if words := text[left:right].strip():
            first = text.index(words[0], left)
            sentences.append(Span(first, first + len(words), words))
    return tuple(sentences)
