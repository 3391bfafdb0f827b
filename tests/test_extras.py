"""A part whose library is not installed names the extra that brings it."""

import sys
from pathlib import Path

import pytest

from support import write_jsonl
from support.news import made_up


@pytest.mark.parametrize(
    ("missing", "extra", "command"),
    [
        ("pyarrow", "data", "fill in.parquet"),
        ("datasketch", "data", "data dedupe in.jsonl -o out.jsonl"),
        ("rouge_score.rouge_scorer", "score", "evaluate in.jsonl in.jsonl --task headline"),
        ("openai", "openai", "fill in.jsonl --model m --base-url http://127.0.0.1:9/v1"),
        ("torch", "local", "fill in.jsonl --model ."),
    ],
)
def test_the_message_names_it(numhg, monkeypatch, missing, extra, command):
    write_jsonl(Path("in.jsonl"), made_up(3))
    Path("in.parquet").write_bytes(b"PAR1")
    monkeypatch.setitem(sys.modules, missing, None)
    for ours in ("numhg.llm.server", "numhg.llm.local"):
        monkeypatch.delitem(sys.modules, ours, raising=False)
    done = numhg(*command.split())
    assert done.status == 2 and f'pip install ".[{extra}]"' in done.err
