"""Export a PyTorch network as a graph with no weights, which `runtime.py` can run."""

import logging
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import onnxscript.optimizer
import torch
from onnxscript import ir
from torch import Tensor, nn

Example = tuple[Tensor, Sequence[int]]  # of an input, with the dimensions that vary


class _Call(nn.Module):
    def __init__(self, function: Callable[..., Any], owner: nn.Module) -> None:
        super().__init__()
        self.function, self.owner = function, owner

    def forward(self, inputs: list[Tensor]) -> Any:
        return self.function(*inputs)


def exported(function: Callable[..., Any], examples: Sequence[Example], owner: nn.Module) -> bytes:
    """`owner` holds all the weights that `function` uses. Each becomes an input of any shape.

    A base model's is named as in its file, and any other as in `owner`.
    """
    call = _Call(function, owner).eval().requires_grad_(False)
    varying = [dict.fromkeys(dimensions, torch.export.Dim.DYNAMIC) for _, dimensions in examples]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            call,
            ([tensor for tensor, _ in examples],),
            dynamic_shapes=(varying,),
            opset_version=23,
            optimize=False,
            verbose=False,
        )
    assert program
    graph = program.model.graph
    weights = []
    for name, parameter in call.named_parameters(remove_duplicate=False):
        if name in graph.initializers and (value := graph.initializers.pop(name)).uses():
            value.name, value.const_value = getattr(parameter, "stored_as", name.removeprefix("owner.")), None
            weights.append(value)
    graph.inputs.extend(weights)
    onnxscript.optimizer.optimize(program.model)
    _strip(graph)
    return bytes(ir.to_proto(program.model).SerializeToString())


def _strip(graph: ir.Graph) -> None:
    """Drop the exporter's notes, which have its machine's paths, and the shapes that weights decide."""
    graph.metadata_props.clear()
    for value in [*graph.inputs, *graph.initializers.values()]:
        value.metadata_props.clear()
    for value in graph.inputs:
        assert value.shape is not None
        value.shape = ir.Shape([None] * len(value.shape))
    for i, node in enumerate(graph):
        node.name = ""
        node.metadata_props.clear()
        for j, value in enumerate(node.outputs):
            value.name, value.shape = f"{i}.{j}", None
            value.metadata_props.clear()
            if not value.is_graph_output():
                value.type = None
