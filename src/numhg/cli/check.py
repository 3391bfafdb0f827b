"""numhg check"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from numhg.cli import options
from numhg.cli.findings import Form, Report
from numhg.cli.rows import run_file, run_one, run_stories
from numhg.errors import InputError
from numhg.io.documents import documents_in, is_document
from numhg.io.tables import holds_rows
from numhg.jobs.batch import Batch
from numhg.jobs.check import Checker
from numhg.quantities.dates import read_publication_date
from numhg.verdicts.weigh import Strictness


def check(
    paths: Annotated[
        list[Path] | None, Argument(help="Stories, folders of them, or files of articles and headlines.")
    ] = None,
    article: options.OneArticle = None,
    headline: Annotated[str | None, Option(help="A headline to check in place of its own.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write .jsonl, .json, .csv, .tsv or .xlsx.")
    ] = None,
    as_json: options.JsonOrText = None,
    form: Annotated[
        Form | None, Option("--format", help="With github, findings are a workflow's annotations.")
    ] = None,
    strictness: Annotated[
        Strictness, Option(help="Lenient gives the fewest false alarms, strict the fewest misses.")
    ] = "normal",
    fail_on: Annotated[
        Literal["contradicted", "unverified"],
        Option(help="The mildest verdict that makes the exit status 1."),
    ] = "unverified",
    date: options.PublicationDate = None,
    news_column: options.NewsColumn = None,
    headline_column: Annotated[
        list[str] | None, Option(metavar="NAME", help="A column that holds headlines. It may be repeated.")
    ] = None,
    date_column: options.DateColumn = None,
    model: Annotated[
        str | None, Option(help="The folder of a ranker or a verifier, in place of the built-in one.")
    ] = None,
    device: options.Device = None,
) -> None:
    """Check each claim of a headline or a summary against its article.

    A story (text, Markdown, HTML or .docx) is checked against its own headline, unless one is given.
    """
    named = {"news": news_column, "headline": headline_column, "date": date_column}
    job = Checker(model, strictness=strictness).batch(named, read_publication_date(date) if date else None)
    given = [*(paths or ()), *filter(None, [article])]
    tables = [path for path in paths or () if not path.is_dir() and _is_table(path, job)]
    stories = [
        s for path in given if path not in tables for s in (_stories_in(path) if path.is_dir() else [path])
    ]
    one = len(given) == 1 and stories == given
    if not given or (article and paths) or (headline is not None and not one):
        raise InputError("give stories, folders or a file of rows; or one article and its --headline")
    if output and tables and len(given) > 1:
        raise InputError("-o takes the results of stories, or of one file of rows")
    report = Report(
        form or (None if as_json is None else "json" if as_json else "text"), fail_on, bool(output)
    )
    as_json = None if report.form is None else report.form == "json"

    if one:
        more = [] if headline is None else [headline]
        run_one(job, stories[0], more, output, as_json, report.one, partial(report.count, stories[0]))
        return report.end()
    for table in tables:
        run_file(job, table, output, as_json, partial(report.row, table), partial(report.count, table))
    if stories:
        run_stories(job, stories, output, as_json, report.story)
    report.summarise(len(stories))
    report.end()


def _is_table(path: Path, job: Batch) -> bool:
    """A file of no known kind is left to the table's reader, which names those that it knows."""
    return not is_document(path) or holds_rows(path, job.columns)


def _stories_in(folder: Path) -> list[Path]:
    if not (stories := list(documents_in(folder))):
        raise InputError("no text, Markdown, HTML or .docx file is in it").at(folder)
    return stories
