"""Writing with a language model, whose drafts the tests script."""

import pytest

import numhg
from support.chat import laid_out, says
from support.news import CRASH, FUND


@pytest.fixture
def write(server):
    def run(news, *replies, later="Answer: Trawler Crew Gets Help", **options):
        server.script, server.reply = [says(reply) for reply in replies], lambda _: says(later)
        return numhg.Writer("m", base_url=server.url, samples=len(replies), **options).write(news)

    return run


def test_drafts_that_agree_come_first_and_keep_the_models_steps(write):
    agreed = laid_out("Paraphrase(184,000,K)", "$184K Raised for Trawler Crew", "It is the sum raised.")
    result = write(FUND["news"], "Answer: 5 Fishermen Rescued", agreed, "Answer: $184K Raised for Fishermen")
    assert result.headline.startswith("$184K Raised")
    assert result.alternatives[0].headline == "5 Fishermen Rescued"
    assert write(FUND["news"], agreed).steps[1] == "It is the sum raised."


def test_a_wrong_number_is_mended_and_gets_steps_that_fit(write):
    result = write(FUND["news"], laid_out("Copy(184)", "$184M Raised for Trawler Crew"))
    assert result.headline == "$184K Raised for Trawler Crew"
    assert [number.verdict for number in result.numbers] == ["supported"] and "thousands" in result.steps[2]
    assert result.note == "The model wrote 184M, which was mended."


def test_where_no_draft_passes_it_gives_one_without_a_number_and_says_so(write, server):
    result = write(FUND["news"], "Answer: Trawler Crew Was 75% Asleep", "Answer: ____ Saved")
    assert (result.headline, result.numbers) == ("Trawler Crew Gets Help", ())
    assert "No draft with a number passed" in result.note and "no number" in server.requests[-1].prompt


def test_a_number_that_fails_is_never_returned(write):
    with pytest.raises(numhg.NumhgError, match="75 failed the check"):
        write(FUND["news"], "Answer: Trawler Crew Was 75% Asleep", later="Answer: Crew Was 80% Asleep")


def test_a_draft_with_a_number_beats_one_without(write):
    result = write(CRASH["news"], "Bus Overturns", "Bus Overturns", "23 Taken to Hospitals After Crash")
    assert result.headline.startswith("23")


def test_the_editors_wishes_are_asked_for_and_held_to(write, server):
    drafts = (
        "$184K Raised for Crew",
        "All 5 Fishermen Are Rescued From Their Sunken Trawler",
        "Five Fishermen Rescued",
    )
    result = write(FUND["news"], *drafts, number=5, max_chars=30)
    assert (result.headline, result.alternatives) == ("Five Fishermen Rescued", ())
    assert "30 characters" in server.requests[0].prompt and "Build it on 5" in server.requests[0].prompt


def test_the_case_is_the_editors_and_the_numbers_keep_their_spans(write):
    result = write(CRASH["news"], "Valdora Bus Crash Sends 23 to Hospitals", case="sentence")
    assert result.headline == "Valdora bus crash sends 23 to hospitals"
    assert result.headline[result.numbers[0].start : result.numbers[0].end] == "23"
    assert (
        write(CRASH["news"], "Bus crash near valdora kills 13").headline == "Bus Crash Near Valdora Kills 13"
    )


def test_a_cut_reply_is_an_error(server):
    server.reply = lambda _: says("Answer: Bus Crash Kills 1", "length")
    with pytest.raises(numhg.NumhgError, match="cut off"):
        numhg.Writer("m", base_url=server.url).write(CRASH["news"])


@pytest.mark.parametrize(
    ("news", "draft"),
    [
        (
            "A bus overturned, killing 11 people. Another 23 were taken to hospitals.",
            "Bus Crash Kills 34",
        ),
        (CRASH["news"], "Bus Crash Kills Hundreds"),
        (CRASH["news"], "Route 66 Bus Crash Kills 13"),
        (CRASH["news"], "Bus Crash in Germany Kills 13"),
    ],
    ids=["a possible total", "a vague amount", "a strange name", "a strange place"],
)
def test_drafts_that_are_dropped_and_not_mended(write, news, draft):
    assert write(news, draft, later="Bus Overturns").headline == "Bus Overturns"


@pytest.mark.parametrize(
    ("news", "draft", "number"),
    [
        ("Five people won a $5 million jackpot on Monday.", "5 People Win Jackpot", "$5M"),
        ("Prices rose 11% in May, and 11 stores closed.", "11 Stores Close", "11%"),
        ("Prices rose 11% in May.", "Prices Rise", "11%"),
    ],
    ids=["another scale", "another kind", "no number"],
)
def test_the_editors_number_is_given_or_refused(write, news, draft, number):
    with pytest.raises(numhg.NumhgError, match="no draft built on"):
        write(news, draft, later="Prices Rise", number=number)


def test_a_draft_that_only_just_passes_the_check_is_not_shown(write, believing):
    believing.doubts = {"Kills": [-1]}
    assert numhg.check(CRASH["news"], "Bus Crash Kills 13").ok
    result = write(CRASH["news"], "Bus Crash Kills 13", "23 Taken to Hospitals")
    assert (result.headline, result.alternatives) == ("23 Taken to Hospitals", ())


def test_steps_that_reach_another_number_are_replaced(write):
    reply = laid_out("Copy(99)", "99").replace("Answer: 99", "Answer: Bus Crash Kills 13")
    assert "11 + 2 = 13" in write(CRASH["news"], reply).steps[2]


def test_a_refusal_is_no_headline(write):
    with pytest.raises(numhg.NumhgError, match="no headline was found"):
        write(CRASH["news"], "I'm sorry, but I can't help with that.")
