"""Rows of cells under a header, as a CSV file and a workbook's sheet both have them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

from numhg.errors import ColumnError
from numhg.io.columns import Columns
from numhg.io.tables.row import Note, Row

TITLE_ROWS = 20  # how far down the header is looked for

Cells = tuple[int, Sequence[Any]]  # with the row's number

_FOOTNOTE = re.compile(r"(?i)\*|(?:notes?|nb|sources?|total|checked by|exported)\b")


@dataclass(frozen=True, slots=True)
class Header:
    number: int
    names: list[str]
    fields: dict[str, str]


def is_filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())


def filled_rows(rows: Iterable[Sequence[Any]]) -> Iterator[Cells]:
    return ((number, cells) for number, cells in enumerate(rows, 1) if any(map(is_filled, cells)))


def names_of(cells: Sequence[Any]) -> list[str]:
    """A name that is repeated gets its column's number."""
    names = [str(cell).strip() if is_filled(cell) else "" for cell in cells]
    return [f"{name} ({i + 1})" if name and name in names[:i] else name for i, name in enumerate(names)]


def find_header(rows: Iterator[Cells], columns: Columns) -> Header | ColumnError:
    """Read up to the header. If there is none, the error is that of the row which looked most like one."""
    errors = []
    for number, cells in islice(rows, TITLE_ROWS):
        try:
            return Header(number, names := names_of(cells), columns.find(names))
        except ColumnError as error:
            if error.candidates:
                return error
            errors.append(error)
    return max(errors, key=likeness, default=ColumnError((*columns.needed, *columns.optional)[0]))


def likeness(error: ColumnError) -> tuple[bool, int]:
    """How much the row that an error is about looks like a header."""
    return bool(error.candidates), len(error.columns) * all(len(name) < 40 for name in error.columns)


def values_of(names: Sequence[str], cells: Sequence[Any]) -> dict[str, Any]:
    pairs = list(zip_longest(names, cells))
    unnamed = {f"column {i}": cell for i, (name, cell) in enumerate(pairs, 1) if not name and is_filled(cell)}
    return {name: cell for name, cell in pairs if name} | unnamed


def rows_under(
    header: Header, rows: Iterable[Cells], columns: Columns, note: Note
) -> Iterator[tuple[Row, Sequence[Any]]]:
    """Each row with its cells, less repeats of the header and notes beside or below the table."""
    names, before = header.names, header.number
    wanted = {header.fields[name] for name in columns.needed}
    headlines = wanted - {header.fields.get("news")}
    for number, cells in rows:
        apart, before = number > before + 1, number
        if set(names_of(cells)) | {""} == {*names, ""}:  # a later table may have them in another order
            names = names_of(cells)
            continue
        filled = {i: str(cell) for i, cell in enumerate(cells) if is_filled(cell)}
        if not filled.keys() & _table_columns(names, header.fields.values()):
            continue
        if len(filled) == 1 and len(wanted) > 1:
            ((i, text),) = filled.items()
            beside = columns.every_sheet and i > max(map(names.index, wanted))
            below = apart and len(text) < 120 and (_FOOTNOTE.match(text) or names[i] not in headlines)
            if beside or below:
                note(f"row {number} is taken for a note, and passed over")
                continue
        row = Row(f"row {number}", values_of(names, cells), header.fields, None, number, header.number)
        yield row, cells


def _table_columns(names: Sequence[str], fields: Iterable[str]) -> set[int]:
    """The columns that adjoin a field's. Past a column with no name are notes."""
    inside = {names.index(name) for name in fields} or set(range(len(names)))
    for start in list(inside):
        for step in (-1, 1):
            at = start + step
            while 0 <= at < len(names) and names[at]:
                inside.add(at)
                at += step
    return inside
