"""The ranker's first stage: a small network that scores every option of the whole article."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from numhg.nn import IMPOSSIBLE
from numhg.ranker.features import MENTION_VALUES, OPTION_VALUES, Described, Features, Format

WIDTH = 96
_LABEL_WIDTH = 24


@dataclass(frozen=True, slots=True)
class Encoded:
    """A question's features as tensors. Label 0 stands for any that is not in the vocabulary."""

    blank: Tensor
    mention_values: Tensor
    mention_labels: Tensor
    option_values: Tensor
    option_labels: Tensor
    links: Tensor


def encode(features: Features, vocabulary: Mapping[str, int]) -> Encoded:
    def values(items: list[Described]) -> Tensor:
        return torch.from_numpy(np.array([item.values for item in items], dtype=np.float32))

    def labels(rows: list[list[str]]) -> Tensor:
        return torch.from_numpy(
            np.array([[vocabulary.get(x, 0) for x in row] for row in rows], dtype=np.int64)
        )

    return Encoded(
        labels([features.blank]),
        values(features.mentions),
        labels([m.labels for m in features.mentions]),
        values(features.options),
        labels([o.labels for o in features.options]),
        torch.from_numpy(np.array(features.links, dtype=np.int64)),
    )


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
        mention_row, option_row = (
            torch.repeat_interleave(torch.tensor(c)) for c in (mention_counts, option_counts)
        )
        blank = self._embed([q.blank for q in questions])
        mentions = self.mention(
            torch.cat(
                [
                    torch.cat([q.mention_values for q in questions]),
                    self._embed([q.mention_labels for q in questions]),
                    blank[mention_row],
                ],
                1,
            )
        )
        # The strongest mention of each article tells an option how good its rivals are.
        rivals = pad_sequence(list(mentions.split(mention_counts)), True, IMPOSSIBLE).amax(1)
        offsets = torch.tensor([0, *mention_counts[:-1]]).cumsum(0)
        links = torch.cat([q.links for q in questions]) + offsets[option_row, None]
        scores = self.option(
            torch.cat(
                [
                    torch.cat([q.option_values for q in questions]),
                    self._embed([q.option_labels for q in questions]),
                    blank[option_row],
                    mentions.index_select(0, links.flatten()).view(len(links), -1),
                    rivals[option_row],
                ],
                1,
            )
        )
        return pad_sequence(list(scores[:, 0].split(option_counts)), True, IMPOSSIBLE)

    def _embed(self, rows: list[Tensor]) -> Tensor:
        labels = torch.cat(rows)
        if not self.training:
            return torch.as_tensor(self.labels(labels))
        kept = torch.rand(labels.shape) >= self.label_dropout
        return torch.as_tensor(self.labels(labels * kept) / (1 - self.label_dropout))
