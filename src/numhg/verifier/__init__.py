"""The built-in verifier: its inputs, network, files and training."""

from typing import TYPE_CHECKING

from numhg.nn.store import Kind

if TYPE_CHECKING:
    from numhg.verifier.model import Verifier

VERIFIER: "Kind[Verifier]" = Kind("verifier")
