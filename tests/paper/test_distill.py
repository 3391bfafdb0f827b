import json
import subprocess
import sys
import time

import pytest

from numhg.llm.replies import read_reply
from support import read_jsonl, write_jsonl
from support.chat import fails, good_teacher, laid_out, says
from support.news import CRASH, FUND, made_up


@pytest.fixture
def distill(numhg, tmp_path):
    def run(rows, *options):
        done = numhg("distill", write_jsonl(tmp_path / "in.jsonl", rows), "-o", "steps.jsonl", *options)
        paths = (tmp_path / "steps.jsonl", tmp_path / "steps.rejected.jsonl")
        return done, *(read_jsonl(path) if path.exists() else [] for path in paths)

    return run


def test_the_offline_teacher_explains_sound_rows_and_sets_the_rest_aside(distill):
    done, (kept,), (aside,) = distill([CRASH | {"id": 7}, CRASH | {"ans": "14"}])
    assert done.status == 0 and "11 + 2 = 13" in kept["steps"][2]
    assert (kept["id"], kept["steps_format"], kept["teacher"]) == (7, 1, "offline")
    assert "gives 13, not 14" in aside["rejected"]


def test_each_number_of_a_whole_headline_gets_a_calculation(distill):
    headlines = ["$184K Raised for Five Fishermen", "Trawler Crew Safe", "$900K Raised"]
    _, kept, (aside,) = distill([{"news": FUND["news"], "headline": headline} for headline in headlines])
    assert [row["calculation"] for row in kept] == ["Paraphrase(184,000,K); Trans(five)", ""]
    assert "900K" in aside["rejected"]


def test_the_prompt_holds_examples_article_question_calculation_and_answer(distill, server):
    done, (kept,), _ = distill([CRASH], *server.options)
    (request,) = server.requests
    assert request.prompt.count("#Article\n") == 3 and request.body["temperature"] == 0.3
    last = request.prompt.rpartition("#Article")[2]
    assert all(
        part in last for part in (CRASH["news"], CRASH["masked headline"], "Add(11, Trans(two))", "\n13\n")
    )
    assert kept["teacher"] == "teacher" and "100 tokens in, 10 out" in done.err


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("Thirteen, I think.", "three steps"),
        (laid_out("Add(6,7)", "13", "It adds 6 and 7."), "the article's 11"),
        (laid_out("Add(11,2)", "14", "It adds 11 and two."), "does not reach 13"),
        ("1. It has 11 dead.\n2. And two more.\n3. They make 13, and 13 + 1 = 14.", "ends at 14"),
        (laid_out("Add(11,2)", "13", "It adds 11 and two.") + "0", "answers 130"),
    ],
)
def test_a_bad_reply_is_retried_with_its_reason_then_set_aside(distill, server, reply, reason):
    server.reply = lambda _: says(reply)
    _, kept, (aside,) = distill([CRASH], "--attempts", 2, *server.options)
    assert not kept and reason in aside["rejected"] and aside["reply"] == reply
    assert len(server.requests) == 2 and reason in server.requests[1].prompt


def test_a_cut_reply_is_never_kept_and_is_asked_for_again_on_a_rerun(distill, server):
    server.script = [says(laid_out("Add(11,2)", "13", "11 and two."), "length")]
    done, kept, (aside,) = distill([CRASH], "--attempts", 1, "--max-tokens", 50, *server.options)
    assert (done.status, kept) == (1, []) and "cut off" in aside["rejected"]
    done, kept, aside = distill([CRASH], "--attempts", 1, *server.options)
    assert (done.status, len(kept), aside) == (0, 1, [])


def test_out_of_quota_it_stops_and_later_pays_only_for_the_rest(distill, server):
    rows, broke = made_up(60), fails(429, "No credit", "insufficient_quota")
    server.reply = lambda prompt: good_teacher(prompt) if len(server.requests) <= 20 else broke
    done, *_ = distill(rows, *server.options)
    assert done.status == 2 and len(server.requests) <= 28
    assert "40 requests for 60 rows" in distill(rows, "--dry-run", *server.options)[0].out
    server.reply, server.requests = good_teacher, []
    _, kept, _ = distill(rows, *server.options)
    assert len(server.requests) == 40 and [row["news"] for row in kept] == [row["news"] for row in rows]
    distill(rows, *server.options)
    assert len(server.requests) == 40


def test_a_killed_run_repeats_only_what_was_in_flight(distill, server, tmp_path):
    rows, server.delay = made_up(80), 0.05
    write_jsonl(tmp_path / "in.jsonl", rows)
    command = [
        sys.executable,
        "-m",
        "numhg",
        "distill",
        "in.jsonl",
        "-o",
        "steps.jsonl",
        "--concurrency",
        "4",
    ]
    with subprocess.Popen([*command, *server.options]) as process:
        while process.poll() is None and len(server.requests) < 30:
            time.sleep(0.01)
        process.kill()
    assert server.peak == 4
    _, kept, _ = distill(rows, *server.options)
    assert len(kept) == 80 and len(server.requests) <= 84


def test_a_dry_run_asks_and_writes_nothing(distill, server, tmp_path):
    done, *_ = distill(made_up(5), "--dry-run", *server.options)
    assert "5 requests" in done.out and not server.requests
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_a_local_teachers_replies_are_verified_too(distill, tiny_model, monkeypatch):
    monkeypatch.setattr("numhg.paper.distill.MAX_TOKENS", 20)
    done, kept, aside = distill([CRASH, FUND], "--model", tiny_model(), "--attempts", 1)
    assert (done.status, kept, len(aside)) == (1, [], 2) and "2 set aside" in done.err


def test_reasoning_that_a_file_brings_is_read_as_it_is(distill):
    rows = [
        CRASH | {"output": laid_out("Add(11,2)", "13", "It adds 11 and two.").partition("\nSummary")[0]},
        CRASH | {"rationale": "It killed 11 riders. Two crew died too.\n\nSo the answer is 13."},
        CRASH,
    ]
    _, kept, (aside,) = distill(rows, "--given")
    assert [row["steps"][1] for row in kept] == ["It adds 11 and two.", "Two crew died too."]
    assert "three steps" in aside["rejected"]


def test_build_writes_the_papers_layout(distill, numhg, tmp_path):
    _, (kept,), _ = distill([CRASH])
    assert numhg("build", "steps.jsonl", "-o", "set.jsonl").status == 0
    (row,) = read_jsonl(tmp_path / "set.jsonl")
    assert [(key, turns[0]["role"]) for key, turns in row.items()] == [
        ("prompt", "user"),
        ("completion", "assistant"),
    ]
    question, target = "Fill in the blank: Bus Crash Kills ____", row["completion"][0]["content"]
    assert row["prompt"][0]["content"].endswith(f"\n#Article\n{CRASH['news']}\n#Question\n{question}")
    assert target.startswith(f"Question: {question}\n1. Identifying")
    assert target.endswith("\nSummary: math methods: Add(11, Trans(two))\nAnswer: 13")
    assert list(read_reply(target).steps) == kept["steps"]


def test_build_writes_answers_alone_for_llama_factory(numhg, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", [CRASH])
    (tmp_path / "say.txt").write_bytes(b"\xef\xbb\xbfMind\r\nthe gap.\r\n")
    (tmp_path / "dataset_info.json").write_text('{"mine": {"file_name": "mine.json"}}')
    options = ["--layout", "answer", "--format", "alpaca", "--instruction", "say.txt", "--task", "headline"]
    numhg("build", "in.jsonl", "-o", "set.json", *options)
    (row,), index = (json.loads((tmp_path / name).read_text()) for name in ("set.json", "dataset_info.json"))
    assert (row["instruction"], row["output"]) == ("Mind\nthe gap.", "Answer: Bus Crash Kills 13")
    assert CRASH["news"] in row["input"] and "Kills" not in row["input"]
    assert list(index) == ["mine", "set"] and index["set"]["file_name"] == "set.json"


@pytest.mark.parametrize(
    ("row", "cause"),
    [(CRASH, "`numhg distill` makes them"), (CRASH | {"steps_format": 2, "steps": ["a"] * 3}, "newer")],
)
def test_build_refuses_what_it_cannot_use(numhg, tmp_path, row, cause):
    done = numhg("build", write_jsonl(tmp_path / "in.jsonl", [row]), "-o", "set.jsonl")
    assert done.status == 2 and cause in done.err


def test_an_offline_run_into_the_same_file_loses_no_paid_reply(distill, server):
    _, paid, _ = distill([CRASH], *server.options)
    distill([CRASH])
    assert distill([CRASH], *server.options)[1] == paid and len(server.requests) == 1


def test_more_attempts_ask_again_for_just_the_rows_set_aside(distill, server):
    server.script = [says("No idea.")]
    counts = [len(distill([CRASH, FUND], "--attempts", n, *server.options)[1]) for n in (1, 1, 2)]
    assert (counts, len(server.requests)) == ([1, 1, 2], 3)


def test_steps_for_a_blank_are_not_built_into_headline_targets(distill, numhg):
    distill([CRASH])
    assert "for the fill task" in numhg("build", "steps.jsonl", "-o", "set.jsonl", "--task", "headline").err
