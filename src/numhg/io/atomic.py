"""Write a file so that it is whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from numhg.errors import InputError


@contextmanager
def only_writer(path: Path) -> Iterator[None]:
    """Keep other runs from writing `path`. The lock ends with the process, however that ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = path.with_name(f".{path.name}.lock")
    try:
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        raise InputError(f"{path}: another run is writing it") from None
    try:
        with held:
            yield
    finally:
        with suppress(OSError):  # on Windows, another run may have it open by now
            lock.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.touch()
        if path.exists():
            draft.chmod(path.stat().st_mode)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):  # it is gone, or Windows keeps it for being read-only
            draft.unlink()
