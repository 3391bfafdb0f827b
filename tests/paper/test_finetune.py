import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

from numhg.llm.pretrained import Pretrained
from numhg.paper import trainers
from numhg.paper.corpus import read_corpus
from numhg.paper.recipe import ModelData, read_recipe
from numhg.training.fitting import one_device
from support import read_jsonl, tiny, write_jsonl
from support.news import made_up
from support.recipes import write_recipe

RECIPES = Path(__file__).parents[2] / "recipes"


@pytest.fixture
def data(tmp_path):
    return write_jsonl(tmp_path / "rows.jsonl", made_up(18))


def weights(folder):
    return load_file(Path(folder, "model.safetensors"))


def record(folder):
    return json.loads(Path(folder, "run.json").read_text())


@pytest.mark.parametrize("architecture", ["Mistral", "T5"])
def test_a_model_overfitted_on_8_rows_answers_and_stops_by_itself(numhg, tiny_model, tmp_path, architecture):
    row = made_up(1)[0]
    others = [row | {"news": f"{row['news']} {extra['news']}"[:400]} for extra in made_up(9, seed=5)]
    write_jsonl(tmp_path / "rows.jsonl", others)
    plan = {"epochs": 60, "schedule": "linear", "learning_rate": 0.01}
    write_recipe(
        tmp_path / "r.toml",
        tiny_model(architecture),
        training=plan,
        data={"validation_rows": 1, "dedupe": False},
    )
    trained = numhg("train", "r.toml", "--data", "rows.jsonl", "-o", "run")
    assert (trained.status, trained.out) == (0, "")
    assert (tmp_path / "run/loss.png").read_bytes().startswith(b"\x89PNG") and not list(
        tmp_path.glob("run/check*")
    )

    assert numhg("fill", "rows.jsonl", "--model", "run", "-o", "out.jsonl").status == 0
    for result in read_jsonl(tmp_path / "out.jsonl"):
        assert result["reply"].endswith(f"Summary: math methods: {row['calculation']}\nAnswer: {row['ans']}")
        assert (result["ans"], result["verified"]) == (row["ans"], True)
    voted = numhg("fill", "rows.jsonl", "--model", "run", "--samples", 3).out.splitlines()
    assert max(json.loads(line)["confidence"] for line in voted) == 0.8


@pytest.mark.parametrize(
    ("name", "architecture", "template"),
    [
        ("paper/mistral-7b", "Mistral", tiny.BRACKETED),
        ("paper/zephyr-7b", "Mistral", tiny.TURNS),
        ("lora", "Qwen3", tiny.TURNS),
        ("cpu", "T5", None),
    ],
    ids=lambda value: value if value and len(value) < 20 else "",
)
def test_each_shipped_recipe_moves_a_bf16_checkpoint_of_its_kind(
    numhg, tiny_model, data, name, architecture, template
):
    base = tiny_model(architecture, template, torch.bfloat16)
    assert numhg("train", RECIPES / f"{name}.toml", "--model", base, "--data", data, "-o", "run").status == 0
    before, after = weights(base), weights("run")
    trained = [key for key in after if key.endswith(("up_proj.weight", "wi.weight"))]
    assert trained and {after[key].dtype for key in trained} == {torch.float32}
    assert all((after[key] != before[key]).float().mean() > 0.9 for key in trained)
    rows = record("run")["results"]["rows"]
    assert rows["train"] + rows["validation"] + sum(rows["dropped"].values()) == 18


def test_an_adapter_is_merged_so_that_plain_transformers_loads_it(numhg, tiny_model, data, tmp_path):
    write_recipe(
        tmp_path / "r.toml", tiny_model(template=tiny.TURNS), lora={"rank": 2}, training={"precision": "bf16"}
    )
    numhg("train", "r.toml", "--data", data, "-o", "run")
    model, tokenizer = AutoModelForCausalLM.from_pretrained("run"), AutoTokenizer.from_pretrained("run")
    assert not any("lora" in name for name in model.state_dict())
    assert tokenizer.convert_tokens_to_ids("<|over|>") in model.generation_config.eos_token_id
    assert json.loads(Path("run/numhg.json").read_text())["instruction"] == "Fill it."
    assert Path("run/adapter/adapter_model.safetensors").is_file()


def test_padding_has_no_label_though_it_is_eos(tiny_model, data, tmp_path):
    recipe = read_recipe(write_recipe(tmp_path / "r.toml", tiny_model()))
    corpus, source = read_corpus(data, recipe.data, 0), Pretrained(recipe.model.name)
    tokens = source.tokenizing(corpus.form)
    rows = trainers.token_rows(corpus.train, tokens, Counter())
    settings = trainers.arguments(recipe, len(rows), tmp_path / "run")
    trainer = trainers.supervised_trainer(source.weights(torch.float32), tokens, rows, rows, settings)
    batch = next(iter(trainer.get_train_dataloader()))
    assert tokens.pad == tokens.stop and not batch["attention_mask"].all()
    assert (batch["labels"][batch["attention_mask"] == 0] == trainers.UNLABELLED).all()
    assert (batch["labels"] == tokens.stop).sum(1).tolist() == [1] * 4


@pytest.mark.parametrize("architecture", ["Mistral", "T5"])
def test_stopped_at_one_and_a_half_epochs_a_run_ends_as_an_unbroken_one(
    numhg, tiny_model, data, tmp_path, monkeypatch, architecture
):
    write_recipe(tmp_path / "r.toml", tiny_model(architecture), training={"epochs": 2, "evaluations": 4})
    command, step = ["train", "r.toml", "--data", data, "-o"], Trainer.training_step
    numhg(*command, "unbroken")

    def stopping(trainer, *arguments):
        if trainer.state.global_step == 7:
            raise KeyboardInterrupt
        return step(trainer, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "training_step", stopping)
        assert numhg(*command, "broken").status
    (tmp_path / "broken/checkpoint-8").mkdir()  # as a kill leaves one
    assert "going on from checkpoint-6" in numhg(*command, "broken").err
    assert record("broken")["results"]["best_step"] == 8
    torch.testing.assert_close(weights("broken"), weights("unbroken"), rtol=0, atol=0)


def test_the_best_checkpoint_is_kept_and_no_run_is_overwritten(
    numhg, tiny_model, data, tmp_path, monkeypatch
):
    left = []
    monkeypatch.setattr(
        "numhg.paper.finetune.remove_checkpoints",
        lambda run: left.extend((c / "optimizer.pt").exists() for c in sorted(run.glob("checkpoint-*"))),
    )
    wild = {"epochs": 2, "evaluations": 8, "learning_rate": 1.0, "warmup": 0.99}
    write_recipe(tmp_path / "r.toml", tiny_model(), training=wild)
    numhg("train", "r.toml", "--data", data, "-o", "run")
    results, kept = record("run")["results"], weights("run")
    assert results["validation_loss"] == min(e["eval_loss"] for e in results["losses"] if "eval_loss" in e)
    assert results["best_step"] < 8 and left == [False, True]
    assert "this run, finished" in numhg("train", "r.toml", "--data", data, "-o", "run").err
    assert "other files" in numhg("train", "r.toml", "--data", data, "-o", ".").err
    write_recipe(tmp_path / "r.toml", tiny_model())
    assert "another recipe" in numhg("train", "r.toml", "--data", data, "-o", "run").err
    torch.testing.assert_close(weights("run"), kept)


def test_two_processes_train_as_one_does(numhg, tiny_model, data, tmp_path):
    write_recipe(tmp_path / "r.toml", tiny_model(), training={"learning_rate": 0.001})
    command = ["train", "r.toml", "--data", str(data), "-o"]
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    subprocess.run([sys.executable, *launch, "-m", "numhg", *command, "two"], check=True, timeout=300)
    numhg(*command, "one")
    one, two = (record(folder)["results"] for folder in ("one", "two"))
    assert (one["processes"], two["processes"]) == (1, 2)
    torch.testing.assert_close(weights("two"), weights("one"), rtol=0, atol=2e-4)


@pytest.mark.parametrize("form", ["trl", "alpaca"])
@pytest.mark.parametrize("task", ["fill", "headline"])
def test_labels_steps_and_built_sets_give_the_same_rows(numhg, data, tmp_path, task, form):
    numhg("distill", data, "-o", "steps.jsonl", "--task", task)
    numhg("build", "steps.jsonl", "-o", "set.json", "--format", form)
    direct = read_corpus(data, ModelData(task=task), 0)
    for name in ("steps.jsonl", "set.json"):
        assert read_corpus(tmp_path / name, ModelData(), 0) == direct
    assert direct.form.task == task and len(direct.train) + len(direct.validation) == 18


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ({"training": {"warmup_ratio": 0.1}}, "training.warmup_ratio"),
        ({"training": {"learning_rate": -1}}, "training.learning_rate"),
        ({"data": {"layout": "poem"}}, "data.layout"),
        ({"experiment": {"arms": ["best"]}}, "experiment.arms"),
        ({"model": {"transformers": "old"}}, "model.transformers"),
        ({"model": {"remote_code": True}}, "model.revision"),
        ({"model": {"remote_code": True, "revision": "a" * 40}}, "--trust-remote-code"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_download(numhg, tmp_path, monkeypatch, sections, cause):
    monkeypatch.setattr("numhg.dataset.fetch.fetch", None)
    done = numhg("train", write_recipe(tmp_path / "r.toml", "no/such-model", **sections))
    assert done.status == 2 and cause in done.err and not (tmp_path / "runs").exists()


def test_a_version_clash_is_named_with_the_way_round(numhg, tmp_path):
    done = numhg("train", write_recipe(tmp_path / "r.toml", "no/such-model", model={"transformers": "<4.45"}))
    assert done.status == 2 and "<4.45" in done.err and "LLaMA-Factory" in done.err


def test_several_gpus_with_no_launcher_leave_the_batch_as_it_is(tiny_model, tmp_path):
    recipe = read_recipe(write_recipe(tmp_path / "r.toml", tiny_model()))
    arguments = TrainingArguments(**trainers.arguments(recipe, 8, tmp_path))
    arguments._n_gpu = 4  # as the trainer counts them
    assert (arguments.train_batch_size, one_device(arguments).train_batch_size) == (16, 4)


def test_only_a_decoders_full_weights_are_sharded(tiny_model, tmp_path, monkeypatch):
    recipe = read_recipe(write_recipe(tmp_path / "r.toml", tiny_model()))
    monkeypatch.setattr(trainers, "on_gpu", lambda: True)
    monkeypatch.setattr(trainers, "processes", lambda: SimpleNamespace(num_processes=2))
    assert [trainers.is_sharded(recipe, seq2seq=seq2seq) for seq2seq in (False, True)] == [True, False]


def test_a_run_that_the_disk_cannot_hold_does_not_start(numhg, tiny_model, data, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    done = numhg("train", write_recipe(tmp_path / "r.toml", tiny_model()), "--data", data, "-o", "run")
    assert done.status == 2 and "GB of disk" in done.err and not list(tmp_path.glob("run/check*"))


def test_a_recipe_reports_to_tensorboard(numhg, tiny_model, data, tmp_path):
    write_recipe(tmp_path / "r.toml", tiny_model(), training={"report_to": "tensorboard"})
    numhg("train", "r.toml", "--data", data, "-o", "run")
    assert any(b"eval/loss" in file.read_bytes() for file in tmp_path.glob("run/runs/*/events.*"))
    assert "report_to" not in record("run")["recipe"]["training"]


@pytest.mark.parametrize(
    "path",
    [*RECIPES.glob("ablation/*"), *RECIPES.glob("paper/*"), *map(RECIPES.joinpath, ("cpu.toml", "dpo.toml"))],
    ids=lambda p: p.stem,
)
def test_each_shipped_recipe_is_sound(path):
    assert read_recipe(path).training.learning_rate > 0


def test_the_papers_batch_is_32_on_any_number_of_gpus():
    recipe = read_recipe(RECIPES / "paper/mistral-7b.toml")
    assert [trainers.batching(recipe, gpus) for gpus in (16, 4, 1)] == [(2, 1), (2, 4), (2, 16)]


def test_a_run_that_diverges_fails_and_leaves_its_folder_free(numhg, tiny_model, data, tmp_path):
    write_recipe(
        tmp_path / "r.toml", tiny_model(), training={"learning_rate": 1e30, "warmup": 0, "evaluations": 1}
    )
    done = numhg("train", "r.toml", "--data", data, "-o", "run")
    assert done.status == 2 and "lower learning rate" in done.err
    assert (
        numhg("train", write_recipe(tmp_path / "r.toml", tiny_model()), "--data", data, "-o", "run").status
        == 0
    )
    assert Path("run/model.safetensors").stat().st_mode == Path("run/run.json").stat().st_mode
