import json

import pytest

from numhg.evaluation.scores import Score, p_value
from support import write_jsonl
from support.news import CRASH, FUND

GOLD = [FUND, CRASH, CRASH | {"calculation": "Copy( 1,500 )", "ans": "1,500"}, CRASH | {"ans": 13}]


@pytest.fixture
def gold(tmp_path):
    return write_jsonl(tmp_path / "gold.jsonl", GOLD)


def test_one_answer_a_line_with_an_empty_one_counted_wrong(numhg, gold, tmp_path):
    (tmp_path / "said.txt").write_bytes(b"184\r\n\r\n1500\r\n12\r\n")
    report = json.loads(numhg("evaluate", gold, "said.txt", "--json").out)
    assert [report[group]["accuracy"] for group in ("overall", "copy", "reasoning")] == [50, 100, 33.33]
    assert {name: score["rows"] for name, score in report["operators"].items()} == {
        "Copy": 1,
        "Trans": 2,
        "Paraphrase": 1,
        "Add": 2,
    }
    assert report["unanswered"] == 1


def test_the_most_confident_miss_comes_first(numhg, gold, tmp_path):
    said = [{"ans": "1", "confidence": 0.2}, {"ans": "2", "confidence": 0.9}, {"error": "bad"}, {"ans": "13"}]
    shown = numhg("evaluate", gold, write_jsonl(tmp_path / "said.jsonl", said)).out
    assert (
        shown.index("gave 2 (90% confident), not 13") < shown.index("gave 1 ") < shown.index("gave nothing")
    )


def test_files_of_unequal_length_are_refused(numhg, gold, tmp_path):
    (tmp_path / "said.txt").write_text("184\n13\n")
    done = numhg("evaluate", gold, "said.txt")
    assert done.status == 2 and "2 predictions" in done.err and "4 rows" in done.err


def test_rows_in_another_order_are_refused(numhg, gold, tmp_path):
    done = numhg("evaluate", gold, write_jsonl(tmp_path / "said.jsonl", GOLD[::-1]))
    assert done.status == 2 and "not in the order" in done.err


def test_the_interval_is_wilsons():
    score = Score.of([True] * 90 + [False] * 10)
    assert (score.low, score.high) == (82.56, 94.48)


def test_systems_are_tested_against_the_first_on_the_rows_where_they_differ(numhg, tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [CRASH] * 30)
    for name, answers in (("a", "13 " * 20 + "1 " * 10), ("b", "1 " + "13 " * 28 + "1")):
        (tmp_path / f"{name}.txt").write_text("\n".join(answers.split()))
    systems = json.loads(numhg("evaluate", gold, "a.txt", "b.txt", "a.txt", "--json").out)["systems"]
    assert [system["p_value"] for system in systems] == [None, pytest.approx(2 * 11 / 2**10, abs=1e-5), 1]
    assert "b.txt   30   93.3  78.7 to 98.2  0.021" in numhg("evaluate", gold, "a.txt", "b.txt").out


def test_means_are_compared_row_by_row():
    assert p_value([0.5, 0.7, 0.9], [0.4, 0.5, 0.6]) == pytest.approx(0.0742, abs=1e-4)
    assert p_value([0.5], [0.4]) == 1
