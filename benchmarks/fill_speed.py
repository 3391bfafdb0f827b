"""Rows a second and peak memory of `numhg fill`, against flan-t5-base under plain fp32 `generate`.

    python benchmarks/fill_speed.py Dev_Numerical_Reasoning.json [--rows 25000]

Our time includes start-up and loading the model. The baseline's does not. Linux only.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from numhg.dataset.example import read_examples
from numhg.io.output import write_rows
from numhg.iteration import chunks


def ours(examples, count):
    """A repeated row gets a word of its own, since the batch runner would reuse its result."""
    rows = [
        {"news": e.news + " More." * (i // len(examples)), "masked headline": e.masked_headline}
        for i, e in enumerate(islice(cycle(examples), count))
    ]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        write_rows(source, lambda: rows)
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "numhg", "fill", source, "-o", f"{folder}/out.jsonl"], check=True
        )
        rate = count / (time.perf_counter() - started)
    return rate, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20


def baseline(examples):
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("google/flan-t5-base")
    model = AutoModelForSeq2SeqLM.from_pretrained("google/flan-t5-base", dtype=torch.float32)
    started = time.perf_counter()
    for batch in chunks(examples, 8):
        prompts = [f"Which number goes in the blank?\n{e.masked_headline}\n\n{e.news}" for e in batch]
        inputs = tokenizer(prompts, padding=True, truncation=True, max_length=512, return_tensors="pt")
        model.generate(**inputs, max_new_tokens=8)
    return len(examples) / (time.perf_counter() - started)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, help="the default is each row once")
    parser.add_argument("--baseline-rows", type=int, default=48)
    given = parser.parse_args()
    examples = list(read_examples(given.data))
    rate, peak = ours(examples, given.rows or len(examples))
    print(f"numhg fill: {rate:.1f} rows a second, {peak:.2f} GiB at the peak")
    if given.baseline_rows:
        theirs = baseline(examples[: given.baseline_rows])
        print(f"flan-t5-base: {theirs:.2f} rows a second, so ours is {rate / theirs:.1f} times as fast")
