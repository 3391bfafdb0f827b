"""Load `numhg serve` with concurrent clients, and hold its answers and its rate against the command's.

    python benchmarks/serve_load.py DEV.json [--job check] [--rows 400] [--clients 16] [--seconds 60]

The batch rate leaves the command's start-up out. The clients run on the same machine as the server.
"""

import argparse
import itertools
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

COMMAND = [sys.executable, "-m", "numhg"]
FIELDS = {"fill": ("news", "masked headline"), "check": ("news", "headline"), "write": ("news",)}


def gist(record):
    """The answer, or the verdicts, and the headline."""
    return record.get("ans"), [n["verdict"] for n in record.get("numbers", ())], record.get("headline")


def by_command(job, rows):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        with subprocess.Popen([*COMMAND, job, source], stdout=subprocess.PIPE) as process:
            timed = [(time.perf_counter(), json.loads(line)) for line in process.stdout]
    return [gist(record) for _, record in timed], (len(rows) - 16) / (timed[-1][0] - timed[15][0])


@contextmanager
def serving():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield int(next(found[1] for line in process.stderr if (found := re.search(r":(\d+) in", line))))
        finally:
            process.kill()


def ask(port, route, row=None):
    started, connection = time.perf_counter(), HTTPConnection("127.0.0.1", port)
    connection.request(
        "POST" if row else "GET", route, row and json.dumps(row), {"Content-Type": "application/json"}
    )
    answer = connection.getresponse()
    return answer.status, json.load(answer), time.perf_counter() - started


def latency(port, route, rows):
    return f"{statistics.median(ask(port, route, row)[2] for row in rows) * 1000:.0f} ms"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--job", choices=FIELDS, default="check")
    parser.add_argument("--rows", type=int, default=400)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    labelled = json.loads(given.data.read_text(encoding="utf-8"))[: given.rows]
    for row in labelled:
        row["headline"] = row["masked headline"].replace("____", str(row["ans"]))
    rows, checks, writes = (
        [{name: row[name] for name in FIELDS[job]} for row in labelled]
        for job in (given.job, "check", "write")
    )
    expected, batch_rate = by_command(given.job, rows)

    with serving() as port, ThreadPoolExecutor(given.clients) as clients:
        print(f"median check, idle: {latency(port, '/api/check', checks[:60])}")
        print(f"median write, idle: {latency(port, '/api/write', writes[:5])}")
        turns, started = itertools.count(), time.perf_counter()

        def client(_):
            outcomes = []
            while time.perf_counter() - started < given.seconds:
                i = next(turns) % len(rows)
                status, record, _ = ask(port, f"/api/{given.job}", rows[i])
                outcomes.append((status == 200, gist(record) == expected[i]))
            return outcomes

        outcomes = list(itertools.chain.from_iterable(clients.map(client, range(given.clients))))
        rate = len(outcomes) / (time.perf_counter() - started)
        failed, differ = (sum(not outcome[i] for outcome in outcomes) for i in (0, 1))
        print(f"{len(outcomes):,} requests, {failed} failed, {differ} unlike the command's answer")
        print(f"{rate:.1f} a second: {rate / batch_rate:.0%} of the batch rate, {batch_rate:.1f}")

        writing = clients.submit(ask, port, "/api/write/batch", {"rows": writes[:32]})
        time.sleep(0.5)
        check, health = latency(port, "/api/check", checks[:60]), latency(port, "/health", [None] * 20)
        print(
            f"beside a batch of writes{' that ended first' * writing.done()}: check {check}, health {health}"
        )
        writing.result()
