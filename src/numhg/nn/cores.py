"""How the processor's cores are shared: many rows take one each, and a lone row takes several."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice
from math import ceil
from pathlib import Path
from threading import Event
from typing import TypeVar

from numhg.iteration import chunks

Item = TypeVar("Item")
Done = TypeVar("Done")

_MOST = 8  # past this, rows wait for the interpreter's lock, and one row's threads for each other
_AHEAD = 8  # items that each core may get past a slow one
_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_at_work: list[None] = []
_given_up = ContextVar[Event | None]("given_up", default=None)


def cores() -> int:
    """OMP_NUM_THREADS limits them, as it does for PyTorch."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(asked) if asked.isdecimal() and int(asked) else _MOST, usable, _quota())


@cache
def _quota() -> int:
    """The cores' worth of time that a Linux container is allowed."""
    try:
        time, period = map(int, _QUOTA.read_text().split())
    except (OSError, ValueError):  # no limit is written as "max"
        return sys.maxsize
    return ceil(time / period)


def threads() -> int:
    """How many a network may use now. With more threads than cores, all of them slow severalfold."""
    return 1 if len(_at_work) > 1 or _given_up.get() else cores()


@contextmanager
def at_work() -> Iterator[None]:
    _at_work.append(None)
    try:
        yield
    finally:
        _at_work.pop()


def stop_if_given_up() -> None:
    """For long work, which would otherwise hold up Ctrl-C."""
    if (given_up := _given_up.get()) and given_up.is_set():
        raise CancelledError


def in_parallel(
    do: Callable[[list[Item]], Sequence[Done]], items: Iterable[Item], size: int
) -> Iterator[Done]:
    """Each item's result, lazily and in order. `do` takes up to `size` at once, on a core of its own."""

    def done(chunk: list[Item]) -> Sequence[Done]:
        with at_work():
            return do(chunk)

    items, count = iter(items), cores()
    first = list(islice(items, size * count))
    if len(first) <= size:
        for chunk in chunks(chain(first, items), size):
            yield from done(chunk)
        return
    given_up, running = Event(), deque[Future[Sequence[Done]]]()
    pool = ThreadPoolExecutor(count, initializer=_given_up.set, initargs=(given_up,))
    try:
        for chunk in chunks(chain(first, items), ceil(len(first) / count)):
            running.append(pool.submit(done, chunk))
            if len(running) > count * max(2, _AHEAD // size):
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    finally:
        given_up.set()
        pool.shutdown(wait=False, cancel_futures=True)
