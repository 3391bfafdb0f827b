"""Train a verifier: an adapter and three heads on a public entailment model."""

import logging
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import set_seed

from numhg.errors import InputError
from numhg.io.atomic import only_writer
from numhg.iteration import chunks
from numhg.nn.device import device, has_fast_bf16
from numhg.nn.hub import base_folder
from numhg.nn.linear import Adapted, halved, observing, plain_linear
from numhg.nn.store import part
from numhg.training.fitting import fit
from numhg.training.runs import Run
from numhg.training.starting import go_on_from, keeping, starting_weights
from numhg.verdicts.belief import FAULTS
from numhg.verifier.network import Network
from numhg.verifier.reader import Reader, Tokens
from numhg.verifier.store import Settings, save
from numhg.verifier.train.recipe import VerifierRecipe, VerifierTraining
from numhg.verifier.train.rows import FindCloseCall, Pair, prepare_pairs

log = logging.getLogger(__name__)

_PAIR_WEIGHT, _FAULT_WEIGHT, _BLAME_WEIGHT = 0.5, 0.2, 0.15
_NOISE = 0.02  # the share of labels taken to be wrong


@dataclass(frozen=True, slots=True)
class Contrast:
    """A pair as tokens, the right one first. `changed` has the wrong one's tokens whose words are its own."""

    texts: list[Tokens]
    fault: str
    changed: list[int]

    @classmethod
    def of(cls, pair: Pair, reader: Reader) -> Self:
        if not pair.wrong:
            return cls([reader(pair.right)], "", [])
        wrong, shared = reader(pair.wrong), set(re.findall(r"\w+", pair.right.hypothesis.lower()))
        own = [m for m in re.finditer(r"\w+", pair.wrong.hypothesis) if m[0].lower() not in shared]
        changed = [
            i for i, (_, end) in enumerate(wrong.places) if any(m.start() < end <= m.end() for m in own)
        ]
        return cls([reader(pair.right), wrong], pair.fault, changed)


def train_verifier(
    recipe: VerifierRecipe,
    data: Path,
    beside: Path,
    output: Path,
    start: Path | None,
    close_call: FindCloseCall,
) -> None:
    """`beside` is the recipe's folder, and `start` a verifier to go on from. An interrupted run resumes."""
    files = recipe.data.paths(data, beside)
    run = Run.planned(recipe, *files, *(start.glob("verifier.safetensors") if start else ()))
    learned = starting_weights(start, "verifier", Settings, recipe.model) if start else {}
    run.found_in(output)
    base, plan = base_folder(recipe.model.base, recipe.model.revision), recipe.adapter
    reader = Reader(base)
    train, unseen = (
        [Contrast.of(pair, reader) for pair in pairs]
        for pairs in prepare_pairs(recipe.data, data, beside, recipe.seed, close_call)
    )
    if not (train and unseen):
        raise InputError(f"{data}: too few articles to train on some and hold others back")
    rows = {
        name: sum(len(c.texts) for c in part) for name, part in (("train", train), ("validation", unseen))
    }
    log.info("%(train)d sentences to train on, %(validation)d to validate", rows)
    with only_writer(output / "run"):
        run.save(output)
        set_seed(recipe.seed)
        batches = _batches(train, plan.batch_size, recipe.seed)
        network, outliers = _adapted(
            plan, base, [text for c in random.Random(0).choices(train, k=8) for text in c.texts]
        )
        if learned:
            go_on_from(network.layers, learned)
            network.heads.load_state_dict(part(learned, "heads."))
        groups = [
            {"params": [p for p in network.layers.parameters() if p.requires_grad], "lr": plan.learning_rate},
            {"params": list(network.heads.parameters()), "lr": plan.head_learning_rate},
        ]
        with keeping(network, plan.start_share if learned else 0):
            fit(network, lambda some: _loss(network, some[0]), batches, groups, plan.epochs, 1, output)
        save(output, Settings(**recipe.model.model_dump()), network, outliers)
        run.results = {"rows": rows, **_figures(network, _batches(unseen, plan.batch_size, 0))}
        log.info("held back: %s", run.results)
        run.save(output)


def _batches(contrasts: list[Contrast], size: int, seed: int) -> list[list[Contrast]]:
    """Pairs of about one length go together, so that little is padding."""
    rng = random.Random(seed)
    return list(
        chunks(sorted(contrasts, key=lambda c: max(len(t.ids) for t in c.texts) + rng.random() * 4), size)
    )


def _adapted(plan: VerifierTraining, base: Path, sample: list[Tokens]) -> tuple[Network, dict[str, Tensor]]:
    """A network ready to train, and each linear layer's outlier channels as seen on `sample`."""
    outliers: dict[str, Tensor] = {}

    def adapted(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        trained = int(name.partition(".")[0]) >= plan.adapt_from
        layer = (
            plain_linear(weight.bfloat16(), bias.bfloat16())
            if has_fast_bf16()
            else plain_linear(weight, bias)
        )
        return Adapted(layer, weight.shape, plan.rank) if trained else layer

    with halved():
        Network(base, observing(outliers)).to(device())(sample)
    return Network(base, adapted).to(device()), {name: found.cpu() for name, found in outliers.items()}


def _scores(network: Network, batch: Sequence[Contrast]) -> tuple[Tensor, Tensor, list[Tensor]]:
    """Of the right sentences, and then of the wrong ones."""
    with halved():  # with no dropout, whose random numbers take a third of a processor's time
        return network.eval().forward([c.texts[0] for c in batch] + [t for c in batch for t in c.texts[1:]])


def _loss(network: Network, batch: Sequence[Contrast]) -> Tensor:
    odds, faults, blame = _scores(network, batch)
    labels = torch.full_like(odds, _NOISE)
    labels[: len(batch)] = 1 - _NOISE
    loss = functional.binary_cross_entropy_with_logits(odds, labels, reduction="sum") / 2
    paired = ((right, c) for right, c in enumerate(batch) if len(c.texts) > 1)
    for wrong, (right, contrast) in enumerate(paired, len(batch)):
        loss = loss + _PAIR_WEIGHT * functional.softplus(odds[wrong] - odds[right])
        if contrast.fault:
            loss = loss - _FAULT_WEIGHT * faults[wrong].log_softmax(0)[list(FAULTS).index(contrast.fault)]
        if changed := contrast.changed:
            loss = loss - _BLAME_WEIGHT * blame[wrong].log_softmax(0)[changed].logsumexp(0)
    return loss / len(batch)


@torch.inference_mode()
def _figures(network: Network, batches: list[list[Contrast]]) -> dict[str, float]:
    """`auc` is the chance that a right sentence scores above a wrong one, of any two."""
    scored = [(_scores(network, batch)[0], len(batch)) for batch in batches]
    right, wrong = torch.cat([odds[:n] for odds, n in scored]), torch.cat([odds[n:] for odds, n in scored])
    return {"auc": float((right[:, None] > wrong).float().mean())}
