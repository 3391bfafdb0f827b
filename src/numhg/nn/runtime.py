"""Run a network under ONNX Runtime, with no PyTorch.

A *graph* is a network without its weights, exported from PyTorch by `export.py`. Those of the built-in
models are in `graphs/`. On first use, `convert.py` fills a graph with its weights, into the cache.
"""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Lock

from numhg.errors import needs_extra
from numhg.nn import Array, Network
from numhg.nn.cache import kept
from numhg.nn.cores import threads
from numhg.nn.device import named_device
from numhg.nn.session import VERSION, Session, gpu_for

log = logging.getLogger(__name__)

GRAPHS = Path(__file__).parent / "graphs"


@dataclass(frozen=True)
class Graph:
    """The function `name` in `numhg.KIND.export` makes it, from any `base` model and the `options`."""

    kind: str
    name: str
    base: Path | None = None
    options: Mapping[str, int] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        """Bases with one configuration share a graph."""
        config = self.base and json.loads((self.base / "config.json").read_bytes())
        return f"{self.name}-{_digest(json.dumps([config, self.options], sort_keys=True).encode())[:8]}"

    def export(self) -> bytes:
        with needs_extra("train", "torch", "transformers", "onnxscript"):
            make = getattr(import_module(f"numhg.{self.kind}.export"), self.name)
        return bytes(make(*filter(None, [self.base]), **self.options))

    def read(self) -> bytes:
        if (shipped := GRAPHS / f"{self.stem}.onnx").exists():
            return shipped.read_bytes()
        # The shipped graph changes when the network's code does.
        version = _digest(*(path.read_bytes() for path in GRAPHS.glob(f"{self.name}-*.onnx")))
        return kept(f"{self.stem}-graph", version, lambda to: to.write_bytes(self.export())).read_bytes()


def small(graph: Graph, members: list[dict[str, Array]]) -> list[Network]:
    """Networks of one form, which are handed their weights with each call."""
    session = Session(graph.read())
    return [partial(session, **weights) for weights in members]


class Large:
    """A network on a base model, with the adapters and heads in the file `own`.

    A session's threads are fixed, so there is one for a lone row and one for rows in company.
    """

    def __init__(self, graph: Graph, own: Path) -> None:
        self.graph, self.own, self.gpu = graph, own, gpu_for(named_device())
        self._sessions: dict[int, Network] = {}
        self._opening = Lock()
        self._path = self.path()

    def __call__(self, *inputs: Array) -> list[Array]:
        with self._opening:
            if (count := threads()) not in self._sessions:
                self._sessions[count] = Session(
                    self._path if self._path.exists() else self.path(), count, self.gpu
                )
        return self._sessions[count](*inputs)

    def path(self) -> Path:
        """In 8-bit integers for a processor, and in fp32 for a GPU."""
        assert self.graph.base
        graph, base = self.graph.read(), (self.graph.base / "model.safetensors").resolve()
        # A snapshot in the hub's cache is named by its commit, which unlike a file's time outlasts a copy.
        pinned = self.graph.base.parent.name == "snapshots"
        edition = self.graph.base.name if pinned else base.stat().st_mtime_ns
        settings = edition, base.stat().st_size, self.gpu, VERSION
        converter = Path(__file__).with_name("convert.py").read_bytes()

        def make(path: Path) -> None:
            from numhg.nn.convert import convert

            log.info("preparing the %s for this machine, which is done once", self.graph.name)
            convert(graph, base, self.own, path, integers=self.gpu is None)

        key = _digest(graph, self.own.read_bytes(), converter, repr(settings).encode())
        return kept(self.graph.stem, key, make)


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]
