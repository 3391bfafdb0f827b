import base64
import csv
import io
import json
import logging
import re
import signal
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import docx
import httpx2
import openpyxl
import pytest

from numhg import NumhgError
from numhg.jobs.check import Checker
from numhg.jobs.write import Writer
from support import write_jsonl
from support.news import CRASH, FUND, made_up
from support.site import running

FIELDS = {"fill": ("news", "masked headline"), "check": ("news", "headline"), "write": ("news",)}
CHECK = {"news": FUND["news"], "headline": "$184M Raised for Trawler Crew"}
TOKEN = "a-token-of-some-length"


def without_chances(value):
    """They move a little with the rows that share a batch, and a runner-up may come or go with them."""
    if isinstance(value, dict):
        return {k: without_chances(v) for k, v in value.items() if k not in ("confidence", "runners_up")}
    return list(map(without_chances, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(("job", "count"), [("fill", 32), ("check", 32), ("write", 4)])
def test_concurrent_clients_and_batches_get_the_command_lines_records(site, numhg, tmp_path, job, count):
    rows = [{name: row[name] for name in FIELDS[job]} for row in made_up(count)]
    expected = list(map(json.loads, numhg(job, write_jsonl(tmp_path / "in.jsonl", rows)).out.splitlines()))
    with ThreadPoolExecutor(16) as clients:
        single = list(clients.map(lambda row: site.post(f"/api/{job}", json=row).json(), rows))
    for records in (single, site.post(f"/api/{job}/batch", json={"rows": rows}).json()["rows"]):
        for record, wanted in zip(records, expected, strict=True):
            assert without_chances(record) == without_chances(wanted)
            assert record.get("confidence") == pytest.approx(wanted.get("confidence"), abs=0.02)


def test_a_bad_row_of_a_batch_fails_alone(site):
    rows = site.post("/api/check/batch", json={"rows": [CHECK | {"id": 7}, {"news": "x"}, 5]}).json()["rows"]
    assert (rows[0]["id"], rows[0]["suggestion"]) == (7, FUND["headline"])
    assert "no 'headline' column" in rows[1]["error"] and "not an object" in rows[2]["error"]


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("check", CHECK | {"model": "runs/x"}, "model: Extra inputs"),
        ("write", {"news": "x", "base_url": "x"}, "base_url: Extra inputs"),
        ("check", CHECK | {"news": " "}, "the article is empty"),
        ("check", CHECK | {"news": "a " * 60_000}, "the limit is 100,000"),
        ("check", CHECK | {"news": "It killed 5 \ud83d"}, "broken character"),
        ("check", CHECK | {"date": "03/04/2021"}, "date"),
        ("fill", {"news": "x", "masked_headline": "No Gap"}, "no blank"),
        ("write", {"news": FUND["news"], "number": 900}, "nothing in the article gives 900"),
        ("check/batch", {"rows": [CHECK] * 101}, "at most 100"),
    ],
    ids=range(9),
)
def test_bad_input_is_refused_with_its_cause_and_not_echoed(site, route, body, cause):
    answer = site.post(
        f"/api/{route}", content=json.dumps(body), headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 422 and cause in answer.json()["error"] and len(answer.text) < 500


def test_a_request_over_the_limit_is_refused_whether_or_not_it_gives_its_length(site):
    huge = b"x" * 20_000_001
    assert "20 MB" in site.post("/api/article?name=a.txt", content=huge).json()["error"]
    assert site.post("/api/article?name=a.txt", content=iter([huge])).status_code == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "localhost.elsewhere.example"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:8"}, 403),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(site, headers, status):
    assert site.post("/api/figures", json={"news": "x"}, headers=headers).status_code == status
    assert site.get("/", headers=headers).status_code == status


def test_the_token_guards_the_api_and_only_that():
    with running(["desk.example"], TOKEN) as site:
        for given, status in (("", 401), (f"Bearer {TOKEN}x", 401), (f"Bearer {TOKEN}", 200)):
            headers = {"Authorization": given, "Host": "desk.example"}
            assert site.post("/api/figures", json={"news": "x"}, headers=headers).status_code == status
        assert site.get("/health").status_code == site.get("/").status_code == 200


@pytest.mark.parametrize(
    ("arguments", "token"),
    [(["--host", "0.0.0.0"], ""), (["--allow-host", "desk.example"], ""), ([], "short")],
)
def test_it_will_not_listen_beyond_loopback_without_a_sound_token(numhg, monkeypatch, arguments, token):
    monkeypatch.setenv("NUMHG_TOKEN", token)
    monkeypatch.setattr("socket.create_server", None)
    done = numhg("serve", *arguments)
    assert done.status == 2 and "NUMHG_TOKEN" in done.err


def test_a_slow_write_holds_up_neither_health_nor_check_and_a_full_queue_is_a_quick_503(monkeypatch):
    begun, release, batches = threading.Event(), threading.Event(), []

    def slow(_, briefs):
        batches.append(len(briefs))
        begun.set()
        release.wait(60)
        return [NumhgError("late")] * len(briefs)

    monkeypatch.setattr(Writer, "_solve", slow)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # a lane has a thread for each core
    monkeypatch.setattr("numhg.web.app.QUEUES", {"check": 8, "write": 3})
    with running() as site, ThreadPoolExecutor(4) as clients:

        def wait_for_queue(length):
            while site.get("/health").json()["waiting"]["write"] != length:
                time.sleep(0.01)

        def write(**options):
            return site.post("/api/write", json={"news": FUND["news"]}, **options)

        try:
            asked = [clients.submit(write)]
            begun.wait(30)
            with pytest.raises(httpx2.ReadTimeout):
                write(timeout=0.3)
            wait_for_queue(0)  # a client that hangs up takes its row away
            asked += [clients.submit(write) for _ in range(3)]
            wait_for_queue(3)
            refused = write(timeout=2)
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
            assert site.post("/api/check", json=CHECK).json()["suggestion"] == FUND["headline"]
            assert not any(future.done() for future in asked)
        finally:
            release.set()
    assert batches == [1, 3]


def test_a_fault_fails_one_row_and_logs_no_text(site, monkeypatch, caplog):
    solve = Checker._solve

    def faulty(self, requests):
        if any("Secret" in request.headline for request in requests):
            raise KeyError("Secret")
        return solve(self, requests)

    monkeypatch.setattr(Checker, "_solve", faulty)
    monkeypatch.setattr(logging.getLogger("numhg"), "propagate", True)
    rows = site.post("/api/check/batch", json={"rows": [CHECK | {"headline": "Secret"}, CHECK]}).json()[
        "rows"
    ]
    assert "fault" in rows[0]["error"] and rows[1]["suggestion"] == FUND["headline"]
    assert "KeyError" in caplog.text and "Secret" not in caplog.text


def checked_file(site, name, content, **options):
    answer = site.post("/api/check/file", params={"name": name, **options}, content=content)
    return list(map(json.loads, answer.text.splitlines()))


def test_a_spreadsheet_comes_back_checked_with_its_formulas_as_text(site):
    lines = ["Monday", "Id;Story;Title", "", f"=1+1;{FUND['news']};{CHECK['headline']}", "2;;Empty"]
    saved = "\r\n".join(lines).encode("utf-8-sig")
    assert "no 'news' column" in checked_file(site, "desk.csv", saved)[0]["error"]
    total, first, second, end = checked_file(site, "desk.csv", saved, news_column="story")
    assert (total, first["place"], second["result"]["error"]) == (
        {"total": 2},
        "row 4",
        "the article is empty",
    )
    row, _ = csv.DictReader(io.StringIO(base64.b64decode(end["base64"]).decode("utf-8-sig")), delimiter=";")
    assert (end["name"], row["Id"], row["suggestion"]) == ("desk-checked.csv", "'=1+1", FUND["headline"])


def test_every_sheet_of_a_workbook_is_checked_and_its_dates_stay_dates(site):
    book, file, day = openpyxl.Workbook(), io.BytesIO(), datetime(2024, 3, 3)
    for sheet, headline in ((book.active, FUND["headline"]), (book.create_sheet("Late"), CHECK["headline"])):
        sheet.append(["Article", "Headline", "Date"])
        sheet.append([FUND["news"], headline, day])
    book.create_sheet("Notes").append(["Not rows"])
    book.save(file)
    _, first, second, end = checked_file(site, "desk.xlsx", file.getvalue())
    assert (first["place"], second["place"], second["row"]["date"]) == ("row 2", "Late, row 2", "2024-03-03")
    result = openpyxl.load_workbook(io.BytesIO(base64.b64decode(end["base64"])))["Late"]
    assert (result["C2"].value, result["F2"].value) == (day, FUND["headline"])


def test_unclear_columns_come_with_their_choices_and_a_preview(site):
    saved = f"Monday\nText,Article,Headline,Date\nA slug,{CRASH['headline']},Crash,03/04/2024\n"
    unclear = site.post("/api/sheet?name=a.csv", content=saved).json()
    assert (unclear["unclear"]["candidates"], unclear["rows"]) == (["Text", "Article"], [])
    assert unclear["chosen"] == {"news": [], "headline": ["Headline"], "date": ["Date"]}
    assert unclear["preview"] == [["A slug", CRASH["headline"], "Crash", "03/04/2024"]]
    (row,) = site.post("/api/sheet?name=a.csv&news_column=Article", content=saved).json()["rows"]
    assert (row["place"], row["headline"], row["error_parts"]["column"]) == ("row 3", "Crash", "Date")


def test_a_file_near_the_limit_can_be_sent_back_for_its_download(site):
    file = base64.b64encode(b"news,headline\n" + (b"a" * 80_000 + b",b\n") * 200).decode()
    answer = site.post("/api/sheet/marked", json={"name": "a.csv", "base64": file, "results": []})
    assert len(file) > 20_000_000 and answer.text.count("Not checked") == 200


def test_two_headline_columns_each_get_their_findings_and_another_sheet_is_left_alone(site):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Article", "Print", "Web"])
    book.active.append([FUND["news"], FUND["headline"], CHECK["headline"]])
    book.create_sheet("Calls").append(["Ring the harbor master", "Ask about the boat"])
    book.save(file)
    options = {"name": "a.xlsx", "headline_column": ["Print", "Web"]}
    rows = site.post("/api/sheet", params=options, content=file.getvalue()).json()["rows"]
    assert [row["column"] for row in rows[:2]] == ["Print", "Web"]
    results = [{}, {"error": "the headline is empty"}]
    sent = options | {"base64": base64.b64encode(file.getvalue()).decode(), "results": results}
    marked = openpyxl.load_workbook(io.BytesIO(site.post("/api/sheet/marked", json=sent).content))
    cells = dict(zip(*marked.active.values, strict=True))
    assert (cells["Print: Verdict"], cells["Web: Verdict"]) == ("Nothing to check", "Not checked")
    assert marked["Calls"].max_column == 2


@pytest.mark.parametrize(
    ("results", "cause"),
    [([None, None], "2 results for 1 row"), ([{"decision": "edited"}], "final headline")],
)
def test_results_that_do_not_fit_their_file_are_refused(site, results, cause):
    file = base64.b64encode(b"news,headline\na,b").decode()
    answer = site.post("/api/sheet/marked", json={"name": "a.csv", "base64": file, "results": results})
    assert answer.status_code == 422 and cause in answer.json()["error"]


def test_a_body_in_the_wrong_form_is_told_the_right_one(site):
    assert "Content-Type" in site.post("/api/check", content=json.dumps(CHECK)).json()["error"]
    assert "not in a form" in site.post("/api/article?name=a.txt", files={"file": b"Text"}).json()["error"]
    deep = json.loads("[" * 600 + "]" * 600)
    assert site.post("/api/check/batch", json={"rows": [CHECK | {"deep": deep}]}).status_code == 200


def test_uploads_past_a_limit_are_refused(site):
    assert "5,000 rows" in checked_file(site, "a.csv", b"news,headline\n" + b"a,b\n" * 5001)[0]["error"]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 100_000_001)
    assert "unpacked" in site.post("/api/article?name=a.docx", content=packed.getvalue()).json()["error"]


def test_an_articles_file_is_read_from_the_body_never_from_its_name(site, tmp_path):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(CRASH["news"])
    document.save(file)
    assert site.post("/api/article?name=a.docx", content=file.getvalue()).json()["news"] == CRASH["news"]
    (tmp_path / "a.txt").write_text("On the server")
    for name in (str(tmp_path / "a.txt"), "-"):
        assert site.post("/api/article", params={"name": name}, content=b"Sent").json()["news"] == "Sent"


def test_the_description_has_every_job(site):
    assert {f"/api/{job}{more}" for job in FIELDS for more in ("", "/batch")} <= site.get(
        "/openapi.json"
    ).json()["paths"].keys()


def test_the_command_serves_on_loopback_logs_no_article_and_stops_on_an_interrupt(tmp_path):
    command = [sys.executable, "-m", "numhg", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            address = next(
                found[0] for line in process.stdout if (found := re.search(r"http://127.0.0.1:\d+", line))
            )
            assert (
                httpx2.post(f"{address}/api/check", json=CHECK, timeout=60, trust_env=False).json()["ok"]
                is False
            )
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stdout.read() == ""
    assert process.returncode == 0 and not list(tmp_path.iterdir())
