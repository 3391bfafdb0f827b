"""The frozen encoder's reading of each article, made once and kept on disk while a writer trains."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from numhg.batch import chunks
from numhg.data.atomic import replacing
from numhg.models.lead import Lead
from numhg.models.linear import merging, observing, stored
from numhg.models.t5 import TextEncoder

log = logging.getLogger(__name__)

_SAMPLE = 16
_AT_ONCE = 2


class States:
    """A lead takes about 300 kB in `folder`. What an interrupted run has read there is not read again."""

    def __init__(self, folder: Path, base: Path, max_tokens: int) -> None:
        self.folder, self.base, self.max_tokens = folder, base, max_tokens

    def __getitem__(self, lead: Lead) -> Tensor:
        return load_file(self._path(lead))["states"].float()

    @property
    def outliers(self) -> dict[str, Tensor]:
        return load_file(self.folder / "outliers")

    @torch.inference_mode()
    def read(self, leads: Sequence[Lead]) -> None:
        if not (self.folder / "outliers").exists():
            outliers: dict[str, Tensor] = {}
            TextEncoder(self.base, self.max_tokens, observing(outliers))(
                [lead.ids for lead in leads[:_SAMPLE]]
            )
            _write(self.folder / "outliers", stored(nn.Module(), outliers))
        unread = list({path: lead for lead in leads if not (path := self._path(lead)).exists()}.values())
        if not unread:
            return
        encoder = TextEncoder(self.base, self.max_tokens, merging(self.outliers))
        encoder.to("cuda" if torch.cuda.is_available() else "cpu")
        for done, some in enumerate(chunks(unread, _AT_ONCE)):
            if done % 250 == 0:
                log.info("reading article %s of %s", f"{done * _AT_ONCE + 1:,}", f"{len(unread):,}")
            for lead, states in zip(some, encoder([lead.ids for lead in some]), strict=True):
                _write(self._path(lead), {"states": states.cpu().half()})

    def _path(self, lead: Lead) -> Path:
        return self.folder / hashlib.sha256(repr(lead.ids).encode()).hexdigest()[:24]


def _write(path: Path, tensors: dict[str, Tensor]) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(save(tensors))
