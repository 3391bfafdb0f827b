"""Beam search for many headlines at once, each under its own rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from numhg.iteration import chunks
from numhg.nn import Array, Network
from numhg.writer.opening import END, START

Memory = Sequence[Array]  # an encoded article: the keys and values that each layer of the decoder attends to

MAX_WRITTEN = 48  # tokens
AT_ONCE = 8  # searches that share a step of the decoder
TRIED = 24  # of each draft's likeliest next tokens
# How far, in log-probability, a draft may fall behind the best open one, and behind the best finished one.
_HOPELESS, _BEHIND = 5.0, 3.0
_ABRUPT = -1.6  # an end with a lower log-probability than this cuts a headline short
_LONGEST = 24  # tokens after the prefix. A draft that runs on so far has lost its way.


@dataclass(frozen=True, slots=True)
class Beam:
    """`score` is the log-probability of what was not given. `row` is its parent's in the last step."""

    text: str = ""
    score: float = 0.0
    token: int = START
    row: int = 0


@dataclass
class Search:
    """Every draft starts with the tokens of `prefix`. `allows` takes a text and whether it is finished.

    `finished` is filled in as the search runs.
    """

    memory: Memory
    cue: list[int]
    beams: int
    allows: Callable[[str, bool], bool]
    prefix: Sequence[int] = ()
    open: list[Beam] = field(default_factory=lambda: [Beam()])
    finished: list[Beam] = field(default_factory=list)

    def advance(
        self,
        step: int,
        first_row: int,
        scores: list[list[float]],
        tokens: list[list[int]],
        pieces: Sequence[str],
    ) -> None:
        if step < len(given := [*self.cue, *self.prefix]):
            text = self.open[0].text + pieces[given[step]] * (step >= len(self.cue))
            self.open = [Beam(text.lstrip(), token=given[step], row=first_row)]
            return
        if step >= len(self.cue) + _LONGEST:
            self.open = []
        options = [
            (draft.score + score, row, token, draft)
            for row, draft in enumerate(self.open, first_row)
            for score, token in zip(scores[row], tokens[row], strict=True)
        ]
        self.open = []
        for score, row, token, parent in sorted(options, key=lambda option: -option[0]):
            if len(self.open) == self.beams or (self.open and score < self.open[0].score - _HOPELESS):
                break
            if token == END and score - parent.score < _ABRUPT:
                continue
            piece = "" if token == END or token >= len(pieces) else pieces[token]
            draft = Beam((parent.text + piece).lstrip(), score, token, row)
            if (piece or token == END) and self.allows(draft.text, token == END):
                (self.finished if token == END else self.open).append(draft)
        if best := sorted((draft.score for draft in self.finished), reverse=True):  # and scores only fall
            floor = max([best[0] - _BEHIND, *best[self.beams - 1 : self.beams]])
            self.open = [draft for draft in self.open if draft.score > floor]


def chances_of_first(decoder: Network, memories: Sequence[Memory], token: int) -> list[float]:
    """For each memory, the chance that the decoder, left to itself, begins with this token."""
    found: list[float] = []
    for some in chunks(memories, AT_ONCE):
        chances, *_ = _step(decoder, [([Beam()], memory) for memory in some], _no_past(some[0]))
        found += np.exp(chances[: len(some), token]).tolist()
    return found


def run(decoder: Network, searches: Sequence[Search], pieces: Sequence[str]) -> None:
    """`pieces` has each token's text, which is empty for one that may not be written."""
    for some in chunks(searches, AT_ONCE):
        past = _no_past(some[0].memory)
        for step in range(MAX_WRITTEN):
            if not (some := [search for search in some if search.open]):
                break
            _, best, ids, *past = _step(decoder, [(search.open, search.memory) for search in some], past)
            scores, tokens, first_row = best.tolist(), ids.tolist(), 0
            for search in some:
                taken = len(search.open)
                search.advance(step, first_row, scores, tokens, pieces)
                first_row += taken


def _no_past(memory: Memory) -> list[Array]:
    heads, _, width = memory[1].shape
    return [np.zeros((1, heads, 0, width), np.float32)] * len(memory)


def _step(decoder: Network, articles: list[tuple[list[Beam], Memory]], past: list[Array]) -> list[Array]:
    # A single row is added up in another order. That last bit, once rounded to an integer in the next
    # layer, could make a headline depend on its batch.
    if sum(len(drafts) for drafts, _ in articles) == 1:
        articles = articles * 2
    every, given = list[Beam](), list[Array]()
    for drafts, memory in articles + [([], articles[0][1])] * (AT_ONCE - len(articles)):
        given += [np.arange(len(every), len(every) + len(drafts)), *memory]
        every += drafts
    return decoder(np.array([d.token for d in every]), np.array([d.row for d in every]), *past, *given)
