"""Adapt the writer's network, so that it names a figure and then writes the headline on it."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from numhg.iteration import chunks
from numhg.nn.base import config_of
from numhg.nn.device import device
from numhg.nn.linear import Adapted, MakeLinear, frozen, halved, observing, stored
from numhg.training.fitting import fit
from numhg.training.starting import go_on_from, keeping
from numhg.writer.opening import END, Opening
from numhg.writer.search import MAX_WRITTEN
from numhg.writer.t5 import TextDecoder, TextEncoder
from numhg.writer.train.recipe import AdapterTraining
from numhg.writer.train.targets import Target

log = logging.getLogger(__name__)

_PACE = 5
_SAMPLE = 16  # targets that show each layer's outlier channels
_READ_AT_ONCE = 4  # openings of about one length


class Network(nn.Module):
    """`layers` holds the linear layers of both halves, under the names that they are saved with."""

    def __init__(self, base: Path, make_linear: MakeLinear) -> None:
        super().__init__()
        self.encoder, self.decoder = TextEncoder(base, make_linear), TextDecoder(base, make_linear)
        self.layers = nn.ModuleDict({"encoder": self.encoder.layers, "decoder": self.decoder.layers})

    @classmethod
    def adapted(cls, base: Path, recipe: AdapterTraining, learned: dict[str, Tensor]) -> Self:
        """Its adapters start as any that are `learned`."""
        lowest = config_of(base)["num_layers"] - recipe.encoder_layers

        def make(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
            if name == "predict" or (name.startswith("encoder") and int(name.split(".")[1]) < lowest):
                return frozen(weight, bias)
            # T5's query weights are a tenth the size of the rest. Each output changes in step with its own.
            scales = _PACE * weight.square().mean(1).sqrt()
            return Adapted(frozen(weight, bias), weight.shape, recipe.rank, scales)

        network = cls(base, make)
        go_on_from(network.layers, learned)
        return network.to(device())

    def read(self, openings: Sequence[Opening]) -> list[Tensor]:
        """Each opening's states. One that comes twice is read once."""
        states: dict[Sequence[int], Tensor] = {}
        for texts in chunks(sorted({opening.ids: None for opening in openings}, key=len), _READ_AT_ONCE):
            with halved():
                states |= dict(zip(texts, self.encoder.each(texts), strict=True))
        return [states[opening.ids] for opening in openings]

    def loss(self, rows: Sequence[Target], preference: float = 0) -> Tensor:
        """The loss a token; and, weighted by `preference`, how far a wrong headline outdoes its right one."""
        paired = [i for i, row in enumerate(rows) if row.rejected and preference]
        written = [*((row, row.ids) for row in rows), *((rows[i], rows[i].rejected) for i in paired)]
        texts = [[*ids, END][:MAX_WRITTEN] for _, ids in written]
        states = self.read([row.opening for row, _ in written])
        with halved():
            logits = self.decoder(texts, states).float()
        wanted = torch.tensor([token for text in texts for token in text], device=logits.device)
        each = torch.split(functional.cross_entropy(logits, wanted, reduction="none"), list(map(len, texts)))
        losses = [tokens[row.given :] for tokens, (row, _) in zip(each, written, strict=True)]
        loss = torch.cat(losses[: len(rows)]).mean()
        for right, wrong in zip(paired, losses[len(rows) :], strict=True):
            loss = loss + preference * functional.softplus(losses[right].sum() - wrong.sum()) / len(rows)
        return loss


def train_adapter(
    recipe: AdapterTraining,
    base: Path,
    train: list[Target],
    validation: list[Target],
    learned: dict[str, Tensor],
    output: Path,
) -> dict[str, Tensor]:
    """The adapters' weights, with their `loss` a token on the validation rows."""
    outliers: dict[str, Tensor] = {}
    Network(base, observing(outliers)).loss(train[:_SAMPLE])
    network = Network.adapted(base, recipe, learned)
    by_opening = defaultdict(list)
    for target in train:
        by_opening[target.opening.ids].append(target)

    def learn(batch: Sequence[list[Target]]) -> Tensor:
        return network.loss(list(chain.from_iterable(batch)), recipe.preference)

    groups = [{"params": [p for p in network.parameters() if p.requires_grad], "lr": recipe.learning_rate}]
    with keeping(network, recipe.start_share if learned else 0):
        fit(network, learn, list(by_opening.values()), groups, recipe.epochs, recipe.batch_size, output)
    with torch.inference_mode():
        loss = torch.stack([network.loss(rows) for rows in chunks(validation, recipe.batch_size)]).mean()
    log.info("the adapter's validation loss: %.4f", loss)
    return stored(network.layers, outliers) | {"loss": loss.cpu()}
