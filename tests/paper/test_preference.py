import json
import math
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from numhg.paper import finetune
from support import read_jsonl, write_jsonl
from support.chat import laid_out, says
from support.news import CRASH, made_up
from support.recipes import write_recipe

RIGHT = laid_out("Add(11,2)", "13")


def pairs_from(numhg, server, replies, *options):
    server.script = [says(reply) for reply in replies]
    write_jsonl(Path("in.jsonl"), [CRASH])
    done = numhg(
        "prefer",
        "in.jsonl",
        "-o",
        "pairs.jsonl",
        "--samples",
        len(replies),
        "--concurrency",
        1,
        *server.options,
        *options,
    )
    return read_jsonl(Path("pairs.jsonl")) if done.status == 0 else done.err


@pytest.mark.parametrize(
    "wrong", [laid_out("Copy(11)", "11"), laid_out("Add(6,7)", "13")], ids=["answer", "operands"]
)
def test_a_mistake_is_paired_with_the_models_own_sound_reply(numhg, server, wrong):
    (pair,) = pairs_from(numhg, server, [wrong, RIGHT])
    assert (pair["chosen"][0]["content"], pair["rejected"][0]["content"]) == (RIGHT, wrong)
    assert pair["prompt"][0]["content"] == server.requests[0].prompt


def test_with_no_sound_reply_the_teachers_is_chosen(numhg, server):
    (pair,) = pairs_from(numhg, server, ["Answer: 11"], "--format", "alpaca")
    assert pair["chosen"].endswith("Add(11, Trans(two))\nAnswer: 13") and pair["rejected"] == "Answer: 11"
    entry = json.loads(Path("dataset_info.json").read_text())["pairs"]
    assert entry["ranking"] is True and entry["columns"]["rejected"] == "rejected"


def test_no_mistake_makes_no_pair(numhg, server):
    assert "1 with no mistake" in pairs_from(numhg, server, [RIGHT, RIGHT])


def test_a_headline_is_rejected_for_a_number_that_the_article_does_not_support(numhg, server):
    (pair,) = pairs_from(
        numhg, server, ["Answer: 23 Hospitalized in Crash", "Answer: Crash Kills 90"], "--task", "headline"
    )
    assert pair["rejected"][0]["content"] == "Answer: Crash Kills 90"
    assert pair["chosen"][0]["content"].endswith("Answer: Bus Crash Kills 13")


@pytest.mark.parametrize(
    ("architecture", "lora"), [("Mistral", {}), ("T5", {}), ("Mistral", {"lora": {"rank": 4}})]
)
def test_dpo_starts_from_the_sft_model_as_its_reference_and_learns(
    numhg, server, tiny_model, monkeypatch, architecture, lora
):
    write_jsonl(Path("rows.jsonl"), made_up(20))
    write_recipe(Path("sft.toml"), tiny_model(architecture), data={"max_prompt_tokens": 300})
    numhg("train", "sft.toml", "--data", "rows.jsonl", "-o", "sft")
    server.reply = lambda _: says("Answer: 1")
    numhg(
        "prefer", "rows.jsonl", "-o", "pairs.jsonl", "--samples", 1, "--prompt-form", "sft", *server.options
    )

    references, make = [], finetune.preference_trainer
    monkeypatch.setattr(
        finetune, "preference_trainer", lambda *given: references.append(given[1]) or make(*given)
    )
    write_recipe(Path("dpo.toml"), "sft", "dpo", preference={"sft_weight": 0}, **lora)
    assert numhg("train", "dpo.toml", "--data", "pairs.jsonl", "-o", "dpo").status == 0
    tuned = load_file("sft/model.safetensors")
    torch.testing.assert_close({name: references[0].state_dict()[name] for name in tuned}, tuned)
    results = json.loads(Path("dpo/run.json").read_text())["results"]
    assert results["losses"][0]["loss"] == pytest.approx(math.log(2), abs=1e-3)
    assert results["validation_loss"] < 0.5
    assert Path("dpo/numhg.json").read_text() == Path("sft/numhg.json").read_text()
    assert "not preference pairs" in numhg("train", "sft.toml", "--data", "pairs.jsonl", "-o", "other").err
