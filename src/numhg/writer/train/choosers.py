"""Train the writer's choosers of a figure, on the states that its adapted encoder gives."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from numhg.derive import same_answer
from numhg.iteration import chunks
from numhg.nn.store import part
from numhg.training.fitting import fit
from numhg.writer.choice import Choice
from numhg.writer.chooser import Chooser
from numhg.writer.train.adapter import Network
from numhg.writer.train.headlines import Headlined
from numhg.writer.train.recipe import ChooserTraining

log = logging.getLogger(__name__)

_PLACE_WEIGHT = 0.3  # of choosing the very mention that the teacher did, beside choosing its numeral
_AT_ONCE = 64


def is_choice(row: Headlined) -> bool:
    return bool(row.figure and any(same_answer(f.answer, row.figure.answer) for f in row.figures))


def train_choosers(
    recipe: ChooserTraining,
    network: Network,
    train: list[Headlined],
    validation: list[Headlined],
    start: dict[str, Tensor],
    output: Path,
) -> tuple[dict[str, Tensor], float]:
    """Their weights, and the share of validation rows for which their first figure has the right numeral.

    Each goes on from its like in `start`, if that has one.
    """
    learned, unseen = (_read(network, list(filter(is_choice, rows))) for rows in (train, validation))
    weights, votes = dict[str, Tensor](), []
    for member in range(recipe.members):
        log.info("chooser %d of %d", member + 1, recipe.members)
        chooser = Chooser(learned[0][0].states.shape[2])
        if earlier := part(start, f"{member}."):
            chooser.load_state_dict(earlier)

        def loss(batch: Sequence[tuple[Choice, Tensor]], chooser: Chooser = chooser) -> Tensor:
            chances = chooser([choice for choice, _ in batch])
            each = [
                -row[: flags.shape[1]].masked_fill(~flags, -torch.inf).logsumexp(1)
                for row, (_, flags) in zip(chances, batch, strict=True)
            ]
            return torch.stack(each).mean(0) @ torch.tensor([1, _PLACE_WEIGHT])

        groups = [{"params": list(chooser.parameters()), "lr": recipe.learning_rate}]
        fit(chooser, loss, learned, groups, recipe.epochs, recipe.batch_size, output, small=True)
        weights |= chooser.state_dict(prefix=f"{member}.")
        with torch.inference_mode():
            votes.append(chooser.eval()([choice for choice, _ in unseen]))
    firsts = torch.stack(votes).mean(0).argmax(1)
    right = [bool(flags[0, i]) for (_, flags), i in zip(unseen, firsts, strict=True)]
    return weights, sum(right) / len(right)


def _read(network: Network, rows: list[Headlined]) -> list[tuple[Choice, Tensor]]:
    log.info("reading %d articles for the choosers", len(rows))
    graded = list[tuple[Choice, Tensor]]()
    for some in chunks(rows, _AT_ONCE):
        with torch.inference_mode():
            states = network.read([row.opening for row in some])
        graded += map(_graded, some, states)
    return graded


def _graded(row: Headlined, states: Tensor) -> tuple[Choice, Tensor]:
    """Two rows of flags: the figures with the headline's numeral, and those that are its very figure."""
    assert row.figure
    right = [same_answer(figure.answer, row.figure.answer) for figure in row.figures]
    same = [figure == row.figure for figure in row.figures]
    flags = torch.tensor([right, same if any(same) else right])
    return Choice.of(row.figures, row.article, row.opening, states.cpu().numpy()), flags
