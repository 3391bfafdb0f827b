"""What the writer reads: an article's opening, or one figure's sentence and its background."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from numhg.derive.explain import passages
from numhg.derive.figures import Figure, figures_of
from numhg.derive.plain import in_plain_words
from numhg.derive.tree import is_arithmetic
from numhg.quantities import Article, Span

START, END = 0, 1  # T5's tokens
_ASKING, _BACKGROUND = "Write a title for this news:", "Background:"
_MOST_CHARS_PER_TOKEN = 24
_LATER_SHARE = 0.4  # of the tokens, the most that a passage from further down may take
_LEAD_SHARE, _BEFORE_SHARE = 0.26, 0.22  # and, as its background, the lead and the sentence before it

Token = tuple[int, int, int]  # its id, start and end


@dataclass(frozen=True, slots=True)
class Opening:
    """Token ids, and where in the article each token starts and ends. The first few have no place there.

    Nor has a background, which comes last. `text` is all that the tokens say.
    """

    ids: tuple[int, ...]
    text: str
    starts: list[int]
    ends: list[int]

    def tokens_of(self, span: Span) -> range:
        """Empty where the span is not wholly in the opening."""
        first, last = bisect_right(self.ends, span.start), bisect_left(self.starts, span.end)
        whole = first < last and self.starts[first] <= span.start and self.ends[last - 1] >= span.end
        return range(first, last) if whole else range(0)

    def figures(self, article: Article) -> list[Figure]:
        return figures_of(article, (q for q in article.quantities if self.tokens_of(q.span)))


class OpeningCutter:
    """A writer of format 1 has not learned to read a `background`."""

    def __init__(self, base: Path, max_tokens: int, *, background: bool = True) -> None:
        self.background = background
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # an article's "</s>" is its own text
        self.letters = set("".join(self.tokenizer.get_vocab()))
        self.asking = self.ids(_ASKING)
        self.room = max_tokens - len(self.asking) - 1

    def ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(self._plain(text), add_special_tokens=False).ids)

    def pieces(self) -> list[str]:
        """Each token's text, with the space before it. A control token has none."""
        controls = self.tokenizer.get_added_tokens_decoder()
        return [
            "" if i in controls else (self.tokenizer.id_to_token(i) or "").replace("▁", " ")
            for i in range(self.tokenizer.get_vocab_size())
        ]

    def respeller(self, news: str) -> Callable[[str], str]:
        """Puts the article's accents, which the model could neither read nor write, back into a text."""
        accented = {self._plain(word): word for word in re.findall(r"\w+", news) if not word.isascii()}
        return lambda text: re.sub(r"\w+", lambda word: accented.get(word[0], word[0]), text)

    def _plain(self, text: str) -> str:
        """A letter that has no token, such as ñ, loses its mark and keeps its place."""

        def bare(letter: re.Match[str]) -> str:
            latin = re.match(
                r"LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS )?(\w)\b", unicodedata.name(letter[0], "")
            )
            if letter[0] in self.letters or not latin:
                return letter[0]
            return latin[2].lower() if latin[1] == "SMALL" else latin[2]

        return re.sub(r"[^\x00-\x7f]", bare, text)

    def __call__(self, article: Article, needed: Span | None = None) -> Opening:
        """A `needed` span that is further down takes the place of the opening's end, with its sentence."""
        tokens = self._tokens(article.text, article.sentences[0].start if article.sentences else 0, None)
        tokens = tokens[: self.room]
        if needed and tokens and needed.end > tokens[-1][2]:
            (passage,) = passages(article, (needed,))
            own = self._around(article, passage, needed)
            tokens = [t for t in tokens if t[2] <= passage.start][: self.room - len(own)] + own
        return self._opening(tokens, [])

    def lead(self, article: Article) -> Opening:
        first = article.sentences[0]
        return self._opening(self._tokens(article.text, first.start, first.end)[: self.room], [])

    def focused(self, article: Article, figure: Figure) -> Opening:
        """The figure's own sentence comes first, unless it opens the article.

        Given the opening, the model tells the main story, with this number in the place of its own.
        """
        span, derivation = figure.source.span, figure.derivation
        if (place := article.sentence_at(span.start)) <= 0 and not is_arithmetic(derivation.calculation):
            return self(article, span)
        (passage,) = passages(article, (span,))
        own = self._around(article, passage, span)
        if not self.background:
            return self._opening(own, [])
        behind = self.ids(in_plain_words(derivation, article))
        if place > 0:
            first, before = article.sentences[0], article.sentences[place - 1]
            lead = self._tokens(article.text, first.start, max(first.end, before.start))
            last = self._tokens(article.text, before.start, before.end) if place > 1 else []
            background = lead[: int(self.room * _LEAD_SHARE)] + last[: int(self.room * _BEFORE_SHARE)]
            behind += self.ids(_BACKGROUND) + [token[0] for token in background]
        return self._opening(own, behind[: self.room - len(own)])

    def _around(self, article: Article, passage: Span, needed: Span) -> list[Token]:
        own, most = self._tokens(article.text, passage.start, passage.end), int(self.room * _LATER_SHARE)
        skipped = max(0, sum(end <= needed.end for _, _, end in own) - most * 3 // 4)
        return own[skipped : skipped + most]

    def _opening(self, tokens: list[Token], behind: list[int]) -> Opening:
        read, nowhere = [*(t[0] for t in tokens), *behind], [-1] * len(self.asking)
        return Opening(
            (*self.asking, *read, END),
            self.tokenizer.decode(read),
            nowhere + [t[1] for t in tokens],
            nowhere + [t[2] for t in tokens],
        )

    def _tokens(self, text: str, start: int, end: int | None) -> list[Token]:
        stretch = text[start:end][: self.room * _MOST_CHARS_PER_TOKEN]
        found = self.tokenizer.encode(self._plain(stretch), add_special_tokens=False)
        return [(i, start + a, start + b) for i, (a, b) in zip(found.ids, found.offsets, strict=True)]
