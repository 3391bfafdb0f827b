"""Load and save a ranker."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from numhg.nn.hub import base_folder
from numhg.nn.runtime import Graph, Large, small
from numhg.nn.store import part, read_model, write_model
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.model import Ranker, Settings

if TYPE_CHECKING:
    from torch import Tensor

    from numhg.ranker.judge import Judge
    from numhg.ranker.screen import Screen


def graphs(base: Path, settings: Settings) -> list[Graph]:
    return [Graph("ranker", "screen"), Graph("ranker", "judge", base, {"narrow_at": settings.narrow_at})]


def load(folder: Path) -> Ranker:
    """Its base model is downloaded on first use."""
    settings, weights = read_model(folder, "ranker", Settings, ("screen.",))
    base = base_folder(settings.base, settings.revision)
    screen, judge = graphs(base, settings)
    return Ranker(
        settings,
        small(screen, [part(weights, f"screen.{i}.") for i in range(settings.screens)]),
        Large(judge, folder / "ranker.safetensors"),
        Excerpter(base, settings.max_tokens, settings.max_options),
    )


def save(
    folder: Path,
    settings: Settings,
    screens: Sequence["Screen"],
    judge: "Judge",
    outliers: dict[str, "Tensor"],
) -> None:
    import torch

    from numhg.nn.linear import stored

    weights = judge.head.state_dict(prefix="head.")
    for i, screen in enumerate(screens):
        weights |= screen.state_dict(prefix=f"screen.{i}.")
    # The screens' label tables are half of all the weights, and noisy enough to lose nothing in a byte.
    shrunk = {
        name: t.detach().cpu().to(torch.float8_e4m3fn if name.endswith(".labels.weight") else torch.float16)
        for name, t in weights.items()
    }
    write_model(folder, "ranker", settings, shrunk | stored(judge.encoder.layers, outliers))
