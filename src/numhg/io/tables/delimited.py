"""CSV and TSV files."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise

from numhg.errors import ColumnError, InputError
from numhg.io.columns import Columns
from numhg.io.opening import open_text
from numhg.io.tables.grid import Header, filled_rows, find_header, is_filled, likeness, rows_under
from numhg.io.tables.row import Note, Row
from numhg.io.upload import Source

MAX_CELL_CHARS = 10_000_000

_DELIMITERS = {".csv": ",;\t|", ".tsv": "\t,;|", ".txt": "\t"}
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')


def delimited_rows(path: Source, columns: Columns, note: Note) -> Iterator[Row]:
    """The delimiter is the first by which a header can be found."""
    csv.field_size_limit(MAX_CELL_CHARS)
    misses, misquoted = list[ColumnError](), list[InputError]()
    for delimiter in _DELIMITERS[path.suffix.lower()]:
        rows = filled_rows(
            _bare(path) if delimiter == "\t" and not _is_quoted(path) else _quoted(path, delimiter)
        )
        try:
            header = find_header(rows, columns)
        except InputError as error:
            misquoted.append(error)
            continue
        if isinstance(header, Header):
            for row, cells in rows_under(header, rows, columns, note):
                split = _was_split(cells, len(header.names), delimiter)
                fault = InputError("more cells than the header has columns") if split else None
                yield replace(row, fault=fault, delimiter=delimiter)
            return
        misses.append(header)
    best = max(misses, key=likeness, default=None)
    raise best if best and (len(best.columns) > 1 or not misquoted) else misquoted[0]


def _quoted(path: Source, delimiter: str) -> Iterator[list[str]]:
    with open_text(path) as file:
        count = 0
        try:
            for cells in csv.reader(file, delimiter=delimiter, strict=True):
                count += 1
                yield cells
        except csv.Error as error:
            raise InputError(f"a quotation mark is out of place ({error})").at(
                row=f"row {count + 1}"
            ) from None


def _bare(path: Source) -> Iterator[list[str]]:
    """A line is a row. Only a cell that is quoted whole loses its marks."""
    with open_text(path) as file:
        for cells in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield [c[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(c) else c for c in cells]


def _is_quoted(path: Source) -> bool:
    """Tabs are often written with no quoting. A cell that opens with a quotation then swallows later rows."""
    try:
        swallows = max(("\t" in "".join(cells) for cells in _quoted(path, "\t")), default=False)
    except InputError:
        return False
    widths = (len(cells) for cells in _bare(path) if cells)
    return not swallows or len(set(dropwhile(lambda width: width == 1, widths))) > 1


def _was_split(cells: Sequence[str], width: int, delimiter: str) -> bool:
    """Whether cells past the header's end come of an unquoted delimiter in a text, and are not a note."""
    if delimiter == "\t" or not any(map(is_filled, cells[width:])):
        return False
    return any(
        right.startswith(" ") or (left[-1:].isdigit() and re.match(r"\d{3}\b", right))
        for left, right in pairwise(cells)
    )
