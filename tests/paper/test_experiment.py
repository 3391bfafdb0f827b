import json
from pathlib import Path

import pytest

from numhg.dataset.example import Example
from numhg.derive import parse
from numhg.llm.local import Local
from numhg.paper import experiment as stages
from numhg.paper.allowed import allowed_replies
from numhg.paper.recipe import read_recipe
from support import read_jsonl, write_jsonl
from support.chat import fails, says
from support.news import made_up
from support.recipes import write_recipe

RECIPES = Path(__file__).parents[2] / "recipes"
DATA = {"train": ["train.jsonl"], "max_reply_tokens": 150}
ARMS = ["prompt", "answer", "calculation", "constrained", "cot", "executed", "voted", "dpo"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    write_jsonl(tmp_path / "data/train.jsonl", made_up(24))
    write_jsonl(tmp_path / "data/test.jsonl", made_up(6, seed=1))
    return tmp_path / "data"


def results(folder="out"):
    return json.loads(Path(folder, "results.json").read_text())


def test_every_arm_runs_and_a_second_run_repeats_no_stage(numhg, tiny_model, folder, server, monkeypatch):
    server.reply = lambda prompt: says(f"Answer: {made_up(6, seed=1)[0]['ans']}")
    plan = {"arms": ARMS, "test": ["test.jsonl"], "samples": 2}
    training, preference = {"epochs": 25, "schedule": "linear"}, {"rows": 12, "samples": 2}
    recipe = write_recipe(
        Path("r.toml"), tiny_model(), data=DATA, training=training, preference=preference, experiment=plan
    )
    recipe.write_text(recipe.read_text() + f'\nservers = [{{ model = "big", base_url = "{server.url}" }}]')
    first = numhg("run", recipe, "--data", folder, "-o", "out")
    record = results()
    assert first.status == 0 and first.out == Path("out/results.md").read_text()
    assert [outcome["arm"] for outcome in record["results"]] == [*ARMS, "prompt"]
    assert record["results"][-1]["report"]["overall"]["right"] == 1
    assert "| big " in first.out and "16.7" in first.out and "Paraphrase (2)" in first.out
    assert set(record["data"]) == {"train.jsonl", "test.jsonl"} and "trl" in record["versions"]
    assert Path("out/results.png").read_bytes().startswith(b"\x89PNG")
    (answers,) = Path("out").glob("*/answer.jsonl")
    assert all(row["reply"].startswith("Answer:") for row in read_jsonl(answers))
    assert [outcome["p_value"] is None for outcome in record["results"]] == [
        arm == "answer" for arm in [*ARMS, ""]
    ]
    for row, made in zip(made_up(6, seed=1), read_jsonl(answers.with_stem("constrained")), strict=True):
        allowed = allowed_replies(*Example(row["news"], row["masked headline"], "").read())
        assert made["reply"] in allowed
        assert f"Summary: math methods: {parse(row['calculation'])}\nAnswer: {row['ans']}" in allowed

    monkeypatch.setattr(stages, "finetune", None)
    monkeypatch.setattr(Local, "__init__", None)
    assert numhg("run", recipe, "--data", folder, "-o", "out").out == first.out
    assert len(server.requests) == 6


def test_more_models_join_an_experiment_but_other_settings_do_not_overwrite_it(numhg, tiny_model, folder):
    def run(training, **plan):
        plan |= {"arms": ["answer"], "test": ["test.jsonl"], "test_rows": 3}
        write_recipe(Path("r.toml"), tiny_model(), data=DATA, training=training, experiment=plan)
        return numhg("run", "r.toml", "--data", folder, "-o", "out")

    run({})
    assert "up to date" in run({}, models=[str(tiny_model("T5"))]).err
    assert [outcome["report"]["overall"]["rows"] for outcome in results()["results"]] == [3, 3]
    before = Path("out/experiment.json").read_text()
    assert "another recipe" in run({"epochs": 2}).err and Path("out/experiment.json").read_text() == before


@pytest.mark.parametrize("leave_out", [False, True])
def test_an_article_that_was_trained_on_is_never_scored(numhg, tiny_model, folder, leave_out):
    seen = made_up(1)[0]
    write_jsonl(
        folder / "test.jsonl", [*made_up(2, seed=1), seen | {"news": f"(May 1, 2020) {seen['news'].upper()}"}]
    )
    plan = {"arms": ["prompt"], "test": ["test.jsonl"], "leave_out_seen": leave_out}
    done = numhg(
        "run",
        write_recipe(Path("r.toml"), tiny_model(), data=DATA, experiment=plan),
        "--data",
        folder,
        "-o",
        "out",
    )
    if leave_out:
        assert results()["results"][0]["report"]["overall"]["rows"] == 2
    else:
        assert done.status == 2 and "line 3" in done.err and not Path("out/test.jsonl").exists()


@pytest.mark.parametrize(("name", "architecture"), [("cpu", "T5"), ("paper/mistral-7b", "Mistral")])
def test_the_shipped_recipes_run_under_it(numhg, tiny_model, tmp_path, name, architecture):
    (tmp_path / "train.json").write_text(json.dumps(made_up(10)))
    (tmp_path / "Dev_Numerical_Reasoning.json").write_text(json.dumps(made_up(2, seed=1)))
    done = numhg(
        "run", RECIPES / f"{name}.toml", "--model", tiny_model(architecture), "--data", ".", "-o", "out"
    )
    arms = read_recipe(RECIPES / f"{name}.toml").experiment.arms
    assert done.status == 0 and [outcome["arm"] for outcome in results()["results"]] == arms


def test_several_seeds_share_the_test_rows_and_give_a_spread(numhg, tiny_model, folder):
    plan = {"arms": ["answer", "constrained"], "test": ["test.jsonl"], "test_rows": 4}
    write_recipe(Path("r.toml"), tiny_model("T5"), data=DATA, experiment=plan)
    done = numhg("run", "r.toml", "--data", folder, "-o", "out", "--seed", 0, "--seed", 7)
    record = results()
    assert [(outcome["seed"], outcome["p_value"] is None) for outcome in record["results"]] == [
        (0, True),
        (0, False),
        (7, True),
        (7, False),
    ]
    one, other = (outcome["report"]["overall"]["accuracy"] for outcome in record["results"][1::2])
    assert record["spread"][1]["mean"] == (one + other) / 2 and "Deviation" in done.out
    assert record["spread"][1]["deviation"] == pytest.approx(abs(one - other) / 2**0.5, abs=0.01)
    assert len({path.read_bytes() for path in Path("out").rglob("answer/model.safetensors")}) == 2
    assert all(row["verified"] for path in Path("out").rglob("constrained.jsonl") for row in read_jsonl(path))


def test_a_recipes_teacher_writes_the_steps_and_is_paid_once(numhg, tiny_model, folder, server):
    server.script = [fails(400, "The prompt is too long")]
    plan = {"arms": ["cot"], "test": ["test.jsonl"], "test_rows": 1}
    data = DATA | {"rows": 6, "max_reply_tokens": 250}
    recipe = write_recipe(Path("r.toml"), tiny_model(), data=data, experiment=plan)
    teacher = (
        f'\nteacher = {{ model = "t", base_url = "{server.url}", temperature = 0.8, extra = {{ seed = 4 }} }}'
    )
    recipe.write_text(recipe.read_text() + teacher)
    assert [numhg("run", recipe, "--data", folder, "-o", "out").status for _ in range(2)] == [0, 0]
    assert [(r.body["temperature"], r.body["seed"]) for r in server.requests] == [(0.8, 4)] * 8
    (run,) = Path("out").glob("*/cot/run.json")
    assert (
        list(json.loads(run.read_text())["data"]) == ["steps.jsonl"]
        and len(read_jsonl(Path("out/steps.jsonl"))) == 7
    )


def test_whole_headlines_are_scored_as_they_came(numhg, tiny_model, folder, server, monkeypatch):
    monkeypatch.setattr("numhg.evaluation.headlines._passes", lambda pairs: iter(()))
    rows = made_up(2, seed=1)
    (folder / "Dev_Headline_Generation.json").write_text(json.dumps(rows))
    server.reply = lambda _: says(f"Answer: {rows[0]['headline']}")
    data, plan = DATA | {"task": "headline"}, {"arms": ["answer", "voted"]}
    recipe = write_recipe(Path("r.toml"), tiny_model(), data=data, experiment=plan)
    recipe.write_text(recipe.read_text() + f'\nservers = [{{ model = "big", base_url = "{server.url}" }}]')
    done = numhg("run", recipe, "--data", folder, "-o", "out")
    assert "only fill blanks: voted" in done.err and "ROUGE-L" in done.out
    assert [(o["arm"], o["report"]["numeral"]["right"]) for o in results()["results"]] == [
        ("answer", 0),
        ("prompt", 1),
    ]
