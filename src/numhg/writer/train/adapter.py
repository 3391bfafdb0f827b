"""Adapt the writer's decoder, so that it names a figure and then writes the headline on it."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from numhg.iteration import chunks
from numhg.nn.linear import Adapted, fastest, observing, plain_linear, stored
from numhg.training.fitting import fit
from numhg.writer.opening import Opening
from numhg.writer.t5 import END, MAX_WRITTEN, TextDecoder
from numhg.writer.train.encodings import EncodingCache
from numhg.writer.train.recipe import AdapterTraining

log = logging.getLogger(__name__)

_PACE = 5

Target = tuple[Opening, list[int]]


def train_adapter(
    recipe: AdapterTraining,
    states: EncodingCache,
    train: list[Target],
    validation: list[Target],
    output: Path,
) -> dict[str, Tensor]:
    """The adapter's weights, with its `loss` a token on the validation rows."""
    outliers: dict[str, Tensor] = {}

    def adapted(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        if name == "predict":  # in eight bits, its gradient would lose every unlikely word
            return plain_linear(weight, bias)
        frozen = fastest(weight, bias, outliers[name], backward=not name.endswith("recall"))
        # T5's queries have weights a tenth the size of the rest. Each output changes in step with its own.
        return Adapted(frozen, weight.shape, recipe.rank, _PACE * weight.square().mean(1).sqrt())

    _loss(TextDecoder(states.base, observing(outliers)), states, train[:16])
    decoder = TextDecoder(states.base, adapted)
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
    device, texts = decoder.words.device, [[*ids, END][:MAX_WRITTEN] for _, ids in rows]
    logits = decoder(texts, decoder.remember([states[opening].to(device) for opening, _ in rows]))
    return functional.cross_entropy(logits, torch.tensor([i for text in texts for i in text], device=device))
