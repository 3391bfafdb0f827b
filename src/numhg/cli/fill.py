"""numhg fill"""

from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Exit, Option

from numhg.cli import options
from numhg.cli.evidence import add_steps, facts_table, highlighted_passages
from numhg.cli.rows import file_or_article, run_file, run_one
from numhg.cli.terminal import safe, show
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.jobs.fill import Filler
from numhg.llm.generator import CONCURRENCY
from numhg.quantities import read_blank
from numhg.quantities.dates import read_publication_date


def fill(
    data: Annotated[Path | None, Argument(help="A file of articles and masked headlines.")] = None,
    article: options.OneArticle = None,
    headline: Annotated[str | None, Option(help="Its headline, with ____ or [MASK] for the number.")] = None,
    output: options.AnswersFile = None,
    as_json: options.JsonOrText = None,
    date: options.PublicationDate = None,
    news_column: options.NewsColumn = None,
    headline_column: options.HeadlineColumn = None,
    date_column: options.DateColumn = None,
    model: options.AnyModel = None,
    base_url: options.BaseUrl = None,
    samples: Annotated[int, Option(help="How many of a language model's replies to vote over.")] = 1,
    raw: Annotated[
        bool, Option("--raw", help="Give a language model's answer untouched, as the paper scored it.")
    ] = False,
    prompt_form: options.PromptFormFile = None,
    concurrency: options.Concurrency = CONCURRENCY,
    device: options.Device = None,
) -> None:
    """Fill a headline's missing number, with the calculation and the evidence."""
    filler = Filler(
        model, base_url=base_url, samples=samples, raw=raw, prompt_form=prompt_form, concurrency=concurrency
    )
    named = {"news": news_column, "masked headline": headline_column, "date": date_column}
    job = filler.batch(named, read_publication_date(date) if date else None)
    if isinstance(source := file_or_article(data, article, headline), Path):
        raise Exit(min(run_file(job, source, output, as_json, _show), 1))
    run_one(job, *source, output, as_json, _show)


def _show(row: Row, result: Record) -> None:
    verified, start = result["verified"], len(read_blank(row.text("masked headline")).before)
    title = Text(safe(result["headline"]), "bold")
    title.stylize("green" if verified else "yellow", start, start + len(result["ans"]))
    facts = facts_table()
    if result["calculation"]:
        facts.add_row(
            "  calculation",
            Text(safe(f"{result['calculation']} = {result['ans']}" if verified else result["calculation"])),
        )
    for i, passage in enumerate(highlighted_passages(row.text("news"), result["evidence"])):
        facts.add_row("" if i else "  evidence", passage)
    status = "verified against the article" if verified else "unverified" if result["ans"] else "nothing fits"
    facts.add_row(
        "  confidence", f"{int(result['confidence'] * 100)}%, {status}" if result["ans"] else status
    )
    add_steps(facts, result["steps"])
    show(title, facts, "")
