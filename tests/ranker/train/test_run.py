import json

from numhg.dataset.example import Example
from numhg.ranker.train.recipe import RankerData
from numhg.ranker.train.rows import prepare_rows
from numhg.ranker.train.targets import LABELLED, RIGHT, GradedQuestion
from support import read_jsonl, write_jsonl
from support.news import made_up

RECIPE = """
format = 1
kind = "ranker"
data = {{ train = ["train.jsonl"] }}
screen = {{ folds = 2, epochs = 20, min_label_rows = 3, sure = 1.0 }}
judge = {{ base = "{base}", max_tokens = 64, narrow_at = 1, adapt_from = 1, rank = 2, evaluations = 2 }}
"""


def test_a_trained_ranker_fills_rows_that_it_has_not_seen(numhg, tiny_roberta, tmp_path):
    write_jsonl(tmp_path / "train.jsonl", made_up(150))
    (tmp_path / "tiny.toml").write_text(RECIPE.format(base=tiny_roberta))
    trained = numhg("train", "tiny.toml", "--data", tmp_path)
    assert (trained.status, trained.out) == (0, "")
    assert len(json.loads((tmp_path / "runs/tiny/training.json").read_text())["validation"]) == 2

    write_jsonl(tmp_path / "new.jsonl", made_up(30, seed=1))
    assert numhg("fill", "new.jsonl", "--model", "runs/tiny", "-o", "out.jsonl").status == 0
    assert sum(row["ans"] == row["input_ans"] for row in read_jsonl(tmp_path / "out.jsonl")) >= 27

    again = numhg("train", "tiny.toml", "--data", tmp_path)
    assert again.status == 2 and "already holds" in again.err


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
