"""The verifier's network: Transformers' DeBERTa for entailment, and three small heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

from numhg.errors import InputError
from numhg.nn.linear import MakeLinear
from numhg.verdicts.belief import FAULTS
from numhg.verifier.inputs import Statement

MAX_TOKENS = 320
_LINEARS = (
    *(f"attention.self.{part}_proj" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)


@dataclass(frozen=True, slots=True)
class Tokens:
    """`places` has the start and end in the hypothesis of each of its tokens, which are the last but one."""

    ids: list[int]
    places: list[tuple[int, int]]


class Reader:
    def __init__(self, base: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # an article's "[SEP]" is its own text
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)

    def __call__(self, statement: Statement) -> Tokens:
        found = self.tokenizer.encode(statement.premise, statement.hypothesis)
        return Tokens(
            found.ids, [p for p, part in zip(found.offsets, found.sequence_ids, strict=True) if part]
        )

    def is_name(self, word: str) -> bool:
        """Whether English has it more often with its capital. Tokens are numbered from the commonest."""
        capital, small = (
            self.tokenizer.encode(w, add_special_tokens=False).ids for w in (word, word.lower())
        )
        return bool((len(capital), sum(capital)) < (len(small), sum(small)))


class _Rows(nn.Module):
    """Lets a layer that takes a matrix take a batch of them."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, x: Tensor) -> Tensor:
        return torch.as_tensor(self.layer(x.flatten(0, -2))).view(*x.shape[:-1], -1)


class _Distances(nn.Module):
    """A layer's projection of the distances between tokens, which is the same for every text.

    Left to itself, DeBERTa works it out anew each time, and for longer distances than the text has.
    """

    table: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.register_buffer("table", table, persistent=False)

    def forward(self, wanted: Tensor) -> Tensor:
        spare = (len(self.table) - wanted.shape[1]) // 2
        return self.table[None, spare : len(self.table) - spare]


class Network(nn.Module):
    def __init__(self, base: Path, make_linear: MakeLinear) -> None:
        super().__init__()
        config = DebertaV2Config.from_json_file(base / "config.json")
        labels = {name.lower(): i for name, i in (config.label2id or {}).items()}
        if not (getattr(config, "share_att_key", False) and "entailment" in labels):
            raise InputError(f"{base}: the verifier's base must be a DeBERTa-v3 model trained for entailment")
        self.entails, self.reach = labels["entailment"], config.position_buckets
        self.model: Any = _pretrained(config, base / "model.safetensors")
        encoder: Any = self.model.requires_grad_(False).deberta.encoder
        distances = encoder.get_rel_embedding()
        for i, layer in enumerate(encoder.layer):
            attention = layer.attention.self
            attention.share_att_key = False
            attention.pos_query_proj = _Distances(attention.query_proj(distances))
            attention.pos_key_proj = _Distances(attention.key_proj(distances))
            for name in _LINEARS:
                old = layer.get_submodule(name)
                layer.set_submodule(
                    name, _Rows(make_linear(f"{i}.{name}.layer", old.weight.data, old.bias.data))
                )
        self.layers: Any = encoder.layer
        self._sized = Lock()  # the layers are told the length of the text in hand
        self.heads = nn.Linear(config.hidden_size, 2 + len(FAULTS))
        nn.init.zeros_(self.heads.weight)
        nn.init.zeros_(self.heads.bias)

    def forward(self, texts: Sequence[Tokens]) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Scores: that each text is entailed; of each kind of fault; of each token being at fault."""
        device = self.heads.weight.device
        ids = pad_sequence([torch.tensor(text.ids) for text in texts], batch_first=True).to(device)
        lengths = torch.tensor([len(text.ids) for text in texts], device=device)
        mask = torch.arange(ids.shape[1], device=device) < lengths[:, None]
        with self._sized:
            for layer in self.layers:
                layer.attention.self.pos_ebd_size = min(ids.shape[1], self.reach)
            found = self.model(ids, mask.long(), output_hidden_states=True)
        logits, own = found.logits.float(), self.heads(found.hidden_states[-1]).float()
        others = logits[:, [i for i in range(logits.shape[1]) if i != self.entails]].logsumexp(1)
        blame = [
            row[len(t.ids) - 1 - len(t.places) : len(t.ids) - 1, 1] for row, t in zip(own, texts, strict=True)
        ]
        # The base is far too sure of itself, and what it holds against headlines takes long to unlearn.
        return (logits[:, self.entails] - others) / 2 + own[:, 0, 0], own[:, 0, 2:], blame


def _pretrained(config: DebertaV2Config, file: Path) -> DebertaV2ForSequenceClassification:
    """The table of words, which is over half of the weights, stays in its file and in its own precision."""
    with torch.device("meta"):
        model = DebertaV2ForSequenceClassification(config)
    stored, embeddings = load_file(file), model.deberta.embeddings
    weights = {
        name: stored[name] if "word_embeddings" in name else stored[name].float()
        for name in model.state_dict()
    }
    model.load_state_dict(weights, assign=True)
    embeddings.position_ids = nn.Buffer(torch.arange(config.max_position_embeddings)[None], persistent=False)
    embeddings.word_embeddings.register_forward_hook(lambda _, __, vectors: vectors.float())
    return model
