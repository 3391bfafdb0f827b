"""The routes under /api. Each makes the command line's own job, and hands its rows to a lane."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict
from itertools import starmap
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import Response, StreamingResponse

from numhg.derive.figures import figures_of
from numhg.errors import InputError
from numhg.io.documents import read_document
from numhg.io.output import Record, json_line
from numhg.io.tables import Row, rows_of
from numhg.io.upload import Upload
from numhg.jobs.base import Job, dated_article
from numhg.jobs.batch import Batch
from numhg.jobs.check import Checker
from numhg.jobs.fill import Filler
from numhg.jobs.results import Fill, Write
from numhg.jobs.write import Writer
from numhg.quantities.article import MAX_ARTICLE_CHARS, check_text
from numhg.quantities.dates import read_publication_date
from numhg.web import review, schemas, sheets
from numhg.web.lanes import BusyError, Lane

MAX_UPLOADS = 4  # at once, since each is held in memory

_REFUSALS: dict[int | str, dict[str, Any]] = {
    422: {"model": schemas.Refusal, "description": "Bad input, or input past a limit."},
    503: {"model": schemas.Refusal, "description": "The queue is full, or a model cannot be loaded."},
}

# The guard holds requests to the token. This only puts it in the OpenAPI description.
router = APIRouter(prefix="/api", responses=_REFUSALS, dependencies=[Depends(HTTPBearer(auto_error=False))])


def _file_body(example: str) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/octet-stream": {"example": example}}}}


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json_line(content).encode()


@router.post("/fill", response_model=Fill)
async def fill(asked: schemas.FillOne, request: Request) -> Json:
    """Fill a headline's blank."""
    return await _one(request, _batch(Filler(), asked), asked.news, asked.masked_headline)


@router.post("/check", response_model=schemas.CheckRecord)
async def check(asked: schemas.CheckOne, request: Request) -> Json:
    """Check each claim of a headline or a summary."""
    return await _one(
        request, _batch(Checker(strictness=asked.strictness), asked), asked.news, asked.headline
    )


@router.post("/write", response_model=Write)
async def write(asked: schemas.WriteOne, request: Request) -> Json:
    """Write a headline whose numbers pass the check."""
    return await _one(request, _writing(asked), asked.news)


@router.post("/fill/batch", response_model=schemas.Rows)
async def fill_batch(asked: schemas.FillMany, request: Request) -> Json:
    """Fill the blank of each row."""
    return Json({"rows": await _many(request, _batch(Filler(), asked), asked.rows)})


@router.post("/check/batch", response_model=schemas.Rows)
async def check_batch(asked: schemas.CheckMany, request: Request) -> Json:
    """Check the headline of each row."""
    return Json(
        {"rows": await _many(request, _batch(Checker(strictness=asked.strictness), asked), asked.rows)}
    )


@router.post("/write/batch", response_model=schemas.Rows)
async def write_batch(asked: schemas.WriteMany, request: Request) -> Json:
    """Write a headline for each row."""
    return Json({"rows": await _many(request, _writing(asked), asked.rows)})


async def _upload_place(request: Request) -> AsyncIterator[None]:
    """Held until the answer has been sent."""
    state = request.app.state
    if state.uploads >= MAX_UPLOADS:
        raise BusyError(f"the server is busy with {MAX_UPLOADS} other files. Try again shortly")
    state.uploads += 1
    try:
        yield
    finally:
        state.uploads -= 1


@router.post(
    "/check/file",
    dependencies=[Depends(_upload_place)],
    openapi_extra=_file_body(schemas.SHEET),
    response_class=StreamingResponse,
)
async def check_file(asked: Annotated[schemas.CheckFile, Query()], request: Request) -> StreamingResponse:
    """Check a spreadsheet, sent as the body.

    The answer is JSON Lines: `total`; then `place`, `row` and `result` for each row; then the finished
    file's `name` and `base64`, or an `error`.
    """
    job, content = _batch(Checker(strictness=asked.strictness), asked, asked.named), await _file(request)
    upload = await run_in_threadpool(Upload, asked.name, content)
    rows = await run_in_threadpool(sheets.read_sheet, upload, job)
    return StreamingResponse(
        sheets.progress(upload, rows, job, _lane(request, job)), media_type="application/x-ndjson"
    )


@router.post(
    "/article",
    dependencies=[Depends(_upload_place)],
    openapi_extra=_file_body(schemas.NEWS),
    response_model=schemas.Story,
)
async def article(asked: Annotated[schemas.Named, Query()], request: Request) -> Json:
    """Take the article, headline and date out of a text, Markdown, HTML or .docx file, sent as the body."""
    content = await _file(request)
    story = await run_in_threadpool(lambda: read_document(Upload(asked.name, content)))
    if not story.body.strip():
        raise InputError(f"{asked.name}: no article was found in it")
    check_text(story.body, "article", MAX_ARTICLE_CHARS)
    return Json({"news": story.body, "headline": story.headline, "date": story.date})


@router.post(
    "/sheet",
    dependencies=[Depends(_upload_place)],
    openapi_extra=_file_body(schemas.SHEET),
    response_model=schemas.Survey,
)
async def sheet(asked: Annotated[schemas.Sheet, Query()], request: Request) -> Json:
    """Read a spreadsheet, sent as the body, into rows for /api/check/batch."""
    job, content = Checker().batch(asked.named), await _file(request)
    return await run_in_threadpool(lambda: Json(review.survey(Upload(asked.name, content), job)))


@router.post("/sheet/marked", dependencies=[Depends(_upload_place)], response_class=Response)
def sheet_marked(asked: schemas.Reviewed) -> Response:
    """Put results and decisions beside a spreadsheet's rows, in plain columns. The answer is the file."""
    results = [result.model_dump() if result else None for result in asked.results]
    content = review.marked(Upload(asked.name, asked.base64), Checker().batch(asked.named), results)
    return Response(content, media_type="application/octet-stream")


@router.post("/figures", response_model=schemas.Figures)
def figures(asked: schemas.Text) -> Json:
    """List the numbers in an article that a headline can be built on."""
    read = dated_article(asked.news)
    return Json(
        {
            "figures": [
                asdict(read.source.as_given(q.span))
                for q in read.quantities
                if q.form != "implied" and figures_of(read, [q])
            ]
        }
    )


async def _file(request: Request) -> bytes:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError("send the file itself as the body, as curl --data-binary does, and not in a form")
    return await request.body()


def _batch(job: Job[Any, Any], asked: schemas.Dated, named: dict[str, str | None] | None = None) -> Batch:
    return job.batch(named or {}, read_publication_date(asked.date) if asked.date else None)


def _writing(asked: schemas.WriteOptions) -> Batch:
    return _batch(
        Writer(
            number=asked.number, alternatives=asked.alternatives, max_chars=asked.max_chars, case=asked.case
        ),
        asked,
    )


def _lane(request: Request, job: Batch) -> Lane:
    lane: Lane = request.app.state.lanes["write" if job.settings["job"] == "write" else "check"]
    return lane


async def _one(request: Request, job: Batch, *texts: str) -> Json:
    ((row, result),) = await _results(request, job, [dict(zip(job.columns.needed, texts, strict=True))])
    return Json(result, 422) if "error" in result else Json(job.record(row, result))


async def _many(request: Request, job: Batch, items: Sequence[Any]) -> list[Record]:
    return list(starmap(job.record, await _results(request, job, items)))


async def _results(request: Request, job: Batch, items: Sequence[Any]) -> list[tuple[Row, Record]]:
    """A client that hangs up, as the page does when its user types on, takes its rows out of the queue."""
    rows = list(rows_of(enumerate(items, 1), job.columns))
    results = asyncio.gather(*map(asyncio.wrap_future, _lane(request, job).submit(job, rows)))
    hung_up = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([results, hung_up], return_when=asyncio.FIRST_COMPLETED)  # type: ignore[type-var]
        if not results.done():
            raise ClientDisconnect
        return list(zip(rows, results.result(), strict=True))
    finally:
        hung_up.cancel()
        results.cancel()
        results.add_done_callback(lambda done: done.cancelled() or done.exception())  # or asyncio logs it
