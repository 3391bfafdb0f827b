"""The ranker's first stage: a small network that scores every option of the whole article."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from numhg.nn import IMPOSSIBLE
from numhg.ranker.arrays import Encoded
from numhg.ranker.features import MENTION_VALUES, OPTION_VALUES, Format

WIDTH = 96
_LABEL_WIDTH = 24


class Screen(nn.Module):
    def __init__(self, labels: int, version: Format, label_dropout: float = 0.0) -> None:
        super().__init__()
        self.label_dropout = label_dropout
        self.labels = nn.EmbeddingBag(labels, _LABEL_WIDTH, mode="sum", padding_idx=0)
        nn.init.normal_(self.labels.weight, std=0.01)
        self.mention = nn.Sequential(
            nn.Linear(MENTION_VALUES[version] + 2 * _LABEL_WIDTH, WIDTH),
            nn.GELU(),
            nn.Linear(WIDTH, WIDTH // 2),
        )
        self.option = nn.Sequential(
            nn.Linear(OPTION_VALUES[version] + 2 * _LABEL_WIDTH + 3 * WIDTH // 2, WIDTH),
            nn.GELU(),
            nn.Linear(WIDTH, WIDTH),
            nn.GELU(),
            nn.Linear(WIDTH, 1),
        )

    def forward(self, questions: Sequence[Encoded]) -> Tensor:
        """Scores, one row a question, padded with IMPOSSIBLE."""
        mention_counts = [len(q.mention_values) for q in questions]
        option_counts = [len(q.links) for q in questions]
        blank, mention_values, mention_labels, values, labels, links = (
            torch.from_numpy(np.concatenate(arrays)) for arrays in zip(*questions, strict=True)
        )
        mention_row, option_row = (
            torch.repeat_interleave(torch.tensor(c)) for c in (mention_counts, option_counts)
        )
        blank = self._embed(blank)
        mentions = self._mentions(mention_values, mention_labels, blank[mention_row])
        rivals = pad_sequence(list(torch.split(mentions, mention_counts)), True, IMPOSSIBLE).amax(1)
        links = links + torch.tensor([0, *mention_counts[:-1]]).cumsum(0)[option_row, None]
        scores = self._options(values, labels, blank[option_row], mentions, links, rivals[option_row])
        return pad_sequence(list(torch.split(scores, option_counts)), True, IMPOSSIBLE)

    def one(self, *question: Tensor) -> tuple[Tensor]:
        """The scores of one question's options, from the parts of its `Encoded`."""
        blank, mention_values, mention_labels, values, labels, links = question
        blank, count = self._embed(blank), links.shape[0]
        mentions = self._mentions(mention_values, mention_labels, blank.expand(mention_values.shape[0], -1))
        rivals = mentions.amax(0).expand(count, -1)
        return (self._options(values, labels, blank.expand(count, -1), mentions, links, rivals),)

    def _mentions(self, values: Tensor, labels: Tensor, blank: Tensor) -> Tensor:
        return torch.as_tensor(self.mention(torch.cat([values, self._embed(labels), blank], 1)))

    def _options(
        self, values: Tensor, labels: Tensor, blank: Tensor, mentions: Tensor, links: Tensor, rivals: Tensor
    ) -> Tensor:
        """`rivals` is the strongest mention of the article, which tells an option how good the others are."""
        linked = mentions.index_select(0, links.flatten()).view(links.shape[0], -1)
        scores: Tensor = self.option(torch.cat([values, self._embed(labels), blank, linked, rivals], 1))
        return scores[:, 0]

    def _embed(self, labels: Tensor) -> Tensor:
        if not self.training:  # a bag would be exported as a slow loop
            return ((labels > 0).float()[:, None] @ nn.functional.embedding(labels, self.labels.weight))[:, 0]
        kept = torch.rand(labels.shape) >= self.label_dropout
        return torch.as_tensor(self.labels(labels * kept) / (1 - self.label_dropout))
