"""The frozen encoder's output for each article, made once and kept on disk while a writer trains."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from numhg.nn.device import device
from numhg.nn.linear import frozen, observing, stored
from numhg.nn.store import write_tensors
from numhg.writer.opening import Opening
from numhg.writer.t5 import TextEncoder

log = logging.getLogger(__name__)

_SAMPLE = 16


class EncodingCache:
    """An opening takes about 300 kB in `folder`. What an interrupted run has read there is not read again."""

    def __init__(self, folder: Path, base: Path) -> None:
        self.folder, self.base = folder, base

    def __getitem__(self, opening: Opening) -> Tensor:
        return load_file(self._path(opening))["states"].float()

    @property
    def outliers(self) -> dict[str, Tensor]:
        return load_file(self.folder / "outliers")

    @torch.inference_mode()
    def read(self, openings: Sequence[Opening], learned: dict[str, Tensor]) -> None:
        """The outlier channels are those in `learned`, or else those of the first few openings."""
        if learned:
            kept = {name: t for name, t in learned.items() if name.startswith("outliers.encoder")}
            write_tensors(self.folder / "outliers", kept)
        elif not (self.folder / "outliers").exists():
            outliers: dict[str, Tensor] = {}
            observed = TextEncoder(self.base, observing(outliers))
            for opening in openings[:_SAMPLE]:
                observed(torch.tensor(opening.ids))
            write_tensors(self.folder / "outliers", stored(nn.Module(), outliers))
        unread = list(
            {path: opening for opening in openings if not (path := self._path(opening)).exists()}.values()
        )
        if not unread:
            return
        encoder = TextEncoder(self.base, lambda _, weight, bias: frozen(weight, bias)).to(device())
        for done, opening in enumerate(unread):
            if done % 500 == 0:
                log.info("reading article %s of %s", f"{done + 1:,}", f"{len(unread):,}")
            write_tensors(self._path(opening), {"states": encoder(torch.tensor(opening.ids)).cpu().half()})

    def _path(self, opening: Opening) -> Path:
        return self.folder / hashlib.sha256(repr(opening.ids).encode()).hexdigest()[:24]
