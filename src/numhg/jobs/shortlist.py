"""Of a long table's numbers, only those that a headline may be about are weighed."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, groupby

from numhg.iteration import chunks
from numhg.quantities import Article, Blank, Quantity

MAX_WEIGHED = 100
_OPENING = 30  # numbers that are always weighed
_RUN, _REACH = 8, 150  # a sentence's numbers go in runs, each with the characters on either side of it
_CLOSE = 0.05


def shortlisted(article: Article, blank: Blank, claimed: Quantity | None = None) -> Article:
    """The article, with its first numbers, those nearest any `claimed`, and those amid the blank's words."""
    if len(article.quantities) <= MAX_WEIGHED:
        return article
    sentences = groupby(article.quantities[_OPENING:], lambda q: article.sentence_at(q.span.start))
    runs = [(run, _around(run, article, i)) for i, numbers in sentences for run in chunks(numbers, _RUN)]
    counts, asked = Counter(chain.from_iterable(words for _, words in runs)), _words(blank.masked)

    def worth(entry: tuple[list[Quantity], set[str]]) -> float:
        run, words = entry
        shared = sum(counts[word] ** -0.5 for word in sorted(words & asked))
        return float(shared + (max(_nearness(q, claimed) for q in run) if claimed else 0))

    kept = list(article.quantities[:_OPENING])
    for run, _ in sorted(runs, key=worth, reverse=True):
        if len(kept) + len(run) <= MAX_WEIGHED:
            kept += run
    wanted = set(map(id, kept))
    return replace(article, quantities=tuple(q for q in article.quantities if id(q) in wanted))


def _words(text: str) -> set[str]:
    return {word if word[0].isdigit() else word[:5] for word in re.findall(r"[^\W_]+", text.lower())}


def _around(run: list[Quantity], article: Article, sentence: int) -> set[str]:
    whole = article.sentences[sentence]
    start, end = max(whole.start, run[0].span.start - _REACH), min(whole.end, run[-1].span.end + _REACH)
    return _words(article.text[start:end])


def _nearness(q: Quantity, claimed: Quantity) -> float:
    """Worth at most half of a word that only one run has. A table may leave its scale to its heading."""
    gap = min(abs(q.value - value) / (abs(value) or 1) for value in (claimed.value, claimed.unscaled))
    return max(0, 1 - float(gap) / _CLOSE) / 2
