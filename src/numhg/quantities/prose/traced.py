"""A text that has been rewritten, and the way back to the text as given."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Self

from numhg.quantities.records import Span

# A stretch of the text to keep, or new words and the stretch that they stand for.
Piece = range | tuple[str, range]


@dataclass(frozen=True, slots=True, repr=False)
class Traced:
    """Character i of `text` stands for `given[starts[i]:ends[i]]`."""

    given: str
    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, given: str) -> Self:
        return cls(given, given, range(len(given)), range(1, len(given) + 1))

    def rebuilt(self, pieces: Iterable[Piece]) -> "Traced":
        texts, starts, ends = [], array("i"), array("i")
        for piece in pieces:
            if isinstance(piece, range):
                texts.append(self.text[piece.start : piece.stop])
                starts.extend(self.starts[piece.start : piece.stop])
                ends.extend(self.ends[piece.start : piece.stop])
            elif words := piece[0]:
                start, end = self._origin(piece[1].start, piece[1].stop)
                texts.append(words)
                starts.extend(repeat(start, len(words)))
                ends.extend(repeat(end, len(words)))
        return Traced(self.given, "".join(texts), starts, ends)

    def edited(self, edits: Iterable[tuple[int, int, str]]) -> "Traced":
        """Each edit is a start, an end and new words. They come in order, and do not overlap."""
        pieces, at = list[Piece](), 0
        for start, end, words in edits:
            if words != self.text[start:end]:
                pieces += [range(at, start), (words, range(start, end))]
                at = end
        return self.rebuilt([*pieces, range(at, len(self.text))]) if pieces else self

    def sub(self, pattern: re.Pattern[str] | str, new: str | Callable[[re.Match[str]], str]) -> "Traced":
        matches = re.finditer(pattern, self.text)
        return self.edited((*found.span(), new if isinstance(new, str) else new(found)) for found in matches)

    def as_given(self, span: Span) -> Span:
        return Span.of(self.given, *self._origin(span.start, span.end))

    def as_read(self, span: Span) -> Span | None:
        """Where a span of the text as given now is. None if it was left out, or is not of that text."""
        if span.start < 0 or span != Span.of(self.given, span.start, span.end):
            return None
        found = list[int]()
        for i, (start, end) in enumerate(zip(self.starts, self.ends, strict=True)):
            if span.start <= start < end <= span.end:
                found.append(i)
            elif found and start < end:
                break
        return Span.of(self.text, found[0], found[-1] + 1) if found else None

    def _origin(self, start: int, end: int) -> tuple[int, int]:
        if start < end:
            return min(self.starts[start:end]), max(self.ends[start:end])
        place = self.ends[start - 1] if start else 0
        return place, place
