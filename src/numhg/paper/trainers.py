"""Token rows, and the trainer for them: TRL's for decoders, Transformers' for encoder-decoders.

Rows are tokenized here, not by TRL, which would cut a long row's answer off first.
"""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from accelerate import PartialState
from datasets import Dataset
from torch import nn
from transformers import DataCollatorForSeq2Seq, Trainer, TrainingArguments
from trl.trainer.sft_config import SFTConfig
from trl.trainer.sft_trainer import SFTTrainer

from numhg.errors import InputError
from numhg.llm.demonstrations import Demonstration
from numhg.llm.layout import Prompt
from numhg.llm.replies import read_reply
from numhg.llm.tokens import Tokenizing
from numhg.nn.device import device, has_fast_bf16, on_gpu
from numhg.paper.recipe import ModelRecipe
from numhg.quantities import read_quantities
from numhg.training.fitting import one_device

UNLABELLED = -100
TokenRow = dict[str, list[int]]
# The others wait while the first process asks a teacher, or writes a checkpoint. NCCL allows ten minutes.
_PATIENCE = timedelta(hours=24)


def processes() -> PartialState:
    """The first call joins those that a launcher started, and so fixes how long they wait for each other."""
    if device() not in ("cpu", "cuda", "cuda:0"):
        raise InputError("the trainer takes the first GPU that it sees: choose one with CUDA_VISIBLE_DEVICES")
    return PartialState(cpu=not on_gpu(), timeout=_PATIENCE)


def token_rows(rows: Sequence[Demonstration], tokens: Tokenizing, dropped: Counter[str]) -> list[TokenRow]:
    """Only the target has labels. A row that cannot be kept whole is counted in `dropped`."""
    made = []
    for row in rows:
        (seen, prompt), target = tokens.fit(row.prompt), tokens.target_ids(row.target)
        rejected = tokens.target_ids(row.rejected) if row.rejected else []
        if max(len(target), len(rejected)) > tokens.max_reply:
            dropped["target over max_reply_tokens"] += 1
        elif seen != row.prompt and _loses_an_operand(row, seen):
            dropped["operand cut by max_prompt_tokens"] += 1
        elif rejected:
            made.append({"prompt_ids": prompt, "chosen_ids": target, "rejected_ids": rejected})
        elif tokens.seq2seq:
            made.append({"input_ids": prompt, "labels": target})
        else:
            made.append({"input_ids": prompt + target, "labels": [UNLABELLED] * len(prompt) + target})
    return made


def _loses_an_operand(row: Demonstration, seen: Prompt) -> bool:
    """Training on such a row would teach the model to make numbers up."""
    reading = read_reply(row.target)
    used, had, has = (
        {value for q in read_quantities(text) for value in (q.value, q.unscaled)}
        for text in (" ".join(reading.calculations) or reading.stated, row.prompt.article, seen.article)
    )
    return bool(used & had - has)


def drop_nothing(model: nn.Module) -> None:
    """Turn dropout off. `eval` would also stop activation checkpointing."""
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0
        elif isinstance(getattr(module, "dropout", None), float):
            module.dropout = 0.0  # type: ignore[assignment]


def uses_bf16(recipe: ModelRecipe) -> bool:
    return has_fast_bf16() if recipe.training.precision == "auto" else recipe.training.precision == "bf16"


def batching(recipe: ModelRecipe, count: int) -> tuple[int, int]:
    """The rows that a device takes at once, and the passes in a step, which make up the recipe's batch."""
    plan = recipe.training
    if plan.batch_size % count:
        raise InputError(f"training.batch_size: {plan.batch_size} rows cannot be shared by {count} processes")
    share = plan.batch_size // count
    at_once = max(size for size in range(1, plan.device_batch_size + 1) if share % size == 0)
    return at_once, share // at_once


def is_sharded(recipe: ModelRecipe, *, seq2seq: bool) -> bool:
    """Accelerate shards only across GPUs. It would also put T5's shared embedding in two of FSDP's groups."""
    return bool(on_gpu() and processes().num_processes > 1 and not recipe.lora and not seq2seq)


def arguments(recipe: ModelRecipe, rows: int, output: Path, *, sharded: bool = False) -> dict[str, Any]:
    """The settings that all the trainers share."""
    plan, gpu = recipe.training, on_gpu()
    at_once, passes = batching(recipe, processes().num_processes)
    steps = math.ceil(math.ceil(rows / plan.batch_size) * plan.epochs)
    every = math.ceil(steps / plan.evaluations)
    fsdp = {"fsdp": True, "fsdp_config": {"activation_checkpointing": plan.activation_checkpointing}}
    return (fsdp if sharded else {}) | {
        "output_dir": str(output),
        "seed": recipe.seed,
        "num_train_epochs": plan.epochs,
        "per_device_train_batch_size": at_once,
        "per_device_eval_batch_size": at_once,
        "gradient_accumulation_steps": passes,
        "learning_rate": plan.learning_rate,
        "warmup_steps": plan.warmup,  # under 1, it is a share of the steps
        "lr_scheduler_type": plan.schedule,
        "weight_decay": plan.weight_decay,
        "bf16": uses_bf16(recipe),
        "activation_checkpointing": plan.activation_checkpointing and not sharded,
        "use_cpu": not gpu,
        "dataloader_pin_memory": gpu,
        "ddp_find_unused_parameters": False,
        "ddp_timeout": int(_PATIENCE.total_seconds()),
        "eval_strategy": "steps",
        "eval_steps": every,
        "save_steps": every,
        "load_best_model_at_end": True,
        "prediction_loss_only": True,
        "logging_steps": max(1, min(steps // 50, 20)),
        "logging_nan_inf_filter": False,
        "report_to": plan.report_to,
        "run_name": str(output),
    }


def data_arguments(tokens: Tokenizing, train: list[TokenRow], validation: list[TokenRow]) -> dict[str, Any]:
    return {
        "train_dataset": Dataset.from_list(train),
        "eval_dataset": Dataset.from_list(validation),
        "processing_class": tokens.tokenizer,
    }


def supervised_trainer(
    model: Any,
    tokens: Tokenizing,
    train: list[TokenRow],
    validation: list[TokenRow],
    settings: dict[str, Any],
) -> Trainer:
    shared = data_arguments(tokens, train, validation)
    if tokens.seq2seq:
        collator = DataCollatorForSeq2Seq(tokens.tokenizer)
        return Trainer(model, one_device(TrainingArguments(**settings)), collator, **shared)
    config = SFTConfig(
        **settings,
        max_length=None,
        dataset_kwargs={"skip_prepare_dataset": True},
        pad_to_multiple_of=8 if on_gpu() else None,
    )
    return SFTTrainer(model, one_device(config), **shared)
