"""numhg check"""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from rich.cells import cell_len
from rich.text import Text
from typer import Argument, Exit, Option

from numhg.cli import options
from numhg.cli.evidence import highlighted_passages
from numhg.cli.rows import file_or_article, run_file, run_one
from numhg.cli.terminal import safe, say, show
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.jobs.check import Checker
from numhg.quantities.dates import read_publication_date
from numhg.verdicts.finding import FLAGGED
from numhg.verdicts.weigh import Strictness

_STYLES = {"supported": "green", "name": "blue", "unverified": "yellow", "contradicted": "red"}


def check(
    data: Annotated[Path | None, Argument(help="A file of articles and headlines.")] = None,
    article: options.OneArticle = None,
    headline: Annotated[str | None, Option(help="Its headline.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write .jsonl, .json, .csv, .tsv or .xlsx.")
    ] = None,
    as_json: options.JsonOrText = None,
    strictness: Annotated[
        Strictness, Option(help="Lenient gives the fewest false alarms, strict the fewest misses.")
    ] = "normal",
    fail_on: Annotated[
        Literal["contradicted", "unverified"],
        Option(help="The mildest verdict that makes the exit status 1."),
    ] = "unverified",
    date: options.PublicationDate = None,
    news_column: options.NewsColumn = None,
    headline_column: options.HeadlineColumn = None,
    date_column: options.DateColumn = None,
    model: Annotated[
        str | None, Option(help="The folder of a ranker to use in place of the built-in one.")
    ] = None,
    device: options.Device = None,
) -> None:
    """Check each number in a headline against its article."""
    named = {"news": news_column, "headline": headline_column, "date": date_column}
    job = Checker(model, strictness=strictness).batch(named, read_publication_date(date) if date else None)
    verdicts, flagged = Counter[str](), 0

    def count(result: Record) -> None:
        nonlocal flagged
        verdicts.update(number["verdict"] for number in result.get("numbers", ()))
        flagged += result.get("ok") is False

    def print_text(row: Row, result: Record) -> None:
        if not (data and result["ok"]):
            _show(f"{data}: {row.place}" if data else str(article), row, result, every_number=not data)

    failed, source = 0, file_or_article(data, article, headline)
    if isinstance(source, Path):
        failed = run_file(job, source, output, as_json, print_text, count)
        tally = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in _STYLES)
        say(f"{flagged:,} headlines flagged. Numbers: {tally}")
    else:
        count(run_one(job, *source, output, as_json, print_text))
    raise Exit(int(bool(failed or verdicts["contradicted"] or verdicts[fail_on])))


def _show(place: str, row: Row, result: Record, *, every_number: bool) -> None:
    """Of a file's rows only the findings are shown, as a linter would."""
    headline = safe(row.text("headline"))
    if not result["numbers"]:
        show(Text(f"{safe(place)}: ok: the headline has no number to check"))
    for number in result["numbers"]:
        verdict, style = number["verdict"], _STYLES[number["verdict"]]
        if not every_number and verdict not in FLAGGED:
            continue
        marked = Text(headline)
        marked.stylize(f"bold {style}", number["start"], number["end"])
        carets = " " * cell_len(headline[: number["start"]]) + "^" * cell_len(number["text"])
        notes = [
            ("article", passage) for passage in highlighted_passages(row.text("news"), number["evidence"])
        ]
        notes += [(name, Text(safe(number[name]))) for name in ("calculation", "suggestion") if number[name]]
        show(
            Text.assemble(
                (f"{safe(place)}: ", "bold"), (verdict, f"bold {style}"), f": {safe(number['reason'])}"
            ),
            Text.assemble(("  | ", "dim"), marked),
            Text.assemble(("  | ", "dim"), (carets, style)),
            *(Text.assemble((f"  = {name}: ", "dim"), text) for name, text in notes),
            "",
            wrap=False,
        )
