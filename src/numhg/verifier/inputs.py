"""What the verifier reads: a few of the article's sentences, any calculation in words, and the claim.

A trained verifier depends on this. A change to it needs a new model.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from numhg.derive import Derivation
from numhg.derive.plain import in_plain_words
from numhg.quantities import Article, Span
from numhg.quantities.claims import Claim
from numhg.quantities.lexicon import flat
from numhg.verdicts.belief import Traced
from numhg.verdicts.finding import Edit, edited
from numhg.verdicts.strangers import Names

_WORD = re.compile(r"[^\W\d_]+")
_TERM = re.compile(r"[^\W\d_]{2,}|\d+(?:[.,]\d+)*")
_COMMON = frozenset(
    """an the of in on at to for and or but by with from as is are was were be been it its that this he she
    his her they their has have had will not who after over says said up out new""".split()
)
_PIECE_WORDS = 50  # a longer sentence is read in pieces
_ROOM, _ROOM_A_WORD = 62, 2  # words of the article to read, and more for each word of the sentence
_WIDE_ROOM = 150
_WORTH = 0.75  # a piece that adds less than this is left out, though there is room


@dataclass(frozen=True, slots=True)
class Statement:
    """Does the `premise` entail the `hypothesis`? `passage` is the premise's most telling part."""

    premise: str
    hypothesis: str
    passage: Span

    @classmethod
    def of(cls, article: Article, sentence: str, traced: Traced, *, wide: bool = False) -> Self:
        """`traced` has the sentence's numbers that the article gives, each with its derivation.

        A `wide` premise has as much more of the article as the verifier can read.
        """
        index = _index(article)
        places = [span.start for _, derivation in traced for span in derivation.evidence]
        chosen = index.choose(sentence, places, wide)
        read = [index.pieces[i].text for i in sorted(chosen)]
        sums = dict.fromkeys(in_plain_words(derivation, article) for _, derivation in traced)
        restated = edited(sentence, [edit for pair in traced if (edit := _as_in_article(*pair))])
        return cls(flat(" ".join([*read, *sums])), flat(index.recased(restated)), index.pieces[chosen[0]])


def terms(text: str) -> set[str]:
    return {_stem(word) for word in _TERM.findall(text.lower()) if word not in _COMMON}


def shared_words(article: Article, sentence: str) -> float:
    """The share of a sentence's words that the article has, drawn towards a half where they are few."""
    words, known = [t for t in terms(sentence) if not t[0].isdigit()], _index(article).beginnings
    return (sum(word[:4] in known for word in words) + 0.5) / (len(words) + 1)


def names_of(article: Article) -> Names:
    return _index(article).names


def _stem(word: str) -> str:
    return word if word[0].isdigit() else re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word)[:6]


def _as_in_article(claim: Claim, derivation: Derivation) -> Edit | None:
    """The rules have seen that $5M is $4.9 million, so the model is spared that."""
    own, source = claim.quantity, derivation.sources[0]
    plain = all(
        q.is_amount and q.form == "cardinal" and q.value > 0 and not q.in_range for q in (own, source)
    )
    if not plain or len(derivation.sources) > 1 or own.unit != source.unit or claim.glued or claim.is_decade:
        return None
    near = own.value == source.value or (not claim.bound and abs(own.value / source.value - 1) < 0.2)
    whole = not (source.unit == "year" and re.search("decade|centur|millenn", source.span.text))
    return Edit(own.span.start, own.span.end, source.span.text) if near and whole else None


class _Index:
    """An article's sentences, or their pieces, and the words in each."""

    def __init__(self, article: Article) -> None:
        self.pieces = [piece for s in article.sentences for piece in _pieces(s)] or [Span(0, 0, "")]
        self.terms = [terms(piece.text) for piece in self.pieces]
        self.sizes = [len(piece.text.split()) for piece in self.pieces]
        self.counts = Counter(term for found in self.terms for term in found)
        self.beginnings = {term[:4] for term in self.counts}
        self.names = Names(article.text)
        inner = Counter(word for s in article.sentences for word in _WORD.findall(s.text)[1:])
        self.forms: dict[str, str] = {word.lower(): word for word, _ in reversed(inner.most_common())}

    def choose(self, sentence: str, places: Sequence[int], wide: bool) -> list[int]:
        """The pieces to read, the most telling first: those at `places`, then those with its other words."""
        wanted = {term: 1 / math.sqrt(self.counts[term]) for term in terms(sentence) if self.counts[term]}
        held = (i for p in places for i, piece in enumerate(self.pieces) if piece.start <= p < piece.end)
        room = (_WIDE_ROOM if wide else _ROOM) + _ROOM_A_WORD * min(len(sentence.split()), 40)
        chosen = list(dict.fromkeys(held))[: room // 20]
        before = {i - 1 for i in chosen}
        unread = set(wanted).difference(*(self.terms[i] for i in chosen))

        def worth(i: int) -> float:
            shared = sorted(self.terms[i] & wanted.keys())
            found = sum(wanted[term] * (0.4 + 1.2 * (term in unread)) for term in shared)
            return found + (i == 0) * 0.7 + (i == 1) * 0.2 + (i in before) * 0.45

        while True:
            left = room - sum(self.sizes[i] for i in chosen)
            best = max(
                (i for i, n in enumerate(self.sizes) if n <= left and i not in chosen),
                key=worth,
                default=None,
            )
            if best is None or (chosen and not wide and worth(best) < _WORTH):
                return chosen
            chosen.append(best)
            unread -= self.terms[best]

    def recased(self, sentence: str) -> str:
        """A headline's capitals mean nothing, so its words take the article's case. Others keep theirs."""
        shouted = sum(map(str.isupper, sentence)) > 2 * sum(map(str.islower, sentence))

        def cased(word: re.Match[str]) -> str:
            lower = word[0].lower()
            if not shouted and not word[0].istitle():
                return word[0]
            return self.forms.get(lower, lower if shouted or lower in _COMMON else word[0])

        text = _WORD.sub(cased, sentence)
        return text[:1].upper() + text[1:]


_index = lru_cache(maxsize=32)(_Index)


def _pieces(sentence: Span) -> list[Span]:
    words = list(re.finditer(r"\S{1,40}", sentence.text))
    size = math.ceil(len(words) / math.ceil(len(words) / _PIECE_WORDS))
    edges = [(words[i].start(), words[i : i + size][-1].end()) for i in range(0, len(words), size)]
    return [Span(sentence.start + a, sentence.start + b, sentence.text[a:b]) for a, b in edges]
