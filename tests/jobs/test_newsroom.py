"""A newsroom's arithmetic, through the built-in models."""

import pytest

import numhg

FELL = "The county recorded 300 mumps cases in 2024, compared with 900 in 2023."
ROSE = "Norvik said profit rose to $800 million from $400 million a year earlier."
PAINTER = "Ida Roos, the painter, who was born on June 9, 1931, died on {}, 2024, her family said."
TOWN = "The town of 40,000 people recorded 30 overdose deaths last year, the coroner said."
GAMES = "Okafor scored 16, 32 and 42 points in his three playoff games, the club said."


@pytest.mark.parametrize(
    ("news", "right", "wrong"),
    [
        (FELL, "Mumps Cases Fall to 300", "Mumps Cases Triple"),
        (FELL, "Mumps Cases Fall 67%", "Mumps Cases Rise Threefold"),
        (ROSE, "Norvik Profit Doubles", "Norvik Profit Halves"),
        (PAINTER.format("Feb. 2"), "Painter Ida Roos Dies at 92", "Painter Ida Roos Dies at 93"),
        (PAINTER.format("July 2"), "Painter Ida Roos Dies at 93", "Painter Ida Roos Dies at 92"),
        (TOWN, "Town Has 75 Overdose Deaths per 100,000", "Town Has 30 Overdose Deaths per 100,000"),
        (GAMES, "Okafor Averages 30 Points in Playoffs", "Okafor Averages 42 Points in Playoffs"),
    ],
)
def test_the_worked_out_number_passes_and_its_likely_slip_does_not(news, right, wrong):
    assert [numhg.check(news, headline).ok for headline in (right, wrong)] == [True, False]


def test_a_term_in_prison_does_not_say_how_many_years_later_it_is():
    news = "A hiker vanished in 1998. His killer was jailed for 15 years on Monday."
    assert numhg.fill(news, "Killer Jailed ____ Years Later").ans == ""
    assert numhg.check(news, "Killer Jailed 26 Years Later").suggestion is None
    stated = "A hiker vanished in 1998. His killer was jailed on Monday, 26 years after the crime."
    assert numhg.fill(stated, "Killer Jailed ____ Years Later").ans == "26"


def test_an_age_is_no_year_though_the_death_is_told_first():
    news = "The sculptor Nils Ek died in 2020, his gallery said. He was born in 1938 in Lund."
    assert numhg.fill(news, "Sculptor Nils Ek Dead at ____").ans == "82"
    assert not numhg.check(news, "Sculptor Nils Ek, 2020, Dies").ok


def test_a_noun_that_begins_like_a_small_word_is_counted():
    assert numhg.check("Some 2m islanders rely on the ferry.", "2 Million Islanders Rely on Ferry").ok
