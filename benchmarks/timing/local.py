"""A checkout's command and Python functions, each in a process of its own."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from timing.inputs import asked, gist


def started(checkout, *arguments, **streams):
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    return subprocess.Popen([sys.executable, *arguments], env=environment, text=True, **streams)


def in_python(checkout, tasks, lone_rows):
    """`tasks` has a job and its rows under each name."""
    given = {
        name: (job, [list(asked(job, row).values()) for row in rows]) for name, (job, rows) in tasks.items()
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started(checkout, Path(__file__).with_name("worker.py"), **pipes) as process:
        return json.loads(process.communicate(json.dumps([given, lone_rows]))[0])


def by_command(checkout, job, warming, rows):
    """The gist of each row's answer, and their rate, by the time that they add to the `warming` rows' run."""
    _, without = _run(checkout, job, warming)[-1]
    records, seconds = zip(*_run(checkout, job, warming + rows), strict=True)
    return list(map(gist, records[len(warming) :])), len(rows) / (seconds[-1] - without)


def first_answer(checkout, job, row, repeats):
    return statistics.median(_run(checkout, job, [row])[0][1] for _ in range(repeats))


def _run(checkout, job, rows):
    """Each record, with the seconds until it came."""
    with _file(asked(job, row) for row in rows) as source:
        command, begun = (
            ["-m", "numhg", job, source, *["--alternatives", "0"] * (job == "write")],
            time.perf_counter(),
        )
        with started(checkout, *command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            timed = [(json.loads(line), time.perf_counter() - begun) for line in process.stdout]
    if len(timed) != len(rows):
        raise SystemExit(f"numhg {job} in {checkout} answered {len(timed)} of {len(rows)} rows")
    return timed


@contextmanager
def _file(rows):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "in.jsonl")).write_text("".join(json.dumps(row) + "\n" for row in rows))
        yield path
