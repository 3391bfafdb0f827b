"""What every network shares: the runtime, the device and cores, adapters, files and downloads."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Network = Callable[..., list[Array]]

IMPOSSIBLE = -1e4  # the score of padding
