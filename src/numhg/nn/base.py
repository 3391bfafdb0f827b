"""A base model as Transformers defines it, with linear layers of our choosing: to train, or to export."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from numhg.nn import Array, Network
from numhg.nn.linear import MakeLinear


def config_of(base: Path) -> dict[str, Any]:
    return dict(json.loads((base / "config.json").read_bytes()))


def pretrained(kind: Any, base: Path) -> Any:
    """Frozen, and with no dropout, whose random numbers would take a third of a processor's time.

    Each weight's `stored_as` keeps its name in the file, wherever it is moved to.
    """
    model = kind.from_pretrained(base, dtype=torch.float32, attn_implementation="eager").requires_grad_(False)
    for name, weight in model.named_parameters():
        weight.stored_as = name
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0
        elif isinstance(getattr(module, "dropout", None), float):
            module.dropout = 0.0
    return model


def swap_linears(
    model: nn.Module, places: Mapping[str, Sequence[str]], make_linear: MakeLinear | None
) -> nn.Module:
    """Put one new layer in each list of `places`, whose layers all take the same input.

    The module given back holds the new layers, under their names. With no `make_linear` they are only
    marks in an exported graph, which `convert.py` fills in.
    """
    layers = nn.Module()
    for name, paths in places.items():
        old: list[Any] = [model.get_submodule(path) for path in paths]
        if make_linear:
            biases = [torch.zeros(o.out_features) if o.bias is None else o.bias for o in old]
            layer = make_linear(name, torch.cat([o.weight for o in old]), torch.cat(biases))
        else:
            layer = _Mark(name, paths, sum(o.out_features for o in old))
        holder = layers
        for step in name.split(".")[:-1]:
            if not hasattr(holder, step):
                holder.add_module(step, nn.Module())
            holder = holder.get_submodule(step)
        holder.add_module(name.rpartition(".")[2], layer)
        shared = _shared(layer, len(paths))
        for i, path in enumerate(paths):
            model.set_submodule(path, _Part(shared, i))
    return layers


def eager(function: Callable[..., Sequence[Tensor]], device: Any = "cpu") -> Network:
    """A network still in training, called as its exported form is."""

    @torch.inference_mode()
    def run(*inputs: Array) -> list[Array]:
        return [t.float().cpu().numpy() for t in function(*(torch.tensor(x, device=device) for x in inputs))]

    return run


def _shared(layer: nn.Module, count: int) -> Callable[[Tensor, int], Tensor]:
    """The first of the `count` parts to be asked works them all out."""
    waiting: dict[int, Tensor] = {}

    def part(x: Tensor, index: int) -> Tensor:
        if index not in waiting:
            whole = layer(x.flatten(0, -2))
            waiting.update(enumerate(whole.split(whole.shape[1] // count, 1) if count > 1 else [whole]))
        found = waiting.pop(index)
        return found.reshape(*x.shape[:-1], found.shape[1])

    return part


class _Part(nn.Module):
    weight = None  # T5 looks for one

    def __init__(self, shared: Callable[[Tensor, int], Tensor], index: int) -> None:
        super().__init__()
        self.shared, self.index = shared, index

    def forward(self, x: Tensor) -> Tensor:
        return self.shared(x, self.index)


class _Mark(nn.Module):
    def __init__(self, name: str, paths: Sequence[str], outputs: int) -> None:
        super().__init__()
        self.attributes, self.outputs = {"name": name, "parts": " ".join(paths)}, outputs

    def forward(self, x: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "numhg::Linear",
            [x],
            {**self.attributes},
            dtype=x.dtype,
            shape=[x.shape[0], self.outputs],
            version=1,
        )
