"""The built-in ranker: its inputs, network, files and training."""

from typing import TYPE_CHECKING

from numhg.nn.store import Kind

if TYPE_CHECKING:
    from numhg.ranker.model import Ranker

RANKER: "Kind[Ranker]" = Kind("ranker")
