"""Read rows from JSON, JSON Lines, CSV, TSV, xlsx and Parquet files."""

import csv
import json
import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, zip_longest
from typing import Any, TypeVar

from numhg.errors import ColumnError, DateError, InputError
from numhg.io.columns import Columns
from numhg.io.upload import Source
from numhg.quantities.dates import read_publication_date

MAX_CELL_CHARS = 10_000_000
_TITLE_ROWS = 20  # how far down the header is looked for

Cells = tuple[int, Sequence[Any]]
Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Row:
    """`place` is such as "line 3". A row that could not be read has a `fault`, which its fields raise.

    In a workbook or a CSV file it is row `number`, counted from 1, under the header in row `header`.
    """

    place: str
    values: dict[str, Any]
    columns: dict[str, str] = field(default_factory=dict)
    fault: InputError | None = None
    number: int = 0
    header: int = 0
    sheet: str = ""
    delimiter: str = ","

    def whole(self) -> dict[str, Any]:
        if self.fault:
            raise self.fault
        return self.values

    def raw(self, name: str) -> Any:
        values = self.whole()
        return values.get(self.columns[name]) if name in self.columns else None

    def text(self, name: str) -> str:
        """A field as text: "" if it is absent, and 7 for a spreadsheet's 7.0."""
        value = self.raw(name)
        if isinstance(value, list | dict | bytes | bool):
            raise InputError(f"{self.columns[name]!r} is not text")
        if isinstance(value, float):
            return "" if math.isnan(value) else repr(value).removesuffix(".0")
        return "" if value is None else str(value)

    def published(self) -> date | None:
        if (text := self.text("date").strip()).casefold() in ("", "-", "n/a", "na", "none", "null"):
            return None
        try:
            return read_publication_date(text)
        except DateError as error:
            error.column = self.columns["date"]
            raise


def read_rows(path: Source, columns: Columns) -> Iterator[Row]:
    """A file's rows, as they are read. Empty rows, and title rows above a header, are passed over."""
    if not (reader := _READERS.get(path.suffix.lower())):
        raise InputError(f"{path}: not a kind of file that holds rows ({', '.join(_READERS)})")
    try:
        yield from reader(path, columns)
    except UnicodeDecodeError:
        raise InputError(
            f'{path}: not UTF-8 text; save it again as UTF-8 (in Excel, as "CSV UTF-8")'
        ) from None
    except InputError as error:
        raise error.at(path) from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def count_rows(path: Source, columns: Columns) -> int:
    """Reads the whole file, so that a broken one is refused before any work is done."""
    if not (count := sum(1 for _ in read_rows(path, columns))):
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


def rows_of(items: Iterable[tuple[str, Any]], columns: Columns) -> Iterator[Row]:
    """Rows that each have their own keys. It is the file's fault only if no row has the columns."""
    first_fault, any_sound = None, False
    for place, item in items:
        try:
            if not isinstance(item, dict):
                raise item if isinstance(item, InputError) else InputError("not an object with named fields")
            row, any_sound = Row(place, item, columns.find(list(item))), True
        except InputError as error:
            row = Row(place, item if isinstance(item, dict) else {}, fault=error)
            first_fault = first_fault or (error, place)
        yield row
    if first_fault and not any_sound:
        raise first_fault[0].at(row=first_fault[1])


def _json(path: Source, columns: Columns) -> Iterator[Row]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            items = json.load(file)
    except json.JSONDecodeError as error:
        hint = "; a file with one object a line must end in .jsonl" if error.msg == "Extra data" else ""
        raise InputError(f"line {error.lineno}: not valid JSON ({error.msg}){hint}") from None
    except UnicodeDecodeError:
        raise
    except (ValueError, RecursionError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None
    rows = items if isinstance(items, list) else [items]
    return rows_of(((f"row {i}", item) for i, item in enumerate(rows, 1)), columns)


def _json_lines(path: Source, columns: Columns) -> Iterator[Row]:
    def decoded(line: str) -> Any:
        try:
            return json.loads(line)
        except (ValueError, RecursionError) as error:
            return InputError(f"not valid JSON ({getattr(error, 'msg', 'too large or too deep')})")

    with path.open(encoding="utf-8-sig") as lines:
        yield from rows_of(
            ((f"line {i}", decoded(line)) for i, line in enumerate(lines, 1) if line.strip()), columns
        )


def _parquet(path: Source, columns: Columns) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            table = pyarrow.parquet.ParquetFile(file)
            found = columns.find(table.schema_arrow.names)
            items = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(256))
            yield from (Row(f"row {i}", item, found) for i, item in enumerate(items, 1))
    except pyarrow.ArrowException:
        raise InputError("not a readable Parquet file") from None


def _delimited(path: Source, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(MAX_CELL_CHARS)

    def cells(delimiter: str) -> Generator[Cells, None, None]:
        # Tabs are often written with no quoting, and then a cell may open with a quotation.
        quotechar = None if delimiter == "\t" and not _is_quoted(path) else '"'
        with path.open(encoding="utf-8-sig", newline="") as file:
            number = 0
            try:
                for number, row in enumerate(
                    csv.reader(file, delimiter=delimiter, quotechar=quotechar, strict=True), 1
                ):
                    yield number, row
            except csv.Error as error:
                raise InputError(f"row {number + 1}: a quotation mark is out of place ({error})") from None

    delimiters = "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|"
    return _grid({("", delimiter): cells(delimiter) for delimiter in delimiters}, columns)


def _is_quoted(path: Source) -> bool:
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            return all(row is not None for row in csv.reader(file, delimiter="\t", strict=True))
        except csv.Error:
            return False


def _workbook(path: Source, columns: Columns) -> Iterator[Row]:
    import openpyxl

    def cells(sheet: Any) -> Generator[Cells, None, None]:
        sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
        yield from enumerate(sheet.iter_rows(values_only=True), 1)

    with path.open("rb") as file:
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {
                (sheet.title, ","): cells(sheet)
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
            yield from _grid(sheets, columns, every=columns.every_sheet)
        except InputError:
            raise
        except Exception:  # openpyxl passes on whatever its zip and XML readers raise
            raise InputError("not a readable .xlsx workbook") from None


def _grid(
    readings: dict[tuple[str, str], Generator[Cells, None, None]], columns: Columns, *, every: bool = False
) -> Iterator[Row]:
    """The rows of the first reading (a delimiter, a sheet) that has the columns, or of `every` one."""
    faults: list[tuple[int, InputError]] = []
    any_read = False
    for (sheet, delimiter), reading in readings.items():
        with closing(reading):
            filled = ((n, cells) for n, cells in reading if any(_filled(cell) for cell in cells))
            if not (found := _header(filled, columns, faults)):
                continue
            top, header, fields = found
            for number, cells in filled:
                if [str(cell) for cell in cells] == header:
                    continue
                extra = any(_filled(cell) for cell in cells[len(header) :])
                values = {name: cell for name, cell in zip(header, cells, strict=False) if name}
                values |= {
                    f"column {i}": cell
                    for i, (name, cell) in enumerate(zip_longest(header, cells), 1)
                    if not name and _filled(cell)
                }
                place = f"{sheet}, " * any_read + f"row {number}"
                fault = InputError("more cells than the header has columns") if extra else None
                yield Row(place, values, fields, fault, number, top, sheet, delimiter)
        if not every:
            return
        any_read = True
    if faults and not any_read:
        raise max(faults, key=lambda fault: fault[0])[1]


def _header(
    rows: Iterator[Cells], columns: Columns, faults: list[tuple[int, InputError]]
) -> tuple[int, list[str], dict[str, str]] | None:
    """Read up to the header. Each miss goes into `faults` with how much it looked like one."""
    for _ in range(_TITLE_ROWS):
        try:
            number, cells = next(rows, (0, None))
        except InputError as error:
            faults.append((0, error))
            return None
        if cells is None:
            return None
        names = [str(cell).strip() if _filled(cell) else "" for cell in cells]
        try:
            fields = columns.find(names)
        except ColumnError as error:
            if error.candidates:
                raise
            faults.append((len(names) if all(len(name) < 40 for name in names) else 0, error))
            continue
        return (
            number,
            [f"{name} ({i + 1})" if name and name in names[:i] else name for i, name in enumerate(names)],
            fields,
        )
    return None


def _filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())


_READERS: dict[str, Callable[[Source, Columns], Iterator[Row]]] = {
    ".json": _json,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".csv": _delimited,
    ".tsv": _delimited,
    ".xlsx": _workbook,
    ".parquet": _parquet,
}
