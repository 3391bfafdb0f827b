"""Load and save a verifier."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from numhg.nn.hub import base_folder
from numhg.nn.runtime import Graph, Large
from numhg.nn.store import read_model, write_model
from numhg.verifier.model import Verifier
from numhg.verifier.reader import Reader

if TYPE_CHECKING:
    from torch import Tensor

    from numhg.verifier.network import Network


class Settings(BaseModel, frozen=True):
    """What verifier.json holds."""

    format: Literal[1] = 1
    base: str
    revision: str


def graphs(base: Path, _: Settings) -> list[Graph]:
    return [Graph("verifier", "verifier", base)]


def load(folder: Path) -> Verifier:
    """Its base model is downloaded on first use."""
    settings, _ = read_model(folder, "verifier", Settings, ())
    base = base_folder(settings.base, settings.revision)
    (graph,) = graphs(base, settings)
    return Verifier(Reader(base), Large(graph, folder / "verifier.safetensors"))


def save(folder: Path, settings: Settings, network: "Network", outliers: dict[str, "Tensor"]) -> None:
    write_model(folder, "verifier", settings, network.learned(outliers))
