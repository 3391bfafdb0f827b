"""The ranker's second stage: an encoder reads the headline and the evidence, and rescores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from numhg.nn import IMPOSSIBLE
from numhg.ranker.encoder import Encoder
from numhg.ranker.excerpt import Excerpt
from numhg.ranker.features import OPTION_VALUES, Format
from numhg.ranker.screen import Encoded

_WIDTH = 128
_METHOD_WIDTH = 16
_FLOOR = -12.0


@dataclass(frozen=True, slots=True)
class Case:
    """An excerpt, and for each of its options the screen's log-probability, values and method."""

    excerpt: Excerpt
    prior: Tensor
    values: Tensor
    methods: Tensor

    @classmethod
    def of(cls, excerpt: Excerpt, encoded: Encoded, log_chances: Tensor) -> Self:
        chosen = excerpt.options
        return cls(
            excerpt, log_chances[chosen], encoded.option_values[chosen], encoded.option_labels[chosen, 0]
        )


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

    def forward(self, case: Case, blank: Tensor, operands: Tensor, fluency: Tensor) -> Tensor:
        device = blank.device
        asked = self.blank(self.dropout(blank)).expand(len(operands), -1)
        present = torch.tensor(case.excerpt.operands, device=device)[..., None] >= 0
        first, last = (self.operand(self.dropout(operands)) * present).unbind(1)
        opinions = torch.stack([case.prior.to(device), fluency], 1).clamp(min=_FLOOR)
        whole = torch.tensor(case.excerpt.whole, device=device)[:, None]
        known = [self.method(case.methods.to(device)), case.values.to(device), opinions / 4, whole]
        learned = self.score(torch.cat([asked, first, last, asked * first, asked * last, *known], 1))
        return torch.as_tensor(learned[:, 0] + opinions @ self.trust)


class Judge(nn.Module):
    numerals: Tensor

    def __init__(self, encoder: Encoder, head: Head, numerals: Sequence[int]) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head
        self.register_buffer("numerals", torch.tensor(numerals), persistent=False)

    def forward(self, cases: Sequence[Case]) -> tuple[Tensor, Tensor]:
        """Each option's score, and the language model's log-probability of its first token."""
        scores, fluencies = [], []
        for case, states in zip(cases, self.encoder([c.excerpt.tokens for c in cases]), strict=True):
            excerpt = case.excerpt
            places = torch.tensor([excerpt.blank, *(p for pair in excerpt.operands for p in pair)])
            distinct, inverse = torch.unique(places.to(states.device), return_inverse=True)
            vectors = self.encoder.predict(states[distinct])[inverse]
            answers = torch.tensor(excerpt.answers, device=states.device)
            total = self.encoder.word_scores(vectors[0], self.numerals).logsumexp(0)
            fluency = self.encoder.word_scores(vectors[0], answers) - total
            # "Nothing fits" gets the chance that is left when the options' answers are taken out.
            taken = self.encoder.word_scores(vectors[0], torch.unique(answers[1:])) - total
            left = (1 - taken.exp().sum()).clamp(min=1e-4).log()
            fluency = torch.cat([left[None], fluency[1:]])
            scores.append(self.head(case, vectors[0], vectors[1:].view(len(answers), 2, -1), fluency))
            fluencies.append(fluency)
        return pad_sequence(scores, True, IMPOSSIBLE), pad_sequence(fluencies, True, IMPOSSIBLE)
