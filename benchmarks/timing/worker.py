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


def timed(job, rows):
    """The seconds, and how many rows were refused."""
    started = time.perf_counter()
    refused = sum(isinstance(result, Exception) for result in JOBS[job]([(*row, None) for row in rows]))
    return time.perf_counter() - started, refused


def load(job, count):
    """These rows need every model. A lone row and a batch each have sessions of their own."""
    headline = {"fill": ["Sales Rise ____ in Crash"], "check": ["Sales Rise 23% in Crash"], "write": []}[job]
    timed(job, [[NEWS.format(i + 2), *headline] for i in range(count)])


if __name__ == "__main__":
    (tasks, lone_rows), found = json.load(sys.stdin), {}
    timed("fill", [["Wards: 4, 9, 12.", "____ Wards"]])  # loads what tells a table's language
    for job in {job for job, _ in tasks.values()}:
        load(job, 1)
        if lone_rows:
            load(job, 9)
    for name, (job, rows) in tasks.items():
        seconds, refused = timed(job, rows)
        found[name] = {"rate": len(rows) / seconds, "seconds": seconds, "refused": refused}
        if lone_rows:
            found[name]["lone"] = statistics.median(timed(job, [row])[0] for row in rows[:lone_rows])
    status = Path("/proc/self/status").read_text()  # rusage has the parent's memory too
    peak = re.search(r"VmHWM:\s*(\d+)", status)[1]
    print(json.dumps(found | {"peak": int(peak) / 2**20}))
