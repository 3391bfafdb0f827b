"""Keep a fine-tuning run's checkpoints small, and make sure beforehand that the disk can hold them."""

import logging
import shutil
from pathlib import Path
from typing import Any

from transformers import TrainerCallback, TrainerState

from numhg.errors import NumhgError

log = logging.getLogger(__name__)

_FP32 = 4  # bytes


class Thinning(TrainerCallback):
    """Only the last checkpoint is whole. The best one keeps its weights, and the others go."""

    def on_save(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        if not state.is_world_process_zero:
            return
        for checkpoint in Path(args.output_dir).glob("checkpoint-*"):
            if checkpoint.name == f"checkpoint-{state.global_step}":
                continue
            if checkpoint.name == f"checkpoint-{state.best_global_step}":
                # Without its state, no run is resumed from it.
                for file in (*checkpoint.glob("trainer_state.json"), *checkpoint.glob("optimizer.*")):
                    file.unlink()
            else:
                shutil.rmtree(checkpoint)


def disk_needed(trained: int, total: int, *, sharded: bool) -> int:
    """The most bytes on disk at once, for these counts of parameters.

    That is the best weights, the last checkpoint, and the next checkpoint or the finished model. A
    checkpoint has Adam's two moments beside the weights, which FSDP writes twice.
    """
    weights = _FP32 * trained * (2 if sharded else 1)
    checkpoint = weights + 2 * _FP32 * trained
    return weights + checkpoint + max(checkpoint, _FP32 * total)


def check_disk(model: Any, output: Path, *, sharded: bool) -> None:
    needed = disk_needed(model.num_parameters(only_trainable=True), model.num_parameters(), sharded=sharded)
    reused = sum(file.stat().st_size for file in output.glob("checkpoint-*/*") if file.is_file())
    room = shutil.disk_usage(output).free + reused
    if needed > room:
        raise NumhgError(
            f"the run needs {needed / 1e9:,.1f} GB of disk, and there are {room / 1e9:,.1f}",
            settings=["output"],
        ).at(output)
    log.info("the run needs up to %.1f GB of disk, of the %.0f GB free", needed / 1e9, room / 1e9)
