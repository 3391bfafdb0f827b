"""Rows that are objects with named fields: JSON, JSON Lines and Parquet."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from numhg.errors import InputError, needs_extra
from numhg.io.columns import Columns
from numhg.io.opening import open_text
from numhg.io.tables.row import Note, Row
from numhg.io.upload import Source


def rows_of(items: Iterable[tuple[int, Any]], columns: Columns, unit: str = "row") -> Iterator[Row]:
    """Numbered rows that each have their own keys. It is the file's fault only if no row has the columns."""
    first_fault, any_sound = None, False
    for number, item in items:
        place = f"{unit} {number}"
        try:
            if not isinstance(item, dict):
                raise item if isinstance(item, InputError) else InputError("not an object with named fields")
            row, any_sound = Row(place, item, columns.find(list(item)), number=number), True
        except InputError as error:
            row = Row(place, item if isinstance(item, dict) else {}, fault=error, number=number)
            first_fault = first_fault or (error, place)
        yield row
    if first_fault and not any_sound:
        raise first_fault[0].at(row=first_fault[1])


def json_rows(path: Source, columns: Columns, _: Note) -> Iterator[Row]:
    try:
        with open_text(path) as file:
            items = json.load(file)
    except json.JSONDecodeError as error:
        hint = "; a file with one object a line must end in .jsonl" if error.msg == "Extra data" else ""
        raise InputError(f"line {error.lineno}: not valid JSON ({error.msg}){hint}") from None
    except UnicodeDecodeError:
        raise
    except (ValueError, RecursionError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None
    rows = items if isinstance(items, list) else [items]
    return rows_of(enumerate(rows, 1), columns)


def json_lines(path: Source, columns: Columns, _: Note) -> Iterator[Row]:
    def decoded(line: str) -> Any:
        try:
            return json.loads(line)
        except (ValueError, RecursionError) as error:
            return InputError(f"not valid JSON ({getattr(error, 'msg', 'too large or too deep')})")

    with open_text(path) as lines:
        items = ((i, decoded(line)) for i, line in enumerate(lines, 1) if line.strip())
        yield from rows_of(items, columns, "line")


def parquet_rows(path: Source, columns: Columns, _: Note) -> Iterator[Row]:
    with needs_extra("data"):
        import pyarrow
        import pyarrow.parquet

    try:
        with path.open("rb") as file:
            table = pyarrow.parquet.ParquetFile(file)
            found = columns.find(table.schema_arrow.names)
            items = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(256))
            yield from (Row(f"row {i}", item, found, number=i) for i, item in enumerate(items, 1))
    except pyarrow.ArrowException:
        raise InputError("not a readable Parquet file") from None
