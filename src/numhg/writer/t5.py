"""T5's forward pass, arranged for a processor.

Unlike Transformers', it lays texts end to end with no padding, takes integer linear layers, and lets
all the drafts of an article attend to one copy of its keys and values.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from numhg.errors import InputError
from numhg.nn.linear import MakeLinear

START, END = 0, 1
MAX_WRITTEN = 48  # tokens
# One layer's keys and values: (2, heads, tokens, head width), or with drafts as a second dimension.
KeysAndValues = Tensor


class _Checkpoint:
    def __init__(self, folder: Path, make_linear: MakeLinear) -> None:
        self.path, self.make_linear = folder / "model.safetensors", make_linear
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if (self.config.get("model_type"), self.config.get("feed_forward_proj")) != ("t5", "gated-gelu"):
            raise InputError(f"{folder}: the writer's base must be a Flan-T5 or T5 1.1 model")

    def tensor(self, name: str) -> Tensor:
        with safe_open(self.path, "pt") as weights:
            tensor: Tensor = weights.get_tensor(f"{name}.weight")
            return tensor.float()

    def linear(self, name: str, *parts: str) -> nn.Module:
        weight = torch.cat([self.tensor(part) for part in parts])
        return self.make_linear(name, weight, torch.zeros(len(weight)))

    def norm(self, name: str) -> nn.Module:
        norm = nn.RMSNorm(self.config["d_model"], self.config["layer_norm_epsilon"])
        norm.load_state_dict({"weight": self.tensor(name)})
        return norm.requires_grad_(False)

    def biases(self, side: str, tokens: int) -> Tensor:
        """What attention adds for each query and key. Far distances share buckets of growing size."""
        buckets = self.config["relative_attention_num_buckets"] // (2 if side == "encoder" else 1)
        exact, reach = buckets // 2, self.config["relative_attention_max_distance"]
        ahead = torch.arange(tokens) - torch.arange(tokens)[:, None]
        far = (
            exact + ((ahead.abs() / exact).clamp(min=1).log() / log(reach / exact) * (buckets - exact)).long()
        )
        bucket = torch.where(ahead.abs() < exact, ahead.abs(), far.clamp(max=buckets - 1))
        table = self.tensor(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias").T
        if side == "encoder":
            return table[:, bucket + buckets * (ahead > 0)]
        return table[:, bucket].masked_fill(ahead > 0, -torch.inf)


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None = None) -> Tensor:
    scores = query @ key.mT
    return (scores if bias is None else scores.add_(bias)).softmax(-1) @ value


class _Layer(nn.Module):
    def __init__(self, checkpoint: _Checkpoint, side: str, index: int) -> None:
        super().__init__()
        name, block = f"{side}.{index}", f"{side}.block.{index}.layer"
        own, last = f"{block}.0.SelfAttention", f"{block}.{1 if side == 'encoder' else 2}"
        self.heads: int = checkpoint.config["num_heads"]
        self.first_norm = checkpoint.norm(f"{block}.0.layer_norm")
        self.attend = checkpoint.linear(f"{name}.attend", *(f"{own}.{part}" for part in "qkv"))
        self.mix = checkpoint.linear(f"{name}.mix", f"{own}.o")
        if side == "decoder":
            other = f"{block}.1.EncDecAttention"
            self.ask_norm = checkpoint.norm(f"{block}.1.layer_norm")
            self.ask = checkpoint.linear(f"{name}.ask", f"{other}.q")
            self.recall = checkpoint.linear(f"{name}.recall", f"{other}.k", f"{other}.v")
            self.gather = checkpoint.linear(f"{name}.gather", f"{other}.o")
        self.last_norm = checkpoint.norm(f"{last}.layer_norm")
        self.widen = checkpoint.linear(f"{name}.widen", *(f"{last}.DenseReluDense.wi_{i}" for i in (0, 1)))
        self.narrow = checkpoint.linear(f"{name}.narrow", f"{last}.DenseReluDense.wo")

    def by_head(self, x: Tensor, parts: int) -> Tensor:
        return x.view(len(x), parts, self.heads, -1).permute(1, 2, 0, 3)

    def within(self, x: Tensor, lengths: Sequence[int], biases: Tensor) -> Tensor:
        """Each text attends to itself."""
        mixed = []
        for text in self.attend(self.first_norm(x)).split(lengths):
            query, key, value = self.by_head(text, 3)
            mixed.append(_attend(query, key, value, biases[:, : len(text), : len(text)]).transpose(0, 1))
        return torch.as_tensor(x + self.mix(torch.cat(mixed).flatten(1)))

    def next_within(self, x: Tensor, past: KeysAndValues, biases: Tensor) -> tuple[Tensor, KeysAndValues]:
        """The last token of each draft attends to that draft."""
        parts = self.attend(self.first_norm(x)).view(len(x), 3, self.heads, 1, -1).transpose(0, 1)
        seen, known = past.shape[3], torch.cat([past, parts[1:]], 3)
        mixed = _attend(parts[0], known[0], known[1], biases[:, seen : seen + 1, : seen + 1])
        return x + self.mix(mixed.flatten(1)), known

    def across(self, x: Tensor, counts: Sequence[int], articles: Sequence[KeysAndValues]) -> Tensor:
        """Each run of `counts` rows attends to its article."""
        queries = self.ask(self.ask_norm(x)).split(counts)
        mixed = [
            _attend(self.by_head(query, 1)[0], article[0], article[1]).transpose(0, 1)
            for query, article in zip(queries, articles, strict=True)
        ]
        return torch.as_tensor(x + self.gather(torch.cat(mixed).flatten(1)))

    def feed(self, x: Tensor) -> Tensor:
        gate, signal = self.widen(self.last_norm(x)).chunk(2, 1)
        return torch.as_tensor(x + self.narrow(functional.gelu(gate, approximate="tanh") * signal))


class _Stack(nn.Module):
    words: Tensor
    biases: Tensor

    def __init__(self, checkpoint: _Checkpoint, side: str, depth: int, max_tokens: int) -> None:
        super().__init__()
        self.width: int = checkpoint.config["d_model"]
        self.register_buffer("words", checkpoint.tensor("shared"), persistent=False)
        self.register_buffer("biases", checkpoint.biases(side, max_tokens), persistent=False)
        self.layers = nn.ModuleList(_Layer(checkpoint, side, i) for i in range(depth))
        self.norm = checkpoint.norm(f"{side}.final_layer_norm")

    def each_layer(self) -> list[_Layer]:
        return [layer for layer in self.layers if isinstance(layer, _Layer)]

    def embed(self, texts: Sequence[Sequence[int]]) -> Tensor:
        return self.words[torch.tensor([i for text in texts for i in text], device=self.words.device)]


class TextEncoder(_Stack):
    def __init__(self, folder: Path, max_tokens: int, make_linear: MakeLinear) -> None:
        checkpoint = _Checkpoint(folder, make_linear)
        super().__init__(checkpoint, "encoder", checkpoint.config["num_layers"], max_tokens)

    def forward(self, texts: Sequence[Sequence[int]]) -> list[Tensor]:
        """For each text, its tokens' last hidden states."""
        x, lengths = self.embed(texts), list(map(len, texts))
        for layer in self.each_layer():
            x = layer.feed(layer.within(x, lengths, self.biases))
        return list(self.norm(x).split(lengths))


@dataclass(frozen=True, slots=True)
class Memory:
    """An encoded article, as each layer of the decoder attends to it."""

    layers: list[KeysAndValues]


class TextDecoder(_Stack):
    def __init__(self, folder: Path, make_linear: MakeLinear) -> None:
        checkpoint = _Checkpoint(folder, make_linear)
        super().__init__(checkpoint, "decoder", checkpoint.config["num_decoder_layers"], MAX_WRITTEN)
        self.predict = checkpoint.linear("predict", "lm_head")
        self.head_shape = checkpoint.config["num_heads"], 0, checkpoint.config["d_kv"]

    def remember(self, states: Sequence[Tensor]) -> list[Memory]:
        joined, lengths = torch.cat(list(states)), list(map(len, states))
        layers = [
            [layer.by_head(part, 2).contiguous() for part in layer.recall(joined).split(lengths)]
            for layer in self.each_layer()
        ]
        return [Memory(list(parts)) for parts in zip(*layers, strict=True)]

    def forward(self, texts: Sequence[Sequence[int]], memories: Sequence[Memory]) -> Tensor:
        """The logits for each token of the texts, end to end, given those before it in its text."""
        x, lengths = self.embed([[START, *text[:-1]] for text in texts]), list(map(len, texts))
        for i, layer in enumerate(self.each_layer()):
            x = layer.within(x, lengths, self.biases)
            x = layer.feed(layer.across(x, lengths, [memory.layers[i] for memory in memories]))
        return torch.as_tensor(self.predict(self.norm(x)))

    def no_past(self) -> list[KeysAndValues]:
        """What a draft has seen before its first step."""
        return [self.words.new_empty(2, 1, *self.head_shape)] * len(self.layers)

    def step(
        self, tokens: Sequence[int], past: list[KeysAndValues], counts: list[int], memories: list[Memory]
    ) -> tuple[Tensor, list[KeysAndValues]]:
        """The next token's logits for drafts of one length. Each run of `counts` drafts has one memory."""
        x, known = self.embed([tokens]), []
        for i, layer in enumerate(self.each_layer()):
            x, seen = layer.next_within(x, past[i], self.biases)
            x = layer.feed(layer.across(x, counts, [memory.layers[i] for memory in memories]))
            known.append(seen)
        return self.predict(self.norm(x)), known
