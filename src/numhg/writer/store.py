"""Load and save a writer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from torch import Tensor, tensor

from numhg.nn.device import device
from numhg.nn.hub import base_folder
from numhg.nn.linear import merging
from numhg.nn.store import part, read_model, write_model
from numhg.writer.chooser import Chooser
from numhg.writer.model import WriterModel
from numhg.writer.opening import OpeningCutter
from numhg.writer.t5 import TextDecoder, TextEncoder


class Settings(BaseModel, frozen=True):
    """What writer.json holds. Format 2 has learned to read a figure with its background."""

    format: Literal[1, 2] = 1
    base: str
    revision: str
    max_tokens: int
    choosers: int


def load(folder: Path) -> WriterModel:
    """Its base model is downloaded on first use."""
    settings, arrays = read_model(folder, "writer", Settings)
    weights = {name: tensor(array) for name, array in arrays.items()}
    base = base_folder(settings.base, settings.revision)
    encoder = TextEncoder(base, settings.max_tokens, merging(weights)).to(device())
    decoder = TextDecoder(base, merging(weights))
    decoder.words = encoder.words
    choosers = [Chooser(encoder.width).eval() for _ in range(settings.choosers)]
    for i, chooser in enumerate(choosers):
        chooser.load_state_dict(part(weights, f"chooser.{i}."))
    cutter = OpeningCutter(base, settings.max_tokens, background=settings.format > 1)
    return WriterModel(cutter, encoder, decoder.to(device()), choosers)


def save(folder: Path, settings: Settings, adapter: dict[str, Tensor], choosers: Sequence[Chooser]) -> None:
    for i, chooser in enumerate(choosers):
        adapter = adapter | {name: t.half() for name, t in chooser.state_dict(prefix=f"chooser.{i}.").items()}
    write_model(folder, "writer", settings, adapter)
