import json

import pytest

from numhg.evaluation import semantic
from numhg.evaluation.headlines import Gold, evaluate
from numhg.evaluation.scores import Mean
from support import write_jsonl
from support.news import CRASH, FUND


@pytest.mark.parametrize(
    ("gold", "numeral", "given", "official", "by_value"),
    [
        ("Firm Fined $5M", "5", "Firm Fined $5B", True, False),
        ("Firm Fined $5M", "5", "5 Million Fined", True, False),
        ("5 Dead in Fire", "5", "Five Dead in Fire", False, True),
        ("1.4K Laid Off", "1.4", "1,400 Laid Off", False, True),
        ("50% Stay Home", "50", "Half of Voters Stay Home", False, True),
        ("5 Dead in Fire", "5", "5 Dead, 9 Hurt", False, False),
        ("Fire Kills 5", "5", "First Lady Mourns 5", True, True),
        ("9/11 Museum Opens", "9/11", "Museum of 9/11", True, True),
        ("Fire Kills 5", "5", "", False, False),
    ],
)
def test_the_official_accuracy_and_the_value_aware_one(gold, numeral, given, official, by_value):
    report = evaluate([Gold(gold, numeral)], [given], {}).report
    assert (report.numeral.right, report.value.right) == (official, by_value)


def test_rouge_stems_and_the_check_counts_numbers():
    gold = [Gold("Crash Kills 13", "13", news=CRASH["news"]), Gold("Fund Grows", "", news=FUND["news"])]
    report = evaluate(gold, ["crashes killing 13", "5 Fishermen Get $184M"], {}).report
    assert (report.means["ROUGE-1"].mean, report.numeral.rows) == (50, 1)
    assert (report.passing.right, report.passing.rows) == (2, 3)


def test_rouge_splits_words_and_sentences_as_the_task_does():
    means = evaluate([Gold("Why Now? They Don't Say", "")], ["They Do Not Say. Why Now"], {}).report.means
    assert means["ROUGE-1"].mean == 76.92  # "do" is a word of both
    swapped = evaluate([Gold("Why Now? Nobody Knows", "")], ["Nobody Knows. Why Now"], {}).report.means
    assert swapped["ROUGE-L"].mean == 100


@pytest.fixture
def official(tmp_path):
    files = {
        "target.txt": "Fire Kills 5\r\n$2M Raised\r\n7 Hurt\r\n",
        "number_gt.txt": "\ufeff5\n2\n7\n",
        "number_type.txt": "0\n1\n1",
        "out.txt": "5 Die in Fire\n\n7 Are Hurt\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


def test_the_official_text_files(numhg, official):
    report = json.loads(numhg("evaluate", "target.txt", "out.txt", "--json").out)
    assert [report[name]["accuracy"] for name in ("numeral", "copy", "reasoning")] == [66.67, 100, 50]
    shown = numhg("evaluate", "target.txt", "out.txt").out
    assert "66.7" in shown and "ROUGE-L" in shown and "Porter stemmer" in shown


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("out.txt", "5 Die\nin Fire\n\n7 Are Hurt\n", "4 predictions"),
        ("number_gt.txt", "5\n2\n", "2 lines"),
        ("number_type.txt", "0\n1\ncopy\n", "0 for copy"),
    ],
)
def test_files_that_do_not_line_up_are_refused(numhg, official, name, text, cause):
    (official / name).write_text(text)
    done = numhg("evaluate", "target.txt", "out.txt")
    assert done.status == 2 and cause in done.err


def test_rows_in_another_order_are_refused(numhg, tmp_path):
    write_jsonl(tmp_path / "gold.jsonl", [FUND, CRASH])
    write_jsonl(
        tmp_path / "out.jsonl", [{"news": r["news"], "headline": r["headline"]} for r in (CRASH, FUND)]
    )
    assert "not in the order" in numhg("evaluate", "gold.jsonl", "out.jsonl").err


GOLD = [
    "Bus crash kills 13",
    "Fund raises money for crew",
    "Mayor resigns over budget",
    "Rain floods the town",
]
GIVEN = ["Bus crash kills 13", "Cash is collected for the sailors", "Penguins love jazz", ""]


def test_bertscore_is_1_for_the_same_text_and_falls_with_the_meaning():
    model = semantic.BertModel("FacebookAI/roberta-base", 10, 0.814463)
    scores = [semantic.bert_score([gold], [given], model) for gold, given in zip(GOLD, GIVEN, strict=True)]
    same, alike, unlike, empty = (Mean.of(*score).mean for score in scores)
    assert same == 100 > alike > unlike > empty and "layer 10" in scores[0].method


def test_moverscore_is_1_for_the_same_texts_and_0_for_none():
    same, given, empty = (
        Mean.of(*semantic.mover_score(GOLD, texts, semantic.DISTILBERT)).mean
        for texts in (GOLD, GIVEN, [""] * 4)
    )
    assert (same, empty) == (100, 0) and 45 < given < 60
    quoted = semantic.mover_score(GOLD, [f'"{text}"' for text in GOLD], semantic.DISTILBERT)
    assert max(quoted.scores) < 0.99  # as in the original, the marks have no weight but are read
