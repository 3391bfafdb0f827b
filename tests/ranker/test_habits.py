import pytest

from numhg.quantities import read_article, read_blank
from numhg.ranker.habits import as_editors_write
from numhg.ranker.question import Question


def totals(news, headline, judged, screened=None):
    """Each answer's chance, where the networks gave those of `judged` and `screened`."""
    question = Question.of(read_article(news), read_blank(headline))
    keys = [option.key for option in question.options]
    rows = [[given.get(key, 0) / keys.count(key) for key in keys] for given in (judged, screened or judged)]
    return question.by_answer(as_editors_write(question, *rows))


@pytest.mark.parametrize(
    ("headline", "answer"),
    [
        ("Barn Sells for $____M", "47"),
        ("Barn sells at auction for $____ million", "46.8"),
        ("BARN SELLS FOR ____ MLN DLRS", "46.8"),
        ("Barn fetches more than $____ million", "46"),
        ("Barn fetches nearly $____ million", "47"),
    ],
)
def test_the_form_follows_the_headlines_style_and_bound(headline, answer):
    found = totals("It sold for $46.8 million.", headline, {"46.8": 0.45, "47": 0.3, "46": 0.25})
    assert max(found, key=found.get) == answer


def test_a_figure_keeps_its_chance_whatever_its_form():
    judged, screened = {"46.8": 0.5, "47": 0.2, "9": 0.3}, {"46.8": 0.01, "47": 0.09, "9": 0.9}
    found = totals("It sold for $46.8 million. Fees were $9 million.", "It fetches $____m", judged, screened)
    assert found["9"] == pytest.approx(0.3) and found["47"] > found["46.8"]


@pytest.mark.parametrize(("when", "answer"), [("last year", "2020"), ("again", "2021")])
def test_the_year_before_gains_where_the_article_speaks_of_it(when, answer):
    found = totals(f"(Feb 2, 2021) Rents rose {when}.", "Rents Rose in ____", {"2021": 0.7, "2020": 0.3})
    assert max(found, key=found.get) == answer
