import csv
import json

import openpyxl
import pytest

from support import write_jsonl

GOLD = [
    {"headline": "Fire Kills 3", "ok": True},
    {"headline": "Sales Fall 5%", "ok": True},
    {"headline": "Rent Up 9%", "ok": True},
    {"headline": "Fire Kills 8", "ok": False, "kind": "Number", "right": "Cafe\u0301 Fire Kills 3"},
    {"headline": "Fire Kills 9", "ok": False, "kind": "number ", "right": "Fire Kills 3"},
    {"headline": "Sales Rise 5%", "ok": False, "kind": "direction"},
    {"headline": "Rent Down 9%", "ok": False, "kind": "direction"},
]
SAID = [
    {"ok": True},
    {"ok": False, "suggestion": "Sales Fall 7%"},
    {"error": "too long"},
    {"ok": False, "suggestion": "Café Fire Kills 3"},
    {"ok": False, "suggestion": "Fire Kills 4"},
    {"ok": True},
    {"error": "too long"},
]
NAMES = ("caught", "false_alarms", "harmful_fixes", "mended")


@pytest.fixture
def files(tmp_path):
    return write_jsonl(tmp_path / "gold.jsonl", GOLD), write_jsonl(tmp_path / "said.jsonl", SAID)


def counts(done):
    report = json.loads(done.out)
    return [(report[name]["right"], report[name]["rows"]) for name in NAMES]


def test_each_share_has_its_own_rows_and_a_failed_row_counts_against_the_checker(numhg, files):
    done = numhg("evaluate", *files, "--json")
    assert counts(done) == [(2, 4), (2, 3), (1, 3), (1, 2)]
    report = json.loads(done.out)
    assert {kind: score["accuracy"] for kind, score in report["kinds"].items()} == {
        "direction": 0,
        "number": 100,
    }
    shown = numhg("evaluate", *files).out
    assert "2 unchecked" in shown and shown.index("with the fix: Sales Fall 7%") < shown.index("not caught")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("yes", "no"), [(True, False), ("TRUE", "FALSE"), (" Yes", "n"), (1, 0), ("WAHR", "FALSCH")]
)
def test_true_and_false_are_read_as_people_write_them(numhg, files, tmp_path, suffix, yes, no):
    rows = [["Headline", "OK", "Kind", "Right"]]
    rows += [[row["headline"], yes if row["ok"] else no, row.get("kind"), row.get("right")] for row in GOLD]
    with (tmp_path / "gold.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "gold.xlsx")
    done = numhg("evaluate", f"gold.{suffix}", files[1], "--json")
    assert counts(done) == [(2, 4), (2, 3), (1, 3), (1, 2)]


@pytest.mark.parametrize(("value", "cause"), [("maybe", "'maybe'"), (None, "empty"), (2, "'2'")])
def test_a_label_that_is_neither_is_named_with_its_place(numhg, files, value, cause):
    write_jsonl(files[0], [*GOLD[:6], GOLD[6] | {"ok": value}])
    done = numhg("evaluate", *files)
    assert done.status == 2 and "line 7" in done.err and cause in done.err


def test_the_output_of_check_is_scored_by_its_inputs_labels_not_its_own(numhg, tmp_path):
    rows = [
        {"headline": g["headline"], "input_ok": g["ok"], "right": g.get("right")} | s
        for g, s in zip(GOLD, SAID, strict=True)
    ]
    both = write_jsonl(tmp_path / "both.jsonl", rows)
    assert counts(numhg("evaluate", both, both, "--json")) == [(2, 4), (2, 3), (1, 3), (1, 2)]
    assert "not in the order" in numhg("evaluate", both, write_jsonl(tmp_path / "r.jsonl", rows[::-1])).err


def test_checkers_are_compared_and_one_may_be_a_verdict_a_line(numhg, files, tmp_path):
    (tmp_path / "perfect.txt").write_text("".join(f"{row['ok']}\n" for row in GOLD))
    first, second = json.loads(numhg("evaluate", *files, "perfect.txt", "--json").out)["systems"]
    assert (first["p_value"], second["p_value"], second["p_values"]["caught"]) == (None, 0.125, 0.5)
