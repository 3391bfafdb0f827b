"""A base model's linear layers in PyTorch: frozen, or with a trainable adapter."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn

from numhg.nn.device import device, has_fast_bf16

# Makes a linear layer from its name (such as "3.widen"), weight and bias.
MakeLinear = Callable[[str, Tensor, Tensor], nn.Module]

OUTLIERS = 16  # of a layer's input channels, which `convert.py` keeps out of its integers


def plain_linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight, layer.bias = (nn.Parameter(t, requires_grad=False) for t in (weight, bias))
    return layer


class _Halved(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.layer = plain_linear(weight.bfloat16(), bias.bfloat16())

    def forward(self, x: Tensor) -> Tensor:
        found: Tensor = self.layer(x.bfloat16())
        return found if torch.is_autocast_enabled(x.device.type) else found.to(x.dtype)


def frozen(weight: Tensor, bias: Tensor) -> nn.Module:
    """In bf16 where that is fast, though what it takes and gives need not be."""
    return _Halved(weight, bias) if has_fast_bf16() else plain_linear(weight, bias)


def halved() -> torch.autocast:
    """All arithmetic inside is in bf16, where that is fast."""
    return torch.autocast(torch.device(device()).type, torch.bfloat16, has_fast_bf16())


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
    """Plain layers that enter in `outliers` the largest input channels of all that they have seen."""

    def make(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        energy = torch.zeros(weight.shape[1])

        def record(_: nn.Module, inputs: tuple[Tensor]) -> None:
            outliers[name] = energy.add_(inputs[0].float().square().sum(0).cpu()).topk(OUTLIERS).indices

        layer = plain_linear(weight, bias)
        layer.register_forward_pre_hook(record)
        return layer

    return make


def stored(layers: nn.Module, outliers: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """What there is to save of some layers, which have the names that they were made with."""
    weights = {f"outliers.{name}": channels for name, channels in outliers.items()}
    for name, layer in layers.named_modules():
        if isinstance(layer, Adapted):
            weights[f"up.{name}"], weights[f"down.{name}"] = (
                t.detach().cpu().half() for t in (layer.scaled_up, layer.down)
            )
    return weights
