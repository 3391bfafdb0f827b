"""Queues in front of the models. Requests that wait together are done in one batch."""

import re
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

import torch

from numhg.errors import NumhgError, unforeseen
from numhg.io.output import Record, json_line
from numhg.io.tables import Row
from numhg.jobs.base import CHUNK
from numhg.jobs.batch import Batch
from numhg.quantities.lexicon import CARDINALS, ORDINALS, any_of

_GATHERING = 0.004  # seconds in which the clients of a batch just answered can ask again
_STILL_IN_USE = 1.0  # seconds after its last batch for which a lane counts as busy
_SWITCH = 0.00005  # seconds
_NUMBER = re.compile(rf"\d[\d,.]*|\b{any_of([*CARDINALS, *ORDINALS])}\b", re.I)
# A light request costs no more than a few usual checks: those of one number against a short article.
_LIGHT_CHECKS, _USUAL_NUMBERS, _LIGHT_CHARS, _LIGHT_HEADLINE_CHARS = 4, 60, 15_000, 200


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
    """At most `limit` rows wait in it. Single light requests have a thread to themselves.

    Batches, spreadsheets and heavy requests take turns on another, and so hold up only each other.
    """

    def __init__(self, name: str, limit: int, cores: Cores) -> None:
        self.limit, self._quick, self._slow = limit, _Track(name, cores), _Track(f"slow {name}", cores)
        # Each step of a model gives up the interpreter's lock. By default a busy thread then keeps it 5 ms.
        sys.setswitchinterval(_SWITCH)

    @property
    def waiting(self) -> int:
        return self._quick.waiting + self._slow.waiting

    def submit(self, job: Batch, rows: Sequence[Row], *, patient: bool = False) -> list[Future[Record]]:
        """Cancel a future to withdraw its row. A `patient` caller sends few, and is never refused."""
        light = not patient and len(rows) == 1 and not _is_heavy(rows[0])
        track = self._quick if light else self._slow
        if not patient and (track.waiting if light else self.waiting) + len(rows) > self.limit:
            raise BusyError(f"the server is busy: at most {self.limit} rows may wait. Try again shortly")
        return track.submit(job, rows)

    def close(self) -> None:
        """Waits for the batches in hand."""
        self._quick.close()
        self._slow.close()


class _Track:
    """One thread. It takes rows from the requests in turn."""

    def __init__(self, name: str, cores: Cores) -> None:
        self.name, self.cores = name, cores
        self._tickets, self._changed, self._closed = deque[_Ticket](), threading.Condition(), False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        with self._changed:
            return sum(not future.cancelled() for ticket in self._tickets for _, future in ticket.rows)

    def submit(self, job: Batch, rows: Sequence[Row]) -> list[Future[Record]]:
        futures = [Future[Record]() for _ in rows]
        with self._changed:
            self._tickets.append(
                _Ticket(job, json_line(job.settings), deque(zip(rows, futures, strict=True)))
            )
            self._changed.notify()
        return futures

    def close(self) -> None:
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
                if batch and _is_heavy(batch[-1][0]):  # so that others get a turn, and a hang-up counts
                    break
            return first.job, batch

    def _do(self, job: Batch, batch: Sequence[tuple[Row, Future[Record]]]) -> None:
        try:
            results = list(job.work(row for row, _ in batch))
        except Exception as error:  # such as a model that cannot be downloaded; a row's fault is its result
            cause = str(error if isinstance(error, NumhgError) else unforeseen(error))
            for _, future in batch:
                future.set_exception(NumhgError(cause))
        else:
            for (_, future), (_, result) in zip(batch, results, strict=True):
                future.set_result(result)


def _is_heavy(row: Row) -> bool:
    """A guess from the texts alone. The work grows with the headline's numbers times the article's."""
    news, headline = (str(row.values.get(row.columns.get(name, ""), "")) for name in ("news", "headline"))
    if len(news) > _LIGHT_CHARS or len(headline) > _LIGHT_HEADLINE_CHARS:
        return True
    claims, numbers = (len(_NUMBER.findall(text)) for text in (headline, news))
    return max(claims, 1) * (1 + (numbers / _USUAL_NUMBERS) ** 2) > _LIGHT_CHECKS
