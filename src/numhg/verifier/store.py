"""Load and save a verifier."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from torch import Tensor

from numhg.nn.device import device
from numhg.nn.hub import base_folder
from numhg.nn.linear import merging, part, stored
from numhg.nn.store import read_model, write_model
from numhg.verifier.model import Verifier
from numhg.verifier.network import Network, Reader


class Settings(BaseModel, frozen=True):
    """What verifier.json holds."""

    format: Literal[1] = 1
    base: str
    revision: str


def load(folder: Path) -> Verifier:
    """Its base model is downloaded on first use."""
    settings, weights = read_model(folder, "verifier", Settings)
    base = base_folder(settings.base, settings.revision)
    network = Network(base, merging(weights))
    network.heads.load_state_dict(part(weights, "heads."))
    return Verifier(Reader(base), network.to(device()).eval())


def save(folder: Path, settings: Settings, network: Network, outliers: dict[str, Tensor]) -> None:
    heads = {name: t.cpu() for name, t in network.heads.state_dict(prefix="heads.").items()}
    write_model(folder, "verifier", settings, heads | stored(network.layers, outliers))
