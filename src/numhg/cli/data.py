"""numhg data"""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

from numhg.cli.options import AsJson, Data, HeadlineColumn, NewsColumn, TaskOption
from numhg.cli.terminal import safe, say
from numhg.dataset import audit as audits
from numhg.dataset import fetch as downloads
from numhg.dataset.example import task_columns
from numhg.io.output import json_line
from numhg.io.tables import count_rows, read_rows

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Fetch, describe and curate labelled data.")


@app.command()
def fetch(
    output: Annotated[
        Path | None, Option("--output", "-o", help="The folder to fill. The default is the user's cache.")
    ] = None,
    with_steps: Annotated[
        bool, Option("--with-steps", help="Also fetch the authors' GPT-3.5 reasoning steps.")
    ] = False,
    source: Annotated[
        str, Option(metavar="URL", show_default=False, help="A mirror of the authors' data folder.")
    ] = downloads.SOURCE,
) -> None:
    """Download NumHG's training and dev sets, verify them, and print their paths."""
    files = downloads.DATA_FILES | (downloads.STEP_FILES if with_steps else {})
    for path in downloads.fetch(output or downloads.cache_folder(), files, source):
        print(path)


@app.command()
def stats(data: Data, as_json: AsJson = False, news_column: NewsColumn = None) -> None:
    """Count a file's rows, articles and operators."""
    figures = audits.statistics(data, news_column)
    if as_json:
        print(json_line(figures))
        return
    operators = {f"uses {name}": count for name, count in figures.pop("operators").items()}
    for name, count in (figures | operators).items():
        print(f"{name:<16}{count:>9,}")


@app.command()
def audit(
    data: Data,
    as_json: AsJson = False,
    task: TaskOption = None,
    news_column: NewsColumn = None,
    headline_column: HeadlineColumn = None,
) -> None:
    """List the rows whose calculation does not give their answer, or is not in their article."""
    columns = task_columns(data, task, {"news": news_column, "headline": headline_column})
    total, kinds = count_rows(data, columns), Counter[str]()
    for row in read_rows(data, columns):
        if fault := audits.audit(row):
            kinds[fault.kind] += 1
            labels = {name: row.values.get(column) for name, column in row.columns.items() if name != "news"}
            if as_json:
                print(json_line({"place": row.place, **labels, "fault": fault.kind, "reason": fault.reason}))
            else:
                headline = labels.get("masked headline") or labels.get("headline") or ""
                print(safe(f"{data}: {row.place}: {fault.kind}: {fault.reason} | {headline}"))
    sound = total - kinds.total()
    reproduced = sound + kinds["not in article"]
    say(
        f"{total:,} rows: {reproduced / total:.1%} give their answer, "
        f"{sound / total:.1%} also from operands in the article"
    )
    raise Exit(int(sound < total))
