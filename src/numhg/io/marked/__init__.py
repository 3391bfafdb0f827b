"""A checked table as people read it: the user's own rows, with the findings beside them in plain words."""

import io
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from numhg.io.atomic import replacing
from numhg.io.marked.notes import Mark, Marks, beside, mark
from numhg.io.output import Record, dump_rows
from numhg.io.tables import Row
from numhg.io.upload import Source


def write_marked(path: Path, source: Source, checked: Iterable[tuple[Row, Record]]) -> None:
    """Write the whole file or leave it as it was."""
    with replacing(path) as draft, draft.open("wb") as file:
        dump_marked(file, path, source, checked)


def dump_marked(
    target: BinaryIO, path: Path, source: Source, checked: Iterable[tuple[Row, Record | None]]
) -> None:
    """Write to `target` what a file named `path` would hold. A row that was not reached has no result."""
    from numhg.io.marked.workbook import mark_workbook

    marked = _marks(list(checked))
    rows = [row for row, _ in marked]
    if path.suffix.lower() != ".xlsx":
        names = beside((name for row in rows for name in row.values), (m for _, m in marked))
        records = [row.values | {names[name]: text for name, text in m.cells.items()} for row, m in marked]
        dump_rows(target, path, lambda: records, delimiter=rows[0].delimiter)
    elif source.suffix.lower() == ".xlsx":
        sheets: dict[str, Marks] = {}
        for row, made in marked:
            if row.columns:  # a sheet that lacks them is left as it is
                sheets.setdefault(row.sheet, Marks(row.header, {})).rows[row.number] = made
        with source.open("rb") as book:
            mark_workbook(target, book, sheets)
    else:
        dump_rows(book := io.BytesIO(), path, lambda: (row.values for row in rows))
        mark_workbook(target, book, {"Sheet": Marks(1, dict(enumerate((m for _, m in marked), 2)))})


def _marks(checked: list[tuple[Row, Record | None]]) -> list[tuple[Row, Mark]]:
    """One for each row of the file. Where a row has several headlines, each gets columns of its own."""
    decided = any(result and result.get("decision") for _, result in checked)
    together = defaultdict(list)
    for row, result in checked:
        together[(row.sheet, row.number) if row.number else row.place].append(
            (row, mark(row, result, decided))
        )
    return [
        (group[0][0], Mark.joined({row.columns.get("headline", ""): made for row, made in group}))
        for group in together.values()
    ]
