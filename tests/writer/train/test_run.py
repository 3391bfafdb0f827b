import json
import re

import pytest
from safetensors.numpy import load_file

from support import read_jsonl, write_jsonl
from support.news import made_up

RECIPE = """
format = 1
kind = "writer"
model = {{ base = "{base}", max_tokens = 80 }}
data = {{ validation_rows = 10 }}
adapter = {{ rank = 16, epochs = 12, batch_size = 8, learning_rate = 0.01 }}
chooser = {{ members = 1, epochs = 10, batch_size = 8 }}
"""


def costs(count, seed):
    """Every headline is on the cost, wherever that stands in its article."""
    costs = [(row["news"], 200 + 100 * (i % 3)) for i, row in enumerate(made_up(count, seed))]
    return [
        {"news": re.sub(r"\$\d+", f"${cost}", news), "headline": f"Repairs Cost ${cost}K"}
        for news, cost in costs
    ]


def test_distill_build_and_train_make_a_writer_that_learns_the_figure(numhg, tiny_t5, tmp_path, monkeypatch):
    write_jsonl(tmp_path / "train.jsonl", costs(70, 0))
    (tmp_path / "tiny.toml").write_text(RECIPE.format(base=tiny_t5))
    assert numhg("distill", "train.jsonl", "-o", "steps.jsonl").status == 0
    assert numhg("build", "steps.jsonl", "-o", "set.jsonl").status == 0

    with monkeypatch.context() as interrupted, pytest.raises(ZeroDivisionError):
        interrupted.setattr("numhg.writer.train.run.train_choosers", lambda *_: 1 / 0)
        numhg("train", "tiny.toml", "--data", "set.jsonl")
    monkeypatch.setattr("numhg.writer.train.run.train_adapter", None)  # the finished adapter is kept
    assert numhg("train", "tiny.toml", "--data", "set.jsonl").status == 0
    folder = tmp_path / "runs/tiny"
    assert {path.name for path in folder.iterdir()} == {"run.json", "writer.json", "writer.safetensors"}
    assert json.loads((folder / "run.json").read_text())["results"]["chooser_accuracy"] >= 0.9
    assert "already holds" in numhg("train", "tiny.toml", "--data", "set.jsonl").err

    write_jsonl(tmp_path / "new.jsonl", costs(8, 1))
    numhg("write", "new.jsonl", "--model", folder, "--alternatives", 0, "-o", "out.jsonl")
    rows = read_jsonl(tmp_path / "out.jsonl")
    right = [
        re.findall(r"\d+", r.get("headline", "")) == re.findall(r"\d+", r["input_headline"]) for r in rows
    ]
    assert sum(right) >= 6


def test_a_later_stage_keeps_the_choosers_unless_its_encoder_changes(numhg, tiny_t5, tmp_path):
    rows = costs(40, 0)
    write_jsonl(tmp_path / "train.jsonl", rows)
    written = [
        {
            "news": row["news"],
            "pairs": [{"right": row["headline"].split()[-1] + " Cost", "wrong": row["headline"]}],
        }
        for row in rows
    ]
    write_jsonl(tmp_path / "written.jsonl", written)
    first = RECIPE.format(base=tiny_t5).replace("epochs = 12", "epochs = 1")
    (tmp_path / "one.toml").write_text(first)
    (tmp_path / "two.toml").write_text(
        first.replace("10 }", '10, pairs = ["written.jsonl"] }').replace(
            "rank =", "preference = 1, start_share = 0.5, rank ="
        )
    )
    assert numhg("train", "one.toml", "--data", "train.jsonl", "-o", "one").status == 0
    assert numhg("train", "two.toml", "--data", "train.jsonl", "--model", "one", "-o", "two").status == 0
    settings = [json.loads((tmp_path / name / "writer.json").read_text()) for name in ("one", "two")]
    assert [(s["format"], s["choosers"]) for s in settings] == [(1, 1), (2, 1)]
    one, two = (load_file(tmp_path / name / "writer.safetensors") for name in ("one", "two"))
    changed = {name.partition(".")[0] for name in one if (one[name] != two[name]).any()}
    assert one.keys() == two.keys() and "up" in changed and "chooser" not in changed

    (tmp_path / "three.toml").write_text(first.replace("rank =", "encoder_layers = 1, rank ="))
    assert numhg("train", "three.toml", "--data", "train.jsonl", "--model", "two", "-o", "three").status == 0
    assert json.loads((tmp_path / "three/writer.json").read_text())["format"] == 2
    three = load_file(tmp_path / "three/writer.safetensors")
    added = three.keys() - two.keys()
    assert added and all(".encoder." in name and three[name].any() for name in added)
    assert any((three[name] != two[name]).any() for name in two if name.startswith("chooser."))
    refused = numhg("train", "one.toml", "--data", "train.jsonl", "--model", "three", "-o", "four")
    assert "on other layers" in refused.err
