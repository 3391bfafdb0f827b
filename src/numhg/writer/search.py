"""Beam search for many headlines at once, each under its own rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch

from numhg.writer.t5 import END, MAX_WRITTEN, START, Memory, TextDecoder

_TRIED = 24  # of each draft's likeliest next tokens
# How far, in log-probability, a draft may fall behind the best open one, and behind the best finished one.
_HOPELESS, _BEHIND = 5.0, 3.0
_ABRUPT = -1.6  # an end with a lower log-probability than this cuts a headline short
_LONGEST = 24  # tokens after the prefix. A draft that runs on so far has lost its way.


@dataclass(frozen=True, slots=True)
class Draft:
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
    open: list[Draft] = field(default_factory=lambda: [Draft()])
    finished: list[Draft] = field(default_factory=list)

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
            self.open = [Draft(text.lstrip(), token=given[step], row=first_row)]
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
            piece = "" if token == END else pieces[token]
            draft = Draft((parent.text + piece).lstrip(), score, token, row)
            if (piece or token == END) and self.allows(draft.text, token == END):
                (self.finished if token == END else self.open).append(draft)
        if best := sorted((draft.score for draft in self.finished), reverse=True):  # and scores only fall
            floor = max([best[0] - _BEHIND, *best[self.beams - 1 : self.beams]])
            self.open = [draft for draft in self.open if draft.score > floor]


def chances_of_first(decoder: TextDecoder, memories: list[Memory], token: int) -> list[float]:
    """For each memory, the chance that the decoder, left to itself, begins with this token."""
    if not memories:
        return []
    past = [layer.expand(-1, len(memories), -1, -1, -1) for layer in decoder.no_past()]
    logits, _ = decoder.step([START] * len(memories), past, [1] * len(memories), memories)
    return list(logits.softmax(1)[:, token].tolist())


def run(decoder: TextDecoder, searches: Sequence[Search], pieces: Sequence[str]) -> None:
    """`pieces` has each token's text, which is empty for one that may not be written."""
    past = decoder.no_past()
    for step in range(MAX_WRITTEN):
        if not (searches := [search for search in searches if search.open]):
            return
        drafts = [draft for search in searches for draft in search.open]
        rows = torch.tensor([draft.row for draft in drafts], device=past[0].device)
        logits, past = decoder.step(
            [draft.token for draft in drafts],
            [layer.index_select(1, rows) for layer in past],
            [len(search.open) for search in searches],
            [search.memory for search in searches],
        )
        scores, tokens = (t.tolist() for t in logits[:, : len(pieces)].log_softmax(1).topk(_TRIED))
        first_row = 0
        for search in searches:
            taken = len(search.open)
            search.advance(step, first_row, scores, tokens, pieces)
            first_row += taken
