"""A headline to write, and the rule that keeps its drafts to that."""

import re
from dataclasses import dataclass
from functools import cached_property

from numhg.derive.explain import passages
from numhg.derive.figures import Figure
from numhg.quantities import Article, read_quantities
from numhg.verdicts.strangers import WORD, Names
from numhg.writer.opening import Opening

_BARE_SIGN = re.compile(r"[$£€]\D|(?<!\d)%")
_DOUBLE_NAME = re.compile(r"\b([A-Z]\w+) (?=\1\b)")  # Walla Walla
_UNPRINTABLE = re.compile(r"__|\[MASK\]|\(update|https?:|\.\.\.", re.I)
_NUMERAL = re.compile(r"[0-9](?:[0-9,./:]*[0-9])?")
_NUMBERED_NAME = re.compile(  # but neither a date nor a sentence's first word
    r"(?:(?<=\w )(?!Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec|\w+day)[A-Z][\w&]+ "
    r"|[A-Z]\w*-?)\d+\b(?![.,]\d)"
)
_MOST_NUMERALS = 2
_JOINED = 8  # characters between the two numbers of a score, a range or "1 out of 5"


@dataclass(frozen=True)
class Order:
    """With no `figure`, the headline has no number. With `opens`, the figure comes first.

    With `alone`, another of its sentence's numerals may stand beside it only if the two make one figure.
    """

    article: Article
    opening: Opening
    figure: Figure | None
    beams: int
    max_chars: int
    opens: bool = False
    alone: bool = False

    @cached_property
    def _names(self) -> Names:
        return Names(self.opening.text)

    @cached_property
    def _companions(self) -> list[str]:
        """The numerals that may stand beside the figure: those of its sentence, and names such as 737."""
        assert self.figure
        own = self.figure.source.span
        (passage,) = passages(self.article, (own,))
        near = (q for q in self.article.quantities if passage.start <= q.span.start < passage.end)
        if self.alone:
            near = (q for q in near if max(q.span.start - own.end, own.start - q.span.end) <= _JOINED)
        read = [
            f"{q.unscaled}" if q.spelled and q.form == "cardinal" else q.span.text
            for q in near
            if q.kind != "day" and self.opening.tokens_of(q.span)
        ]
        return _NUMERAL.findall(" ".join([*read, *_NUMBERED_NAME.findall(self.opening.text)]))

    def allows(self, text: str, finished: bool) -> bool:
        """Whether a draft has, or can still come to have, its figure. It says no word twice.

        The model gives a capital only to a name, and may use only those that it has read.
        """
        whole_words = text if finished else re.sub(r"[\w.]+$", "", text)
        words = re.findall(r"[^\W\d_]{4,}", _DOUBLE_NAME.sub("", whole_words).lower())
        if len(text) > self.max_chars or len(set(words)) < len(words):
            return False
        if _BARE_SIGN.search(text + " " * finished) or _UNPRINTABLE.search(text):
            return False
        if finished and (len(text.split()) < 3 or _has_an_open_quote(text)):
            return False
        if any(not word.islower() and word not in self._names for word in WORD.findall(whole_words)):
            return False
        found = _NUMERAL.findall(text)
        if not self.figure:
            return not found and all(q.form == "implied" for q in read_quantities(whole_words))
        own = self.figure.answer.lstrip("-")
        if finished and not (own in found and self.figure.is_in(text)):
            return False
        spare = [own, *(numeral for numeral in self._companions if numeral != own)]
        if found and not finished and (begun := re.search(rf"{re.escape(found[-1])}[,./:]?$", text)):
            found[-1] = next((n for n in spare if n.startswith(begun[0]) and n not in found[:-1]), found[-1])
        return len(set(found)) == len(found) and len({own, *found}) <= _MOST_NUMERALS and {*found} <= {*spare}


def _has_an_open_quote(text: str) -> bool:
    opened = re.search(r"""(?<!\S)['‘](?=[^\W\d])(?!.*['’](?!\w))""", text)
    return bool(opened) or text.count('"') % 2 > 0 or text.count("(") != text.count(")")
