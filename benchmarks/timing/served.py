"""`numhg serve` and its clients, on loopback."""

import json
import re
import statistics
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from timing.inputs import asked, gist
from timing.local import started

CLIENTS = 16


@contextmanager
def serving(checkout):
    with started(checkout, "-m", "numhg", "serve", "--port", "0", stderr=subprocess.PIPE) as process:
        try:
            yield int(next(found[1] for line in process.stderr if (found := re.search(r":(\d+) in", line))))
        finally:
            process.kill()


def latency(port, job, rows):
    """The first row only loads the networks."""
    return statistics.median([_ask(port, job, row)[1] for row in rows][1:])


def under_load(port, job, warming, rows):
    """The rate, and the gist of each answer."""
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(lambda row: _ask(port, job, row), warming))
        begun = time.perf_counter()
        answers = [gist(record) for record, _ in clients.map(lambda row: _ask(port, job, row), rows)]
    return len(rows) / (time.perf_counter() - begun), answers


def beside(port, route, body, rows):
    """A check's latency when idle, and then while the heavy request is in hand."""

    def send():
        with suppress(OSError):  # the server is stopped under it
            _post(port, route, body)

    idle, heavy = latency(port, "check", rows), threading.Thread(target=send, daemon=True)
    heavy.start()
    time.sleep(1)
    return idle, statistics.median(_ask(port, "check", row)[1] for row in rows[1:] if heavy.is_alive())


def _ask(port, job, row):
    return _post(port, job, asked(job, row) | ({"alternatives": 0} if job == "write" else {}))


def _post(port, route, body):
    begun, connection = time.perf_counter(), HTTPConnection("127.0.0.1", port)
    connection.request("POST", f"/api/{route}", json.dumps(body), {"Content-Type": "application/json"})
    return json.load(connection.getresponse()), time.perf_counter() - begun
