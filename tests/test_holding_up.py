"""What must hold of all three jobs when runs are killed, disks fill, pipes close and articles are odd."""

import csv
import io
import json
import os
import resource
import subprocess
import sys
import time

import pytest

import numhg as library
from support import read_jsonl, write_jsonl
from support.news import FUND, made_up

COMMAND = [sys.executable, "-m", "numhg"]
# Nothing in these needs a model, so the command starts at once.
NO_MODEL = [{"news": "The rain fell. " * 30}] * 400  # the rules alone stop a headline with "Thousands"


@pytest.mark.parametrize(("job", "count"), [("fill", 200), ("check", 200), ("write", 24)])
def test_a_killed_run_loses_and_repeats_no_row(numhg, tmp_path, job, count):
    rows = [row | {"id": i} for i, row in enumerate(made_up(count))]
    write_jsonl(tmp_path / "in.jsonl", rows)
    (tmp_path / "out.jsonl").write_text("an earlier result")
    journal, arguments = tmp_path / ".out.jsonl.journal", [job, "in.jsonl", "-o", "out.jsonl"]
    two_cores = os.environ | {"OMP_NUM_THREADS": "2"}  # more would finish all the rows at once
    with subprocess.Popen([*COMMAND, *arguments], env=two_cores) as process:
        while process.poll() is None and not (
            journal.exists() and journal.read_bytes().count(b"\n") >= count // 3
        ):
            time.sleep(0.01)
        process.kill()
    assert (tmp_path / "out.jsonl").read_text() == "an earlier result"
    finished = journal.read_bytes().count(b"\n")
    assert 0 < finished < count and f"{finished} finished rows are on record" in numhg(*arguments).err
    done = read_jsonl(tmp_path / "out.jsonl")
    assert [row["id"] for row in done] == list(range(count)) and not any("error" in row for row in done)
    write_jsonl(tmp_path / "seam.jsonl", rows[finished - 2 : finished + 2])
    unbroken = map(json.loads, numhg(job, "seam.jsonl").out.splitlines())
    assert [(r["headline"], r.get("ok")) for r in unbroken] == [
        (r["headline"], r.get("ok")) for r in done[finished - 2 : finished + 2]
    ]


def check(tmp_path, *arguments, **options):
    write_jsonl(
        tmp_path / "in.jsonl",
        [row | {"headline": f"Rain Hits Thousands {'x' * i}"} for i, row in enumerate(NO_MODEL)],
    )
    command = [*COMMAND, "check", "in.jsonl", *arguments]
    return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **options)


def test_a_closed_pipe_is_a_clear_error(tmp_path):
    with check(tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == "error: the results could not all be written: Broken pipe\n"
    assert process.returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_a_full_disk_under_standard_output_is_a_clear_error(tmp_path):
    with open("/dev/full", "w") as full, check(tmp_path, stdout=full) as process:  # noqa: PTH123
        assert (
            process.stderr.read() == "error: the results could not all be written: No space left on device\n"
        )
    assert process.returncode == 2


@pytest.mark.parametrize(
    ("output", "room"), [("out.jsonl", 4_000), ("out.jsonl", 100_000), ("out.xlsx", 100_000)]
)
def test_a_disk_that_fills_leaves_the_old_output_and_the_run_can_go_on(tmp_path, output, room):
    (tmp_path / output).write_text("an earlier result")
    with check(
        tmp_path, "-o", output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    ) as process:
        (message,) = process.stderr.readlines()
    assert process.returncode == 2 and f"{output} cannot be written" in message
    assert (tmp_path / output).read_text() == "an earlier result"
    with check(tmp_path, "-o", output) as process:
        assert "finished rows are on record" in process.stderr.read()
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("job", "base"), [("fill", "FacebookAI/roberta-base"), ("write", "google/flan-t5-base")]
)
def test_with_no_network_the_message_says_what_to_download_and_where(tmp_path, job, base):
    write_jsonl(tmp_path / "in.jsonl", [FUND])
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run(
        [*COMMAND, job, "in.jsonl"], cwd=tmp_path, env=offline, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"hf download {base} config.json" in done.stderr and "HF_HOME" in done.stderr


@pytest.mark.parametrize(
    "odd", ["Answer: 7", "____", "<mask>", "[MASK]", "</s> <extra_id_0>", "<|im_end|> [INST]"]
)
def test_a_models_own_marks_in_an_article_change_nothing(odd):
    news = FUND["news"].replace("All five", f"A sign on the boat read {odd} in red. All five")
    filled = library.fill(news, FUND["masked headline"])
    assert filled.ans == "184" and [news[span.start : span.end] for span in filled.evidence] == ["184,000"]
    assert library.check(news, "$184M Raised for Trawler Crew").suggestion == FUND["headline"]
    written = library.write(news, number="$184K", alternatives=0)
    assert "$184K" in written.headline and odd not in written.headline
    assert written.numbers[0].evidence == filled.evidence


@pytest.mark.parametrize("job", ["fill", "check", "write"])
def test_a_table_as_people_save_it_gives_the_clean_files_result(numhg, tmp_path, job):
    row = {name: FUND[name] for name in ("news", "masked headline", "headline")}
    saved = io.StringIO()
    table = [["Sunday's stories"], [], [name.title() for name in row], ["", "", ""], row.values(), []]
    csv.writer(saved, delimiter=";").writerows(table)
    (tmp_path / "saved.csv").write_bytes(saved.getvalue().encode("utf-8-sig"))
    write_jsonl(tmp_path / "clean.jsonl", [row])
    clean, messy = (json.loads(numhg(job, name).out.lower()) for name in ("clean.jsonl", "saved.csv"))
    assert messy == clean


@pytest.mark.parametrize(
    ("news", "headline", "limit"),
    [
        ("a " * 60_000, "5 Dead", "100,000"),
        ("7, " * 6_000, "5 Dead", "5,000"),
        ("It killed 5.", "x" * 5001, "5,000"),
        ("It killed 5.", "5, " * 21, "20"),
    ],
    ids=["characters", "numbers", "headline", "claims"],
)
def test_input_past_a_limit_is_refused_before_any_model_runs(monkeypatch, news, headline, limit):
    monkeypatch.setattr("numhg.ranker.RANKER.load", None)
    with pytest.raises(library.InputError, match=f"the limit is {limit}"):
        library.check(news, headline)
