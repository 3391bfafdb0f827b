"""Tokens a second of `numhg train` against a bare TRL script with the same rows and settings.

    python benchmarks/train_speed.py train.json [--model HuggingFaceTB/SmolLM2-135M-Instruct] [--rows 16]

Both validate and save once. They run in turn, twice, and each one's better time counts.
"""

import argparse
import tempfile
from pathlib import Path

import torch
from datasets import Dataset
from trl import SFTConfig, SFTTrainer

from numhg.nn.device import on_gpu
from numhg.paper.corpus import read_corpus
from numhg.paper.finetune import finetune
from numhg.paper.recipe import Model, ModelData, ModelRecipe, Training


def bare(recipe, corpus, folder):
    train, validation = (
        Dataset.from_list([row.to_dict("trl") for row in rows]) for rows in (corpus.train, corpus.validation)
    )
    config = SFTConfig(
        folder,
        num_train_epochs=1,
        per_device_train_batch_size=recipe.training.batch_size,
        per_device_eval_batch_size=recipe.training.batch_size,
        learning_rate=recipe.training.learning_rate,
        bf16=False,
        activation_checkpointing=False,
        max_length=None,
        pad_to_multiple_of=8 if on_gpu() else None,
        use_cpu=not on_gpu(),
        eval_strategy="epoch",
        save_strategy="epoch",
        seed=recipe.seed,
        model_init_kwargs={"dtype": torch.float32},
        report_to="none",
    )
    trainer = SFTTrainer(recipe.model.name, config, train_dataset=train, eval_dataset=validation)
    seconds = trainer.train().metrics["train_runtime"]
    return sum(map(len, trainer.train_dataset["input_ids"])) / seconds


def ours(recipe, data, folder):
    results = finetune(recipe, data, Path(folder)).results
    return results["tokens"] / results["seconds"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--rows", type=int, default=16)
    given = parser.parse_args()
    recipe = ModelRecipe(
        format=1,
        kind="sft",
        model=Model(name=given.model),
        data=ModelData(rows=given.rows, validation_rows=2, dedupe=False),
        training=Training(learning_rate=1e-5, batch_size=2, precision="fp32", evaluations=1),
    )
    corpus, rates = read_corpus(given.data, recipe.data, recipe.seed), []
    for _ in range(2):
        with tempfile.TemporaryDirectory() as folder:
            rates.append((ours(recipe, given.data, f"{folder}/ours"), bare(recipe, corpus, f"{folder}/bare")))
    mine, theirs = map(max, zip(*rates, strict=True))
    print(f"numhg train: {mine:.0f} tokens a second; bare TRL: {theirs:.0f}; ratio {mine / theirs:.1%}")
