"""The built-in model itself. Its base is downloaded on first use."""

import dataclasses
import subprocess
import sys

import pytest

import numhg
from numhg.derive import enumerate_derivations
from numhg.quantities import read_article, read_blank
from support.news import CRASH, FUND


def test_an_answer_comes_with_its_calculation_and_evidence():
    result = numhg.fill(FUND["news"], "$[MASK]K Raised for Trawler Crew")
    assert (result.ans, result.headline, result.calculation) == ("184", FUND["headline"], FUND["calculation"])
    assert [FUND["news"][span.start : span.end] for span in result.evidence] == ["184,000"]
    assert result.verified and result.confidence > 0.9 and len(result.steps) == 3
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.ans = "1"


@pytest.mark.parametrize(
    ("news", "headline", "date", "answer"),
    [
        (CRASH["news"], CRASH["masked headline"], None, "13"),
        ("The bridge will cost £0.6bn and take 30 months.", "Bridge to cost £____m", None, "600"),
        (
            "A ring lost in a lake in 1981 has been found.",
            "Lost Ring Found After ____ Years",
            "2023-06-01",
            "42",
        ),
        ("The council met again. " * 1500 + CRASH["news"], "____ Hospitalized After Bus Crash", None, "23"),
        ("A blast killed 11 people and injured 23.", "____ Dead or Hurt in Blast", None, "34"),
        ("A blast injured 23 people and killed 11.", "Blast Kills ____", None, "11"),
        ("A bus crash killed 11 passengers and two crew.", "____ Passengers Die in Crash", None, "11"),
        (
            "Brill's sales rose to $4.8 billion from $4.2 billion. "
            "Profit fell to $90 million from $120 million.",
            "Brill Profit Falls ____%",
            None,
            "25",
        ),
        ("The Larks beat the Owls 101-94 on Sunday.", "Larks Beat Owls by ____", None, "7"),
    ],
    ids=["sum", "scale", "date", "long", "casualties", "dead", "part", "change", "margin"],
)
def test_answers(news, headline, date, answer):
    assert numhg.fill(news, headline, date=date).ans == answer


@pytest.mark.parametrize("news", ["The mayor resigned on Friday.", "Turnout was 61%, the most since 1998."])
def test_nothing_that_fits_gives_no_confident_answer(news):
    result = numhg.fill(news, "Mayor Stole $____M")
    assert not result.verified and result.confidence <= 0.4


def test_years_later_is_not_guessed_without_a_date():
    news = (
        "A quake levelled the town in 1994. Its school reopened in 2001. Residents marked the day on Monday."
    )
    result = numhg.fill(news, "____ Years Later, Town Remembers Quake")
    assert result.ans == "" and "publication date" in result.steps[2]
    assert numhg.fill(news, "____ Years Later, Town Remembers Quake", date="2024-03-04").ans == "30"


def test_a_bad_item_does_not_stop_the_rest():
    items = [(FUND["news"], "No Blank"), (FUND["news"], FUND["masked headline"])]
    bad, good = numhg.Filler().fill_many(items)
    assert isinstance(bad, numhg.InputError)
    assert good == numhg.fill(*items[1])


def test_importing_the_package_and_the_command_loads_no_torch():
    code = (
        "import sys, numhg, numhg.cli; print(sorted({'torch', 'transformers', 'openai'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_dead_or_hurt_are_both():
    news = "A fire tore through a block on Sunday, killing 4 people and injuring 17 others."
    assert numhg.fill(news, "____ Dead or Hurt in Fire").ans == "21"


def test_a_toll_that_the_article_lacks_is_not_taken_from_another_number():
    news = "A 5.8 tremor shook Valdora on Monday. Officials gave no word of casualties."
    assert numhg.fill(news, "Tremor Injures ____").ans == ""


def test_the_ends_of_a_range_make_no_total():
    def answers(news):
        return {d.answer for d in enumerate_derivations(read_article(news), read_blank("$____M Heist"))}

    assert "150" in answers("They took $70 million in May and $80 million in June.")
    assert "150" not in answers("They took $70 million to $80 million.")
