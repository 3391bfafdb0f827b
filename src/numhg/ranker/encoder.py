"""Transformers' RoBERTa, whose upper layers run on just the tokens that matter."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import RobertaForMaskedLM

from numhg.errors import InputError
from numhg.nn import IMPOSSIBLE
from numhg.nn.base import config_of, pretrained, swap_linears
from numhg.nn.linear import MakeLinear
from numhg.ranker.excerpt import Tokens

_PARTS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}


class Encoder(nn.Module):
    """After the attention of layer `narrow_at` (from 0), only the tokens in focus go on."""

    def __init__(self, folder: Path, narrow_at: int, make_linear: MakeLinear | None) -> None:
        super().__init__()
        config = config_of(folder)
        if config.get("model_type") != "roberta":
            raise InputError(f"{folder}: the ranker's base must be a RoBERTa masked language model")
        self.width, depth = config["hidden_size"], config["num_hidden_layers"]
        self.narrow_at = min(narrow_at, depth - 1)
        model = pretrained(RobertaForMaskedLM, folder)
        places = {
            f"{i}.{name}": [f"roberta.encoder.layer.{i}.{part}" for part in parts]
            for i in range(depth)
            for name, parts in _PARTS.items()
        }
        self.layers = swap_linears(model, places, make_linear)
        self.roberta, self.word_bias = model.roberta, model.lm_head.bias
        self.predict = nn.Sequential(model.lm_head.dense, nn.GELU(), model.lm_head.layer_norm)

    def forward(self, texts: Sequence[Tokens]) -> list[Tensor]:
        """For each text, the last hidden states of its tokens in focus."""

        def padded(rows: list[Sequence[int]]) -> Tensor:
            return pad_sequence([torch.tensor(row) for row in rows], True, -1).to(self.word_bias.device)

        ids, focus = padded([t.ids for t in texts]), padded([t.focus for t in texts])
        masks = (IMPOSSIBLE * (rows < 0)[:, None, None] for rows in (ids, focus))
        states = self.states(ids.clamp(min=0), focus.clamp(min=0), *masks)
        return [row[: len(text.focus)] for row, text in zip(states, texts, strict=True)]

    def states(
        self, ids: Tensor, focus: Tensor, mask: Tensor | None = None, focus_mask: Tensor | None = None
    ) -> Tensor:
        x: Tensor = self.roberta.embeddings(ids, torch.zeros_like(ids))
        for index, layer in enumerate(self.roberta.encoder.layer):
            attended, _ = layer.attention.self(x, mask)
            if index == self.narrow_at:
                keep = focus[..., None].expand(-1, -1, self.width)
                x, attended, mask = x.gather(1, keep), attended.gather(1, keep), focus_mask
            x = layer.feed_forward_chunk(layer.attention.output(attended, x))
        return x

    def word_scores(self, predicted: Tensor, ids: Tensor) -> Tensor:
        """The masked-language-model logits of some words, from states that went through `predict`."""
        words = self.roberta.embeddings.word_embeddings(ids)
        return functional.linear(predicted, words, self.word_bias.index_select(0, ids))
