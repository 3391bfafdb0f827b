"""The one runner for files: it streams, keeps order, isolates bad rows, and resumes after a kill.

Each result goes into a journal beside the output as soon as it is known, under a digest of its
row and the job's settings. The output is written from the journal once every row is done.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from multiprocessing.pool import ThreadPool
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from numhg.errors import InputError, NumhgError
from numhg.io.atomic import only_writer
from numhg.io.columns import Columns
from numhg.io.output import Record, json_line
from numhg.io.tables import Row, read_rows
from numhg.iteration import chunks

log = logging.getLogger(__name__)

# Takes rows lazily and gives each back with its result, in any order. A failed row's has an `error`.
Work = Callable[[Iterable[Row]], Iterator[tuple[Row, Record]]]
Observer = Callable[[Row, Record], None]


@dataclass(frozen=True)
class Batch:
    """Work to do on each row of a file. `fields` names the results.

    `settings` holds all else that they depend on, and no secret.
    `line_field` is the result that a .txt file holds, if the job has one. A job is `costly` where a
    language model does it. A rerun reuses the results that are `settled`. Up to `at_once` rows are
    quicker done together than apart.
    """

    columns: Columns
    fields: tuple[str, ...]
    settings: Mapping[str, Any]
    work: Work
    line_field: str = ""
    costly: bool = False
    settled: Callable[[Record], bool] = lambda result: "error" not in result
    at_once: int = 1

    def record(self, row: Row, result: Record) -> Record:
        """A row's columns, then its results. A column with a result's name becomes input_NAME."""
        carried = {}
        taken = {*self.fields, "error"}
        for name, value in row.values.items():
            if name.casefold() in taken:
                while name.casefold() in taken or name in row.values:
                    name = f"input_{name}"
            carried[name] = value
        if row.place.endswith(f", {row.columns.get('headline')}"):  # one of its row's several headlines
            carried["headline_column"] = row.columns["headline"]
        return carried | {name: value for name, value in result.items() if name != "error_parts"}


def failure(error: NumhgError) -> Record:
    """A failed row's result. The parts are for whoever shows it, and stay out of the row's record."""
    return {"error": str(error), "error_parts": error.parts}


def in_chunks(do: Callable[[Sequence[Row]], Iterable[Record]], size: int, workers: int = 1) -> Work:
    """Work that is done `size` rows at a time, by `workers` threads.

    When one of them raises, no more is started, and what the others finish is still given back.
    """

    def done(chunk: list[Row]) -> list[tuple[Row, Record]]:
        return list(zip(chunk, do(chunk), strict=True))

    def alone(rows: Iterable[Row]) -> Iterator[tuple[Row, Record]]:
        for chunk in chunks(rows, size):
            yield from done(chunk)

    def together(rows: Iterable[Row]) -> Iterator[tuple[Row, Record]]:
        finished = SimpleQueue[list[tuple[Row, Record]] | BaseException]()
        waiting, running, failure = chunks(rows, size), 0, None
        with ThreadPool(workers) as pool:  # unlike an executor's, its threads do not hold up Ctrl-C
            while True:
                for chunk in islice(waiting, 0 if failure else workers - running):
                    pool.apply_async(done, (chunk,), callback=finished.put, error_callback=finished.put)
                    running += 1
                if not running:
                    break
                outcome, running = finished.get(), running - 1
                if isinstance(outcome, BaseException):
                    failure = failure or outcome
                else:
                    yield from outcome
        if failure:
            raise failure

    return alone if workers == 1 else together


def stream(job: Batch, source: Path) -> Iterator[tuple[Row, Record]]:
    """Each row with its result, in the file's order, with no journal."""
    waiting: dict[str, tuple[Row, Record] | None] = {}

    def rows() -> Iterator[Row]:
        for row in read_rows(source, job.columns):
            waiting[row.place] = None
            yield row

    for row, result in job.work(rows()):
        waiting[row.place] = row, result
        while done := next(iter(waiting.values()), None):
            del waiting[done[0].place]
            yield done


@contextmanager
def journalled(
    job: Batch, source: Path, output: Path, observe: Observer, *, keep: bool = False
) -> Iterator[Callable[[], Iterator[tuple[Row, Record]]]]:
    """Do the rows that the journal lacks, then lend the caller every row with its result, to write out.

    Rows that failed are tried again. The journal goes when the block ends well. A costly job has a
    journal of its own, which no other job can delete: it stays with `keep`, or while any row has failed.
    """
    path = output.with_name(f".{output.name}.{'replies' if job.costly else 'journal'}")
    with only_writer(output):
        try:
            with path.open("a+b") as file:
                journal = _Journal(file, json_line([job.settings, job.columns.named]), job.settled)
                earlier = set(journal.offsets)

                def pending() -> Iterator[Row]:
                    for row in read_rows(source, job.columns):
                        if journal.key(row) in earlier:
                            observe(row, journal.get(row))
                        else:
                            yield row

                for row, result in job.work(pending()):
                    journal.put(row, result)
                    observe(row, result)
                yield lambda: ((row, journal.get(row)) for row in read_rows(source, job.columns))
            if not (job.costly and (keep or journal.has_failures)):
                path.unlink()
        finally:
            if path.exists() and not path.stat().st_size:
                path.unlink()


class _Journal:
    """Lines of [key, result]. Only their offsets are held in memory."""

    def __init__(self, file: BinaryIO, settings: str, settled: Callable[[Record], bool]) -> None:
        self.file, self.settings, self.has_failures = file, settings, False
        self.offsets: dict[str, int] = {}
        file.seek(0)
        offset = 0
        for line in file:
            try:
                key, result = json.loads(line if line.endswith(b"\n") else b"")
            except ValueError:  # the line that a kill cut short
                break
            if settled(result):
                self.offsets[key] = offset
            offset += len(line)
        file.truncate(offset)
        if self.offsets:
            log.info("%d finished rows are on record, and are used where they still apply", len(self.offsets))

    def key(self, row: Row) -> str:
        read = {name: row.values.get(column) for name, column in row.columns.items()}
        return hashlib.blake2b(
            json_line([self.settings, read, row.fault, row.date_order]).encode(), digest_size=16
        ).hexdigest()

    def put(self, row: Row, result: Record) -> None:
        key = self.key(row)
        self.has_failures |= "error" in result
        self.offsets[key] = self.file.seek(0, 2)
        self.file.write(json_line([key, result]).encode() + b"\n")
        self.file.flush()

    def get(self, row: Row) -> Record:
        if (offset := self.offsets.get(self.key(row))) is None:
            raise InputError("the input changed during the run; run it again")
        self.file.seek(offset)
        result: Record = json.loads(self.file.readline())[1]
        return result
