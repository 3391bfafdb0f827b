import json

from support import write_jsonl
from support.news import CRASH, FUND


def test_audit_lists_each_faulty_row_with_its_reason(numhg, tmp_path):
    faulty = [
        {"ans": "14"},
        {"calculation": "Add(6,7)"},
        {"calculation": "Add(11)"},
        {"masked headline": "None"},
    ]
    path = write_jsonl(tmp_path / "in.jsonl", [FUND, *(CRASH | change for change in faulty)])
    done = numhg("data", "audit", path, "--json")
    listed = [json.loads(line) for line in done.out.splitlines()]
    assert [(row["place"], row["fault"]) for row in listed] == [
        ("line 2", "wrong answer"),
        ("line 3", "not in article"),
        ("line 4", "no value"),
        ("line 5", "bad row"),
    ]
    assert "gives 13, not 14" in listed[0]["reason"]
    assert done.status == 1 and "40.0% give their answer" in done.err


def test_sound_rows_pass(numhg, tmp_path):
    done = numhg("data", "audit", write_jsonl(tmp_path / "in.jsonl", [FUND, CRASH]))
    assert (done.status, done.out) == (0, "")


def test_stats(numhg, tmp_path):
    path = write_jsonl(tmp_path / "in.jsonl", [FUND, CRASH, CRASH | {"calculation": "Copy(11)"}])
    figures = json.loads(numhg("data", "stats", path, "--json").out)
    assert [figures[name] for name in ("rows", "articles", "copy rows", "reasoning rows")] == [3, 2, 1, 2]
