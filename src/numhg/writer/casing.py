"""A drafted headline in title or sentence case, with names and acronyms as its article writes them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from numhg.quantities import Article
from numhg.writer.prefix import SMALL_WORDS, in_title_case

Case = Literal["title", "sentence"]
# A spelling's place among English words by how often it is used, and infinity for a rare one.
Rarity = Callable[[str], float]

_WORD = re.compile(r"(?<!\w)(?<!\w['’])[^\W\d_]\w*")
_OPENS = re.compile(r"""(?:^|[:?!]\s|\w\w\w\w\.\s)[\s"'“‘(]*$""")
_LEADS_IN = ('"', "“", "‘", ") - ", ") -- ", ") — ", ") – ")  # a quotation, or the story after a wire's name
_PLACE_LINE = re.compile(r"^[A-Z][A-Z .'’-]{2,}(?=,|\(|\s[-–—])")  # NEW YORK (Wire) -


class Casing:
    """How an article spells its words. A capital that opens a sentence or a quotation tells little."""

    def __init__(self, article: Article, rarity: Rarity) -> None:
        self.rarity = rarity
        self.inner = defaultdict[str, Counter[str]](Counter)
        self.opening: dict[str, str] = {}
        self.names: dict[tuple[str, str], tuple[str, str]] = {}  # two capitalised words that stand together
        plain = set()
        for sentence in article.sentences:
            text = _PLACE_LINE.sub(lambda place: place[0].title(), sentence.text)
            words = list(_WORD.finditer(text))
            if not any(word[0].islower() and word[0] not in SMALL_WORDS for word in words):
                continue  # a subheading, whose capitals are its style
            for word in words:
                if word is words[0] or text.endswith(_LEADS_IN, 0, word.start()):
                    self.opening[word[0].lower()] = word[0]
                else:
                    self.inner[word[0].lower()][word[0]] += 1
            for one, other in pairwise(words):
                together = text[one.end() : other.start()] in (" ", "-") and one[0].lower() not in SMALL_WORDS
                if together and one[0][0].isupper() and other[0][0].isupper():
                    self.names[one[0].lower(), other[0].lower()] = one[0], other[0]
                plain.add((one[0], other[0]))
        for pair in plain:  # "the Song Contest", but also "the song contest"
            self.names.pop(pair, None)

    def __call__(self, headline: str, case: Case) -> str:
        words = list(_WORD.finditer(headline))
        named = {}
        for one, other in pairwise(words):
            if name := self.names.get((one[0].lower(), other[0].lower())):
                named[one.start()], named[other.start()] = name

        def cased(word: re.Match[str]) -> str:
            if _is_a_label(word):
                return word[0]
            spelt = named.get(word.start()) or self._spelling(word[0])
            if case == "title":
                return word[0] if spelt.islower() else spelt
            return (
                spelt.capitalize() if spelt.islower() and _OPENS.search(headline[: word.start()]) else spelt
            )

        respelt = _WORD.sub(cased, headline)
        return in_title_case(respelt) if case == "title" else respelt

    def _spelling(self, word: str) -> str:
        """As it would stand in the middle of a sentence."""
        lower, capital = word.lower(), word.capitalize()
        if word not in (lower, capital):
            return word
        if seen := self.inner.get(lower):
            spelt = max(seen, key=lambda form: (seen[form], form == lower))
        else:
            spelt = self.opening.get(lower, "")
        if spelt and spelt not in (lower, capital):  # NASA and iPhone, but "us" is not always the US
            return lower if self.rarity(lower) < self.rarity(capital) else spelt
        if seen or spelt == lower:
            return spelt
        if self.rarity(lower) < math.inf or self.rarity(capital) < math.inf:
            return min(lower, capital, key=self.rarity)
        # A rare word is a name if the article has it, or its singular, only with a capital.
        singular = self.inner.get(lower.removesuffix("s"), ())
        return capital if spelt or (singular and not any(map(str.islower, singular))) else lower


def _is_a_label(word: re.Match[str]) -> bool:
    """Such as the letters of "U.S." and "Plan B", and the "No" of "No. 1"."""
    after = word.string[word.end() :]
    return (len(word[0]) == 1 and (word[0] != "A" or after.startswith((".", "&")))) or (
        word[0] == "No" and bool(re.match(r"\.? ?\d", after))
    )
