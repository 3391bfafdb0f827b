from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numhg.derive import enumerate_derivations, execute, explain, parse, resolve
from numhg.quantities import read_article, read_blank
from support.news import CRASH

DATED = "(Jun 9, 2021 4:05 PM CDT) "


def resolved(calculation, news, headline):
    return resolve(parse(calculation, news), read_article(news), read_blank(headline))


def answers(news, headline, published=None):
    return {d.answer for d in enumerate_derivations(read_article(news, published), read_blank(headline))}


@pytest.mark.parametrize(
    ("calculation", "news", "headline", "answer", "evidence"),
    [
        ("Copy(3)", "Police held three men.", "____ Held", "3", ["three"]),
        ("Copy(0.4)", "It cost £0.4bn.", "Cost hits £____m", "400", ["0.4bn"]),
        ("Copy(40,000)", "Some 40,000 fled.", "____,000 Flee", "40", ["40,000"]),
        ("Trans(a quarter)", "A quarter of us snore.", "____% Snore", "25", ["A quarter"]),
        ("Copy(9/11)", "A 9/11 memorial opened.", "____ Memorial Opens", "9/11", ["9/11"]),
        ("Copy(2)", "The band U2 is back.", "U____ Returns", "2", ["2"]),
        ("Subtract(2009,2000)", "It began in 2009.", "Class of '____", "09", ["2009"]),
        ("Subtract(2021,1990)", DATED + "He left in 1990.", "Back After ____ Years", "31", ["2021", "1990"]),
        ("Add(Span(a tourist),4)", "It hurt a tourist and 4 guides.", "____ Hurt", "5", ["a tourist", "4"]),
    ],
)
def test_operands_are_found_and_restated(calculation, news, headline, answer, evidence):
    derivation = resolved(calculation, news, headline)
    assert (derivation.answer, [span.text for span in derivation.evidence]) == (answer, evidence)
    assert derivation.verified


def test_an_operand_that_the_article_lacks_is_not_verified():
    derivation = resolved("Add(11,5)", CRASH["news"], "Crash Kills ____")
    assert (derivation.answer, derivation.missing, derivation.verified) == ("16", ("5",), False)


def test_the_dateline_supports_no_number():
    assert not resolved("Copy(9)", DATED + "A fire broke out.", "____ Dead").verified
    assert not answers(DATED + "A fire broke out.", "____ Dead") & {"9", "4", "5", "05"}


@pytest.mark.parametrize(
    ("news", "headline", "answer"),
    [
        ("It sold for $7.25 million.", "Sold for $____M", "7"),
        ("It sold for $7.25 million.", "Sold for $____M", "7.3"),
        ("She was lost for 72 hours.", "Found After ____ Days", "3"),
        ("Five died, including the gunman.", "Gunman Kills ____", "4"),
        ("One in five adults agreed.", "____% Agree", "20"),
        ("Only 25% of adults agreed.", "1 in ____ Agree", "4"),
        ("The fare rose from $40 to $50.", "Fare Up ____%", "25"),
        ("It hit Ohio, Iowa, and Utah.", "Storm Hits ____ States", "3"),
        ("The wreck dates from 1944.", "Wreck From '____ Found", "44"),
        (DATED + "He vanished on May 30.", "Missing for ____ Days", "10"),
        (DATED + "It opens on June 18.", "Pool Opens in ____ Days", "9"),
        (DATED + "She leaves in August.", "Mayor to Leave in ____ Months", "2"),
        (DATED + "It is the flood's 30th anniversary.", "Town Recalls ____ Flood", "1991"),
        (DATED + "It shut in 1970, and burned six years later.", "Mill Burned in ____", "1976"),
        ("It took an hour and a half.", "Done in ____ Minutes", "90"),
        ("A ticket costs $8.00.", "The $____ Ticket", "8"),
        ("Two nurses sued. They will get $3 million apiece.", "Nurses Win $____M", "6"),
        ("It has 4,000 wells. Some 60% of them are dry.", "____ Wells Dry", "2,400"),
        ("The song went to the top of the chart.", "Song Hits No. ____", "1"),
    ],
)
def test_the_answer_is_among_the_derivations(news, headline, answer):
    assert answer in answers(news, headline)


def test_a_given_date_is_an_operand():
    assert "34" in answers("It was lost in 1990.", "Found After ____ Years", date(2024, 5, 1))


def test_a_date_lies_ahead_only_where_the_headline_looks_ahead():
    assert "9" not in answers(DATED + "It shut on June 18.", "Pool Shut for ____ Days")
    assert answers("It opens on June 18.", "Pool Opens in ____ Days", date.max)


def test_unlike_numbers_are_neither_offered_nor_joined():
    assert answers("It cost €30, up 12%.", "Costs $____") == set()
    assert "42" not in answers("They walked 30 miles with 12 dogs.", "____ Dogs Walk")


def test_the_list_grows_in_step_with_the_article():
    def count(numbers):
        news = " ".join(f"Ward {'ABC'[n % 3]} had {n + 200} cases." for n in range(numbers))
        return len(enumerate_derivations(read_article(news), read_blank("____ Cases")))

    assert count(500) < 11 * count(50)


def test_the_steps_quote_read_and_calculate():
    article, blank = read_article(CRASH["news"]), read_blank(CRASH["masked headline"])
    first, second, third = explain(resolve(parse(CRASH["calculation"]), article, blank), article, blank)
    assert "killing 11 passengers" in first and "hospitals" not in first
    assert '"two" is 2' in second
    assert "11 + 2 = 13" in third


PHRASES = [
    *"12 people|three dogs|$4.75 million|£0.9bn|$20-35 million|48 000 votes|a quarter of them|17%".split("|"),
    *"in 1987|in 2004|on May 30|in March|72 hours|six years|minus 9 degrees|two in five|the 23rd".split("|"),
    *"half a million|2m visitors|140m long|Ohio and Iowa|two dozen|a week|3½ miles|two decades".split("|"),
]
BLANKS = "__ Dead|$__M|£__bn|__K Flee|__,000 Flee|__%|__ Days|__ Years|__ Months|__th|1 in __"


@given(st.lists(st.sampled_from(PHRASES), min_size=1, max_size=7), st.sampled_from(BLANKS.split("|")))
def test_every_derivation_executes_to_its_answer_from_its_printed_form(phrases, headline):
    news = DATED + "It was " + ", then ".join(phrases) + "."
    for derivation in enumerate_derivations(read_article(news), read_blank(headline)):
        assert execute(parse(str(derivation.calculation))) == Decimal(derivation.answer.replace(",", ""))
        assert derivation.verified
        assert all(news[span.start : span.end] == span.text for span in derivation.evidence)
