"""Time a usual check on an idle server, and beside each kind of heavy request.

    python benchmarks/serve_stall.py [--checks 15] [KIND ...]

Each kind gets a server of its own, since heavy work that is in hand cannot be called off.
"""

import argparse
import contextlib
import json
import os
import random
import statistics
import threading
import time
from pathlib import Path

from serve_load import ask, serving

USUAL = json.loads((Path(__file__).parents[1] / "examples/check.jsonl").read_text("utf-8").splitlines()[0])
USUAL = {name: USUAL[name] for name in ("news", "headline")}


def results(numbers):
    """A list of results, under a headline with the most numbers that one may have."""
    votes = random.Random(0).sample(range(100, 100_000), numbers)
    news = "The results are in.\n" + "".join(f"Town: {count} votes\n" for count in votes)
    return {"news": news, "headline": "Votes: " + ", ".join(f"{count + 1} votes" for count in votes[:20])}


HEAVY = {
    "250x20": ("/api/check", results(250)),
    "batch": ("/api/check/batch", {"rows": [USUAL | {"news": USUAL["news"] * 4}] * 100}),
    "heaviest": ("/api/check/batch", {"rows": [results(4_990)] * 100}),
}


def send(port, route, body):
    with contextlib.suppress(OSError):  # the server is stopped under it
        ask(port, route, body)


def timed(port, count, going=lambda: True):
    answers = [ask(port, "/api/check", USUAL) for _ in range(count) if going()]
    assert answers and all(status == 200 for status, _, _ in answers)
    return [seconds * 1000 for _, _, seconds in answers]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", help=", ".join(HEAVY))
    parser.add_argument("--checks", type=int, default=15)
    given = parser.parse_args()
    for kind in given.kinds or HEAVY:
        with serving() as port:
            idle = statistics.median(timed(port, given.checks + 2)[2:])
            (heavy := threading.Thread(target=send, args=(port, *HEAVY[kind]), daemon=True)).start()
            time.sleep(1)
            beside = timed(port, given.checks, heavy.is_alive)
            median = statistics.median(beside)
            print(
                f"{kind}: idle {idle:.0f} ms; beside it {median:.0f} ms ({median / idle:.1f} times),"
                f" the slowest of {len(beside)} {max(beside):.0f} ms; load average {os.getloadavg()[0]:.1f}",
                flush=True,
            )
