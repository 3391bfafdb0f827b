"""Gold and predicted files: one text a line, and which task a pair of files is for."""

import io
from pathlib import Path
from typing import Literal

from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.documents import read_text
from numhg.io.tables import first_row, read_rows

Job = Literal["fill", "headline", "check"]

_MOST_ANSWER_WORDS = 2
_ANY = Columns(
    (), ("ans", "headline", "alternatives", "error", "ok", "findings", "verified"), at_least_one=True
)
# With the words that Excel writes in its commonest languages.
_TRUE = "true t yes y 1 1.0 ok right correct pass ✓ ✔ wahr vrai verdadero verdadeiro vero waar"
_FALSE = "false f no n 0 0.0 wrong incorrect fail ✗ ✘ falsch faux falso onwaar"
_TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys([*_FALSE.split(), "not ok"], False)


def truth(text: str) -> bool | None:
    """True or false as people write them; None for anything else."""
    return _TRUTHS.get(text.strip().casefold())


def is_lines(path: Path) -> bool:
    return path.suffix.lower() == ".txt"


def read_lines(path: Path, expected: int = 0) -> list[str]:
    """An empty line is a row too, except at the end of the file once there are `expected` rows."""
    lines = io.StringIO(read_text(path), None).readlines()
    while len(lines) > expected and not lines[-1].strip():
        lines.pop()
    return [line.strip() for line in lines]


def check_count(path: Path, count: int, gold: Path, rows: int, things: str = "predictions") -> None:
    if count != rows:
        raise InputError(f"{path} has {count:,} {things}, but {gold} has {rows:,} rows")


def task_of_files(gold: Path, predicted: Path) -> Job:
    """Where the gold file serves several tasks, the predictions decide.

    The output of `numhg write` carries its input's `ans` along, which is no prediction.
    """
    if is_lines(gold):
        return "headline"
    labels = first_row(gold, _ANY).columns
    lines = list(filter(None, read_lines(predicted))) if is_lines(predicted) else []
    found = set() if is_lines(predicted) else {n for row in read_rows(predicted, _ANY) for n in row.columns}
    verdicts = "ok" in found or (lines and "ans" not in labels and truth(lines[0]) is not None)
    if ("findings" in found or ("ok" in labels and verdicts)) and not found & {"alternatives", "verified"}:
        return "check"
    if "ans" not in labels or "headline" not in labels:
        return "headline" if "headline" in labels else "fill"
    if is_lines(predicted):
        long = sum(len(line.split()) > _MOST_ANSWER_WORDS for line in lines)
        return "headline" if long * 2 > len(lines) else "fill"
    return "headline" if "alternatives" in found or ("headline" in found and "ans" not in found) else "fill"
