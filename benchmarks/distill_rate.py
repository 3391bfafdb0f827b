"""How much of the ideal rate `numhg distill` gets from a server that takes 200 ms a reply.

    python benchmarks/distill_rate.py train.json [--concurrency 32]

The server is the tests' scripted one, on loopback. The time includes our start-up.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DELAY = 0.2

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from support.chat import chat_server

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--concurrency", default="32")
    given = parser.parse_args()
    with chat_server() as server, tempfile.TemporaryDirectory() as folder:
        server.delay = DELAY
        command = ["distill", given.data, "-o", f"{folder}/steps.jsonl", "--concurrency", given.concurrency]
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "numhg", *command, *server.options], check=True)
        whole = len(server.requests) / (time.perf_counter() - started)
        asking = len(server.requests) / (server.requests[-1].at + DELAY - server.requests[0].at)
    ideal = int(given.concurrency) / DELAY
    print(f"{len(server.requests):,} requests; the ideal is {ideal:.0f} a second")
    print(f"the whole command: {whole:.0f} a second, {whole / ideal:.0%}")
    print(f"from the first request to the last: {asking:.0f} a second, {asking / ideal:.0%}")
