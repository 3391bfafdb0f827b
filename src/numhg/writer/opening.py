"""The opening of an article, which is what the writer reads."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from numhg.derive.explain import passages
from numhg.derive.figures import Figure, figures_of
from numhg.quantities import Article, Span
from numhg.writer.t5 import END

_ASKING = "Write a title for this news:"
_MOST_CHARS_PER_TOKEN = 24
_LATER_SHARE = 0.4  # of the tokens, the most that a passage from further down may take


@dataclass(frozen=True, slots=True)
class Opening:
    """Token ids, and where in the article each token starts and ends. The first few have no place there."""

    ids: tuple[int, ...]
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
    def __init__(self, base: Path, max_tokens: int) -> None:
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

    def __call__(self, article: Article, needed: Span | None = None, *, alone: bool = False) -> Opening:
        """A `needed` span that is further down takes the place of the opening's end, with its sentence.

        With `alone`, any sentence but the first is all that is read. Given the rest too, the model tells
        the main story, with this number in the place of its own.
        """
        tokens = self._tokens(article.text, article.sentences[0].start if article.sentences else 0, None)
        tokens = tokens[: self.room]
        alone = alone and needed is not None and article.sentence_at(needed.start) > 0
        if needed and tokens and (alone or needed.end > tokens[-1][2]):
            (passage,), most = passages(article, (needed,)), int(self.room * _LATER_SHARE)
            own = self._tokens(article.text, passage.start, passage.end)
            skipped = max(0, sum(end <= needed.end for _, _, end in own) - most * 3 // 4)
            own = own[skipped : skipped + most]
            before = [] if alone else [t for t in tokens if t[2] <= passage.start]
            tokens = before[: self.room - len(own)] + own
        nowhere = [-1] * len(self.asking)
        return Opening(
            (*self.asking, *(t[0] for t in tokens), END),
            nowhere + [t[1] for t in tokens],
            nowhere + [t[2] for t in tokens],
        )

    def _tokens(self, text: str, start: int, end: int | None) -> list[tuple[int, int, int]]:
        stretch = text[start:end][: self.room * _MOST_CHARS_PER_TOKEN]
        found = self.tokenizer.encode(self._plain(stretch), add_special_tokens=False)
        return [(i, start + a, start + b) for i, (a, b) in zip(found.ids, found.offsets, strict=True)]
