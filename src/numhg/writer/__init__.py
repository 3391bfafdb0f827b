"""The built-in writer: its inputs, network, files and training."""

from typing import TYPE_CHECKING

from numhg.nn.store import Kind

if TYPE_CHECKING:
    from numhg.writer.model import WriterModel

WRITER: "Kind[WriterModel]" = Kind("writer")
