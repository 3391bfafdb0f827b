"""Time the Python functions of whichever numhg is on the path, on the tasks in standard input."""

import json
import re
import statistics
import sys
import time
from pathlib import Path

import numhg

JOBS = {
    "fill": numhg.Filler().fill_many,
    "check": numhg.Checker().check_many,
    "write": numhg.Writer(alternatives=0).write_many,
}
NEWS = "A bus overturned, killing 11 people. Another 23 were hurt, and {} are missing. Sales fell 5%."


def seconds(job, rows):
    started = time.perf_counter()
    failed = [result for result in JOBS[job]([(*row, None) for row in rows]) if isinstance(result, Exception)]
    if failed:
        print(f"{job}: {len(failed)} of {len(rows)} rows failed: {failed[0]}", file=sys.stderr)
    return time.perf_counter() - started


def load(job, count):
    """These rows need every network. A lone row and a batch each have sessions of their own."""
    headline = {"fill": ["Sales Rise ____ in Crash"], "check": ["Sales Rise 23% in Crash"], "write": []}[job]
    seconds(job, [[NEWS.format(i + 2), *headline] for i in range(count)])


if __name__ == "__main__":
    (tasks, lone_rows), found = json.load(sys.stdin), {}
    for job in JOBS:
        load(job, 1)
        if lone_rows:
            load(job, 9)
    for name, (job, rows) in tasks.items():
        found[name] = {"rate": len(rows) / seconds(job, rows)}
        if lone_rows:
            found[name]["lone"] = statistics.median(seconds(job, [row]) for row in rows[:lone_rows])
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[
        1
    ]  # rusage has the parent's too
    print(json.dumps(found | {"peak": int(peak) / 2**20}))
