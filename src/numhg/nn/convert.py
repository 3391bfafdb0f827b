"""Fill a graph with a base model's weights and our own, the adapters added in."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors import safe_open

from numhg.nn import Array
from numhg.nn.session import optimise
from numhg.nn.store import read_arrays

# Without VNNI, an x86 processor adds pairs of products in 16 bits. Weights within 63 cannot overflow that.
_WEIGHT_LIMIT = 63
_LARGE_TABLE = 2**22  # a table of words with more entries than this is kept in half precision

# Each token has its own scale, so its batch cannot change it. A few input channels, the `outliers`, are far
# larger than the rest. They stay in fp32, which cuts the error in RoBERTa's scores to a third. As integers
# they overflow, where their weights are 0. The bias is the last row of `exact`, which saves a pass.
_INTEGER_LINEAR = """(x, ordinary, outliers, integers, scales, exact) => (y) {
    across = Constant <value_ints = [1]> ()
    after = Constant <value_ints = [0, 0, 0, 1]> ()
    least = Constant <value_float = 1e-20> ()
    one = Constant <value_float = 1.0> ()
    middle = Constant <value = uint8 {128}> ()
    rest = Mul (x, ordinary)
    sizes = Abs (rest)
    largest = ReduceMax (sizes, across)
    step = Max (largest, least)
    steps = Squeeze (step, across)
    count = Shape (steps)
    middles = Expand (middle, count)
    rounded = QuantizeLinear <axis = 0> (x, steps, middles)
    rough = com.microsoft.MatMulIntegerToFloat (rounded, integers, step, scales, middle)
    large = Gather <axis = 1> (x, outliers)
    padded = Pad (large, after, one)
    y = Gemm (padded, exact, rough)
}"""
_PLAIN_LINEAR = "(x, weight, bias) => (y) { y = Gemm <transB = 1> (x, weight, bias) }"


def convert(graph: bytes, base: Path, own: Path, path: Path, *, integers: bool) -> None:
    """Write the network to `path`, optimised already, so that it opens quickly."""
    model, ours, raw = onnx.load_from_string(graph), read_arrays(own), path.with_name("raw.onnx")
    with safe_open(base, "np") as theirs:
        known = set(theirs.keys())

        def weight(name: str) -> Array | None:
            return theirs.get_tensor(name) if name in known else ours.get(name)

        _fill_inputs(model.graph, weight)
        _fill_linears(model, weight, ours, integers)
    onnx.save(model, raw, save_as_external_data=True, location="raw.weights")
    del model
    optimise(raw, path, for_processor=integers)
    for file in path.parent.glob("raw.*"):
        file.unlink()


def _fill_inputs(graph: onnx.GraphProto, weight: Callable[[str], Array | None]) -> None:
    """A graph takes each weight as an input of the same name."""
    for given in list(graph.input):
        if (array := weight(given.name)) is None:
            continue
        graph.input.remove(given)
        users = [(i, node) for i, node in enumerate(graph.node) if given.name in node.input]
        halved = array.size > _LARGE_TABLE and all(node.op_type == "Gather" for _, node in users)
        _add(graph, given.name, array.astype(np.float16 if halved else np.float32))
        for i, node in reversed(users if halved else []):
            full, node.output[0] = node.output[0], f"{node.output[0]}.half"
            graph.node.insert(i + 1, helper.make_node("Cast", node.output, [full], to=onnx.TensorProto.FLOAT))


def _fill_linears(
    model: onnx.ModelProto, weight: Callable[[str], Any], ours: Mapping[str, Array], integers: bool
) -> None:
    """A linear layer's node has its `name` among our weights, and the base's layers that are its `parts`."""
    opsets = {opset.domain: opset.version for opset in model.opset_import} | {"com.microsoft": 1}
    heading = f'<domain: "numhg", opset_import: ["": {opsets[""]}, "com.microsoft": 1]> Linear '
    model.functions.append(
        onnx.parser.parse_function(heading + (_INTEGER_LINEAR if integers else _PLAIN_LINEAR))
    )
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    for node in (node for node in model.graph.node if node.domain == "numhg"):
        said = {attribute.name: attribute.s.decode() for attribute in node.attribute}
        name, parts = said["name"], said["parts"].split()
        matrix = np.concatenate([weight(f"{part}.weight") for part in parts], dtype=np.float32)
        if f"up.{name}" in ours:
            matrix += ours[f"up.{name}"] @ ours[f"down.{name}"]
        biases = [bias for part in parts if (bias := weight(f"{part}.bias")) is not None]
        bias = np.concatenate(biases or [np.zeros(len(matrix))], dtype=np.float32)
        plain = {name: matrix, f"{name}.bias": bias}
        arrays = _in_integers(name, matrix, bias, ours[f"outliers.{name}"]) if integers else plain
        del node.attribute[:]
        node.input.extend(_add(model.graph, *entry) for entry in arrays.items())


def _in_integers(name: str, matrix: Array, bias: Array, outliers: Array) -> dict[str, Array]:
    """Layers with the same input and outliers name them alike, and so round that input only once."""
    ordinary, exact = np.full(matrix.shape[1], 1 / 127, np.float32), np.vstack([matrix[:, outliers].T, bias])
    ordinary[outliers] = matrix[:, outliers] = 0
    scales = np.abs(matrix).max(1).clip(min=1e-8) / np.float32(_WEIGHT_LIMIT)
    shared = f"{len(ordinary)}.{'-'.join(map(str, outliers))}"
    return {
        f"ordinary.{shared}": ordinary,
        f"outliers.{shared}": outliers,
        f"{name}.integers": np.rint(matrix / scales[:, None]).astype(np.int8).T,
        f"{name}.scales": scales,
        f"{name}.exact": exact,
    }


def _add(graph: onnx.GraphProto, name: str, array: Array) -> str:
    if all(name != other.name for other in graph.initializer):
        graph.initializer.append(numpy_helper.from_array(array, name))
    return name
