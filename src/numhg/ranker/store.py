"""Load and save a ranker."""

from pathlib import Path

import torch
from torch import Tensor

from numhg.nn.device import device
from numhg.nn.hub import base_folder
from numhg.nn.linear import merging, part, stored
from numhg.nn.store import read_model, write_model
from numhg.ranker.encoder import Encoder
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.judge import Head, Judge
from numhg.ranker.model import Ranker, Settings
from numhg.ranker.screen import Screen


def load(folder: Path) -> Ranker:
    """Its base model is downloaded on first use."""
    settings, weights = read_model(folder, "ranker", Settings)
    base, labels = base_folder(settings.base, settings.revision), len(settings.labels) + 1
    screens = [Screen(labels, settings.format).eval() for _ in range(settings.screens)]
    for i, screen in enumerate(screens):
        screen.load_state_dict(part(weights, f"screen.{i}."))
    excerpter = Excerpter(base, settings.max_tokens, settings.max_options)
    encoder = Encoder(base, settings.narrow_at, merging(weights))
    head = Head(encoder.width, labels, settings.format)
    head.load_state_dict(part(weights, "head."))
    return Ranker(settings, screens, Judge(encoder, head, excerpter.numerals).to(device()).eval(), excerpter)


def save(folder: Path, ranker: Ranker, outliers: dict[str, Tensor], temperature: float) -> None:
    weights = ranker.judge.head.state_dict(prefix="head.")
    for i, screen in enumerate(ranker.screens):
        weights |= screen.state_dict(prefix=f"screen.{i}.")
    small = {name: _shrunk(name, tensor) for name, tensor in weights.items()}
    settings = ranker.settings.model_copy(update={"temperature": temperature})
    write_model(folder, "ranker", settings, small | stored(ranker.judge.encoder.layers, outliers))


def _shrunk(name: str, tensor: Tensor) -> Tensor:
    """The screens' label tables are half of all the weights, and noisy enough to lose nothing in a byte."""
    return tensor.detach().cpu().to(torch.float8_e4m3fn if name.endswith(".labels.weight") else torch.float16)
