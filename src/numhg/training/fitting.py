"""Train one of the built-in models' parts, whose rows are not tensors, with Transformers' Trainer."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import Trainer, TrainerCallback, TrainingArguments

from numhg.training.progress import report_in_lines

Row = TypeVar("Row")


class _Objective(nn.Module):
    def __init__(self, model: nn.Module, loss: Callable[[Any], Tensor]) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, batch: Callable[[], Any]) -> dict[str, Tensor]:
        return {"loss": self.loss(batch())}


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
    """`groups` are AdamW's. A `small` model stays on the processor, since a GPU gains it nothing."""
    arguments = TrainingArguments(
        str(output),
        num_train_epochs=epochs,
        per_device_train_batch_size=batch_size,
        warmup_steps=0.04,
        save_strategy="no",
        logging_steps=20,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        use_cpu=small,
        seed=random.getrandbits(31),
        report_to="none",
    )
    trainer = Trainer(
        _Objective(model, loss),
        arguments,
        # Handed over in a function, the rows are not searched for tensors to move.
        data_collator=lambda batch: {"batch": lambda: batch},
        train_dataset=rows,
        optimizers=(torch.optim.AdamW(groups, weight_decay=0.05, fused=True), None),
        callbacks=list(callbacks),
    )
    report_in_lines(trainer)
    trainer.train()
