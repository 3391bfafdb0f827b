"""The application: the page, the API and the health route, behind the guard."""

import logging
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from numhg.errors import InputError, NumhgError
from numhg.jobs.batch import failure
from numhg.ranker import RANKER
from numhg.verifier import VERIFIER
from numhg.web import api, schemas
from numhg.web.guard import TOO_LARGE, Guard, check_exposure, refusal
from numhg.web.lanes import BusyError, Lane
from numhg.writer import WRITER

log = logging.getLogger(__name__)

STATIC = Path(__file__).parent / "static"
QUEUES = {"check": 256, "write": 48}  # rows; filling shares the first


def create_app(names: Sequence[str] = (), token: str = "") -> FastAPI:
    """`names` are the host names, beside loopback's, by which it may be reached."""
    app = FastAPI(
        title="numhg",
        summary="Fill, check and write the numbers in headlines.",
        version=version("cot-numhg"),
        lifespan=_lanes,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        docs_url=None,  # FastAPI's own pages load scripts from other hosts
        redoc_url=None,
    )
    app.add_middleware(Guard, names, token)
    for kind in (NumhgError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.include_router(api.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    app.get("/docs", include_in_schema=False)(lambda: FileResponse(STATIC / "docs.html"))

    @app.get("/health")
    async def health() -> schemas.Health:
        """Tell that the server is up. It needs no token, and waits for no model."""
        return schemas.Health(
            version=app.version, waiting={name: lane.waiting for name, lane in app.state.lanes.items()}
        )

    return app


@asynccontextmanager
async def _lanes(app: FastAPI) -> AsyncIterator[None]:
    app.state.lanes = {name: Lane(name, limit) for name, limit in QUEUES.items()}
    app.state.uploads = 0
    yield
    for lane in app.state.lanes.values():
        lane.close()


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):  # whose own answer would send the article back
        return refusal(422, "; ".join(_fault(request, fault) for fault in error.errors()[:5]))
    if isinstance(error, HTTPException):
        return refusal(
            error.status_code,
            TOO_LARGE if error.status_code == 413 else error.detail,
            dict(error.headers or {}),
        )
    assert isinstance(error, NumhgError)
    status = 422 if isinstance(error, InputError) else 503
    return api.Json(failure(error), status, {"Retry-After": "2"} if isinstance(error, BusyError) else None)


def _fault(request: Request, fault: dict[str, Any]) -> str:
    place = ".".join(map(str, fault["loc"][1:]))[:60]
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON: {fault['ctx']['error']}, character {place}"
    if not place and "json" not in request.headers.get("content-type", ""):
        return "send the body as JSON, with the header 'Content-Type: application/json'"
    return f"{place or 'the body'}: {fault['msg']}"


def serve(host: str, port: int, names: Sequence[str], token: str) -> None:
    """Listen until interrupted. The models are loaded first, so that no request waits for a download."""
    check_exposure([host, *names], token)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise NumhgError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    with listener:
        log.info("Loading the models")
        RANKER.load(RANKER.built_in)
        VERIFIER.load(VERIFIER.built_in)
        try:
            WRITER.load(WRITER.built_in)
        except NumhgError as error:
            log.warning("fill and check will work, but not write: %s", error)
        address, port = listener.getsockname()[:2]
        shown = "localhost" if address in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        log.info("Open http://%s:%d in a browser. Ctrl-C stops the server.", shown, port)
        settings = uvicorn.Config(
            create_app([host, *names], token),
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        uvicorn.Server(settings).run([listener])
