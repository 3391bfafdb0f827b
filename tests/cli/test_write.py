import json

import pytest

from support import write_jsonl
from support.chat import says
from support.news import CRASH, FUND


def test_one_article_shows_headline_evidence_steps_and_alternatives(numhg, tmp_path):
    (tmp_path / "a.txt").write_text(FUND["news"].replace("A fund", "A [bold]fund\x1b[2J"))
    shown = numhg("write", "--article", "a.txt", "--number", "$184K").out
    for part in ("Paraphrase(184,000,K)", "$[184,000]", "step 3", "[bold]fund"):
        assert part in shown
    assert "\x1b" not in shown
    (tmp_path / "a.txt").write_text(FUND["news"])
    assert "  or  " in numhg("write", "--article", "a.txt").out


@pytest.mark.parametrize("output", ["out.txt", "out.jsonl", "out.csv", "out.xlsx"])
def test_evaluate_scores_the_written_headlines_not_the_carried_labels(numhg, server, tmp_path, output):
    server.reply = lambda _: says(FUND["headline"])
    write_jsonl(tmp_path / "in.jsonl", [CRASH | {"news": ""}, FUND])
    assert numhg("write", "in.jsonl", "-o", output, *server.options).status == 1
    report = json.loads(numhg("evaluate", "in.jsonl", output, "--json").out)
    assert (report["numeral"]["accuracy"], report["empty"], report["means"]["ROUGE-1"]["mean"]) == (50, 1, 50)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "or --article"), (["--article", "a.txt", "--number", "900"], "nothing in the article gives 900")],
)
def test_bad_input_is_one_line_and_status_2(numhg, tmp_path, arguments, cause):
    (tmp_path / "a.txt").write_text(FUND["news"])
    done = numhg("write", *arguments)
    assert (done.status, done.err.count("\n")) == (2, 1) and cause in done.err
