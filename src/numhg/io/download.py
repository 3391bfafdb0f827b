"""Download a file, saying how far it has got. One that was cut short goes on from where it stopped."""

import hashlib
import logging
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from pathlib import Path

from numhg.errors import NumhgError

log = logging.getLogger(__name__)

_QUIET_SECONDS, _QUIET_SHARE = 3, 0.05  # both pass between one line of progress and the next


def download(
    url: str,
    path: Path,
    digest: str,
    name: str,
    headers: Mapping[str, str] = {},
    tick: Callable[[], None] = lambda: None,
) -> None:
    """`digest` is its git blob id or its SHA-256. `tick` is called as it comes, and may raise to stop it."""
    partial = path.with_name(path.name + ".partial")
    try:
        _append(url, partial, name, headers, tick)
    except Exception as error:  # the hub's client raises its own errors and its HTTP library's
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise NumhgError(f"cannot download {name}: {cause}. Run it again to go on from there") from error
    if not has_digest(partial, digest):
        partial.unlink()
        raise NumhgError(f"the download of {name} did not give the published file, so it was discarded")
    partial.replace(path)


def has_digest(path: Path, digest: str) -> bool:
    start = hashlib.sha256() if len(digest) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest() == digest


def _append(url: str, partial: Path, name: str, headers: Mapping[str, str], tick: Callable[[], None]) -> None:
    from huggingface_hub import get_session

    have = partial.stat().st_size if partial.exists() else 0
    asked = {**headers, "Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with get_session().stream("GET", url, headers=asked, timeout=60, follow_redirects=True) as reply:
        if have and reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # it had all come
            return
        if not reply.is_success:
            raise OSError(f"the server answered with status {reply.status_code}")
        with partial.open("ab" if reply.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            size, told, when = file.tell() + int(reply.headers.get("Content-Length", 0)), 0, 0.0
            for piece in reply.iter_bytes():
                tick()
                if not when or (
                    time.monotonic() - when > _QUIET_SECONDS and file.tell() - told > size * _QUIET_SHARE
                ):
                    told, when = file.tell(), time.monotonic()
                    # As a warning, it also reaches a program that has not set logging up.
                    log.warning("downloading %s: %.0f of %.0f MB", name, told / 1e6, size / 1e6)
                file.write(piece)
