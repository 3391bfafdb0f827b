"""The ranker's second stage: an encoder reads the headline and the evidence, and rescores."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from numhg.nn import IMPOSSIBLE
from numhg.nn.linear import halved
from numhg.ranker.arrays import Case
from numhg.ranker.encoder import Encoder
from numhg.ranker.features import OPTION_VALUES, Format

_WIDTH = 128
_METHOD_WIDTH = 16
_FLOOR = -12.0


class Head(nn.Module):
    """Adds three opinions: the screen's, the language model's of the answer as a word in the
    blank, and a learned one of how the operands' vectors suit the blank's."""

    def __init__(self, width: int, labels: int, version: Format) -> None:
        super().__init__()
        self.blank, self.operand = nn.Linear(width, _WIDTH), nn.Linear(width, _WIDTH)
        self.method = nn.Embedding(labels, _METHOD_WIDTH)
        nn.init.normal_(self.method.weight, std=0.1)
        self.dropout = nn.Dropout(0.1)
        last = nn.Linear(_WIDTH, 1, bias=False)
        nn.init.zeros_(last.weight)
        self.score = nn.Sequential(
            nn.Linear(5 * _WIDTH + _METHOD_WIDTH + OPTION_VALUES[version] + 3, _WIDTH), nn.GELU(), last
        )
        self.trust = nn.Parameter(torch.tensor([0.7, 0.6]))

    def adopt(self, weights: dict[str, Tensor], rows: dict[int, int]) -> None:
        """Start from another head's weights. `rows` gives its number for each label that it knew."""
        methods, known = self.method.weight.detach().clone(), weights["score.0.weight"].float()
        methods[list(rows)] = weights["method.weight"][list(rows.values())].float()
        # The values that it never saw stand just before the two opinions and `whole`.
        unseen = torch.zeros(_WIDTH, self.state_dict()["score.0.weight"].shape[1] - known.shape[1])
        widened = torch.cat([known[:, :-3], unseen, known[:, -3:]], 1)
        self.load_state_dict(weights | {"method.weight": methods, "score.0.weight": widened})

    def forward(
        self, blank: Tensor, operands: Tensor, present: Tensor, methods: Tensor, facts: list[Tensor]
    ) -> Tensor:
        """`facts` has the options' values, their two opinions, and whether each answer is one token."""
        values, opinions, whole = facts
        asked = self.blank(self.dropout(blank)).expand(operands.shape[0], -1)
        first, last = (self.operand(self.dropout(operands)) * present[..., None]).unbind(1)
        opinions = opinions.clamp(min=_FLOOR)
        known = [self.method(methods), values, opinions / 4, whole[:, None]]
        learned: Tensor = self.score(torch.cat([asked, first, last, asked * first, asked * last, *known], 1))
        return learned[:, 0] + (opinions * self.trust).sum(1)


class Judge(nn.Module):
    def __init__(self, encoder: Encoder, head: Head, numerals: Sequence[int]) -> None:
        super().__init__()
        self.encoder, self.head, self.numerals = encoder, head, numerals

    def forward(self, cases: Sequence[Case]) -> tuple[Tensor, Tensor]:
        """As `weigh`, one row a case, padded with IMPOSSIBLE."""
        with halved():
            read = self.encoder([case.excerpt.tokens for case in cases])
        weighed = [
            self.weigh(
                states.float(),
                *(torch.tensor(x, device=states.device) for x in case.inputs(self.numerals)[2:]),
            )
            for case, states in zip(cases, read, strict=True)
        ]
        scores, fluencies = (
            pad_sequence(list(rows), True, IMPOSSIBLE) for rows in zip(*weighed, strict=True)
        )
        return scores, fluencies

    def one(self, ids: Tensor, focus: Tensor, *rest: Tensor) -> tuple[Tensor, Tensor]:
        """From a case's `inputs`."""
        return self.weigh(self.encoder.states(ids, focus)[0], *rest)

    def weigh(self, states: Tensor, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Each option's score, and the language model's log-probability of its first token."""
        blank, operands, answers, numerals, methods, first_of_its_answer, whole, prior, values = inputs
        places = torch.cat([blank, operands.flatten().clamp(min=0)])
        vectors = self.encoder.predict(states.index_select(0, places))
        total = self.encoder.word_scores(vectors[:1], numerals).logsumexp(1)
        fluency = self.encoder.word_scores(vectors[:1], answers)[0] - total
        # "Nothing fits" gets the chance that is left when the options' answers are taken out.
        taken = torch.where(first_of_its_answer > 0, fluency, IMPOSSIBLE).exp().sum(0, keepdim=True)
        fluency = torch.cat([(1 - taken).clamp(min=1e-4).log(), fluency[1:]])
        facts = [values, torch.stack([prior, fluency], 1), whole]
        pairs = vectors[1:].view(-1, 2, self.encoder.width)
        return self.head(vectors[:1], pairs, operands >= 0, methods, facts), fluency
