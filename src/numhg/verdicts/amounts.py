"""Claims of quantity that have no figure: vague amounts, and ranks such as "record" and "worst since"."""

import re
from collections.abc import Iterator

from numhg.quantities import Article, Span
from numhg.quantities.lexicon import any_of
from numhg.verdicts.finding import Finding

# The amounts that each word can stand for. "Hundreds of thousands" is left to the verifier.
_VAGUE = {
    "dozens": (20, 200),
    "hundreds": (150, 2e3),
    "thousands": (1500, 2e6),
    "millions": (1.5e6, 2e9),
    "billions": (1.5e9, 2e12),
}
_WORDS = re.compile(
    rf"\b(?:(?:(?:tens|hundreds) of )?(?P<vague>{any_of(_VAGUE)})|all-time|first(?:[ -]ever|(?= time| since))"
    r"|(?<!criminal )(?<!track )(?<!the )record(?! (?:label|store|compan|deal))"
    r"|(?:\w{3,}est|best|worst|most)(?= since|[ -]ever))\b",
    re.I,
)


def worded_amounts(sentence: str, article: Article) -> Iterator[tuple[Span, Finding]]:
    """Each is supported as far as the rules can tell, unless no amount in the article is of its size."""
    for found in _WORDS.finditer(sentence):
        span, word = Span(found.start(), found.end(), found[0]), (found["vague"] or "").lower()
        if word and word[:-1] not in article.text.lower():
            low, high = _VAGUE[word]
            if not any(low <= q.value < high for q in article.quantities if q.kind in ("count", "money")):
                yield span, Finding("unverified", f"no amount in the article comes to {word}")
                continue
        yield span, Finding("supported", "the article says so")
