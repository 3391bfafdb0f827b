"""Files that are made once and kept, safely under a kill or a second process."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_cache_path

from numhg.errors import NumhgError
from numhg.nn.cores import stop_if_given_up
from numhg.quantities.lexicon import flat

log = logging.getLogger(__name__)

_VERSIONS = 3  # of one name
_PATIENCE = 3  # seconds


def kept(name: str, key: str, make: Callable[[Path], object]) -> Path:
    """The file that `make` writes, with any others beside it. The versions least lately used are dropped."""
    versions = user_cache_path("numhg") / "networks" / name
    path = versions / key / "network.onnx"
    if not path.exists():
        try:
            versions.mkdir(parents=True, exist_ok=True)
            with in_turn(versions / ".lock"):
                if not path.exists():
                    _make(path, make)
        except NumhgError:
            raise
        except Exception as error:  # a full disk comes as the runtime's own error
            cause = getattr(error, "strerror", None) or flat(f"{type(error).__name__}: {error}")[:240]
            raise NumhgError(
                f"cannot prepare a network in the cache at {versions}: {cause}. XDG_CACHE_HOME moves it"
            ) from error
    with suppress(OSError):  # a cache that is filled may be read-only
        os.utime(path.parent)
    return path


@contextmanager
def in_turn(path: Path) -> Iterator[None]:
    """Hold this lock among processes. A long wait is told of, and does not hold up Ctrl-C."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    for waited in count():
        with suppress(Timeout):
            lock.acquire(timeout=1)
            break
        stop_if_given_up()
        if waited == _PATIENCE:
            log.info("waiting for another run, which is getting a model ready")
    try:
        yield
    finally:
        lock.release()


def _make(path: Path, make: Callable[[Path], object]) -> None:
    draft = path.parents[1] / ".draft"
    by_use = sorted(path.parents[1].glob("[!.]*"), key=lambda folder: -folder.stat().st_mtime)
    for stale in (draft, path.parent, *by_use[_VERSIONS - 1 :]):
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir()
    try:
        make(draft / path.name)
        for file in draft.iterdir():
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        draft.rename(path.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
