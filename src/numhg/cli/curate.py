"""numhg data dedupe, rebalance and split"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from numhg.cli.options import Data, HeadlineColumn, NewsColumn, Seed, TaskOption
from numhg.cli.terminal import safe, say
from numhg.dataset import curate
from numhg.dataset.example import Example, task_columns
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.output import check_output, write_rows
from numhg.io.tables import Row, each_row, read_rows

Output = Annotated[Path, Option("--output", "-o", help="The file of rows to write.")]


def dedupe(
    data: Data,
    output: Output,
    similarity: Annotated[
        float, Option(min=0.3, max=1, help="The share of three-word runs at which two articles are one.")
    ] = curate.SIMILARITY,
    task: TaskOption = None,
    news_column: NewsColumn = None,
    headline_column: HeadlineColumn = None,
) -> None:
    """Drop near-duplicates and the rows that fail the audit, and list them."""
    check_output(output, data)
    columns = task_columns(data, task, {"news": news_column, "headline": headline_column})
    result = curate.Deduplicated.of(list(read_rows(data, columns)), similarity)
    for row, reason in result.dropped:
        print(safe(f"{data}: {row.place}: {reason}"))
    reasons = Counter(reason.partition(":")[0] for _, reason in result.dropped)
    _write(output, result.kept, "".join(f"; {count:,} dropped ({name})" for name, count in reasons.items()))


def rebalance(
    data: Data,
    output: Output,
    copy_share: Annotated[
        float, Option(min=0, max=1, help="The share of rows that only copy a number.")
    ] = 0.5,
    rows: Annotated[
        int | None, Option(min=1, help="How many rows. The default is as many as can be.")
    ] = None,
    seed: Seed = 0,
    task: TaskOption = None,
    news_column: NewsColumn = None,
    headline_column: HeadlineColumn = None,
) -> None:
    """Set the share of Copy rows by sampling. No row is repeated."""
    check_output(output, data)
    columns = task_columns(data, task, {"news": news_column, "headline": headline_column})
    pairs = list(each_row(data, columns, lambda row: (row, Example.of(row))))
    chosen = curate.rebalance([example for _, example in pairs], copy_share, rows, seed)
    _write(output, (pairs[i][0] for i in chosen))


def split(
    data: Data,
    output: Annotated[
        Path, Option("--output", "-o", help="The folder for train.json, val.json and test.json.")
    ],
    validation: Annotated[float, Option(min=0, help="A share under 1, or a number of rows.")] = 0.1,
    test: Annotated[float, Option(min=0, help="A share under 1, or a number of rows.")] = 0,
    seed: Seed = 0,
    news_column: NewsColumn = None,
) -> None:
    """Split rows at random, with each article and its near-duplicates on one side."""
    paths = [output / f"{name}.json" for name in ("val", "test", "train")]
    if taken := [path.name for path in paths if path.exists()]:
        raise InputError(f"{output} already holds {' and '.join(taken)}: choose another folder with -o")
    pairs = list(each_row(data, Columns(("news",), (), {"news": news_column}), lambda r: (r, r.text("news"))))
    for path, part in zip(
        paths, curate.split([news for _, news in pairs], [validation, test], seed), strict=True
    ):
        if part:
            _write(path, (pairs[i][0] for i in part))


def _write(path: Path, rows: Iterable[Row], note: str = "") -> None:
    records = [row.values for row in rows]
    write_rows(path, lambda: records)
    say(f"{len(records):,} rows written to {path}{note}")
