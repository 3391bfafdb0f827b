"""Load a writer."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from numhg.nn.hub import base_folder
from numhg.nn.runtime import Graph, Large, small
from numhg.nn.store import part, read_model
from numhg.writer import search
from numhg.writer.model import WriterModel
from numhg.writer.opening import OpeningCutter


class Settings(BaseModel, frozen=True):
    """What writer.json holds. Format 2 has learned to read a figure with its background."""

    format: Literal[1, 2] = 1
    base: str
    revision: str
    max_tokens: int
    choosers: int


def graphs(base: Path, _: Settings) -> list[Graph]:
    sizes = {"articles": search.AT_ONCE, "tried": search.TRIED}
    return [
        Graph("writer", "encoder", base),
        Graph("writer", "decoder", base, sizes),
        Graph("writer", "chooser", base),
    ]


def load(folder: Path) -> WriterModel:
    """Its base model is downloaded on first use."""
    settings, weights = read_model(folder, "writer", Settings, ("chooser.",))
    base, own = base_folder(settings.base, settings.revision), folder / "writer.safetensors"
    encoder, decoder, chooser = graphs(base, settings)
    return WriterModel(
        OpeningCutter(base, settings.max_tokens, background=settings.format > 1),
        Large(encoder, own),
        Large(decoder, own),
        small(chooser, [part(weights, f"chooser.{i}.") for i in range(settings.choosers)]),
    )
