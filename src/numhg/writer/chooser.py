"""The writer's first step: how likely an editor is to build the headline on each figure."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from numhg.nn import IMPOSSIBLE
from numhg.writer.choice import VALUES, Choice

_WIDTH = 128


class Chooser(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.read = nn.Sequential(
            nn.LayerNorm(3 * width, elementwise_affine=False),
            nn.Dropout(0.4),
            nn.Linear(3 * width, _WIDTH // 2),
        )
        self.know = nn.Sequential(nn.Linear(VALUES, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH // 2))
        self.compare = nn.TransformerEncoderLayer(
            _WIDTH, 4, _WIDTH, 0.1, "gelu", batch_first=True, norm_first=True
        )
        self.score = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 1))

    def forward(self, choices: Sequence[Choice]) -> Tensor:
        """Log-probabilities, one row a choice, padded with about IMPOSSIBLE."""
        counts = torch.tensor([len(choice.values) for choice in choices])
        described = self._described(
            torch.cat([torch.from_numpy(choice.values) for choice in choices]),
            torch.cat([torch.from_numpy(choice.states) for choice in choices]),
        )
        figures = pad_sequence(list(torch.split(described, counts.tolist())), True)
        padding = torch.arange(figures.shape[1]) >= counts[:, None]
        scores: Tensor = self.score(self.compare(figures, src_key_padding_mask=padding))[..., 0]
        return scores.masked_fill(padding, IMPOSSIBLE).log_softmax(1)

    def one(self, values: Tensor, states: Tensor) -> tuple[Tensor]:
        """The scores of one choice's figures."""
        return (self.score(self.compare(self._described(values, states)[None]))[0, :, 0],)

    def _described(self, values: Tensor, states: Tensor) -> Tensor:
        return torch.cat([self.read(states.flatten(1).float()), self.know(values)], 1)
