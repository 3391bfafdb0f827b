"""What is timed. Every row has `news`, `headline` and `masked headline`."""

import json
import random
import re

JOBS = {"fill": ("news", "masked headline"), "check": ("news", "headline"), "write": ("news",)}
_LEAD = {"headline": "Fire Kills 12", "masked headline": "Fire Kills ____"}


def read(path):
    """One row for each article, so that nothing is gained by having read it before."""
    text, rows = path.read_text("utf-8"), {}
    for row in map(json.loads, text.splitlines()) if path.suffix == ".jsonl" else json.loads(text):
        masked = row.get("masked headline") or re.sub(r"\d+(?:[.,]\d+)*", "____", row["headline"], count=1)
        headline = row.get("headline") or masked.replace("____", str(row["ans"]))
        if "____" in masked:
            rows.setdefault(
                row["news"], {"news": row["news"], "headline": headline, "masked headline": masked}
            )
    return list(rows.values())


def asked(job, row):
    return {name: row[name] for name in JOBS[job]}


def gist(record):
    """The answer, the verdicts and the headline."""
    return record.get("ans"), [n["verdict"] for n in record.get("numbers", ())], record.get("headline")


def table(numbers):
    rng = random.Random(0)
    rows = (" | ".join(["Ward", *(str(rng.randint(2, 999)) for _ in range(4))]) for _ in range(numbers // 4))
    return _with_lead(rows)


def joined(rows):
    return _with_lead(re.sub(r"^\(.*?\) ", "", row["news"]) for row in rows)


def heavy(rows):
    """Requests that keep a server busy, each with its route."""
    votes = random.Random(0).sample(range(100, 100_000), 4990)
    results = {
        "news": "The results are in.\n" + "".join(f"Town: {count} votes\n" for count in votes),
        "headline": "Votes: " + ", ".join(f"{count + 1} votes" for count in votes[:20]),
    }
    return {
        "100 usual rows": ("check/batch", {"rows": [asked("check", row) for row in rows[-100:]]}),
        "100 rows of 20 numbers against 4,990": ("check/batch", {"rows": [results] * 100}),
    }


def _with_lead(lines):
    return {"news": "\n".join(["A fire killed 12 people on Monday. ", *lines]), **_LEAD}
