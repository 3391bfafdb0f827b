"""The ranker's graphs. Each serves every format and vocabulary."""

from pathlib import Path

import torch

from numhg.nn.export import exported
from numhg.ranker.encoder import Encoder
from numhg.ranker.features import MENTION_VALUES, OPTION_VALUES
from numhg.ranker.judge import Head, Judge
from numhg.ranker.screen import Screen


def screen() -> bytes:
    network = Screen(5, 1)
    examples = [
        (_ids(1, 4), [1]),
        (torch.zeros(5, MENTION_VALUES[1]), [0]),
        (_ids(5, 6), [0, 1]),
        (torch.zeros(7, OPTION_VALUES[1]), [0]),
        (_ids(7, 8), [0, 1]),
        (_ids(7, 2), [0]),
    ]
    return exported(network.one, examples, network)


def judge(base: Path, narrow_at: int) -> bytes:
    encoder = Encoder(base, narrow_at, None)
    network = Judge(encoder, Head(encoder.width, 5, 1), [])
    examples = [
        (_ids(1, 9), [1]),
        (_ids(1, 7), [1]),
        (_ids(1), []),
        *((_ids(*shape), [0]) for shape in ((4, 2), (4,), (6,), (4,))),
        *((torch.zeros(shape), [0]) for shape in (4, 4, 4, (4, OPTION_VALUES[1]))),
    ]
    return exported(network.one, examples, network)


def _ids(*shape: int) -> torch.Tensor:
    return torch.zeros(shape, dtype=torch.long)
