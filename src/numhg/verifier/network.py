"""The verifier's network in PyTorch: Transformers' DeBERTa for entailment, and three small heads."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import DebertaV2ForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from numhg.errors import InputError
from numhg.nn.base import config_of, pretrained, swap_linears
from numhg.nn.linear import MakeLinear, stored
from numhg.verdicts.belief import FAULTS
from numhg.verifier.reader import MAX_TOKENS, Tokens

_LINEARS = (
    *(f"attention.self.{part}_proj" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)


class _Distances(nn.Module):
    """What the distances between tokens add to attention, through projections that the adapter leaves alone.

    Transformers' own projects every distance anew for each text. Here that is a constant, which the runtime
    works out once, and only the distances that the text has go on.
    """

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.query, self.key = attention.query_proj, attention.key_proj
        self.heads, reach = attention.num_attention_heads, attention.pos_ebd_size
        apart = torch.arange(MAX_TOKENS - 1, -MAX_TOKENS - 1, -1)
        if attention.position_buckets > 0:
            apart = make_log_bucket_position(apart, reach, attention.max_relative_positions).long()
        self.ahead, self.behind = ((reach + side * apart).clamp(0, 2 * reach - 1) for side in (1, -1))

    def forward(self, query: Tensor, key: Tensor, _: Tensor, distances: Tensor, terms: int) -> Tensor:
        rows, length, width = query.shape

        def scores(x: Tensor, projection: nn.Module, places: Tensor) -> Tensor:
            table = projection(distances)[places].view(-1, self.heads, width).transpose(0, 1)
            near = (table / (width * terms) ** 0.5).narrow(1, MAX_TOKENS - length, 2 * length)
            each = (x.view(-1, self.heads, length, width) @ near.mT).view(rows, -1)
            # Each token's own distances start one place before the last one's, so shorter rows line them up.
            skewed: Tensor = each.narrow(1, length - 1, length * (2 * length - 1)).reshape(rows, length, -1)
            return skewed.narrow(2, 0, length)

        return scores(query, self.key, self.ahead) + scores(key, self.query, self.behind).mT


class Network(nn.Module):
    def __init__(self, base: Path, make_linear: MakeLinear | None) -> None:
        super().__init__()
        config = config_of(base)
        labels = {name.lower(): i for name, i in config.get("label2id", {}).items()}
        if not (config.get("share_att_key") and "entailment" in labels):
            raise InputError(f"{base}: the verifier's base must be a DeBERTa-v3 model trained for entailment")
        self.entails = labels["entailment"]
        self.model = pretrained(DebertaV2ForSequenceClassification, base)
        encoder = self.model.deberta.encoder
        for layer in encoder.layer:
            attention = layer.attention.self
            attention.distances = _Distances(attention)
            attention.disentangled_attention_bias = attention.distances.forward
        places = {
            f"{i}.{name}.layer": [f"deberta.encoder.layer.{i}.{name}"]
            for i in range(len(encoder.layer))
            for name in _LINEARS
        }
        self.layers = swap_linears(self.model, places, make_linear)
        self.heads = nn.Linear(config["hidden_size"], 2 + len(FAULTS))
        nn.init.zeros_(self.heads.weight)
        nn.init.zeros_(self.heads.bias)

    def forward(self, texts: Sequence[Tokens]) -> tuple[Tensor, Tensor, list[Tensor]]:
        """As `scores`, with the blame for just the hypotheses' tokens."""
        device = self.heads.weight.device
        ids = pad_sequence([torch.tensor(text.ids) for text in texts], batch_first=True).to(device)
        lengths = torch.tensor([len(text.ids) for text in texts], device=device)
        odds, faults, blame = self.scores(ids, torch.arange(ids.shape[1], device=device) < lengths[:, None])
        return odds, faults, [row[text.hypothesis] for row, text in zip(blame, texts, strict=True)]

    def scores(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """That each text is entailed; of each kind of fault; of each token being at fault."""
        states = self.model.deberta(ids, mask.long()).last_hidden_state
        logits, own = self.model.classifier(self.model.pooler(states)).float(), self.heads(states).float()
        others = logits[:, [i for i in range(logits.shape[1]) if i != self.entails]].logsumexp(1)
        # The base is far too sure of itself, and what it holds against headlines takes long to unlearn.
        return (logits[:, self.entails] - others) / 2 + own[:, 0, 0], own[:, 0, 2:], own[..., 1]

    def learned(self, outliers: Mapping[str, Tensor]) -> dict[str, Tensor]:
        heads = {name: t.cpu() for name, t in self.heads.state_dict(prefix="heads.").items()}
        return heads | stored(self.layers, outliers)
