"""How each job's time and memory grow with a long article, and with a table of numbers.

    python benchmarks/growth.py DEV.json

The long articles are the file's first ones, joined. Memory is the process's peak so far, so the
inputs go from small to large.
"""

import json
import random
import resource
import sys
import time
from pathlib import Path

import numhg

JOBS = {
    "fill": lambda news: numhg.fill(news, "Fire Kills ____"),
    "check": lambda news: numhg.check(news, "Fire Kills 12"),
    "write": numhg.write,
}
LEAD = "A fire killed 12 people on Monday. "


def table(numbers):
    rng = random.Random(0)
    rows = (" | ".join(["Ward", *(str(rng.randint(2, 999)) for _ in range(4))]) for _ in range(numbers // 4))
    return "\n".join([LEAD, *rows])


if __name__ == "__main__":
    articles = [row["news"].partition(") ")[2] for row in json.loads(Path(sys.argv[1]).read_text("utf-8"))]
    inputs = {f"{count} articles": LEAD + "\n".join(articles[:count]) for count in (1, 10, 50)}
    inputs |= {f"table of {count:,}": table(count) for count in (200, 2000)}
    for job in JOBS.values():
        job(LEAD + articles[-1])
    for name, news in inputs.items():
        times = []
        for job_name, job in JOBS.items():
            started = time.perf_counter()
            job(news)
            times.append(f"{job_name} {time.perf_counter() - started:.2f} s")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{name} ({len(news):,} characters): {', '.join(times)}; peak {peak:.2f} GiB")
