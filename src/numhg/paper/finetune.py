"""Fine-tune a language model from a recipe, all its weights or an adapter, and save it ready for use."""

import logging
import shutil
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import Trainer, set_seed

from numhg.errors import InputError
from numhg.io.atomic import only_writer, write_text
from numhg.llm.demonstrations import Corpus
from numhg.llm.language_model import FORM_FILE, read_prompt_form
from numhg.llm.layout import PromptForm
from numhg.llm.pretrained import Pretrained
from numhg.llm.tokens import Tokenizing
from numhg.nn.device import on_gpu
from numhg.paper import trainers
from numhg.paper.checkpoints import Thinning, check_disk
from numhg.paper.corpus import read_corpus
from numhg.paper.dpo import preference_trainer
from numhg.paper.recipe import ModelRecipe
from numhg.training.fitting import reuse_freed_memory
from numhg.training.progress import plot_losses, report_in_lines
from numhg.training.runs import Run, last_checkpoint, occupied, remove_checkpoints

log = logging.getLogger(__name__)

ADAPTER_FOLDER = "adapter"


def finetune(recipe: ModelRecipe, data: Path, output: Path) -> Run:
    """Train on the file `data`. An unfinished run of the same recipe and data goes on from its checkpoint."""
    run = Run.planned(recipe.for_training(), data)
    if (earlier := run.found_in(output)) and earlier.results:
        raise occupied(output, "this run, finished")
    state = trainers.processes()
    reuse_freed_memory()
    trainers.batching(recipe, state.num_processes)
    corpus = read_corpus(data, recipe.data, recipe.seed)
    form = _form(recipe, corpus, data)
    source = Pretrained(recipe.model.name, recipe.model.revision, trust_remote_code=recipe.model.remote_code)
    tokens, dropped = source.tokenizing(form), corpus.dropped
    train, validation = (
        trainers.token_rows(rows, tokens, dropped) for rows in (corpus.train, corpus.validation)
    )
    counts = f"{len(train):,} rows to train on, {len(validation):,} to validate"
    counts += "".join(f", {count:,} dropped ({reason})" for reason, count in dropped.items())
    if not train or not validation:
        raise InputError(f"{data}: {counts}")

    state.wait_for_everyone()  # every process has looked at the folder before the first one writes to it
    with only_writer(output / "run") if state.is_main_process else nullcontext():
        if state.is_main_process:
            log.info("%s: %s", data.name, counts)
            run.save(output)
        model, sharded = (
            _trainable(recipe, source, tokens),
            trainers.is_sharded(recipe, seq2seq=tokens.seq2seq),
        )
        if state.is_main_process:
            check_disk(model, output, sharded=sharded)
        settings = trainers.arguments(recipe, len(train), output, sharded=sharded)
        if recipe.kind == "dpo":
            reference = source.weights(model.dtype)
            trainer = preference_trainer(
                model, reference, tokens, (train, validation), settings, recipe.preference
            )
        else:
            trainer = trainers.supervised_trainer(model, tokens, train, validation, settings)
        report_in_lines(trainer)
        trainer.add_callback(Thinning())
        if checkpoint := last_checkpoint(output):
            log.info("going on from %s", checkpoint.name)
        metrics = trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None).metrics
        trainer.save_model(str(output / ADAPTER_FOLDER if recipe.lora else output))
        if state.is_main_process:
            if recipe.lora:
                _save_merged(source, tokens, output)
            write_text(output / FORM_FILE, form.model_dump_json(indent=1) + "\n")
            # They are written for their owner alone, which a server is not.
            for weights in output.rglob("*.safetensors"):
                shutil.copymode(output / FORM_FILE, weights)
            plot_losses(trainer.state.log_history, output / "loss.png")
            rows = {"train": len(train), "validation": len(validation), "dropped": dict(dropped)}
            run.results = {
                "rows": rows,
                "tokens": sum(
                    len(ids) for row in train for key, ids in row.items() if key != "labels" or tokens.seq2seq
                ),
                "seconds": metrics["train_runtime"],
                "resumed": bool(checkpoint),
                **_figures(trainer),
            }
            run.save(output)
            remove_checkpoints(output)
    state.wait_for_everyone()
    return run


def _form(recipe: ModelRecipe, corpus: Corpus, data: Path) -> PromptForm:
    """DPO keeps the limits that its model was fine-tuned with."""
    if {bool(row.rejected) for row in corpus.train + corpus.validation} != {recipe.kind == "dpo"}:
        needed = "pairs from `numhg prefer`" if recipe.kind == "dpo" else "rows that are not preference pairs"
        raise InputError(f"{data}: a {recipe.kind} recipe needs {needed}")
    learned = (
        read_prompt_form(recipe.model.name, hub=True, revision=recipe.model.revision)
        if recipe.kind == "dpo"
        else None
    )
    limits = learned.model_dump(include={"max_prompt_tokens", "max_reply_tokens"}) if learned else {}
    return corpus.form.model_copy(update=limits)


def _trainable(recipe: ModelRecipe, source: Pretrained, tokens: Tokenizing) -> Any:
    """What is trained is held in fp32, whatever the arithmetic is in: at 1e-6, bf16 weights never move."""
    set_seed(recipe.seed)
    bf16, gpu = trainers.uses_bf16(recipe), on_gpu()
    attention = {"attn_implementation": "eager"} if bf16 and not gpu else {}  # the faster one there
    model = source.weights(torch.bfloat16 if recipe.lora and bf16 else torch.float32, **attention)
    model.generation_config = tokens.generation_config(model.generation_config)
    if not recipe.training.dropout:
        trainers.drop_nothing(model)
    if not recipe.lora:
        return model
    adapter = LoraConfig(
        task_type="SEQ_2_SEQ_LM" if tokens.seq2seq else "CAUSAL_LM",
        r=recipe.lora.rank,
        lora_alpha=recipe.lora.alpha or 2 * recipe.lora.rank,
        lora_dropout=recipe.lora.dropout,
        target_modules=recipe.lora.modules or "all-linear",
    )
    try:
        adapted: Any = get_peft_model(model, adapter)
    except ValueError as error:
        raise InputError(f"lora.modules: {error}") from None
    # Otherwise it asks the hub, at each checkpoint, whether the vocabulary has grown.
    adapted.save_pretrained = partial(adapted.save_pretrained, save_embedding_layers=False)
    return adapted


def _save_merged(source: Pretrained, tokens: Tokenizing, output: Path) -> None:
    # In fp32: merged into bf16 weights, much of the adapter would be rounded away.
    model = PeftModel.from_pretrained(
        source.weights(torch.float32), output / ADAPTER_FOLDER
    ).merge_and_unload()
    model.generation_config = tokens.generation_config(model.generation_config)
    model.save_pretrained(output)
    tokens.tokenizer.save_pretrained(output)


def _figures(trainer: Trainer) -> dict[str, Any]:
    state = trainer.state
    losses = [
        {key: entry[key] for key in ("step", "epoch", "loss", "eval_loss") if key in entry}
        for entry in state.log_history
        if "loss" in entry or "eval_loss" in entry
    ]
    return {
        "processes": trainer.args.world_size,
        "best_step": state.best_global_step,
        "validation_loss": state.best_metric,
        "losses": losses,
    }
