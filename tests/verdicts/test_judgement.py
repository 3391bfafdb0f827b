"""The two tests together, under stand-ins: the ranker favours the number marked with a star."""

import pytest

import numhg
from numhg.jobs.check import Proposal
from numhg.quantities import read_article

SALES = "Sales fell *5% in March. Costs rose 8%, a record."


def found(result):
    return [(n.text, n.verdict) for n in result.numbers]


def test_right_digits_in_a_wrong_claim_get_a_reason_and_no_other_number(checked, believing):
    believing.doubts["Rise"] = -4, "direction", "Rise"
    for headline in ("Sales Rise 5%", "Sales Rise 8%"):
        result = checked(SALES, headline)
        assert not result.ok and result.suggestion is None and result.numbers[0].suggestion is None
    (number,) = checked(SALES, "Sales Rise 5%").numbers
    assert (number.verdict, number.sentence) == ("contradicted", "Sales fell 5% in March.")
    assert number.reason == 'the article has "5%", but has it going the other way (see "Rise")'
    assert number.confidence > 0.9


def test_a_fix_is_offered_only_if_it_is_believed(checked, believing):
    assert checked(SALES, "Sales Fall 7%").suggestion == "Sales Fall 5%"
    believing.doubts["Profits Fall 5%"] = (-2,)
    assert checked(SALES, "Profits Fall 7%").suggestion is None


def test_no_fix_is_offered_that_leaves_another_claim_wrong(checked):
    result = checked(SALES, "Sales Fall 7%, Costing Millions")
    assert found(result) == [("7", "contradicted"), ("Millions", "unverified")]
    assert [result.suggestion, *(n.suggestion for n in result.numbers)] == [None] * 3


def test_the_faulty_word_picks_the_claim(checked, believing):
    believing.doubts["Fall"] = -4, "direction", "Fall"
    result = checked("Sales rose *5% and costs rose 5%.", "Sales Rise 5% as Annual Costs Fall 5%")
    assert [n.verdict for n in result.numbers] == ["supported", "contradicted"]


@pytest.mark.parametrize(
    ("headline", "belief", "flagged"),
    [
        ("Oracle Sales Fall 5%", ("invented", "Oracle"), "Oracle"),
        ("Sales See Record 5% Fall", ("rank", "record"), "Record"),
        ("Sales Fall for First Time", ("rank", "first"), "First"),
        ("Shop Shuts", (), "Shop Shuts"),
    ],
)
def test_a_claim_with_no_numeral_has_its_span_and_sentence(checked, believing, headline, belief, flagged):
    believing.doubts[headline] = -6, *belief
    (number,) = [n for n in checked(SALES, headline).numbers if n.verdict != "supported"]
    assert (headline[number.start : number.end], number.verdict) == (flagged, "unverified")
    assert number.sentence == "Sales fell 5% in March."


@pytest.mark.parametrize(
    ("news", "ok"), [("It cut *4,000 jobs.", True), ("It cut *40 jobs.", False), ("It cut thousands.", True)]
)
def test_a_vague_amount_needs_an_amount_of_its_size(checked, news, ok):
    result = checked(news, "Thousands of Jobs Cut")
    assert result.ok is ok and result.numbers[0].text == "Thousands"


@pytest.mark.parametrize(
    ("odds", "passing"),
    [(3, ["lenient", "normal", "strict"]), (-1.2, ["lenient", "normal"]), (-3.3, ["lenient"])],
)
def test_strictness_moves_the_test_of_the_claim(checked, believing, odds, passing):
    believing.doubts["Sales"] = (odds,)
    settings = ("lenient", "normal", "strict")
    assert [s for s in settings if checked(SALES, "Sales Fall 5%", strictness=s).ok] == passing


def test_strictness_moves_the_test_of_the_value(checked):
    oks = [checked(SALES, "Sales Fall 8%", strictness=s, rest=0.02).ok for s in ("lenient", "strict")]
    assert oks == [True, False]


def test_a_summary_is_checked_sentence_by_sentence(checked, believing):
    sound = "The shop had a poor month of it. "
    summary = f"{sound * 100}Its sales in March fell by 7%. What now?"
    result = checked(SALES, summary)
    (number,) = result.numbers
    assert summary[number.start : number.end] == "7" and result.suggestion == summary.replace("7", "5")
    assert set(believing.read) == {sound.strip(), "Its sales in March fell by 5%. What now?"}
    with pytest.raises(numhg.InputError, match="the limit is 5,000"):
        checked(SALES, sound * 200)


def test_an_answer_that_is_not_believed_loses_confidence(checked, believing):
    checked(SALES, "Sales Fall 5%")
    believing.doubts["Rise"] = (-4,)
    fell, rose = (numhg.fill(SALES.replace("*", ""), f"Sales {verb} ____%") for verb in ("Fall", "Rise"))
    assert (fell.ans, rose.ans) == ("5", "5") and rose.confidence < 0.2 < 0.9 < fell.confidence


def test_only_a_close_call_is_read_again(checked, believing):
    believing.doubts["Drop"] = (-1,)
    for headline in ("Sales Fall 5%", "Sales Drop 5%"):
        checked(SALES, headline)
    assert believing.read == ["Sales Fall 5%", "Sales Drop 5%", "Sales Drop 5%"]


@pytest.mark.parametrize(("needed", "readings"), [(0.76, 2), (0.95, 1)])
def test_nor_is_one_read_again_for_a_caller_that_needs_far_more(checked, believing, needed, readings):
    believing.doubts["Drop"] = (-1,)
    checked(SALES, "Sales Fall 5%")
    numhg.Checker().examine(Proposal.of(read_article(SALES), "Sales Drop 5%"), needed)
    assert believing.read.count("Sales Drop 5%") == readings


@pytest.mark.parametrize(
    ("news", "headline", "suggestion"),
    [
        ("The road shut for *2 hours 50 minutes.", "Road Shut for 5 Hours", None),
        ("A girl, *11, won it.", "A 9-Year-Old Wins", "An 11-Year-Old Wins"),
        ("It has *60 beds.", "City opens an 80-bed shelter", "City opens a 60-bed shelter"),
        ("It made $*42 million on sales of $1.3 billion.", "Sales Hit $1.3M", "Sales Hit $1.3B"),
    ],
)
def test_a_fix_is_whole_and_reads_well(checked, news, headline, suggestion):
    result = checked(news, headline)
    assert (result.ok, result.suggestion) == (False, suggestion)


@pytest.mark.parametrize(
    ("news", "headline", "ok"),
    [
        ("Uptake fell from 92% to *88%.", "Uptake Doubles", False),
        ("Uptake rose by *98%.", "Uptake Doubles", True),
        ("It made a loss of $*4 million, from a profit of $10 million.", "Profit Falls 60%", False),
        ("Sales were $*4 million.", "Record Sales", False),
        ("Sales were a record $*4 million.", "Record Sales", True),
        ("The Hawks beat the Bears *27-20.", "Hawks Beat Bears by Seven", True),
    ],
)
def test_the_wording_must_allow_a_multiple_a_change_a_rank_or_a_margin(checked, news, headline, ok):
    assert checked(news, headline).ok is ok
