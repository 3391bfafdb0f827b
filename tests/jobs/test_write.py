"""The built-in writer. What it says is the model's; what must hold of it is tested here."""

import re
from dataclasses import FrozenInstanceError

import pytest

import numhg
from support.news import CRASH, FUND


def every_headline(result):
    return [result.headline, *(other.headline for other in result.alternatives)]


def test_every_headline_passes_the_check_and_the_best_has_its_reasoning():
    result = numhg.write(FUND["news"], alternatives=3)
    assert "$184K" in result.headline and result.note is None
    assert 1 < len(set(every_headline(result))) == len(every_headline(result)) <= 4
    assert all(numhg.check(FUND["news"], headline).ok for headline in every_headline(result))
    assert result.numbers == numhg.check(FUND["news"], result.headline).numbers
    assert "Paraphrase 184,000 in thousands" in result.steps[2]
    with pytest.raises(FrozenInstanceError):
        result.headline = ""


@pytest.mark.parametrize(
    ("row", "number", "numeral"), [(FUND, "five", "5"), (CRASH, 23, "23"), (CRASH, "13", "13")]
)
def test_it_builds_on_the_editors_number(row, number, numeral):
    headlines = every_headline(numhg.write(row["news"], number=number))
    assert all(re.findall(r"\d+", headline) == [numeral] for headline in headlines)


def test_the_editors_number_may_stand_far_down():
    news = CRASH["news"] + " Officials would not say more." * 120 + " The bus firm was fined $450,000."
    start = news.index("450,000")
    assert "450" in numhg.write(news, number=numhg.Span(start, start + 7, "450,000"), alternatives=0).headline


def test_an_article_with_no_number_still_gets_a_headline():
    result = numhg.write("The mayor of Valdora resigned on Monday after a dispute over the harbor budget.")
    assert "mayor" in result.headline.lower() and not result.numbers and "no number" in result.note


def test_headlines_keep_to_the_length():
    assert max(map(len, every_headline(numhg.write(FUND["news"], max_chars=32)))) <= 32


def test_many_keep_their_order_and_a_bad_one_gives_its_error():
    first, bad, wordless, last = numhg.Writer(alternatives=0).write_many(
        [FUND["news"], " ", "12 34", (CRASH["news"], "2024-03-03")]
    )
    assert first.headline == numhg.write(FUND["news"]).headline and not first.alternatives
    assert isinstance(bad, numhg.InputError) and isinstance(wordless, numhg.InputError)
    assert "Bus" in last.headline


@pytest.mark.parametrize(
    "options", [{"alternatives": 11}, {"max_chars": 5}, {"number": "many"}, {"samples": 2}, {"case": "upper"}]
)
def test_bad_options_are_refused_before_any_model_loads(options):
    with pytest.raises(numhg.InputError):
        numhg.Writer(**options)


def test_a_name_keeps_its_accents_and_a_float_names_a_figure():
    result = numhg.write(
        "A fire in São Paulo killed 3 people on Sunday, officials in São Paulo said.", number=3.0
    )
    assert "São Paulo" in result.headline


def test_a_chosen_figure_is_not_put_in_the_place_of_the_main_one():
    news = f"{FUND['news']} Replacing it could cost $1.2 million."
    assert "Rais" not in numhg.write(news, number="$1.2M").headline
