"""Excel workbooks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numhg.errors import ColumnError, InputError
from numhg.io.columns import Columns
from numhg.io.opening import check_unpacked
from numhg.io.tables.grid import (
    Cells,
    Header,
    filled_rows,
    find_header,
    likeness,
    names_of,
    rows_under,
    values_of,
)
from numhg.io.tables.row import Note, Row
from numhg.io.upload import Source


def workbook_rows(path: Source, columns: Columns, note: Note) -> Iterator[Row]:
    import openpyxl

    with path.open("rb") as file:
        try:
            check_unpacked(file)
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            # Hidden sheets come last, so that a job that reads one sheet reads one that shows.
            yield from _sheets(sorted(sheets, key=lambda s: s.sheet_state != "visible"), columns, note)
        except InputError:
            raise
        except Exception:  # openpyxl passes on whatever its zip and XML readers raise
            raise InputError("not a readable .xlsx workbook") from None


def _sheets(sheets: list[Any], columns: Columns, note: Note) -> Iterator[Row]:
    readings = [(sheet, rows := _cells(sheet), find_header(rows, columns)) for sheet in sheets]
    misses = [header for *_, header in readings if isinstance(header, ColumnError)]
    for sheet, _, header in readings:
        if isinstance(header, ColumnError):
            header.sheet = sheet.title
    if len(misses) == len(readings):
        raise max(misses, key=likeness)
    first = next(sheet for sheet, _, header in readings if isinstance(header, Header))
    for sheet, rows, header in readings:
        found: Iterator[Row] = iter(())
        if isinstance(header, Header) and (columns.every_sheet or sheet is first):
            found = (row for row, _ in rows_under(header, rows, columns, note))
        elif isinstance(header, ColumnError) and columns.every_sheet:
            found = _unread(_cells(sheet), header)
        row, prefix = None, f"{sheet.title}, " * (sheet is not sheets[0])
        for row in found:
            yield replace(row, place=prefix + row.place, sheet=sheet.title)
        if row is None and any(_cells(sheet)):
            note(f"the sheet {sheet.title!r} is passed over")


def _cells(sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
    rows = sheet.iter_rows(values_only=True)
    # Excel stores a carriage return as _x000D_.
    return filled_rows(
        [unescape(c) if isinstance(c, str) and "_x000" in c else c for c in row] for row in rows
    )


def _unread(rows: Iterator[Cells], error: ColumnError) -> Iterator[Row]:
    """In a sheet without the columns, each row that may be a story fails, or it would seem to pass."""
    top, names = 0, list[str]()
    for number, cells in rows:
        texts = [cell for cell in cells if isinstance(cell, str) and re.search(r"\w\W+\w", cell)]
        if [name for name in names_of(cells) if name] == error.columns and not texts[1:] + names:
            top, names = number, names_of(cells)
        elif len(texts) > 1 and any(len(text.split()) > 2 for text in texts):
            top = top or max(number - 1, 1)
            yield Row(f"row {number}", values_of(names, cells), {}, error, number, top)
