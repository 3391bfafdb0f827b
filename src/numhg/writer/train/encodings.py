"""The frozen encoder's output for each article, made once and kept on disk while a writer trains."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from numhg.iteration import chunks
from numhg.nn.device import device
from numhg.nn.linear import merging, observing, stored
from numhg.nn.store import write_tensors
from numhg.writer.opening import Opening
from numhg.writer.t5 import TextEncoder

log = logging.getLogger(__name__)

_SAMPLE = 16
_AT_ONCE = 2


class EncodingCache:
    """An opening takes about 300 kB in `folder`. What an interrupted run has read there is not read again."""

    def __init__(self, folder: Path, base: Path, max_tokens: int) -> None:
        self.folder, self.base, self.max_tokens = folder, base, max_tokens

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
            TextEncoder(self.base, self.max_tokens, observing(outliers))(
                [opening.ids for opening in openings[:_SAMPLE]]
            )
            write_tensors(self.folder / "outliers", stored(nn.Module(), outliers))
        unread = list(
            {path: opening for opening in openings if not (path := self._path(opening)).exists()}.values()
        )
        if not unread:
            return
        encoder = TextEncoder(self.base, self.max_tokens, merging(self.outliers))
        encoder.to(device())
        for done, some in enumerate(chunks(unread, _AT_ONCE)):
            if done % 250 == 0:
                log.info("reading article %s of %s", f"{done * _AT_ONCE + 1:,}", f"{len(unread):,}")
            for opening, states in zip(some, encoder([opening.ids for opening in some]), strict=True):
                write_tensors(self._path(opening), {"states": states.cpu().half()})

    def _path(self, opening: Opening) -> Path:
        return self.folder / hashlib.sha256(repr(opening.ids).encode()).hexdigest()[:24]
