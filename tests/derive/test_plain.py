"""A newsroom's arithmetic: each kind is found for a headline's claim, and put in one plain sentence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numhg.derive import CalculationError, enumerate_derivations, execute, explain, parse, resolve
from numhg.derive.execute import in_nine_operators
from numhg.derive.pairs import earlier
from numhg.derive.plain import in_plain_words
from numhg.derive.trace import trace
from numhg.derive.tree import NEWSROOM, OPERATORS, calls
from numhg.quantities import read_article, read_blank
from numhg.quantities.claims import read_claims

PROFIT = "Profit fell to $90 million from $120 million a year earlier."
DATED = "(Apr 18, 2016 1:02 PM CDT) "


def traced(news, headline, **options):
    article, claim = read_article(news), read_claims(headline)[0]
    return trace(claim.answer, article, claim.blank, **options), article


@pytest.mark.parametrize(
    ("news", "headline", "words"),
    [
        (PROFIT, "Profit Falls 25%", "$90 million is 25% less than $120 million, a fall of 25%."),
        (PROFIT, "Profit Off by a Quarter", "$90 million is 25% less than $120 million, a fall of 25%."),
        (PROFIT, "Down $30M", "$90 million is $30 million less than $120 million, a fall of $30 million."),
        (PROFIT, "Profit Is $90M", ""),
        ("Hull has 50 buses and York 40.", "Hull Has 25% More", "50 is 25% more than 40."),
        (
            "It cut output by 50 tons to 200 tons.",
            "Cut 20%",
            "200 tons is 20% less than 250 tons, a fall of 20%.",
        ),
        ("Cases rose from 4,500 to 9,000.", "Cases Double", "9,000 is twice 4,500."),
        ("Cases fell from 64 to 32.", "Cases Halve", "32 is 50% less than 64, a fall of 50%."),
        ("Sales are up 200%.", "Sales Up Threefold", "A rise of 200% makes 3 times as much."),
        ("Sales tripled.", "Sales Up 200%", "3 times as much is a rise of 200%."),
        (
            "Rates rose 50 basis points.",
            "Up 0.5 Percentage Points",
            "50 basis points is 0.5 percentage points.",
        ),
        (
            "It rose to 3% from 2.75%.",
            "Up 25bp",
            "3% is 25 basis points more than 2.75%, a rise of 25 basis points.",
        ),
        ("It killed 11 people and injured 23.", "34 Dead or Hurt", "11 and 23 make 34 in all."),
        (
            "Rates rose a quarter of a percentage point.",
            "Up 25bp",
            "0.25 percentage points is 25 basis points.",
        ),
        ("It took half an hour.", "Done in 30 Minutes", "0.5 hours is 30 minutes."),
        ("It has 52 acres, down from 75.", "It Loses 23 Acres", "52 acres is 23 less than 75, a fall of 23."),
        ("Leeds won 118-112.", "Leeds Win by Six", "118 is 6 more than 112."),
        ("Some 12 of the 60 beds are empty.", "20% Empty", "12 is 20% of 60."),
        ("Some 12 of the 60 beds are empty.", "2 in 10 Empty", "12 out of 60 is 2 in 10."),
        ("Some 40% of the 5,000 staff will go.", "2,000 to Go", "40% of 5,000 is 2,000."),
        ("It cost $12 million for 4,000 homes.", "$3,000 per Home", "$12 million over 4,000 is $3,000 each."),
        ("It had 45 murders among 900,000 people.", "5 per 100,000", "45 out of 900,000 is 5 per 100,000."),
        ("She made 20, 31 and 45 runs.", "She Averages 32", "The average of 20, 31 and 45 is 32."),
        ("It took 2 hours 15 minutes.", "Done in 135 Minutes", "2 hours and 15 minutes is 135 minutes."),
        ("He is 6-foot-2.", "He Is 74 Inches", "6 feet and 2 inches is 74 inches."),
        ("Shares cost 45p.", "Shares at £0.45", "45 pence is £0.45."),
        (DATED + "It began in 1996.", "20 Years Later", "From 1996 to 2016 is 20 years."),
    ],
)
def test_plain_words(news, headline, words):
    assert in_plain_words(*traced(news, headline, newsroom=True)) == words


def test_the_papers_targets_keep_to_nine_operators():
    derivation, _ = traced(PROFIT, "Profit Falls 25%")
    assert {call.operator for call in calls(derivation.calculation)} <= set(OPERATORS)
    assert execute(derivation.calculation) == 25


@given(st.sampled_from(NEWSROOM), st.integers(1, 10**9), st.integers(1, 10**9))
def test_each_newsroom_operator_is_short_for_numhgs(operator, one, other):
    call = parse(f"{operator}({one}, {other})")
    assert execute(call) == execute(in_nine_operators(call))


def test_a_typed_change_is_grounded_and_explained():
    article, blank = read_article(PROFIT), read_blank("Profit Falls ____%")
    derivation = resolve(parse("change(120 million, 90 million)"), article, blank)
    assert (derivation.answer, derivation.verified) == ("25", True)
    assert "The change from 120 million to 90 million is 25%." in explain(derivation, article, blank)[2]


@pytest.mark.parametrize("text", ["Change(1, 2, 3)", "Share(4)", "Change(0, 5)"])
def test_a_comparison_needs_two_numbers_and_a_base(text):
    with pytest.raises(CalculationError):
        execute(parse(text))


@pytest.mark.parametrize(
    ("news", "then"),
    [
        ("Visits rose from 40 to 55.", 40),
        ("There were 40 visits, down from a high of 55.", 55),
        ("There were 40 visits, against 55 last year.", 55),
        ("It had 55 visits a decade ago. It now has 40.", 55),
        ("It had 40 visits in 2021 and 55 in 2019.", 55),
        ("It has 40 nurses and 55 porters.", None),
    ],
)
def test_which_number_is_the_earlier(news, then):
    article = read_article(news)
    found = earlier(*(q for q in article.quantities if q.value in (40, 55)), article)
    assert (found and found.value) == then


@pytest.mark.parametrize("headline", ["Up ____%", "Up ____", "Up $____", "Up ____ Times"])
def test_unlike_numbers_never_combine(headline):
    article = read_article("In 2019 it paid $400 to its 25 staff, who walked 30 miles.")
    found = enumerate_derivations(article, read_blank(headline))
    assert found and not [d for d in found if len(d.sources) > 1 and d.calculation.operator != "Multiply"]


@given(st.sampled_from(["____%", "____ Times", "$____M a Year", "1 in ____", "____ Days", "____", "____bp"]))
def test_every_derivation_has_words(headline):
    article = read_article(
        f"{DATED}{PROFIT} In May, Ann Lee and Bo Day said a third of 900 staff, or 12%, up from 9%, had been "
        "out 72 hours 5 minutes since March 3, twice as long as in 2010, at $2 million a month over 4 years."
    )
    for derivation in enumerate_derivations(article, read_blank(headline)):
        words = in_plain_words(derivation, article)
        assert not words or (words.endswith(".") and "None" not in words)
