"""Direct preference optimization: TRL's trainer for decoders, and its loss for encoder-decoders."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import DataCollatorForSeq2Seq, Trainer, TrainingArguments
from trl.trainer.dpo_config import DPOConfig
from trl.trainer.dpo_trainer import DPOTrainer

from numhg.llm.tokens import Tokenizing
from numhg.paper.recipe import Preference
from numhg.paper.trainers import UNLABELLED, TokenRow, data_arguments, drop_nothing
from numhg.training.fitting import one_device


def preference_trainer(
    model: Any,
    reference: Any,
    tokens: Tokenizing,
    rows: tuple[list[TokenRow], list[TokenRow]],
    settings: dict[str, Any],
    plan: Preference,
) -> Trainer:
    """The `reference` is handed over, since TRL would load one from wherever the model's config points."""
    shared = data_arguments(tokens, *rows)
    if tokens.seq2seq:
        arguments = TrainingArguments(**settings, remove_unused_columns=False, label_names=["labels"])
        return _Seq2SeqDpo(
            model, reference, plan, args=one_device(arguments), data_collator=_Pairs(tokens), **shared
        )
    config = DPOConfig(
        **settings,
        beta=plan.beta,
        loss_type=["sigmoid", "sft"],
        loss_weights=[1.0, plan.sft_weight],
        max_length=None,
        pad_to_multiple_of=None,
    )
    return _TokenizedDpo(model, reference, one_device(config), **shared)


class _TokenizedDpo(DPOTrainer):
    def _prepare_dataset(self, dataset: Any, *_: Any, **__: Any) -> Any:
        """The rows are token ids already, the very ones that the model gets when it is used."""
        return dataset


class _Pairs:
    """A batch of the chosen replies and then the rejected ones."""

    def __init__(self, tokens: Tokenizing) -> None:
        self.pad = DataCollatorForSeq2Seq(tokens.tokenizer)

    def __call__(self, rows: list[TokenRow]) -> Any:
        sides = ("chosen_ids", "rejected_ids")
        return self.pad(
            [{"input_ids": row["prompt_ids"], "labels": row[side]} for side in sides for row in rows]
        )


class _Seq2SeqDpo(Trainer):
    """TRL's trainers take only decoders."""

    def __init__(self, model: Any, reference: Any, plan: Preference, **options: Any) -> None:
        super().__init__(model, **options)
        self.reference, self.plan = reference.to(self.args.device).eval(), plan
        self.model_accepts_loss_kwargs = False  # so that the trainer averages over accumulated batches
        drop_nothing(model)  # dropout would set the model apart from its reference

    def compute_loss(self, model: Any, inputs: Any, return_outputs: bool = False, *_: Any, **__: Any) -> Any:
        ours = _log_probabilities(model, inputs)
        with torch.no_grad(), self.accelerator.autocast():
            theirs = _log_probabilities(self.reference, inputs)
        chosen, rejected = (ours - theirs).chunk(2)
        imitation = -ours.chunk(2)[0].sum() / (inputs["labels"].chunk(2)[0] != UNLABELLED).sum()
        loss = (
            -functional.logsigmoid(self.plan.beta * (chosen - rejected)).mean()
            + self.plan.sft_weight * imitation
        )
        return (loss, {}) if return_outputs else loss


def _log_probabilities(model: Any, batch: Any) -> Tensor:
    logits = model(**batch).logits.float()
    losses = functional.cross_entropy(logits.flatten(0, 1), batch["labels"].flatten(), reduction="none")
    return -losses.view(len(logits), -1).sum(1)
