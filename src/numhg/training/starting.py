"""Go on training from a model that is already trained."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from numhg.errors import InputError
from numhg.nn.linear import Adapted
from numhg.nn.store import read_model


def starting_weights(folder: Path, kind: str, form: type[BaseModel], base: BaseModel) -> dict[str, Tensor]:
    """`base` is the recipe's, which the model must share."""
    settings, weights = read_model(folder, kind, form)
    if other := [key for key, value in base if getattr(settings, key) != value]:
        raise InputError(f"{folder}: its {other[0]} is not the recipe's")
    return {name: torch.tensor(weight) for name, weight in weights.items()}


@torch.no_grad()
def go_on_from(layers: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Give the adapters the weights that `stored` took from their like. Any others stay new."""
    adapters = {name: m for name, m in layers.named_modules() if isinstance(m, Adapted)}
    for name in (key.removeprefix("up.") for key in weights if key.startswith("up.")):
        if name not in adapters or adapters[name].up.shape != weights[f"up.{name}"].shape:
            raise InputError("the model to go on from has adapters of another rank, or on other layers")
        adapters[name].down.copy_(weights[f"down.{name}"])
        adapters[name].up.copy_(weights[f"up.{name}"]).div_(adapters[name].scales[:, None])


@contextmanager
def keeping(model: nn.Module, share: float) -> Iterator[None]:
    """What is trained inside ends as a mean, in which its values before have this `share`."""
    before = {p: p.detach().clone() for p in model.parameters() if p.requires_grad and share}
    yield
    for parameter, value in before.items():
        parameter.data.lerp_(value.to(parameter.device), share)
