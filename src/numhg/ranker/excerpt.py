"""What the encoder reads of a question: the headline, and the passages around the likely operands.

The screen has weighed every number of the article, so a passage from its very end can be here.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from numhg.quantities import Quantity
from numhg.quantities.dates import MONTH_NAMES
from numhg.ranker.question import Question

_HEADLINE_REACH = 32  # tokens on either side of the blank
_CORE = 7  # tokens on either side of an operand that are always read
_CONTEXT = 28  # and how far that grows within the sentence, while there is room
_FOCUS = (3, 4)  # tokens before and after an operand that the upper layers keep


@dataclass(frozen=True, slots=True)
class Tokens:
    """A text's token ids, and the sorted positions that the upper layers keep."""

    ids: Sequence[int]
    focus: Sequence[int]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`options` indexes the question's options. The other lists run beside it.

    `blank` and `operands` are places among the tokens in focus; an operand that is absent is -1.
    `answers` holds each answer's first token, and `whole` whether that is all of it.
    """

    tokens: Tokens
    blank: int
    options: list[int]
    operands: list[tuple[int, int]]
    answers: list[int]
    whole: list[bool]


class Excerpter:
    def __init__(self, folder: Path, max_tokens: int, max_options: int) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # A "<mask>" in an article is text, not a second blank.
        self.tokenizer.encode_special_tokens = True
        self.max_tokens, self.max_options = max_tokens, max_options
        vocabulary, is_numeral = self.tokenizer.get_vocab(), re.compile(r"Ġ*(?:[0-9]+|-)").fullmatch
        self.start, self.end, self.mask = (vocabulary[token] for token in ("<s>", "</s>", "<mask>"))
        self.gap = self._ids(" ...")
        self.numerals = sorted(i for token, i in vocabulary.items() if is_numeral(token))

    def __call__(self, question: Question, chances: Sequence[float]) -> Excerpt:
        """The excerpt for the options to which the screen gave the best `chances`."""
        article, blank = question.article, question.blank
        body = self.tokenizer.encode(
            article.text[article.body_start :].replace("\r", " ").replace("\n", " "), add_special_tokens=False
        )
        body_ids, offsets = body.ids, body.offsets
        ends = [article.body_start + end for _, end in offsets]
        before = self._ids(blank.before.strip())[-_HEADLINE_REACH:]
        after = self._ids(blank.after.rstrip())[:_HEADLINE_REACH]
        day = article.published
        dated = self._ids(f"\n\n({MONTH_NAMES[day.month - 1][:3]} {day.year})" if day else "\n\n")
        head = [self.start, *before, self.mask, *after, *dated]

        def place(q: Quantity) -> int | None:
            """The token that opens a figure; None for the publication date."""
            return bisect_right(ends, q.figure.start) if q.span.end > article.body_start else None

        def sentence(token: int) -> range:
            span = article.sentences[article.sentence_at(ends[token] - 1)]
            return range(bisect_right(ends, span.start), bisect_right(ends, span.end))

        room = max(self.max_tokens - len(head), 4 * _CORE + 2)
        read: set[int] = set()
        anchors: dict[int, None] = {}
        places: dict[int, list[int | None]] = {0: []}
        for index in sorted(range(len(chances)), key=lambda i: -chances[i])[: self.max_options]:
            derivation = question.options[index].derivation
            wanted = [
                place(q) for q in (derivation.sources[:1] + derivation.sources[1:][-1:] if derivation else ())
            ]
            cores = {t for p in wanted if p is not None for t in _around(p, _CORE, sentence(p))}
            # Leave part of the room for context, unless the option is among the first.
            if len(read | cores) <= room * 0.7 or cores <= read or not read:
                read |= cores
                anchors |= {p: None for p in wanted if p is not None}
                places[index] = wanted
        wider = [_around(p, _CONTEXT, sentence(p)) for p in anchors]
        lede = sentence(0)[: 2 * _CONTEXT] if body_ids else range(0)
        for stretch in [*wider[:2], lede, *wider[2:]]:
            if len(read.union(stretch)) <= room:
                read.update(stretch)
        for token in range(len(body_ids)):
            if len(read) >= room:
                break
            read.add(token)

        ids, position = list(head), {}
        for token in sorted(read):
            if token and token - 1 not in read:
                ids += self.gap
            position[token] = len(ids)
            ids.append(body_ids[token])
        ids.append(self.end)
        near = {position[t] for p in anchors for t in range(p - _FOCUS[0], p + _FOCUS[1] + 1) if t in read}
        focus = [*range(len(head)), *sorted(near), len(ids) - 1]
        rank = {p: i for i, p in enumerate(focus)}
        operands = [
            [len(head) - 2 if p is None else rank[position[p]] for p in wanted] + [-1, -1]
            for wanted in places.values()
        ]
        space = " " * (blank.before[-1:].isspace() and bool(before))
        answers = [self._ids(space + (question.options[i].answer or "0")) for i in places]
        return Excerpt(
            Tokens(ids, focus),
            1 + len(before),
            list(places),
            [(pair[0], pair[1]) for pair in operands],
            [answer[0] for answer in answers],
            [len(answer) == 1 for answer in answers],
        )

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)


def _around(token: int, reach: int, within: range) -> range:
    return range(
        min(token, max(token - reach, within.start)), max(token + 1, min(token + reach + 1, within.stop))
    )
