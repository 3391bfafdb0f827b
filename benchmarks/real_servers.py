"""Serve one model with Ollama and with llama.cpp, run distill, fill and write on each, and train a student.

    python benchmarks/real_servers.py TRAIN DEV -o runs/servers --ollama PATH --llama-server PATH

Install the two in separate environments: conda-forge's Ollama crashes on llama.cpp's ggml libraries.
Ollama converts the model from the Hugging Face hub, and llama.cpp serves the same file. Both listen on
loopback, and nothing comes from Ollama's registry. Run again, the teacher is asked only for new rows.
"""

import argparse
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download

FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "model.safetensors",
)
CHATML = """TEMPLATE \"\"\"{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
\"\"\"
PARAMETER stop <|im_end|>
PARAMETER repeat_penalty 1
"""  # by default it holds a model back from repeating a number
STUDENT = Path(__file__).with_name("student.toml")
FEWEST_STEPS, CONTEXT = 5, 2048

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("train", type=Path, help="NumHG rows for the teacher, as JSON")
parser.add_argument("dev", type=Path, help="NumHG rows to fill and write, as JSON")
parser.add_argument("-o", "--output", type=Path, required=True)
parser.add_argument("--ollama", default="ollama")
parser.add_argument("--llama-server", default="llama-server", help="with '', only Ollama is run")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="one that speaks ChatML")
parser.add_argument("--rows", type=int, default=10, help="to fill and to write")
parser.add_argument("--student-rows", type=int, default=100, help="for the student to fill")
parser.add_argument("--teacher-rows", type=int, default=10)
parser.add_argument("--max-chars", type=int, default=100_000, help="take only articles up to this long")
parser.add_argument("--max-tokens", type=int, default=400, help="of a teacher's reply")
parser.add_argument("--attempts", type=int, default=1)
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--concurrency", type=int, default=1)
parser.add_argument("--port", type=int, default=21434, help="this and the next must be free")
args = parser.parse_args()
out = args.output.resolve()
(out / "model").mkdir(parents=True, exist_ok=True)


def sample(source, size, name):
    rows = [row for row in json.loads(source.read_text("utf-8")) if len(row["news"]) <= args.max_chars]
    random.Random(0).shuffle(rows)
    (out / name).write_text(json.dumps(rows[:size]), "utf-8")
    return out / name


def rows_of(path):
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def numhg(*arguments):
    """Status 1 means that some rows failed, which is a finding."""
    done = subprocess.run([sys.executable, "-m", "numhg", *map(str, arguments)], stdout=subprocess.PIPE)
    if done.returncode > 1:
        sys.exit(f"numhg {arguments[0]} failed")
    return done.stdout


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(name, command, port, env=None):
    if answers(port):
        sys.exit(f"port {port} is taken: choose another with --port")
    log = out / f"{name}.log"
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, env=env) as server:
        try:
            while not answers(port):
                if server.poll() is not None:
                    sys.exit(f"{name} stopped: see {log}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def report(label, path, started=None):
    rows = rows_of(path)
    faults = Counter(fault[:60] for row in rows if (fault := row.get("error") or row.get("rejected")))
    took = f" in {time.monotonic() - started:.0f} s" if started else ""
    print(
        f"{label}: {len(rows) - faults.total()} rows with a result{took}; faults: {dict(faults)}", flush=True
    )


def filled(label, dev, *options):
    started, output = time.monotonic(), out / f"{label}-fill.jsonl"
    numhg("fill", dev, "-o", output, *options)
    report(f"{label} fill", output, started)
    print(f"{label} fill:", json.loads(numhg("evaluate", dev, output, "--json"))["overall"], flush=True)


def jobs(name, url):
    served = ["--model", "teacher", "--base-url", url, "--concurrency", args.concurrency]
    started, steps = time.monotonic(), out / f"{name}-steps.jsonl"
    asking = ["--attempts", args.attempts, "--max-tokens", args.max_tokens, "--temperature", 0]
    asking += ["--extra", '{"stop": ["Summary:", "Answer:", "<|im_end|>"]}']  # only the steps are kept
    numhg("distill", train, "-o", steps, *asking, *served)
    report(f"{name} distill", steps, started)
    report(f"{name} distill, set aside", steps.with_suffix(".rejected.jsonl"))
    filled(name, dev, *served)
    started, written = time.monotonic(), out / f"{name}-write.jsonl"
    numhg("write", dev, "-o", written, "--samples", 1, *served)
    report(f"{name} write", written, started)
    return steps


train, dev = sample(args.train, args.teacher_rows, "train.json"), sample(args.dev, args.rows, "dev.json")
for file in FILES:
    shutil.copyfile(hf_hub_download(args.model, file), out / "model" / file)
env = os.environ | {"HOME": str(out), "OLLAMA_MODELS": str(out / "ollama"), "OLLAMA_NO_CLOUD": "1"}
env |= {"OLLAMA_HOST": f"127.0.0.1:{args.port}", "OLLAMA_NUM_PARALLEL": str(args.concurrency)}
with serving("ollama", [args.ollama, "serve"], args.port, env) as url:
    modelfile = f"FROM ./model\n{CHATML}PARAMETER num_thread {args.threads}\n"
    for name, context in (("teacher", CONTEXT), ("narrow", 256)):
        (out / "Modelfile").write_text(f"{modelfile}PARAMETER num_ctx {context}\n")
        convert = ["-q", "q8_0"] if name == "teacher" else []
        subprocess.run(
            [args.ollama, "create", name, *convert], cwd=out, env=env, capture_output=True, check=True
        )
        modelfile = "FROM teacher\n"
    narrow = out / "narrow.jsonl"
    one = sample(args.train, 1, "one.json")
    numhg("distill", one, "-o", narrow, "--model", "narrow", "--base-url", url, "--max-tokens", 8)
    report("ollama with a context of 256 tokens, which must fail", narrow.with_suffix(".rejected.jsonl"))
    taught = [jobs("ollama", url)]

if args.llama_server:
    layers = json.loads(next((out / "ollama/manifests").rglob("teacher/latest")).read_bytes())["layers"]
    blob = next(layer["digest"] for layer in layers if layer["mediaType"].endswith(".model"))
    command = [args.llama_server, "-m", out / "ollama/blobs" / blob.replace(":", "-"), "--offline"]
    command += f"-t {args.threads} -c {CONTEXT * args.concurrency} -np {args.concurrency}".split()
    command += f"--host 127.0.0.1 --port {args.port + 1}".split()
    with serving("llama.cpp", command, args.port + 1) as url:
        taught.append(jobs("llama.cpp", url))

steps = max(taught, key=lambda path: len(rows_of(path)))
if (kept := len(rows_of(steps))) < FEWEST_STEPS:
    sys.exit(
        f"No student: the teacher's steps were sound for {kept} rows. Raise --teacher-rows or --attempts"
    )
if not (student := out / f"student-{kept}").joinpath("numhg.json").exists():
    numhg("train", STUDENT, "--data", steps, "-o", student)
filled("student", sample(args.dev, args.student_rows, "student-dev.json"), "--model", student)
