"""Time fill, check and write by every way in, beside the rival and an earlier commit, in one run.

    python benchmarks/speed.py DEV.json [--long STORIES.jsonl] [--before CHECKOUT] [--size quick] [PART ...]

It needs the `bench` extra, Chromium for the page, and Linux. The rival is flan-t5-base in int8 under
CTranslate2, on the same rows and cores. A rate leaves start-up out. `--long` has full-length articles, with
`news` and `headline`. `--before` is a checkout whose libraries are installed. The clients share the cores.
"""

import argparse
import statistics
from pathlib import Path

from timing import inputs, local, page, served
from timing.inputs import JOBS
from timing.rival import Rival

from numhg.nn.cores import cores

HERE = Path(__file__).parents[1]
# Rows for each job, and how often a single answer is timed. A full run takes half an hour with AVX-512,
# and twice that with AVX2. A smoke run only shows that every part works: its figures mean nothing.
SIZES = {
    "smoke": ({"fill": 4, "check": 4, "write": 2}, 1),
    "quick": ({"fill": 160, "check": 96, "write": 32}, 3),
    "medium": ({"fill": 2000, "check": 500, "write": 100}, 5),
    "full": ({"fill": 2000, "check": 1000, "write": 200}, 9),
}


class Benchmark:
    def __init__(self, given):
        counts, self.repeats = SIZES[given.size]
        short = inputs.read(given.data)
        self.short, self.warming = short[: -served.CLIENTS], short[-served.CLIENTS :]
        self.sets = {"short": self.short} | ({"long": inputs.read(given.long)} if given.long else {})
        self.tasks = {
            f"{job} {size}": (job, rows[: counts[job]]) for size, rows in self.sets.items() for job in JOBS
        }
        self.checkouts = {"now": HERE} | ({"before": given.before} if given.before else {})
        self.answers, self.rates = {}, {}

    def batches(self):
        """Rows a second, and the median seconds for one row, with the models loaded."""
        rival, lone_rows = Rival(), 2 * self.repeats - 1
        for task, (job, rows) in self.tasks.items():  # side by side, since a machine's speed drifts
            theirs, setting = rival.rate(job, rows)
            cells = {"rows": len(rows), f"rival ({setting})": theirs}
            cells["rival, one row"] = rival.lone(job, rows[:lone_rows])
            for name, where in self.checkouts.items():
                found = local.in_python(where, {task: (job, rows)}, lone_rows)
                rate, lone = found[task]["rate"], found[task]["lone"]
                cells |= {name: rate, f"{name}/rival": rate / theirs, f"{name}, one row": lone}
                cells |= {f"{name}, refused": found[task]["refused"], f"{name}, peak GiB": found["peak"]}
            report(task, cells)

    def command(self):
        """Rows a second through `numhg JOB FILE`."""
        for task, (job, rows) in self.tasks.items():
            self.answers[task], self.rates[task] = local.by_command(HERE, job, self.warming, rows)
        report("now", self.rates)

    def start(self):
        """Seconds from the command's start to its first answer."""
        for job in JOBS:
            compare(
                job, lambda where, job=job: local.first_answer(where, job, self.short[0], self.repeats), self
            )

    def tables(self):
        """Seconds for one headline on a table of 2,000 numbers, and on 50 articles joined."""
        texts = {"table": inputs.table(2000), "50 articles": inputs.joined(self.short[:50])}
        tasks = {f"{job} {name}": (job, [row]) for name, row in texts.items() for job in JOBS}
        found = {where: local.in_python(where, tasks, 0) for where in self.checkouts.values()}
        for task in tasks:
            compare(task, lambda where, task=task: found[where][task]["seconds"], self)
            report(f"{task}, refused", {n: found[at][task]["refused"] for n, at in self.checkouts.items()})

    def http(self):
        """Sixteen clients, each asking for one row after another; and median seconds for one request."""
        if not self.rates:
            self.command()
        with served.serving(HERE) as port:
            for task, (job, rows) in self.tasks.items():
                rate, answers = served.under_load(port, job, self.warming, rows)
                unlike = sum(a != b for a, b in zip(answers, self.answers[task], strict=True))
                share = {"of the command's rate": rate / self.rates[task], "unlike its answers": unlike}
                idle = served.latency(port, job, rows[: self.repeats + 1])
                report(task, {"a second": rate, **share, "idle": idle})
        for name, (route, body) in inputs.heavy(self.short).items():
            with served.serving(HERE) as port:  # heavy work that is in hand cannot be called off
                idle, beside = served.beside(port, route, body, self.short[: 3 * self.repeats])
                report(f"a check beside {name}", {"idle": idle, "beside it": beside})

    def page(self):
        """Seconds from the last key to the answer, with the page's pause; and a sheet's rows a second."""
        with served.serving(HERE) as port:
            for size, rows in self.sets.items():
                times, rate = page.timed(port, rows[: self.repeats + 1], self.tasks[f"check {size}"][1])
                typed = {job: statistics.median(seconds[1:]) for job, seconds in times.items()}
                report(size, typed | {"sheet": rate})


def compare(label, measure, benchmark):
    cells = {name: measure(where) for name, where in benchmark.checkouts.items()}
    report(label, cells | ({"now/before": cells["now"] / cells["before"]} if "before" in cells else {}))


def report(label, cells):
    shown = (
        f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in cells.items()
    )
    print(f"  {label}: {'; '.join(shown)}", flush=True)


PARTS = ("batches", "command", "start", "tables", "http", "page")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="rows with news, masked headline and ans")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; the default is all")
    parser.add_argument("--long", type=Path)
    parser.add_argument("--before", type=Path)
    parser.add_argument("--size", choices=SIZES, default="full")
    given = parser.parse_intermixed_args()
    benchmark = Benchmark(given)
    print(f"{cores()} cores, size {given.size}")
    for part in given.parts or PARTS:
        print(f"{part}: {getattr(benchmark, part).__doc__}", flush=True)
        getattr(benchmark, part)()
