"""Adapt the writer's decoder, so that it names a figure and then writes the headline on it."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from numhg.iteration import chunks
from numhg.nn.linear import Adapted, frozen, observing, stored
from numhg.training.fitting import fit
from numhg.training.starting import go_on_from
from numhg.writer.opening import END
from numhg.writer.search import MAX_WRITTEN
from numhg.writer.t5 import TextDecoder
from numhg.writer.train.encodings import EncodingCache
from numhg.writer.train.recipe import AdapterTraining
from numhg.writer.train.targets import Target

log = logging.getLogger(__name__)

_PACE, _UNLEARNED = 5, -100


def train_adapter(
    recipe: AdapterTraining,
    states: EncodingCache,
    train: list[Target],
    validation: list[Target],
    learned: dict[str, Tensor],
    output: Path,
) -> dict[str, Tensor]:
    """The adapter's weights, with its `loss` a token on the validation rows. It starts as any `learned`."""
    outliers: dict[str, Tensor] = {}

    def adapted(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        if name == "predict":
            return frozen(weight, bias)
        # T5's queries have weights a tenth the size of the rest. Each output changes in step with its own.
        return Adapted(
            frozen(weight, bias), weight.shape, recipe.rank, _PACE * weight.square().mean(1).sqrt()
        )

    _loss(TextDecoder(states.base, observing(outliers)), states, train[:16])
    decoder = TextDecoder(states.base, adapted)
    if learned:
        go_on_from(decoder.layers, learned, "decoder")
    groups = [{"params": [p for p in decoder.parameters() if p.requires_grad], "lr": recipe.learning_rate}]
    fit(
        decoder,
        lambda rows: _loss(decoder, states, rows),
        train,
        groups,
        recipe.epochs,
        recipe.batch_size,
        output,
    )
    with torch.inference_mode():
        loss = torch.stack(
            [_loss(decoder, states, rows) for rows in chunks(validation, recipe.batch_size)]
        ).mean()
    log.info("the adapter's validation loss: %.4f", loss)
    return stored(decoder.layers, outliers, "decoder") | {"loss": loss.cpu()}


def _loss(decoder: TextDecoder, states: EncodingCache, rows: Sequence[Target]) -> Tensor:
    texts = [[*row.ids, END][:MAX_WRITTEN] for row in rows]
    logits = decoder(texts, [states[row.opening] for row in rows])
    wanted = [
        token if i >= row.given else _UNLEARNED
        for row, text in zip(rows, texts, strict=True)
        for i, token in enumerate(text)
    ]
    return functional.cross_entropy(
        logits, torch.tensor(wanted, device=logits.device), ignore_index=_UNLEARNED
    )
