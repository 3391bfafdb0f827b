"""Adapt the writer's decoder, so that it names a figure and then writes the headline on it."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from numhg.iteration import chunks
from numhg.nn.linear import Adapted, frozen, observing, stored
from numhg.training.fitting import fit
from numhg.training.starting import go_on_from, keeping
from numhg.writer.opening import END
from numhg.writer.search import MAX_WRITTEN
from numhg.writer.t5 import TextDecoder
from numhg.writer.train.encodings import EncodingCache
from numhg.writer.train.recipe import AdapterTraining
from numhg.writer.train.targets import Target

log = logging.getLogger(__name__)

_PACE = 5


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
    learn = partial(_loss, decoder, states, preference=recipe.preference)
    with keeping(decoder, recipe.start_share if learned else 0):
        fit(decoder, learn, train, groups, recipe.epochs, recipe.batch_size, output)
    with torch.inference_mode():
        loss = torch.stack(
            [_loss(decoder, states, rows) for rows in chunks(validation, recipe.batch_size)]
        ).mean()
    log.info("the adapter's validation loss: %.4f", loss)
    return stored(decoder.layers, outliers, "decoder") | {"loss": loss.cpu()}


def _loss(
    decoder: TextDecoder, states: EncodingCache, rows: Sequence[Target], preference: float = 0
) -> Tensor:
    """The loss a token; and, weighted by `preference`, how far a wrong headline outdoes its right one."""
    paired = [i for i, row in enumerate(rows) if row.rejected and preference]
    written = [*((row, row.ids) for row in rows), *((rows[i], rows[i].rejected) for i in paired)]
    texts = [[*ids, END][:MAX_WRITTEN] for _, ids in written]
    logits = decoder(texts, [states[row.opening] for row, _ in written])
    wanted = torch.tensor([token for text in texts for token in text], device=logits.device)
    each = torch.split(functional.cross_entropy(logits, wanted, reduction="none"), list(map(len, texts)))
    losses = [tokens[row.given :] for tokens, (row, _) in zip(each, written, strict=True)]
    loss = torch.cat(losses[: len(rows)]).mean()
    for right, wrong in zip(paired, losses[len(rows) :], strict=True):
        loss = loss + preference * functional.softplus(losses[right].sum() - wrong.sum()) / len(rows)
    return loss
