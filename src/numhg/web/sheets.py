"""Check an uploaded spreadsheet, and stream the progress. The result ends the stream: none is kept."""

import asyncio
import base64
import io
from collections.abc import AsyncIterator
from itertools import islice, starmap
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from numhg.errors import InputError, NumhgError
from numhg.io.marked import dump_marked
from numhg.io.output import ROW_FORMATS, Record, dump_rows, json_line
from numhg.io.tables import Row, read_rows
from numhg.io.tables.row import Note
from numhg.io.upload import MAX_UNPACKED_BYTES, Upload
from numhg.iteration import chunks
from numhg.jobs.batch import Batch
from numhg.web.lanes import Lane

_AT_ONCE = 32
MAX_ROWS = 5_000


def read_sheet(upload: Upload, job: Batch, note: Note = str) -> list[Row]:
    """All its rows, so that a broken file is refused before any work is done."""
    if upload.suffix.lower() not in ROW_FORMATS:
        raise InputError(f"{upload}: save the spreadsheet as one of {', '.join(ROW_FORMATS)}")
    rows, chars = [], 0
    for row in islice(read_rows(upload, job.columns, note), MAX_ROWS + 1):
        rows.append(row)
        # A workbook stores a text once, however many cells show it.
        if (chars := chars + sum(len(str(value)) for value in row.values.values())) > MAX_UNPACKED_BYTES:
            raise InputError(f"{upload}: its cells are over the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
    if not rows:
        raise InputError(f"{upload}: no rows")
    if len(rows) > MAX_ROWS:
        raise InputError(
            f"{upload}: over the limit of {MAX_ROWS:,} rows, so split it, or use the command line"
        )
    return rows


async def progress(upload: Upload, rows: list[Row], job: Batch, lane: Lane) -> AsyncIterator[str]:
    """JSON Lines: the total, then each row, then the finished file or an error."""
    yield json_line({"total": len(rows)}) + "\n"
    checked: list[tuple[Row, Record]] = []
    try:
        for some in chunks(rows, _AT_ONCE):  # so that other requests get their turns
            results = await asyncio.gather(*map(asyncio.wrap_future, lane.submit(job, some, patient=True)))
            for row, result in zip(some, results, strict=True):
                checked.append((row, result))
                read: Record = {} if "error" in result else {"date": row.published()}
                read |= {field: row.values.get(row.columns.get(field, "")) for field in job.columns.needed}
                yield json_line({"place": row.place, "row": read, "result": result}) + "\n"
        path, file = Path(f"{Path(upload.name).stem}-checked{upload.suffix}"), io.BytesIO()
        if path.suffix.lower() == ".xlsx":
            await run_in_threadpool(dump_marked, file, path, upload, checked)
        else:
            records = list(starmap(job.record, checked))
            await run_in_threadpool(dump_rows, file, path, lambda: records, delimiter=rows[0].delimiter)
        yield json_line({"name": path.name, "base64": base64.b64encode(file.getvalue()).decode()}) + "\n"
    except (NumhgError, OSError) as error:
        yield json_line({"error": str(error)}) + "\n"
