"""Checking with the built-in model."""

import json

import openpyxl
import pytest

import numhg
from numhg.quantities import read_article
from support import read_jsonl, write_jsonl
from support.news import CRASH, FUND

BLAST = (
    "A gas blast at a bakery killed three people and injured 21 on Friday. About 60 firefighters responded."
)


def verdicts(result):
    return [(number.text, number.verdict) for number in result.numbers]


def test_a_supported_number_has_its_span_sentence_and_arithmetic():
    headline = "🚌 Bus Crash Kills 13"
    (number,) = numhg.check(CRASH["news"], headline).numbers
    assert (headline[number.start : number.end], number.verdict) == ("13", "supported")
    assert "11 + 2 = 13" in number.reason and number.sentence.startswith("A bus overturned")
    assert [CRASH["news"][span.start : span.end] for span in number.evidence] == ["11", "two"]


@pytest.mark.parametrize("dead", ["8", "21", "60"])
def test_one_wrong_number_does_not_condemn_the_other(dead):
    result = numhg.check(BLAST, f"Bakery Blast Kills {dead}, Injures 21")
    assert verdicts(result) == [(dead, "contradicted"), ("21", "supported")]
    assert result.suggestion == "Bakery Blast Kills 3, Injures 21"


def test_two_wrong_numbers_are_mended_together():
    assert numhg.check(BLAST, "21 Dead, Three Hurt in Blast").suggestion == "3 Dead, 21 Hurt in Blast"


def test_no_ranker_is_loaded_for_a_headline_with_no_number(monkeypatch):
    monkeypatch.setattr("numhg.ranker.RANKER.load", None)
    assert numhg.check(BLAST, "Gas Blast at Bakery").ok


def test_bad_items_give_errors_and_the_rest_go_on():
    items = [
        (BLAST, ""),
        (BLAST, "____ Dead"),
        (BLAST, "２０ Dead"),
        ("", "3 Dead"),
        (BLAST, "1, " * 21),
        (BLAST, "3 Dead in Bakery Blast"),
    ]
    *bad, good = numhg.Checker().check_many(items)
    assert all(isinstance(error, numhg.InputError) for error in bad) and good.ok


def test_the_terminal_shows_span_reason_and_fix(numhg, tmp_path):
    (tmp_path / "a.txt").write_text(BLAST)
    done = numhg("check", "--article", "a.txt", "--headline", "[b]Blast Kills 21")
    lines = done.out.splitlines()
    assert done.status == 1 and lines[0].startswith('a.txt: contradicted: the article has "three people"')
    assert lines[1:3] == ["  | [b]Blast Kills 21", "  |                ^^"]
    assert "killed [three] people" in lines[3] and lines[5] == "  = suggestion: [b]Blast Kills 3"


@pytest.mark.parametrize(
    ("headline", "fail_on", "status"),
    [
        ("3 Dead in Blast", "unverified", 0),
        ("Blast Costs $9M", "unverified", 1),
        ("Blast Costs $9M", "contradicted", 0),
    ],
)
def test_the_exit_status(numhg, tmp_path, headline, fail_on, status):
    write_jsonl(tmp_path / "in.jsonl", [{"news": BLAST, "headline": headline}])
    assert numhg("check", "in.jsonl", "--fail-on", fail_on).status == status


def test_a_batch_ends_in_a_summary_and_a_formula_stays_text(numhg, tmp_path):
    rows = [FUND, {"news": BLAST, "headline": "=21 Dead in Blast"}, {"news": "", "headline": "3 Dead"}]
    write_jsonl(tmp_path / "in.jsonl", rows)
    done = numhg("check", "in.jsonl", "-o", "out.jsonl")
    assert [row.get("ok") for row in read_jsonl(tmp_path / "out.jsonl")] == [True, False, None]
    assert done.status == 1 and "1 failed" in done.err and "1 supported" in done.err.splitlines()[-1]
    numhg("check", "in.jsonl", "-o", "out.xlsx")
    header, _, flagged, _ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    cells = {name.value: cell for name, cell in zip(header, flagged, strict=True)}
    assert [(cells[name].value[0], cells[name].data_type) for name in ("headline", "Suggestion")] == [
        ("=", "s")
    ] * 2
    assert cells["Verdict"].value == "Contradicted" and "numbers" not in cells


def test_an_export_has_its_title_checked_and_its_dates_can_be_passed_over(numhg, tmp_path):
    (tmp_path / "in.csv").write_text(
        f"Title,Summary,Body,Date\nBlast Kills 30,A bakery blew up.,{BLAST},03/04/2024\n"
    )
    assert "--headline-column" in numhg("check", "in.csv").err
    titles = ("check", "in.csv", "--headline-column", "title")
    assert "--date-column none" in numhg(*titles).err
    assert json.loads(numhg(*titles, "--date-column", "none").out)["suggestion"] == "Blast Kills 3"


def test_an_article_too_long_for_a_workbook_is_refused_before_the_work(numhg, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", [{"news": BLAST * 400, "headline": "3 Dead"}])
    assert "line 1 has more text" in numhg("check", "in.jsonl", "-o", "out.xlsx").err
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


@pytest.mark.parametrize("opening", ["Bus crash kills 12\n\n", "Bus Crash Kills 12\r\n"])
def test_an_old_headline_above_the_article_is_no_evidence(opening):
    news = f"{opening}A bus overturned on Saturday, killing 11 people."
    assert numhg.check(news, "12 Dead in Bus Crash").suggestion == "11 Dead in Bus Crash"
    assert numhg.fill(news, "Bus Crash Kills ____").ans == "11"


@pytest.mark.parametrize(
    "opening", ["A bus crash killed 12 people near\nValdora. ", "A bus crash killed 12.\n\n"]
)
def test_an_opening_line_of_prose_is_evidence(opening):
    assert numhg.check(f"{opening}Another 30 were hurt.", "12 Dead in Bus Crash").ok


SHOP = (
    "Sales at the Kestrel bakery chain fell 5% in the third quarter, the company said on Monday. "
    + "Its founder began with a stall, and still comes in most mornings. " * 30
    + "The chain may close 12 shops next year if trade does not recover."
)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Kestrel Sales Fall 5%", "Kestrel Sales Rise 5%"),
        ("Kestrel May Close 12 Shops", "Kestrel Has Closed 12 Shops"),
        ("Kestrel sales down 5% in quarter", "Oracle sales down 5% in quarter"),
    ],
)
def test_right_digits_do_not_pass_a_wrong_claim(right, wrong):
    passed, failed = numhg.Checker().check_many([(SHOP, right), (SHOP, wrong)])
    assert (passed.ok, failed.ok, failed.suggestion) == (True, False, None)


@pytest.mark.parametrize("headline", ["Ferry Captain Jailed for Murder", "Greggs Sales Fall 5%"])
def test_an_event_or_a_name_that_the_article_lacks_is_flagged(headline):
    assert not numhg.check(SHOP, headline).ok


def test_points_given_as_percent_get_no_other_number():
    result = numhg.check("Smoking fell from 8% to 3%.", "Smoking Falls 5%")
    assert not result.ok and result.suggestion is None and "percentage points" in result.numbers[0].reason


def test_a_name_that_the_article_lacks_is_told_from_a_verb():
    article = read_article("A supplier filed a lawsuit against a software firm.")
    assert numhg.Checker().strangers(article, "Texas Supplier Sues Oracle, Resigns") == ["Texas", "Oracle"]
