"""Read rows from JSON, JSON Lines, CSV, TSV, xlsx and Parquet files."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import TypeVar

from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.opening import NOT_TEXT
from numhg.io.tables.dates import needs_order, order_of
from numhg.io.tables.delimited import delimited_rows
from numhg.io.tables.objects import json_lines, json_rows, parquet_rows, rows_of
from numhg.io.tables.row import Note, Row
from numhg.io.tables.workbook import workbook_rows
from numhg.io.upload import Source

__all__ = ["Row", "count_rows", "each_row", "first_row", "holds_rows", "read_rows", "rows_of"]

Item = TypeVar("Item")

_READERS: dict[str, Callable[[Source, Columns, Note], Iterator[Row]]] = {
    ".json": json_rows,
    ".jsonl": json_lines,
    ".ndjson": json_lines,
    ".csv": delimited_rows,
    ".tsv": delimited_rows,
    ".txt": delimited_rows,  # Excel's "Unicode Text"
    ".xlsx": workbook_rows,
    ".parquet": parquet_rows,
}


def read_rows(path: Source, columns: Columns, note: Note = str) -> Iterator[Row]:
    """A file's rows, as they are read. Empty rows, and title rows above a header, are passed over.

    `note` is told of anything else that is.
    """
    if not (reader := _READERS.get(path.suffix.lower())):
        raise InputError(f"not a kind of file that holds rows ({', '.join(_READERS)})").at(path)
    order = cache(lambda: order_of(map(_date_cell, reader(path, columns, str))))
    try:
        for row in reader(path, columns, note):
            dated = replace(row, date_order=order()) if needs_order(_date_cell(row)) else row
            yield from _each_headline(dated, columns)
    except UnicodeDecodeError:
        raise InputError(NOT_TEXT).at(path) from None
    except InputError as error:
        raise error.at(path) from None
    except OSError as error:
        raise InputError(error.strerror or str(error)).at(path) from None


def holds_rows(path: Source, columns: Columns) -> bool:
    """A .txt file may be a table or an article. Only its header tells."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in _READERS
    try:
        return any(read_rows(path, columns))
    except InputError as error:
        return bool(error.parts.get("candidates"))


def count_rows(path: Source, columns: Columns, note: Note = str) -> int:
    """Reads the whole file, so that a broken one is refused before any work is done."""
    if not (count := sum(1 for _ in read_rows(path, columns, note))):
        raise InputError(f"{path}: no rows")
    return count


def first_row(path: Source, columns: Columns) -> Row:
    """The first row that can be read, which shows what kind of file this is."""
    for row in read_rows(path, columns):
        if not row.fault:
            return row
    raise InputError(f"{path}: no rows")


def each_row(path: Source, columns: Columns, read: Callable[[Row], Item]) -> Iterator[Item]:
    """What `read` makes of each row, where one bad row makes the file unusable."""
    row = None
    for row in read_rows(path, columns):
        try:
            yield read(row)
        except InputError as error:
            raise error.at(path, row.place) from None
    if row is None:
        raise InputError(f"{path}: no rows")


def _date_cell(row: Row) -> str:
    return str(row.values.get(row.columns.get("date", ""), "")).strip()


def _each_headline(row: Row, columns: Columns) -> list[Row]:
    """Where several columns of headlines are named, a row for each that is filled."""
    if row.fault or len(named := columns.named.get("headline") or ()) < 2 or isinstance(named, str):
        return [row]
    names = columns.all_named("headline", list(row.values))
    filled = [name for name in names if str(row.values[name] or "").strip()] or names[:1]
    return [
        replace(row, place=f"{row.place}, {name}", columns=row.columns | {"headline": name})
        for name in filled
    ]
