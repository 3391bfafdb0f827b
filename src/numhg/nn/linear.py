"""The encoder's frozen linear layers: plain, in 8-bit integers, or with a trainable adapter."""

import platform
from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from numhg.nn.device import on_gpu

# Makes a linear layer from its name (such as "3.widen"), weight and bias.
MakeLinear = Callable[[str, Tensor, Tensor], nn.Module]

OUTLIERS = 16
# Without VNNI, oneDNN adds pairs of products in 16 bits. Weights within 63 cannot overflow that.
_WEIGHT_LIMIT = 63
# oneDNN keeps a kernel for each number of rows that it meets. Padding keeps those, and the memory, few.
_ROW_STEP, _FEW_ROWS = 32, 64


def has_int8() -> bool:
    """Whether this processor has the integer kernels, which are twice as fast as fp32."""
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    return (
        x86
        and torch.backends.cpu.get_cpu_capability() != "DEFAULT"
        and hasattr(torch.ops.onednn, "qlinear_prepack")
    )


class _Int8Matrix:
    """Multiplies by a fixed matrix. Each token has its own scale, so its batch cannot change it."""

    def __init__(self, weight: Tensor) -> None:
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / _WEIGHT_LIMIT
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        integers = (weight / self.scales[:, None]).round_().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(integers, None)

    def __call__(self, x: Tensor) -> Tensor:
        """Overwrites `x`."""
        step = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True)).clamp_(min=1e-20).div_(127)
        integers = x.new_zeros(
            len(x) + -len(x) % (_ROW_STEP if len(x) > _FEW_ROWS else 16), x.shape[1], dtype=torch.uint8
        )
        integers[: len(x)] = x.div_(step).add_(128.5)
        plain: tuple[Any, ...] = (
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )  # no bias, fp32 out, no activation
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 128, self.packed, self.scales, self.zeros, *plain
        )
        return product[: len(x)].mul_(step)


class Int8Linear(nn.Module):
    """RoBERTa has a few input channels far larger than the rest. Those, the `outliers`, stay in
    fp32, which cuts the error in its scores to a third. With `backward` it passes gradients on."""

    def __init__(self, weight: Tensor, bias: Tensor, outliers: Tensor, *, backward: bool = False) -> None:
        super().__init__()
        self.outliers, self.bias = outliers, bias.clone()
        self.exact = weight[:, outliers].T.contiguous()
        self.ordinary = torch.ones(weight.shape[1]).index_fill_(0, outliers, 0)
        self.matrix = _Int8Matrix(weight * self.ordinary)
        self.transposed = _Int8Matrix(weight.T) if backward else None

    def forward(self, x: Tensor) -> Tensor:
        return _Int8Product.apply(x, self) if x.requires_grad else self.product(x)  # type: ignore[no-untyped-call]

    def product(self, x: Tensor) -> Tensor:
        # For just a few rows, BLAS adds in another order. That last bit, once rounded to an integer in the
        # next layer, could make a headline depend on its batch.
        rows = len(x)
        if rows < _FEW_ROWS:
            x = nn.functional.pad(x, (0, 0, 0, -rows % 16))
        ordinary = self.matrix(x * self.ordinary)
        return ordinary.addmm_(x.index_select(1, self.outliers), self.exact).add_(self.bias)[:rows]


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: Int8Linear) -> Tensor:
        context.transposed = layer.transposed
        return layer.product(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.transposed(gradient.clone()), None


def plain_linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight, layer.bias = (nn.Parameter(t, requires_grad=False) for t in (weight, bias))
    return layer


class Adapted(nn.Module):
    """A frozen layer and a low-rank change to it (LoRA), whose weight is `scaled_up @ down`.

    `scales` has a factor for each output, for a model whose weights differ widely in size.
    """

    scales: Tensor

    def __init__(self, base: nn.Module, shape: torch.Size, rank: int, scales: Tensor | None = None) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, shape[1]) * shape[1] ** -0.5)
        self.up = nn.Parameter(torch.zeros(shape[0], rank))
        self.register_buffer("scales", torch.ones(shape[0]) if scales is None else scales, persistent=False)

    @property
    def scaled_up(self) -> Tensor:
        return self.up * self.scales[:, None]

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(self.base(x), x @ self.down.T, self.scaled_up.T)


def observing(outliers: dict[str, Tensor]) -> MakeLinear:
    """Plain layers that enter in `outliers` the largest input channels of what they last saw."""

    def make(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        def record(_: nn.Module, inputs: tuple[Tensor]) -> None:
            outliers[name] = inputs[0].square().mean(0).topk(OUTLIERS).indices

        layer = plain_linear(weight, bias)
        layer.register_forward_pre_hook(record)
        return layer

    return make


def fastest(weight: Tensor, bias: Tensor, outliers: Tensor, *, backward: bool = False) -> nn.Module:
    """In integers on a processor that has the kernels; plain elsewhere, and for a GPU."""
    if has_int8() and not on_gpu():
        return Int8Linear(weight, bias, outliers, backward=backward)
    return plain_linear(weight, bias)


def merging(weights: Mapping[str, Tensor]) -> MakeLinear:
    """Layers for use, with the adapters that `stored` put in `weights` added in."""

    def make(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        if f"up.{name}" in weights:
            weight = torch.addmm(weight, weights[f"up.{name}"].float(), weights[f"down.{name}"].float())
        return fastest(weight, bias, weights[f"outliers.{name}"])

    return make


def stored(layers: nn.Module, outliers: Mapping[str, Tensor], prefix: str = "") -> dict[str, Tensor]:
    """What there is to save of some layers, which are named as they were made if `prefix` is put first."""
    weights = {f"outliers.{name}": channels for name, channels in outliers.items()}
    for name, layer in layers.named_modules(prefix=prefix):
        if isinstance(layer, Adapted):
            weights[f"up.{name}"], weights[f"down.{name}"] = (
                t.detach().cpu().half() for t in (layer.scaled_up, layer.down)
            )
    return weights
