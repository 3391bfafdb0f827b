"""Run a job over a file from the command line: progress, row errors and the summary."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path

from numhg.cli.terminal import progress, say, worded
from numhg.errors import InputError, NumhgError
from numhg.io.columns import Columns
from numhg.io.documents import is_document, read_document
from numhg.io.marked import write_marked
from numhg.io.output import ROW_FORMATS, Record, check_cells, check_output, json_line, write_rows
from numhg.io.tables import Row, count_rows, holds_rows, read_rows
from numhg.jobs.batch import Batch, Observer, journalled, stream
from numhg.quantities.reader import read_quantities

_ERRORS_SHOWN = 20


class Watcher:
    """An observer that moves the progress on, counts the rows that fail and names the first few."""

    def __init__(self, source: Path, advance: Callable[[], None]) -> None:
        self.source, self.advance, self.failed = source, advance, 0

    def __call__(self, row: Row, result: Record) -> None:
        self.advance()
        if "error" in result:
            self.failed += 1
            if self.failed <= _ERRORS_SHOWN:
                message = worded(result["error"], result.get("error_parts", {}))
                say(f"{self.source}: {row.place}: {message}")


@contextmanager
def observed(
    total: int, source: Path, note: Callable[[], str] = str, *, bar: bool = True
) -> Iterator[Watcher]:
    with progress(total, note, bar=bar) as advance:
        yield Watcher(source, advance)


def run_file(
    job: Batch,
    source: Path,
    output: Path | None,
    as_json: bool | None,
    print_text: Observer,
    count: Observer = lambda *_: None,
) -> int:
    """Write the results to `output`, or without one print each. Returns how many rows failed."""
    if output:
        _check_output(job, output, source)
        check_cells(output, ((row.place, row.values) for row in read_rows(source, job.columns)))
    total, started = count_rows(source, job.columns, lambda note: say(f"{source}: {note}")), time.monotonic()
    with observed(total, source, bar=bool(output) or not sys.stdout.isatty()) as watcher:

        def observe(row: Row, result: Record) -> None:
            watcher(row, result)
            count(row, result)

        if output:
            try:
                with journalled(job, source, output, observe) as results:
                    _write(job, output, source, results)
            except OSError as error:
                cause = f"{output} cannot be written: {error.strerror or error}"
                raise NumhgError(
                    f"{cause}. Once it can, the same command goes on from where this one stopped"
                ) from None
        else:
            for row, result in stream(job, source):
                observe(row, result)
                if not sys.stdout.isatty() if as_json is None else as_json:
                    print(json_line(job.record(row, result)), flush=True)
                elif "error" not in result:
                    print_text(row, result)
    failed = watcher.failed
    summary = f"{total - failed:,} of {total:,} rows done in {time.monotonic() - started:.1f} s"
    say(summary + f", {failed:,} failed" * bool(failed) + f"; written to {output}" * bool(output))
    return failed


def run_one(
    job: Batch,
    article: Path,
    more: Sequence[str],
    output: Path | None,
    as_json: bool | None,
    print_text: Observer,
    count: Observer = lambda *_: None,
) -> Record:
    """Do one article, as a row. `more` has the job's other columns; a check may leave its headline out."""
    if output:
        _check_output(job, output, article)
    (row := _story(job, article, more)).whole()
    ((_, result),) = job.work([row])
    if "error" in result:
        raise InputError(result["error"]).at(article)
    count(row, result)
    if output:
        _write(job, output, article, lambda: [(row, result)])
    elif as_json:
        print(json_line(job.record(row, result)))
    else:
        print_text(row, result)
    return result


def run_stories(
    job: Batch, paths: Sequence[Path], output: Path | None, as_json: bool | None, observe: Observer
) -> None:
    """Check each document against its own headline. One that cannot be read fails alone."""
    if output:
        for path in paths:
            _check_output(job, output, path)
    done = []
    with progress(len(paths), bar=bool(output)) as advance:
        rows = (_story(job, path, ()) for path in paths)
        for row, result in job.work(row for row in rows if not _is_index(row)):
            advance()
            observe(row, result)
            if output:
                done.append((row, result))
            elif as_json:
                print(json_line(job.record(row, result)), flush=True)
    if output and done:
        _write(job, output, paths[0], lambda: done)


def _story(job: Batch, path: Path, more: Sequence[str]) -> Row:
    """A date that the user gave overrules the document's."""
    try:
        story = read_document(path)
    except InputError as error:
        return Row(str(path), {"file": str(path)}, fault=error)
    values: Record = dict(zip(job.columns.needed, (story.body, *more), strict=False))
    fault = None
    if len(values) < len(job.columns.needed):
        values = {"file": str(path), "line": story.line or None, "headline": story.headline} | values
        if not story.headline:
            fault = InputError("no headline was found in it: give it a title", settings=["headline"]).at(path)
    if story.date and not job.settings["date"]:
        values["date"] = story.date.isoformat()
    return Row(str(path), values, {name: name for name in values}, fault)


def _is_index(row: Row) -> bool:
    """A section's page, which has a title with no figure, and no text."""
    return not (row.fault or row.text("news").strip() or read_quantities(row.text("headline")))


def file_or_article(
    data: Path | None, article: Path | None, *headline: str | None
) -> Path | tuple[Path, list[str]]:
    """`headline` is that option's value, for the jobs that have it."""
    given = [text for text in headline if text is not None]
    if data and is_document(data) and not holds_rows(data, Columns(("news",))):
        raise InputError(f"{data} is not a file of rows: for one article, use --article {data}")
    if data and article is None and not given:
        return data
    if data or article is None or len(given) < len(headline):
        raise InputError(
            f"give either a file of rows, or {'both --article and --headline' if headline else '--article'}"
        )
    return article, given


def _write(
    job: Batch, output: Path, source: Path, results: Callable[[], Iterable[tuple[Row, Record]]]
) -> None:
    """A check's workbook is for people. Any other file has the records."""
    if job.settings["job"] == "check" and output.suffix.lower() == ".xlsx":
        write_marked(output, source, results())
    else:
        write_rows(output, lambda: starmap(job.record, results()), job.line_field)


def _check_output(job: Batch, output: Path, source: Path) -> None:
    check_output(output, source, (*ROW_FORMATS, ".txt") if job.line_field else ROW_FORMATS)
