"""Train one of the built-in models' parts, whose rows are not tensors, with Transformers' Trainer."""

import ctypes
import logging
import os
import platform
import random
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import Trainer, TrainerCallback, TrainingArguments

from numhg.nn.device import on_gpu
from numhg.training.progress import report_in_lines
from numhg.training.runs import last_checkpoint, remove_checkpoints

log = logging.getLogger(__name__)

Row = TypeVar("Row")
Arguments = TypeVar("Arguments", bound=TrainingArguments)

CHECKPOINT_SECONDS = 120.0
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from malloc.h


class _Objective(nn.Module):
    def __init__(self, model: nn.Module, loss: Callable[[Any], Tensor]) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, batch: Callable[[], Any]) -> dict[str, Tensor]:
        return {"loss": self.loss(batch())}

    def state_dict(self, *_: Any, **__: Any) -> dict[str, Any]:  # type: ignore[override]
        """A checkpoint holds only what is being learned, not the frozen base."""
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def load_state_dict(self, state_dict: Mapping[str, Any], *_: Any, **__: Any) -> Any:
        loaded = super().load_state_dict(state_dict, strict=False)
        return loaded._replace(missing_keys=[name for name in self.state_dict() if name not in state_dict])


class _Checkpoints(TrainerCallback):
    def __init__(self) -> None:
        self.saved = time.monotonic()

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if time.monotonic() - self.saved >= CHECKPOINT_SECONDS:
            self.saved, control.should_save = time.monotonic(), True


def reuse_freed_memory() -> None:
    """glibc hands each large tensor's pages back to the kernel, which must zero them again at the next step.

    On a processor that is about a fifth of a step's time. oneDNN's caches, which have an entry for each
    shape of tensor, would then pin gigabytes of what was freed.
    """
    os.environ.setdefault("LRU_CACHE_CAPACITY", "16")
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
    if not on_gpu() and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_MAX, 0)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def one_device(arguments: Arguments) -> Arguments:
    """With several GPUs and no launcher, the trainer would give each a whole batch, under DataParallel."""
    arguments._n_gpu = min(arguments.n_gpu, 1)
    return arguments


def fit(
    model: nn.Module,
    loss: Callable[[Sequence[Row]], Tensor],
    rows: list[Row],
    groups: list[dict[str, Any]],
    epochs: float,
    batch_size: int,
    output: Path,
    *callbacks: TrainerCallback,
    small: bool = False,
) -> None:
    """`groups` are AdamW's. A `small` model stays on the processor, since a GPU gains it nothing.

    Any other leaves checkpoints in `output` until it is trained, and goes on from the last one found there.
    So a run has one such part unfinished at a time, and its `Run` record vouches for the recipe and rows.
    """
    reuse_freed_memory()
    arguments = TrainingArguments(
        str(output),
        num_train_epochs=epochs,
        per_device_train_batch_size=batch_size,
        warmup_steps=0.04,
        save_strategy="no",
        save_total_limit=2,
        logging_steps=20,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        use_cpu=small,
        seed=random.getrandbits(31),
        report_to="none",
    )
    trainer = Trainer(
        _Objective(model, loss),
        one_device(arguments),
        # Handed over in a function, the rows are not searched for tensors to move.
        data_collator=lambda batch: {"batch": lambda: batch},
        train_dataset=rows,
        optimizers=(torch.optim.AdamW(groups, weight_decay=0.05, fused=True), None),
        callbacks=[*callbacks, *([] if small else [_Checkpoints()])],
    )
    report_in_lines(trainer)
    if checkpoint := None if small else last_checkpoint(output):
        log.info("going on from %s", checkpoint.name)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    if not small:
        remove_checkpoints(output)
