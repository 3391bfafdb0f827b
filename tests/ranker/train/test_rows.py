import random

from numhg.dataset.example import Example
from numhg.ranker.train import restyle
from numhg.ranker.train.recipe import RankerData
from numhg.ranker.train.reports import report
from numhg.ranker.train.rows import prepare_rows
from numhg.ranker.train.targets import LABELLED, GradedQuestion
from support import write_jsonl
from support.news import made_up


def labelled(item):
    options = zip(item.question.options, item.grades.tolist(), strict=True)
    return [str(o.derivation.calculation) for o, grade in options if grade == LABELLED and o.derivation]


def test_each_number_of_a_whole_headline_is_a_row_if_the_article_bears_it_out(tmp_path):
    news = "Rents rose from $400 to $500 in 12 towns, and 5 landlords were fined."
    headlines = ["Rents Up 25% in 12 Towns", "7 Ways to Pay Less Rent", "Rents Rise"]
    write_jsonl(tmp_path / "train.jsonl", made_up(10))
    write_jsonl(tmp_path / "more.jsonl", [{"news": news, "headline": headline} for headline in headlines])
    data = RankerData(train=["train.jsonl"], headlines=["more.jsonl", "absent.jsonl"], arithmetic=0, decoy=0)
    rows = [item for item in prepare_rows(data, tmp_path, 0).train if item.question.article.text == news]
    assert {item.question.blank.masked: labelled(item) for item in rows} == {
        "Rents Up ____% in 12 Towns": ["Change(400, 500)"],
        "Rents Up 25% in ____ Towns": ["Copy(12)"],
    }


def test_most_made_up_reports_can_be_answered_and_many_need_arithmetic():
    rng = random.Random(0)
    routes = [labelled(item)[0] for _ in range(200) if (item := GradedQuestion.of(report(rng))).is_borne_out]
    assert len(routes) > 175
    assert all(any(name in route for route in routes) for name in ("Change", "Share", "Ratio", "Add", "Copy"))


def test_a_decoy_sum_is_on_offer_and_is_not_the_answer():
    example = Example("A flood killed 14 people on Friday.", "____ Dead in Flood", "14", "Copy(14)")
    item = GradedQuestion.of(restyle.with_decoy(example, random.Random(0)))
    assert labelled(item) == ["Copy(14)"] and any(option.is_worked_out for option in item.question.options)


def test_a_stated_percentage_is_rewritten_as_its_two_amounts():
    example = Example("Sales fell 20 percent in May.", "Sales Fall ____%", "20", "Copy(20)")
    item = GradedQuestion.of(restyle.with_arithmetic(example, random.Random(0)))
    assert "percent" not in item.question.article.text and "Change" in labelled(item)[0]
