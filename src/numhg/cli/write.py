"""numhg write"""

from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Exit, Option

from numhg.cli import options
from numhg.cli.evidence import add_steps, facts_table, highlighted_passages
from numhg.cli.rows import file_or_article, run_file, run_one
from numhg.cli.terminal import safe, say, show
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.jobs.write import ALTERNATIVES, SAMPLES, Writer
from numhg.llm.generator import CONCURRENCY
from numhg.quantities.dates import read_publication_date
from numhg.writer.casing import Case
from numhg.writer.drafts import MAX_CHARS


def write(
    data: Annotated[Path | None, Argument(help="A file of articles.")] = None,
    article: options.OneArticle = None,
    output: options.AnswersFile = None,
    as_json: options.JsonOrText = None,
    number: Annotated[
        str | None, Option(metavar="X", help="The figure to build the headline on, such as 13 or '$2.5M'.")
    ] = None,
    alternatives: Annotated[int, Option(help="The most other headlines to offer.")] = ALTERNATIVES,
    max_chars: Annotated[int, Option(help="The longest that a headline may be.")] = MAX_CHARS,
    case: Annotated[Case, Option(help="Names and acronyms stay as the article writes them.")] = "title",
    date: options.PublicationDate = None,
    news_column: options.NewsColumn = None,
    date_column: options.DateColumn = None,
    model: options.AnyModel = None,
    base_url: options.BaseUrl = None,
    samples: Annotated[int, Option(help="How many headlines a language model drafts.")] = SAMPLES,
    prompt_form: options.PromptFormFile = None,
    concurrency: options.Concurrency = CONCURRENCY,
    device: options.Device = None,
) -> None:
    """Write a headline that passes the check, and others beside it."""
    writer = Writer(
        model,
        number=number,
        alternatives=alternatives,
        max_chars=max_chars,
        case=case,
        base_url=base_url,
        samples=samples,
        prompt_form=prompt_form,
        concurrency=concurrency,
    )
    job = writer.batch(
        {"news": news_column, "date": date_column}, read_publication_date(date) if date else None
    )
    noted = 0

    def count(_: Row, result: Record) -> None:
        nonlocal noted
        noted += bool(result.get("note"))

    if isinstance(source := file_or_article(data, article), Path):
        failed = run_file(job, source, output, as_json, _show, count)
        if noted:
            say(f"{noted:,} with a note: no number, or a mended one")
        raise Exit(min(failed, 1))
    if (note := run_one(job, *source, output, as_json, _show)["note"]) and output:
        say(note)


def _show(row: Row, result: Record) -> None:
    facts = facts_table()
    if result["note"]:
        facts.add_row("  note", Text(safe(result["note"]), "yellow"))
    for number in result["numbers"]:
        facts.add_row(
            "  number", Text(safe(f"{number['text']}: {number['calculation'] or number['reason']}"))
        )
        for i, passage in enumerate(highlighted_passages(row.text("news"), number["evidence"])):
            facts.add_row("" if i else "  evidence", passage)
    add_steps(facts, result["steps"])
    for other in result["alternatives"]:
        facts.add_row("  or", _marked(other, ""))
    show(_marked(result, "bold"), facts, "")


def _marked(written: Record, style: str) -> Text:
    headline = Text(safe(written["headline"]), style)
    for number in written["numbers"]:
        headline.stylize("green", number["start"], number["end"])
    return headline
