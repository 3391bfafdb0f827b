"""Queues in front of the models. Requests that wait together are done in one batch."""

import logging
import threading
import time
import traceback
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

import torch

from numhg.errors import NumhgError
from numhg.io.output import Record, json_line
from numhg.io.tables import Row
from numhg.jobs.base import CHUNK
from numhg.jobs.batch import Batch

log = logging.getLogger(__name__)

_GATHERING = 0.004  # seconds in which the clients of a batch just answered can ask again
_STILL_IN_USE = 1.0  # seconds after its last batch for which a lane counts as busy


class BusyError(NumhgError):
    """A queue has no room."""


@dataclass(eq=False)
class _Ticket:
    """One request's rows. Those of tickets with the same `settings` can share a batch."""

    job: Batch
    settings: str
    rows: deque[tuple[Row, Future[Record]]]


@dataclass
class Cores:
    """Shares PyTorch's threads among the lanes that are busy. Oversubscribed, they all slow severalfold."""

    total: int
    busy_until: dict[str, float] = field(default_factory=dict)

    def take(self, lane: str) -> None:
        self.busy_until[lane] = float("inf")
        busy = sum(until > time.monotonic() for until in list(self.busy_until.values()))
        torch.set_num_threads(max(1, self.total // busy))

    def leave(self, lane: str) -> None:
        self.busy_until[lane] = time.monotonic() + _STILL_IN_USE


class Lane:
    """One thread, and at most `limit` rows waiting for it. It takes rows from the requests in turn."""

    def __init__(self, name: str, limit: int, cores: Cores) -> None:
        self.name, self.limit, self.cores = name, limit, cores
        self._tickets, self._changed, self._closed = deque[_Ticket](), threading.Condition(), False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        with self._changed:
            return sum(not future.cancelled() for ticket in self._tickets for _, future in ticket.rows)

    def submit(self, job: Batch, rows: Sequence[Row], *, patient: bool = False) -> list[Future[Record]]:
        """Cancel a future to withdraw its row. A `patient` caller sends few, and is never refused."""
        futures = [Future[Record]() for _ in rows]
        with self._changed:
            if not patient and self.waiting + len(rows) > self.limit:
                raise BusyError(f"the server is busy: at most {self.limit} rows may wait. Try again shortly")
            self._tickets.append(
                _Ticket(job, json_line(job.settings), deque(zip(rows, futures, strict=True)))
            )
            self._changed.notify()
        return futures

    def close(self) -> None:
        """Waits for the batch in hand."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tickets or self._closed)
                if self._closed:
                    return
            time.sleep(_GATHERING)
            self.cores.take(self.name)
            self._do(*self._next_batch())
            self.cores.leave(self.name)

    def _next_batch(self) -> tuple[Batch, list[tuple[Row, Future[Record]]]]:
        with self._changed:
            first, batch = self._tickets[0], list[tuple[Row, Future[Record]]]()
            while len(batch) < CHUNK and (
                ticket := next((t for t in self._tickets if t.settings == first.settings), None)
            ):
                self._tickets.remove(ticket)
                if ticket.rows and (entry := ticket.rows.popleft())[1].set_running_or_notify_cancel():
                    batch.append(entry)
                if ticket.rows:
                    self._tickets.append(ticket)
            return first.job, batch

    def _do(self, job: Batch, batch: Sequence[tuple[Row, Future[Record]]]) -> None:
        try:
            results = list(job.work(row for row, _ in batch))
        except NumhgError as error:  # such as a model that cannot be downloaded
            for _, future in batch:
                future.set_exception(NumhgError(str(error)))
        except Exception as error:
            if len(batch) > 1:  # so that one row does not fail other people's
                for entry in batch:
                    self._do(job, [entry])
                return
            log_without_text(error)
            batch[0][1].set_result({"error": "this row met a fault in numhg; the server's log has the place"})
        else:
            for (_, future), (_, result) in zip(batch, results, strict=True):
                future.set_result(result)


def log_without_text(error: BaseException) -> None:
    """An error's message may quote an article, so only its kind and its place are logged."""
    places = (f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)[-4:])
    log.error("fault: %s in %s", type(error).__name__, " > ".join(places))
