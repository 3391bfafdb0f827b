"""The verifier's graph."""

from pathlib import Path

import torch

from numhg.nn.export import exported
from numhg.verifier.network import Network


def verifier(base: Path) -> bytes:
    network = Network(base, None)
    return exported(
        lambda ids: network.scores(ids, torch.ones_like(ids)), [(torch.arange(9)[None], [1])], network
    )
