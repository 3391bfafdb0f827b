from dataclasses import replace

import pytest

from numhg.derive.figures import named, newsworthy, worked_out
from numhg.quantities import read_article
from numhg.writer.opening import Opening
from numhg.writer.order import Order

NEWS = "A Boeing 737 crashed in the United States. It killed 12 people and hurt 30. The jet was 9 years old."


def order(number):
    article = read_article(NEWS)
    opening = Opening((), NEWS, [0], [len(NEWS)])
    return Order(article, opening, named(number, article)[0] if number else None, 4, 40)


@pytest.mark.parametrize(
    ("draft", "number", "allowed"),
    [
        ("Boeing 737 crash kills 12", "12", True),
        ("US crash kills 12, hurts 30", "12", True),
        ("Boeing 737 crash kills 12, hurts 30", "12", False),
        ("9-year-old jet kills 12", "12", False),
        ("Airbus crash kills 12", "12", False),
        ("jet crash hurts 30", "12", False),
        ("'terrible crash kills 12", "12", False),
        ("pilot's crash kills 12", "12", True),
        ("jet crash kills 12", None, False),
        ("Boeing jet crashes", None, True),
    ],
)
def test_a_finished_draft_has_its_figure_and_only_what_may_stand_beside_it(draft, number, allowed):
    assert order(number).allows(draft, True) is allowed


@pytest.mark.parametrize(
    ("draft", "allowed"),
    [
        ("Boeing 7", True),
        ("Boeing 7 ", False),
        ("crash kills 1", True),
        ("Air", True),
        ("Airbus crash", False),
    ],
)
def test_an_unfinished_draft_may_still_come_right(draft, allowed):
    assert order("12").allows(draft, False) is allowed


@pytest.mark.parametrize(
    ("news", "figures"),
    [
        ("Profit fell to $612 million from $680 million.", ["10%"]),
        ("Profit fell 10% to $612 million from $680 million.", []),
        ("The firm will cut 120 jobs in Leeds and 45 in Hull.", ["165"]),
        ("The firm has 120 staff. It owns 45 vans.", []),
    ],
)
def test_a_figure_is_worked_out_only_where_the_wording_invites_it(news, figures):
    article = read_article(news)
    assert [figure.text for figure in worked_out(article, article.quantities[0])] == figures


@pytest.mark.parametrize(
    ("news", "number", "calculation"),
    [
        ("The Gulls won 104-97.", "104-97", "Copy(104)"),
        ("About 1 in 5 pupils vapes.", "1 in 5", "Copy(1)"),
        (
            "Profit fell to $360 million from $450 million. It will spend $80-95 million.",
            "$90M",
            "Subtract(450, 360)",
        ),
    ],
)
def test_the_editors_number_may_be_a_pair_and_is_no_loose_rounding(news, number, calculation):
    figure = named(number, read_article(news))[0]
    assert (figure.text, str(figure.derivation.calculation)) == (number, calculation)
    assert figure.is_in(f"It Is {number}") and not figure.is_in("It Is 104-90, or 1 in 4")


def test_a_copyright_year_and_a_telephone_number_are_no_news():
    assert not newsworthy(read_article("The library will reopen. Call 555-0142. Copyright 2024 The Courier."))


def test_the_main_figure_takes_only_a_numeral_that_is_joined_to_it():
    alone = replace(order("12"), alone=True)
    assert alone.allows("Boeing 737 crash kills 12", True) and not alone.allows(
        "crash kills 12, hurts 30", True
    )
