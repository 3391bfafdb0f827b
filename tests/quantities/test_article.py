from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numhg import InputError
from numhg.quantities import read_article, read_blank
from numhg.quantities.dates import read_publication_date


@pytest.mark.parametrize(
    "dateline",
    [
        "(Apr 18, 2016 1:02 PM CDT) ",
        "Monday, April 18, 2016\n",
        "18 April 2016 - ",
        "Published: 2016-04-18\n",
    ],
)
def test_a_dateline_gives_the_date_and_no_numbers(dateline):
    article = read_article(dateline + "Seven died.")
    assert article.published == date(2016, 4, 18)
    assert [q.value for q in article.quantities] == [7]


def test_a_date_that_opens_a_sentence_is_no_dateline():
    assert read_article("April 18, 1906 was the day of the quake.").published is None


def test_sentences_survive_abbreviations_and_wrapped_lines():
    article = read_article("Dr. Oyelaran saw 3 cases in\nthe U.S. on Friday. None died.\nMore soon")
    assert [s.text[:4] for s in article.sentences] == ["Dr. ", "None", "More"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n", "empty"), ("a" * 100_001, "100,000"), ("7, " * 5001, "5,000"), (7, "not text")],
)
def test_unusable_articles_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_article(text)


@pytest.mark.parametrize("text", ["2021-03-25", "25/03/2021", "March 25, 2021", "2021-03-25 08:00:00"])
def test_publication_dates(text):
    assert read_publication_date(text) == date(2021, 3, 25)


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(InputError, match="day or month first"):
        read_publication_date("03/04/2021")


@pytest.mark.parametrize("mark", ["_", "__", "________", "[MASK]", "[mask]"])
def test_ways_to_write_a_blank(mark):
    assert read_blank(f"@city_hall: Fire Kills {mark}").masked == "@city_hall: Fire Kills ____"


@pytest.mark.parametrize(
    ("headline", "scale", "currency"),
    [
        ("$____K Raised", 1000, "USD"),
        ("____,000 Flee", 1000, ""),
        ("£____bn cut", 10**9, "GBP"),
        ("____ Kids", 1, ""),
        ("Repair to Cost $____ to $9M", 10**6, "USD"),
        ("Sales Rose in ____ to $9M", 1, ""),
        ("Rolls Fall by ____ to 9M", 1, ""),
        ("City Has ____ to 90,000 Cats", 1, ""),
    ],
)
def test_the_shape_of_a_blank(headline, scale, currency):
    assert (read_blank(headline).scale, read_blank(headline).currency) == (scale, currency)


@pytest.mark.parametrize(
    ("headline", "cause"),
    [("Fire", "no blank"), ("__ of __", "2 blanks"), ("", "empty"), ("__" + "a" * 500, "500")],
)
def test_unusable_headlines_are_refused(headline, cause):
    with pytest.raises(InputError, match=cause):
        read_blank(headline)


def test_markup_left_in_an_article_hides_no_number_and_adds_none():
    news = (
        '<p>(May 2, 2021 9:00 AM) It&#8217;s cost <b>&pound;5&nbsp;million</b>.</p><h2><img width="600"></h2>'
        "<p>See https://news.example/2019/77 for **12** more, or 2&frac12;.</p>"
    )
    article = read_article(news)
    assert article.published == date(2021, 5, 2)
    found = [(article.source.as_given(q.span).text, q.value, q.currency) for q in article.quantities]
    assert found == [("5&nbsp;million", 5_000_000, "GBP"), ("12", 12, ""), ("2&frac12;", 2.5, "")]
    assert [s.text[:4] for s in article.sentences] == ["It’s", "See "]


@given(
    st.lists(st.sampled_from(["<p>", "</b>", "&nbsp;", "&#49;", "&zz;", "**", "5", " ", "million", "A. "]))
)
def test_spans_are_in_the_text_as_given_whatever_its_markup(pieces):
    news = "x " + "".join(pieces)
    article = read_article(news)
    for span in (*article.sentences, *(q.span for q in article.quantities)):
        given = article.source.as_given(span)
        assert news[given.start : given.end] == given.text != ""
        assert span.text in article.source.as_read(given).text
