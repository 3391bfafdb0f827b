"""A stored model's layers in PyTorch and in fp32, to hold its graph against."""

import torch

from numhg.nn.linear import plain_linear
from numhg.nn.store import read_arrays


def weights_of(kind):
    arrays = read_arrays(kind.built_in / f"{kind.name}.safetensors")
    return {name: torch.tensor(array) for name, array in arrays.items()}


def merging(weights):
    def make(name, weight, bias):
        change = weights[f"up.{name}"] @ weights[f"down.{name}"] if f"up.{name}" in weights else 0
        return plain_linear(weight + change, bias)

    return make
