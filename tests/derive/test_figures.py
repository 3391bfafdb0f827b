import pytest

from numhg import InputError, Span
from numhg.derive.figures import figures_of, named, newsworthy
from numhg.quantities import read_article
from support.news import CRASH, FUND


@pytest.mark.parametrize(
    ("news", "forms"),
    [
        ("It raised $184,000.", {"$184,000", "$184K", "$180K"}),
        ("Some 2.46 million voted.", {"2.46M", "2.5M"}),
        ("It was her third title.", {"3rd"}),
        ("Half of them left.", {"50%"}),
        ("It opened in 1987.", {"1987", "'87"}),
        ("The F-35 flew.", {"F-35"}),
        ("They paid £980,000.", {"£980K", "£1M"}),
        ("It was fined ¥500 million.", {"500M yen"}),
    ],
)
def test_a_number_is_offered_in_the_forms_that_headlines_use(news, forms):
    article = read_article(news)
    assert forms <= {figure.text for figure in figures_of(article, article.quantities)}


@pytest.mark.parametrize(
    ("row", "number", "text"),
    [
        (FUND, "184", "$184K"),
        (FUND, "$184k", "$184K"),
        (FUND, "184000", "$184,000"),
        (FUND, "five", "5"),
        (CRASH, "13", "13"),
        ({"news": "It hit -40 degrees in Fargo."}, "-40", "-40"),
    ],
)
def test_an_editors_number_is_found_or_worked_out(row, number, text):
    assert named(number, read_article(row["news"]))[0].text == text


@pytest.mark.parametrize(
    "number",
    ["$184M", "£184K", "62%", "900", "-5", Span(-5, 999, "x"), "soon", "5 and 62", "", Span(0, 4, "(Mar")],
)
def test_a_number_that_the_article_does_not_give_is_refused(number):
    with pytest.raises(InputError):
        named(number, read_article(FUND["news"]))


@pytest.mark.parametrize(
    ("news", "number", "has_it", "lacks_it"),
    [
        ("It costs $5 million.", "$5M", "A $5 Million Bill", "A 5M Bill"),
        ("It fell 2.5%.", "2.5%", "Dow Down 2.5 Percent", "Dow Down 2.5"),
        ("It met on May 3.", "3", "Council Met May 3", "Council Meets 3 Times"),
        ("It raised $184,000.", "$180K", "$184K Raised", "$184 Raised"),
    ],
)
def test_a_headline_has_a_figure_only_in_its_kind_and_scale(news, number, has_it, lacks_it):
    figure = named(number, read_article(news))[0]
    assert figure.is_in(has_it) and not figure.is_in(lacks_it)


def test_dates_telephones_and_idioms_are_no_reason_for_a_number():
    assert not newsworthy(read_article("The first lady came on May 3 at 10:30 am. Call 555-1234 for a tour."))
