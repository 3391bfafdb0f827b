"""Write rows as JSON Lines, JSON, CSV, TSV, xlsx, or the shared task's one result a line."""

import codecs
import csv
import io
import json
import math
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from numhg.errors import InputError
from numhg.io.atomic import replacing

Record = dict[str, Any]
Records = Callable[[], Iterable[Record]]  # a table is read twice: for its columns, then its rows

JSON_FORMATS = (".jsonl", ".json")
ROW_FORMATS = (*JSON_FORMATS, ".csv", ".tsv", ".xlsx")
XLSX_CELL_CHARS = 32_767
_WIDEST_COLUMN = 60  # characters
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]+$))|[\t\r]")


def check_output(path: Path, source: Path | None = None, formats: tuple[str, ...] = ROW_FORMATS) -> None:
    """Refuse an output that cannot be written, before the work that would fill it."""
    if path.suffix.lower() not in formats:
        raise InputError(f"{path}: the output's name must end in one of {', '.join(formats)}")
    if path.is_dir():
        raise InputError(f"{path}: is a folder")
    if source and path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{path}: the output would overwrite the input")


def check_cells(path: Path, rows: Iterable[tuple[str, Record]]) -> None:
    """Refuse, by their places, rows whose columns a workbook could not carry along."""
    for place, values in rows if path.suffix.lower() == ".xlsx" else ():
        for value in values.values():
            _cell_text(value, place, path)


def _cell_text(value: Any, place: str, path: Path) -> str:
    if len(text := str(value)) > XLSX_CELL_CHARS:
        raise InputError(f"{path}: {place} has more text than a cell can hold; write .jsonl or .csv")
    return text


def json_line(value: Any) -> str:
    """One line of valid JSON, whatever a table's cells held."""
    try:
        line = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:
        line = json.dumps(_finite(value), ensure_ascii=False, default=str)
    # Half a surrogate pair cannot be encoded; the rest are line breaks or commands to some readers.
    return re.sub("[\ud800-\udfff\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line)


def write_rows(path: Path, records: Records, line_field: str = "") -> None:
    """Write the whole file or leave it as it was. A .txt file holds just `line_field`."""
    with replacing(path) as draft, draft.open("wb") as file:
        dump_rows(file, path, records, line_field)


def dump_rows(
    target: BinaryIO, path: Path, records: Records, line_field: str = "", delimiter: str = ","
) -> None:
    """Write to `target` what a file named `path` would hold. `delimiter` is for CSV."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        _write_workbook(target, _table(records), path)
        return
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    file = codecs.getwriter("utf-8-sig" if suffix in (".csv", ".tsv") else "utf-8")(target, "replace")
    if suffix in (".csv", ".tsv"):
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else delimiter)
        writer.writerows([_not_a_formula(cell) for cell in row] for row in _table(records))
        return
    if suffix == ".jsonl":
        lines: Iterable[str] = (json_line(record) + "\n" for record in records())
    elif suffix == ".json":
        lines = chain("[", (f"{',' * (i > 0)}\n{json_line(r)}" for i, r in enumerate(records())), ["\n]\n"])
    else:
        lines = (" ".join(str(r.get(line_field) or "").split()) + "\n" for r in records())
    for line in lines:
        file.write(line)


def _finite(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _table(records: Records) -> Iterator[list[Any]]:
    header = sorted(dict.fromkeys(name for record in records() for name in record), key="error".__eq__)
    yield header
    for record in records():
        yield [
            json_line(c) if isinstance(c, list | tuple | dict) else _finite(c)
            for c in map(record.get, header)
        ]


def _not_a_formula(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell


def xml_text(text: str) -> str:
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def _write_workbook(target: BinaryIO, table: Iterator[list[Any]], path: Path) -> None:
    import openpyxl
    from lxml.etree import SerialisationError
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    sheet, sample = book.create_sheet(), list(islice(table, 20))
    for i, column in enumerate(zip(*sample, strict=True), 1):
        widest = max(len(str(value or "")) for value in column)
        sheet.column_dimensions[get_column_letter(i)].width = min(widest + 4, _WIDEST_COLUMN)

    def cell(value: Any, number: int) -> Any:
        if (
            value is None
            or (isinstance(value, int) and abs(value) < 10**15)  # Excel keeps 15 digits of a number
            or isinstance(value, float)
            or (isinstance(value, date) and not getattr(value, "tzinfo", None))
        ):
            return value
        text = _cell_text(value, f"row {number}", path)
        made = WriteOnlyCell(sheet, xml_text(text))
        made.data_type = "s"  # text, even where it opens with =
        return made

    packed = io.BytesIO()
    try:
        for number, row in enumerate(chain(sample, table), 1):
            sheet.append([cell(value, number) for value in row])
        book.save(packed)
    except SerialisationError as error:  # openpyxl writes a sheet to the temporary folder first
        raise OSError(f"no room in {tempfile.gettempdir()} ({error})") from None
    finally:
        with suppress(Exception):  # left open, the sheet would complain as Python exits
            sheet.close()
    target.write(packed.getbuffer())
