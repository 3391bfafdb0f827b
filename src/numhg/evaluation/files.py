"""Gold and predicted files: one text a line, and which task a pair of files is for."""

from pathlib import Path

from numhg.dataset.example import Task
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.tables import first_row, read_rows

_MOST_ANSWER_WORDS = 2
_ANY = Columns((), ("ans", "headline", "alternatives", "error"), at_least_one=True)


def is_lines(path: Path) -> bool:
    return path.suffix.lower() == ".txt"


def read_lines(path: Path, expected: int = 0) -> list[str]:
    """An empty line is a row too, except at the end of the file once there are `expected` rows."""
    try:
        lines = path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
    except UnicodeDecodeError:
        lines = ["\0"]
    if any("\0" in line for line in lines):
        raise InputError(f"{path}: not UTF-8 text; save it again as UTF-8")
    while len(lines) > expected and not lines[-1].strip():
        lines.pop()
    return [line.strip() for line in lines]


def check_count(path: Path, count: int, gold: Path, rows: int, things: str = "predictions") -> None:
    if count != rows:
        raise InputError(f"{path} has {count:,} {things}, but {gold} has {rows:,} rows")


def task_of_files(gold: Path, predicted: Path) -> Task:
    """Where the gold file serves both tasks, the predictions decide.

    The output of `numhg write` carries its input's `ans` along, which is no prediction.
    """
    if is_lines(gold):
        return "headline"
    labels = first_row(gold, _ANY).columns
    if "ans" not in labels or "headline" not in labels:
        return "headline" if "headline" in labels else "fill"
    if is_lines(predicted):
        lengths = [len(line.split()) for line in read_lines(predicted) if line]
        return "headline" if sum(n > _MOST_ANSWER_WORDS for n in lengths) * 2 > len(lengths) else "fill"
    found = {name for row in read_rows(predicted, _ANY) for name in row.columns}
    return "headline" if "alternatives" in found or ("headline" in found and "ans" not in found) else "fill"
