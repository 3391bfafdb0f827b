"""A spreadsheet for a client that checks its rows itself, as the page does: its rows out, its results in."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from numhg.errors import ColumnError, InputError
from numhg.io.columns import Columns
from numhg.io.marked import dump_marked
from numhg.io.output import Record
from numhg.io.tables import Row, read_rows
from numhg.io.upload import Upload
from numhg.jobs.batch import Batch, failure
from numhg.quantities.article import MAX_ARTICLE_CHARS, check_text
from numhg.web.sheets import read_sheet

_FIELDS = ("news", "headline", "date")
_PREVIEW_ROWS, _PREVIEW_CHARS, _NOTES = 3, 110, 10


def survey(upload: Upload, job: Batch) -> Record:
    """Its columns, a preview and its rows. Where the columns are unclear, the reason and no rows."""
    notes: list[str] = []
    try:
        rows = read_sheet(upload, job, notes.append)
    except ColumnError as error:
        if len(error.columns) < 2:
            raise InputError(f"{upload}: it needs a column of articles and one of headlines") from None
        chosen = {field: _column(field, error.columns, job.columns) for field in _FIELDS}
        layout = _layout(error.columns, _first_rows(upload, error), chosen)
        return layout | {"notes": [], "unclear": error.parts, "rows": []}
    chosen = {
        field: list(dict.fromkeys(row.columns[field] for row in rows if field in row.columns))
        for field in _FIELDS
    }
    sample = list({(row.sheet, row.number): row for row in rows[:20]}.values())
    columns = list(dict.fromkeys(name for row in sample for name in row.values))
    return _layout(columns, sample, chosen) | {
        "notes": notes[:_NOTES],
        "unclear": None,
        "rows": list(map(_read, rows)),
    }


def marked(upload: Upload, job: Batch, results: Sequence[Record | None]) -> bytes:
    """The file with a result beside each of its rows. Those past the last result count as not checked."""
    rows = read_sheet(upload, job)
    if len(results) > len(rows):
        raise InputError(f"there are {len(results):,} results for {len(rows):,} rows")
    padded = [*results, *[None] * (len(rows) - len(results))]
    dump_marked(file := io.BytesIO(), Path(upload.name), upload, zip(rows, padded, strict=True))
    return file.getvalue()


def _layout(columns: list[str], rows: Sequence[Row], chosen: dict[str, list[str]]) -> Record:
    def shortened(value: object) -> str:
        text = " ".join(str("" if value is None else value).removesuffix(" 00:00:00").split())
        return text if len(text) <= _PREVIEW_CHARS else f"{text[:_PREVIEW_CHARS]}…"

    preview = [[shortened(row.values.get(name)) for name in columns] for row in rows[:_PREVIEW_ROWS]]
    return {"columns": columns, "preview": preview, "chosen": chosen}


def _column(field: str, header: list[str], wanted: Columns) -> list[str]:
    """The column that would be taken for a field, if that much is clear."""
    with suppress(ColumnError):
        return list(replace(wanted, needed=(), optional=(field,)).find(header).values())
    return []


def _first_rows(upload: Upload, error: ColumnError) -> list[Row]:
    """The header is found again by one of its names."""
    for name in error.columns[::-1][:3]:
        with suppress(InputError):
            rows = read_rows(upload, Columns(("any",), named={"any": name}, every_sheet=bool(error.sheet)))
            return list(islice((row for row in rows if error.sheet in ("", row.sheet)), _PREVIEW_ROWS))
    return []


def _read(row: Row) -> Record:
    """A row that cannot be checked has its error, and as much as could be read."""
    read: Record = {"place": row.place, "column": row.columns.get("headline"), "news": "", "headline": ""}
    try:
        read["headline"] = row.text("headline")
        check_text(news := row.text("news"), "article", MAX_ARTICLE_CHARS)
        read["news"] = news
        read["date"] = row.published()
    except InputError as error:
        read |= failure(error)
    return read
