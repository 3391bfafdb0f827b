import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from numhg.dataset.example import Example
from numhg.nn import IMPOSSIBLE
from numhg.ranker.train.lessons import Lesson, loss
from numhg.ranker.train.recipe import RankerData
from numhg.ranker.train.rows import prepare_rows
from numhg.ranker.train.targets import LABELLED, RIGHT, WRONG, GradedQuestion
from support import read_jsonl, write_jsonl
from support.news import made_up

RELEASED = Path(__file__).parents[2] / "released/format-1/ranker"
RECIPE = """
format = 1
kind = "ranker"
data = {{ train = ["train.jsonl"] }}
screen = {{ folds = 2, epochs = 20, min_label_rows = 3, sure = 1.0 }}
judge = {{ base = "{base}", max_tokens = 64, narrow_at = 1, adapt_from = 1, rank = 2, evaluations = 2 }}
"""


def interrupt(*_):
    raise KeyboardInterrupt


def test_a_trained_ranker_fills_rows_that_it_has_not_seen(numhg, tiny_roberta, tmp_path, monkeypatch):
    write_jsonl(tmp_path / "train.jsonl", made_up(150))
    (tmp_path / "tiny.toml").write_text(RECIPE.format(base=tiny_roberta))
    with monkeypatch.context() as patch:
        patch.setattr("numhg.training.fitting.CHECKPOINT_SECONDS", 0)
        patch.setattr("numhg.ranker.train.keeper.save", interrupt)
        assert numhg("train", "tiny.toml", "--data", tmp_path).status == 130
    trained = numhg("train", "tiny.toml", "--data", tmp_path)
    assert (trained.status, trained.out) == (0, "") and "going on from checkpoint-" in trained.err
    assert len(json.loads((tmp_path / "runs/tiny/training.json").read_text())["validation"]) == 2

    write_jsonl(tmp_path / "new.jsonl", made_up(30, seed=1))
    assert numhg("fill", "new.jsonl", "--model", "runs/tiny", "-o", "out.jsonl").status == 0
    assert sum(row["ans"] == row["input_ans"] for row in read_jsonl(tmp_path / "out.jsonl")) >= 27

    again = numhg("train", "tiny.toml", "--data", tmp_path)
    assert again.status == 2 and "already holds" in again.err


def test_a_judge_starts_from_a_ranker_of_the_first_format(numhg, tiny_roberta, tmp_path):
    shutil.copytree(tiny_roberta, tmp_path / "roberta")
    write_jsonl(tmp_path / "train.jsonl", made_up(20))
    recipe = RECIPE.format(base="roberta").replace("epochs = 20", "epochs = 1")
    recipe = recipe.replace(
        "rank = 2", f"rank = 2, learning_rate = 0.01, start_share = 1.0, start_from = '{RELEASED}'"
    )
    (tmp_path / "on.toml").write_text(recipe)
    assert numhg("train", "on.toml", "--data", tmp_path).status == 0
    old, new = (load_file(folder / "ranker.safetensors") for folder in (RELEASED, tmp_path / "runs/on"))
    assert old["up.1.widen"].any() and old["up.1.widen"].allclose(new["up.1.widen"], atol=1e-6)

    (tmp_path / "other.toml").write_text(recipe.replace("rank = 2", "rank = 4"))
    refused = numhg("train", "other.toml", "--data", tmp_path)
    assert refused.status == 2 and "its base, adapt_from and rank" in refused.err


def test_a_judge_that_imitates_another_keeps_its_screens(numhg, tiny_roberta, tmp_path):
    shutil.copytree(tiny_roberta, tmp_path / "roberta")
    recipe = RECIPE.format(base="roberta").replace("narrow_at = 1", "narrow_at = 0")
    imitating = recipe.replace("rank = 2", "rank = 2, imitation = 1.0")
    (tmp_path / "alone.toml").write_text(imitating)
    (tmp_path / "on.toml").write_text(imitating.replace("rank = 2", f"rank = 2, start_from = '{RELEASED}'"))
    write_jsonl(tmp_path / "train.jsonl", made_up(20))
    refused = numhg("train", "alone.toml", "--data", tmp_path)
    assert refused.status == 2 and "imitation needs start_from" in refused.err

    assert numhg("train", "on.toml", "--data", tmp_path).status == 0
    old, new = (load_file(folder / "ranker.safetensors") for folder in (RELEASED, tmp_path / "runs/on"))
    assert all(old[name].float().equal(new[name].float()) for name in old if ".option." in name)
    assert not old["up.1.widen"].equal(new["up.1.widen"])
    assert numhg("fill", "train.jsonl", "--model", "runs/on", "-o", "out.jsonl").status == 0


def test_imitation_counts_only_the_options_that_both_judges_saw():
    shown = torch.tensor([[2.0, 0.0, IMPOSSIBLE]])

    def lost(*scores):
        lesson = Lesson(None, torch.tensor([WRONG, LABELLED, WRONG]), 1.0, torch.stack([shown[0]] * 2, 1))
        return float(loss(lambda _: (torch.tensor([scores]), shown.clamp(min=-9)), 1.0, [lesson]))

    assert lost(5.0, 3.0, 9.0) == pytest.approx(0, abs=1e-5) and lost(0.0, 2.0, 0.0) > 1


def test_no_validation_article_is_trained_on(tmp_path):
    rows = made_up(20)
    write_jsonl(tmp_path / "train.jsonl", rows)
    write_jsonl(tmp_path / "val.jsonl", rows[:5])
    graded = prepare_rows(RankerData(train=["train.jsonl"], validation=["val.jsonl"]), tmp_path, 0)
    assert not {item.question.article.text for item in graded.train} & {row["news"] for row in rows[:5]}


def test_the_labelled_route_outranks_an_accident_of_arithmetic():
    item = GradedQuestion.of(Example("It killed 12, hurt 30 and trapped 18.", "____ Dead", "12", "Copy(12)"))
    options = zip(item.question.options, item.grades.tolist(), strict=True)
    grades = {str(option.derivation.calculation): grade for option, grade in options if option.derivation}
    assert (grades["Copy(12)"], grades["Subtract(30, 18)"]) == (LABELLED, RIGHT)
