"""What users stored with a released version still opens. The files in format-1/ are as 601c45f wrote them.

Its models stand on the tiny bases of support/tiny.py, in folders named roberta, t5 and student.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from numhg.llm.language_model import read_prompt_form
from numhg.paper.recipe import read_recipe
from numhg.ranker.train.recipe import RankerRecipe
from numhg.training.recipe import read_table, validated
from numhg.training.runs import Run
from numhg.writer import WRITER
from numhg.writer.train.recipe import WriterRecipe
from support import read_jsonl, write_jsonl
from support.news import made_up

STORED = Path(__file__).parent / "format-1"


def test_steps_build_a_training_set(numhg):
    assert numhg("build", STORED / "steps.jsonl", "-o", "set.jsonl").status == 0
    for built, row in zip(read_jsonl(Path("set.jsonl")), read_jsonl(STORED / "steps.jsonl"), strict=True):
        assert all(step in built["completion"][0]["content"] for step in row["steps"])


@pytest.mark.parametrize(("name", "form"), [("ranker.toml", RankerRecipe), ("writer.toml", WriterRecipe)])
def test_a_built_in_kind_of_recipe_keeps_every_key(name, form):
    table = read_table(STORED / name)
    assert validated(form, table, STORED / name).model_dump(exclude_unset=True) == table


def test_a_prompt_form_keeps_every_key():
    stored = json.loads((STORED / "student/numhg.json").read_text())
    assert stored.items() <= read_prompt_form(str(STORED / "student"), hub=False).model_dump().items()


def test_a_finished_run_is_known_as_its_recipes_own(tmp_path):
    write_jsonl(tmp_path / "train.jsonl", made_up(24))
    recipe = read_recipe(STORED / "sft.toml")
    recipe = recipe.model_copy(update={"data": recipe.data.model_copy(update={"layout": "answer"})})
    found = Run.planned(recipe.for_training(), tmp_path / "train.jsonl").found_in(STORED / "student")
    assert found.results == json.loads((STORED / "student/run.json").read_text())["results"]


def test_an_experiment_goes_on_in_its_folder(numhg, tiny_model, tmp_path):
    shutil.copytree(STORED / "experiment", tmp_path / "out")
    shutil.copytree(tiny_model(), tmp_path / "student")
    write_jsonl(tmp_path / "train.jsonl", made_up(24))
    write_jsonl(tmp_path / "test.jsonl", made_up(3, seed=1))
    assert numhg("run", STORED / "sft.toml", "--data", tmp_path, "-o", "out").status == 0
    old, new = (
        json.loads((f / "results.json").read_text()) for f in (STORED / "experiment", tmp_path / "out")
    )
    assert (new["recipe"], new["data"]) == (old["recipe"], old["data"])
    assert old["results"][0].keys() <= new["results"][0].keys()


def test_a_ranker_gives_the_answers_that_it_learned(numhg, tiny_roberta, tmp_path):
    shutil.copytree(tiny_roberta, tmp_path / "roberta")
    write_jsonl(tmp_path / "in.jsonl", made_up(9))
    assert numhg("fill", "in.jsonl", "--model", STORED / "ranker", "-o", "out.txt").status == 0
    assert (tmp_path / "out.txt").read_text().split() == [row["ans"] for row in made_up(9)]


def test_a_writer_loads_with_its_adapter_and_choosers(tiny_t5, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_t5, tmp_path / "t5")
    writer = WRITER.load(STORED / "writer")
    assert (len(writer.choosers), writer.encoder(np.array([5, 1]))[0].shape) == (1, (2, 48))
