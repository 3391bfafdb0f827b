"""How the built-in writer is told a figure, and how its headlines are cased."""

import re
from collections import Counter
from collections.abc import Callable

from numhg.derive.figures import Figure
from numhg.quantities import Article

NO_FIGURE = "none"
BREVITIES = {" tersely": 29, " briefly": 38}  # each asks for a headline of so many characters at most
_NEXT_WORD = re.compile(r"(?:%| per ?cent\b)?([ -][^\W\d_]{1,20})?")
_WORD = re.compile(r"(?<![\w'’])['‘]?[^\W\d_]\w*")
SMALL_WORDS = frozenset("a an and as at but by for in nor of on or per the to v via vs".split())


def prefix(figure: Figure | None, article: Article, brevity: str = "") -> str:
    """What the decoder has written when the headline begins, such as "2 men:".

    The word is the one that follows the number in the article, which tells one 2 from another.
    """
    told = NO_FIGURE
    if figure:
        following = _NEXT_WORD.match(article.text, figure.source.span.end)
        told = figure.text + ((following and following[1]) or "")
    return f"{told}{brevity}:"


def in_articles_case(headline: str, article: Article, length: Callable[[str], int]) -> str:
    """A headline's words as its article writes them, which the model can then copy token for token.

    A word that the article lacks loses its capital, unless that adds much to its `length` in tokens.
    """
    words = [re.findall(r"[^\W\d_]\w*", sentence.text) for sentence in article.sentences]
    seen, opening = (
        Counter(word for row in words for word in row[1:]),
        {word for row in words for word in row[:1]},
    )

    def cased(found: re.Match[str]) -> str:
        word = found[0].lstrip("'‘")
        if not word.istitle() or word == "I":
            return found[0]
        lower = word.lower()
        if seen[word] or seen[lower]:
            keeps = seen[word] > seen[lower]
        else:
            keeps = word in opening or length(lower) > length(word) + 1
        return found[0] if keeps else found[0].lower()

    return _WORD.sub(cased, headline)


def in_title_case(headline: str) -> str:
    """A word that has a capital already, such as iPhone, is left as it is."""

    def cased(found: re.Match[str]) -> str:
        word, before = found[0], headline[: found.start()].rstrip()
        inner = before and before[-1] not in ':?!"“' and found.end() < len(headline)
        if not word.islower() or (inner and word in SMALL_WORDS):
            return word
        return word[:2].upper() + word[2:] if word[0] in "'‘" else word[0].upper() + word[1:]

    return _WORD.sub(cased, headline)
