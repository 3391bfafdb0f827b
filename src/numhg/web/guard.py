"""Who may ask, and how slowly: Host and Origin, the token, stalled clients, and every answer's headers."""

import asyncio
import hmac
import ipaddress
import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from numhg.errors import InputError, unforeseen
from numhg.io.upload import MAX_FILE_BYTES

TOKEN_VARIABLE = "NUMHG_TOKEN"
LEAST_TOKEN_CHARS = 16
TOO_LARGE = f"the request is over the limit of {MAX_FILE_BYTES // 10**6} MB"
STALLED_SECONDS, SLOWEST_BYTES_A_SECOND = 10.0, 50_000
_ANSWER_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_exposure(hosts: Iterable[str], token: str) -> None:
    """Refuse to be reached by any of `hosts` that is not this machine's own, unless there is a token."""
    how = """set it to the output of: python -c "import secrets; print(secrets.token_urlsafe())\""""
    if token and (len(token) < LEAST_TOKEN_CHARS or not all("!" <= char <= "~" for char in token)):
        raise InputError(
            f"{TOKEN_VARIABLE} needs {LEAST_TOKEN_CHARS} or more ASCII characters and no space: {how}"
        )
    if not token and (outside := [host for host in hosts if not is_loopback(host)]):
        raise InputError(
            f"other machines could reach the server at '{outside[0]}', so {TOKEN_VARIABLE} is needed: {how}"
        )


class Guard:
    """A request must name this server: as loopback, by the address that it came in on, or by one of `names`.

    That keeps out a web page whose own name has been pointed at this machine. The token guards /api/.
    """

    def __init__(self, app: ASGIApp, names: Iterable[str], token: str) -> None:
        self.app, self.names, self.token = app, {name.lower() for name in names}, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started = False

        async def answer(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_ANSWER_HEADERS)
            try:
                await asyncio.wait_for(send(message), STALLED_SECONDS + _time_for(message))
            except TimeoutError:  # a client that does not read would keep its place
                raise ClientDisconnect from None

        try:
            limited = RequestBodyLimitMiddleware(self.app, _limit(scope))  # for a body with no stated length
            await (self._refusal(scope) or limited)(scope, _unless_stalled(receive), answer)
        except ClientDisconnect:
            pass
        except Exception as error:
            fault = unforeseen(error)
            if not started:
                await refusal(500, str(fault))(scope, receive, answer)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if not (is_loopback(name) or name in self.names or name == (scope.get("server") or [None])[0]):
            return refusal(
                403, "the Host header does not name this server, nor a name that it was told to allow"
            )
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return refusal(403, "requests from other sites' pages are refused")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        known = scheme.lower() == "bearer" and hmac.compare_digest(
            given.strip().encode(), self.token.encode()
        )
        if self.token and scope["path"].startswith("/api/") and not known:
            return refusal(
                401, "send the token as 'Authorization: Bearer TOKEN'", {"WWW-Authenticate": "Bearer"}
            )
        if int(headers.get("content-length") or 0) > _limit(scope):
            return refusal(413, TOO_LARGE)
        return None


def _limit(scope: Scope) -> int:
    """A file that was let in must be let in again, in base64 and with its results, for its download."""
    return MAX_FILE_BYTES * (2 if scope["path"] == "/api/sheet/marked" else 1)


def _unless_stalled(receive: Receive) -> Receive:
    """A body that stops, or only trickles, is given up. Once it is whole, there is no hurry."""
    deadline: float | None = time.monotonic() + STALLED_SECONDS

    async def timed() -> Message:
        nonlocal deadline
        if deadline is None:
            return await receive()
        try:
            message = await asyncio.wait_for(receive(), deadline - time.monotonic())
        except TimeoutError:
            raise HTTPException(408, "the upload stalled", {"Connection": "close"}) from None
        latest = time.monotonic() + STALLED_SECONDS
        deadline = min(deadline + _time_for(message), latest) if message.get("more_body") else None
        return message

    return timed


def _time_for(message: Message) -> float:
    return len(message.get("body", b"")) / SLOWEST_BYTES_A_SECOND


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status, headers)
