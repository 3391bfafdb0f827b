"""The verifier's graph."""

from pathlib import Path

import torch
from torch import Tensor

from numhg.nn.export import exported
from numhg.verifier.network import Network


def verifier(base: Path) -> bytes:
    """From a text's tokens, and the places of those in focus, the first token's among them.

    The others stop after the last attention, where nothing depends on them any more.
    """
    network = Network(base, None)
    last = network.model.deberta.encoder.layer[-1].attention.output

    def scores(ids: Tensor, focus: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        with last.register_forward_pre_hook(lambda _, both: tuple(x.index_select(1, focus) for x in both)):
            return network.scores(ids, torch.ones_like(ids))

    return exported(scores, [(torch.arange(9)[None], [1]), (torch.arange(4), [0])], network)
