import pytest

from numhg.derive.figures import named, newsworthy
from numhg.quantities import read_article

LEAD = "The council voted to rename the library."


@pytest.mark.parametrize(
    ("news", "values"),
    [
        (f"{LEAD} Copyright 2020-2024 The Gazette.", []),
        (f"{LEAD}\n\n2024 The Gazette. All rights reserved.", []),
        (f"{LEAD} Call 555-0134.", []),
        ("Updated figures show 300 people died in the floods.", [300]),
        ("The mill will cut 500-1000 jobs.", [500, 1000]),
    ],
)
def test_a_notice_or_a_telephone_number_is_no_news(news, values):
    assert [q.value for q in newsworthy(read_article(news))] == values


def test_a_pair_is_in_a_headline_in_words_too():
    figure = named("1 in 5", read_article("One in five nurses plans to quit."))[0]
    headlines = ("One in Five Nurses to Quit", "1 in 5 Nurses to Quit", "1 in 6 Nurses to Quit")
    assert list(map(figure.is_in, headlines)) == [True, True, False]
