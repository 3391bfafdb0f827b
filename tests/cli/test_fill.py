import io
import json
import sys

import pytest

from support import read_jsonl, write_jsonl
from support.news import CRASH, FUND


def test_one_article_shows_headline_calculation_evidence_and_steps(numhg, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FUND["news"].encode())))
    shown = numhg("fill", "--article", "-", "--headline", FUND["masked headline"]).out
    for part in (FUND["headline"], "Paraphrase(184,000,K) = 184", "$[184,000]", "verified", "step 3"):
        assert part in shown
    assert " \n" not in shown


def test_markup_and_terminal_commands_stay_text(numhg, tmp_path):
    (tmp_path / "a.txt").write_text("A [bold]fire[/bold] \x1b[2J killed 12 people.")
    shown = numhg("fill", "--article", "a.txt", "--headline", "[red]Fire\x1b[0m Kills ____").out
    assert "[bold]fire[/bold]" in shown and "[red]Fire" in shown and "\x1b" not in shown


def test_a_file_keeps_order_carries_labels_and_isolates_bad_rows(numhg, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", [FUND | {"ans": "999"}, FUND | {"news": ""}, FUND])
    done = numhg("fill", "in.jsonl", "-o", "out.jsonl")
    first, second, _ = read_jsonl(tmp_path / "out.jsonl")
    assert (done.status, done.out) == (1, "")
    assert "in.jsonl: line 2: the article is empty" in done.err
    assert (first["ans"], first["input_ans"], first["input_calculation"]) == (
        "184",
        "999",
        FUND["calculation"],
    )
    assert second["error"] == "the article is empty" and "ans" not in second


@pytest.mark.parametrize("output", ["out.txt", "out.jsonl", "out.csv", "out.xlsx"])
def test_evaluate_reads_what_fill_writes(numhg, tmp_path, output):
    write_jsonl(tmp_path / "in.jsonl", [FUND, CRASH | {"news": ""}])
    numhg("fill", "in.jsonl", "-o", output)
    assert json.loads(numhg("evaluate", "in.jsonl", output, "--json").out)["overall"]["accuracy"] == 50


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv: No such file"),
        (["in.jsonl", "-o", "in.jsonl"], "overwrite the input"),
        (["in.jsonl", "-o", "out.pdf"], "must end in"),
        (["in.jsonl", "--news-column", "story"], "no 'story' column"),
        (["--article", "empty.txt", "--headline", "____ Dead"], "empty.txt: the article is empty"),
        (["--article", "in.jsonl", "--headline", "None Dead"], "no blank"),
        (["--article", "in.jsonl"], "both --article and --headline"),
    ],
)
def test_bad_input_is_one_line_and_status_2(numhg, tmp_path, arguments, cause):
    write_jsonl(tmp_path / "in.jsonl", [FUND])
    (tmp_path / "empty.txt").touch()
    done = numhg("fill", *arguments)
    assert (done.status, done.err.count("\n")) == (2, 1) and cause in done.err
