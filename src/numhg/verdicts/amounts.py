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
    r"|(?:\w{3,}est(?<!arrest)(?<!protest)(?<!interest)(?<!unrest)|best|worst|most)(?= since|[ -]ever))\b",
    re.I,
)
_RANKING = re.compile(
    r"\b(?:record|all-time|ever|never|unprecedented|histor|first|peak|high|low|since|best|worst|most|\w{3,}est\b)",
    re.I,
)
_BORNE_OUT = "the article bears this out"
_OTHER_WORDS = 0.15  # the share of a rank that the article gives in other words, if at all


def worded_amounts(sentence: str, article: Article) -> Iterator[tuple[Span, Finding]]:
    for found in _WORDS.finditer(sentence):
        vague = (found["vague"] or "").lower()
        finding = _vague(vague, article) if vague else _ranked(found[0].lower(), article)
        yield Span.matched(found), finding


def _vague(word: str, article: Article) -> Finding:
    low, high = _VAGUE[word]
    amounts = (q.value for q in article.quantities if q.kind in ("count", "money"))
    if word[:-1] in article.text.lower() or any(low <= amount < high for amount in amounts):
        return Finding("supported", _BORNE_OUT)
    return Finding("unverified", f"no amount in the article comes to {word}")


def _ranked(word: str, article: Article) -> Finding:
    if not _RANKING.search(article.text):
        return Finding("unverified", "the article tells of no record, first or worst")
    return Finding("supported", _BORNE_OUT, share=1 if word[:5] in article.text.lower() else _OTHER_WORDS)
