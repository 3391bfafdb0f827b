"""Transformers' T5 in two halves, to train or to export."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration

from numhg.errors import InputError
from numhg.nn.base import config_of, pretrained, swap_linears
from numhg.nn.linear import MakeLinear
from numhg.writer.opening import START

_WITHIN = {"attend": [f"0.SelfAttention.{part}" for part in "qkv"], "mix": ["0.SelfAttention.o"]}
_ACROSS = {
    name: [f"1.EncDecAttention.{part}" for part in parts]
    for name, parts in (("ask", "q"), ("recall", "kv"), ("gather", "o"))
}


def _half(folder: Path, side: str, make_linear: MakeLinear | None) -> tuple[Any, Any]:
    """The model, and the layers that have taken the place of one side's."""
    config = config_of(folder)
    if (config.get("model_type"), config.get("feed_forward_proj")) != ("t5", "gated-gelu"):
        raise InputError(f"{folder}: the writer's base must be a Flan-T5 or T5 1.1 model")
    model, decodes = pretrained(T5ForConditionalGeneration, folder), side == "decoder"
    feed = f"{1 + decodes}.DenseReluDense"
    layers = _WITHIN | (_ACROSS if decodes else {})
    layers |= {"widen": [f"{feed}.wi_0", f"{feed}.wi_1"], "narrow": [f"{feed}.wo"]}
    places = {"predict": ["lm_head"]} if decodes else {}
    for i, block in enumerate(model.get_submodule(side).block):
        # The same functions, each as one operator.
        block.layer[-1].DenseReluDense.act = nn.GELU("tanh")
        for layer in block.layer:
            old, layer.layer_norm = (
                layer.layer_norm,
                nn.RMSNorm(config["d_model"], config["layer_norm_epsilon"]),
            )
            layer.layer_norm.weight = old.weight
        for name, parts in layers.items():
            places[f"{side}.{i}.{name}"] = [f"{side}.block.{i}.layer.{part}" for part in parts]
    return model, swap_linears(model, places, make_linear)


class TextEncoder(nn.Module):
    def __init__(self, folder: Path, make_linear: MakeLinear | None) -> None:
        super().__init__()
        model, swapped = _half(folder, "encoder", make_linear)
        self.stack, self.layers = model.encoder, swapped.encoder

    def forward(self, ids: Tensor) -> Tensor:
        """The last hidden states of one text's tokens."""
        return torch.as_tensor(self.stack(ids[None].to(self.stack.device)).last_hidden_state[0])

    def each(self, texts: Sequence[Sequence[int]]) -> list[Tensor]:
        """The same for several texts."""
        ids = pad_sequence([torch.tensor(text) for text in texts], True, -1).to(self.stack.device)
        states = self.stack(ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state
        return [row[: len(text)] for row, text in zip(states, texts, strict=True)]


class _Past:
    """The drafts' keys and values so far, in the part of Transformers' cache."""

    def __init__(self, earlier: Sequence[Tensor]) -> None:
        self.earlier, self.grown = earlier, list[Tensor]()

    def get_seq_length(self, _: int) -> int:
        return self.earlier[0].shape[2]

    def update(self, keys: Tensor, values: Tensor, layer: int, **_: Any) -> list[Tensor]:
        self.grown += (
            torch.cat([self.earlier[2 * layer + i], new], 2) for i, new in enumerate((keys, values))
        )
        return self.grown[-2:]


class TextDecoder(nn.Module):
    def __init__(self, folder: Path, make_linear: MakeLinear | None) -> None:
        super().__init__()
        model, swapped = _half(folder, "decoder", make_linear)
        self.stack, self.predict = model.decoder, model.lm_head
        self.layers, self.last = swapped.decoder, swapped.predict
        self.heads, self.head_width = model.config.num_heads, model.config.d_kv

    def forward(self, texts: Sequence[Sequence[int]], states: Sequence[Tensor]) -> Tensor:
        """The logits for each token of the texts, end to end, given its article and those before it."""
        ids = pad_sequence([torch.tensor([START, *text[:-1]]) for text in texts], True, -1).to(
            self.stack.device
        )
        read = pad_sequence([torch.ones(len(article)) for article in states], True).to(ids.device)
        found = self.stack(
            ids.clamp(min=0),
            encoder_hidden_states=pad_sequence(list(states), True).to(ids.device),
            encoder_attention_mask=read,
            use_cache=False,
        )
        return torch.as_tensor(self.predict(found.last_hidden_state[ids >= 0]))

    def remember(self, states: Tensor) -> list[Tensor]:
        """An article's memory: each layer's keys and values, by head."""
        memory = []
        for block in self.stack.block:
            attention = block.layer[1].EncDecAttention
            memory += [self._by_head(attention.k(states)).mT, self._by_head(attention.v(states))]
        return memory

    def step(
        self, tokens: Tensor, past: Sequence[Tensor], articles: Sequence[tuple[Tensor, Sequence[Tensor]]]
    ) -> tuple[Tensor, list[Tensor]]:
        """The next token's logits for drafts of one length, and their past with this step in it.

        Each article has its drafts' rows, in order, and one memory that they all attend to.
        """
        x, cache, bias = self.stack.embed_tokens(tokens[:, None]), _Past(past), None
        for i, block in enumerate(self.stack.block):
            within, across, feed = block.layer
            x, bias, _ = within(x, position_bias=bias, cache=cache)
            queries = self._by_head(across.EncDecAttention.q(across.layer_norm(x)))
            recalled = [
                (queries.index_select(1, rows) @ memory[2 * i]).softmax(2) @ memory[2 * i + 1]
                for rows, memory in articles
            ]
            x = feed(x + across.EncDecAttention.o(torch.cat(recalled, 1).transpose(0, 1).flatten(1)[:, None]))
        return self.predict(self.stack.final_layer_norm(x))[:, 0], cache.grown

    def _by_head(self, x: Tensor) -> Tensor:
        return x.reshape(-1, self.heads, self.head_width).transpose(0, 1)
