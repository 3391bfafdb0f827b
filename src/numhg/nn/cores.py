"""How the processor's cores are shared: many rows take one each, and a lone row takes several."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MOST = 8  # past this, rows wait for the interpreter's lock, and one row's threads for each other
_in_company = ContextVar("in_company", default=False)


def cores() -> int:
    """OMP_NUM_THREADS limits them, as it does for PyTorch."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(asked) if asked.isdecimal() and int(asked) else _MOST, usable)


def threads() -> int:
    """How many a network may use for the row that this thread has in hand."""
    return 1 if _in_company.get() else cores()


@contextmanager
def in_company(others: bool = True) -> Iterator[None]:
    """While other threads have rows too, this one keeps to a single core."""
    token = _in_company.set(others or _in_company.get())
    try:
        yield
    finally:
        _in_company.reset(token)
