"""RoBERTa's forward pass, arranged for a processor.

It differs from Transformers' in three ways. Texts are laid end to end, with no padding. The
linear layers can be swapped for integer ones as they load. And the upper layers can run on just
the tokens that matter, once the lower ones have read their context.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from numhg.errors import InputError
from numhg.nn.linear import MakeLinear, plain_linear

_PARTS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}


@dataclass(frozen=True, slots=True)
class Tokens:
    """A text's token ids, and the sorted positions that the upper layers keep."""

    ids: Sequence[int]
    focus: Sequence[int]


class _Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "model.safetensors"
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if self.config.get("model_type") != "roberta":
            raise InputError(f"{folder}: the ranker's base must be a RoBERTa masked language model")

    def tensor(self, name: str) -> Tensor:
        # Opened anew each time, so that the pages of a layer already converted are given back.
        with safe_open(self.path, "pt") as weights:
            tensor: Tensor = weights.get_tensor(name)
            return tensor.float()

    def norm(self, name: str) -> nn.LayerNorm:
        norm = nn.LayerNorm(self.config["hidden_size"], self.config["layer_norm_eps"])
        norm.load_state_dict({part: self.tensor(f"{name}.{part}") for part in ("weight", "bias")})
        return norm.requires_grad_(False)


class _Layer(nn.Module):
    def __init__(self, checkpoint: _Checkpoint, index: int, make_linear: MakeLinear) -> None:
        super().__init__()
        prefix = f"roberta.encoder.layer.{index}"

        def linear(name: str) -> nn.Module:
            weight, bias = (
                torch.cat([checkpoint.tensor(f"{prefix}.{part}.{kind}") for part in _PARTS[name]])
                for kind in ("weight", "bias")
            )
            return make_linear(f"{index}.{name}", weight, bias)

        self.heads: int = checkpoint.config["num_attention_heads"]
        self.attend, self.mix, self.widen, self.narrow = map(linear, _PARTS)
        self.first_norm = checkpoint.norm(f"{prefix}.attention.output.LayerNorm")
        self.second_norm = checkpoint.norm(f"{prefix}.output.LayerNorm")

    def forward(self, x: Tensor, lengths: list[int], keep: Tensor | None) -> Tensor:
        attended = []
        for text in self.attend(x).split(lengths):
            query, key, value = text.view(len(text), 3, self.heads, -1).permute(1, 2, 0, 3)[:, None]
            attended.append(
                functional.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1).flatten(1)
            )
        context = torch.cat(attended)
        if keep is not None:
            x, context = x[keep], context[keep]
        x = self.first_norm(x + self.mix(context))
        return torch.as_tensor(self.second_norm(x + self.narrow(functional.gelu(self.widen(x)))))


class Encoder(nn.Module):
    """After the attention of layer `narrow_at` (from 0), only the tokens in focus go on."""

    words: Tensor
    places: Tensor
    word_bias: Tensor

    def __init__(self, folder: Path, narrow_at: int, make_linear: MakeLinear) -> None:
        super().__init__()
        checkpoint = _Checkpoint(folder)
        self.width: int = checkpoint.config["hidden_size"]
        depth = checkpoint.config["num_hidden_layers"]
        self.narrow_at = min(narrow_at, depth - 1)
        words, places, types = (
            checkpoint.tensor(f"roberta.embeddings.{part}_embeddings.weight")
            for part in ("word", "position", "token_type")
        )
        self.register_buffer("words", words, persistent=False)
        self.register_buffer(
            "places", places[checkpoint.config["pad_token_id"] + 1 :] + types[0], persistent=False
        )
        self.register_buffer("word_bias", checkpoint.tensor("lm_head.bias"), persistent=False)
        self.norm = checkpoint.norm("roberta.embeddings.LayerNorm")
        self.layers = nn.ModuleList(_Layer(checkpoint, i, make_linear) for i in range(depth))
        dense = plain_linear(*(checkpoint.tensor(f"lm_head.dense.{kind}") for kind in ("weight", "bias")))
        self.predict = nn.Sequential(dense, nn.GELU(), checkpoint.norm("lm_head.layer_norm"))

    def forward(self, texts: Sequence[Tokens]) -> list[Tensor]:
        """For each text, the last hidden states of its tokens in focus."""
        device, lengths = self.words.device, [len(t.ids) for t in texts]
        ids = torch.tensor([i for t in texts for i in t.ids], device=device)
        x = self.norm(self.words[ids] + torch.cat([self.places[:n] for n in lengths]))
        starts = accumulate(lengths, initial=0)
        keep = torch.tensor(
            [start + i for t, start in zip(texts, starts, strict=False) for i in t.focus], device=device
        )
        for index, layer in enumerate(self.layers):
            x = layer(x, lengths, keep if index == self.narrow_at else None)
            if index == self.narrow_at:
                lengths = [len(t.focus) for t in texts]
        return list(x.split(lengths))

    def word_scores(self, predicted: Tensor, ids: Tensor) -> Tensor:
        """The masked-language-model logits of some words, from states that went through `predict`."""
        return predicted @ self.words[ids].T + self.word_bias[ids]
