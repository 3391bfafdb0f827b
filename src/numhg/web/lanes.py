"""Queues in front of the models. Each core takes the next rows that wait."""

import re
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from numhg.errors import NumhgError, unforeseen
from numhg.io.output import Record, json_line
from numhg.io.tables import Row
from numhg.jobs.batch import Batch
from numhg.nn.cores import cores
from numhg.quantities.lexicon import CARDINALS, ORDINALS, any_of

_GATHERING = 0.004  # seconds in which the clients of a batch just answered can ask again
_SWITCH = 0.001  # seconds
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


class Lane:
    """At most `limit` rows wait in it. Single light requests have threads to themselves.

    Batches, spreadsheets and heavy requests take turns on others, and so hold up only each other.
    """

    def __init__(self, name: str, limit: int) -> None:
        self.limit, self._quick, self._slow = limit, _Track(name), _Track(f"slow {name}")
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
    """A thread for each core. They take rows from the requests in turn."""

    def __init__(self, name: str) -> None:
        self._tickets, self._changed, self._closed = deque[_Ticket](), threading.Condition(), False
        self._threads = [threading.Thread(target=self._run, name=name, daemon=True) for _ in range(cores())]
        for thread in self._threads:
            thread.start()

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
            self._changed.notify_all()
        return futures

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tickets or self._closed)
                if self._closed:
                    return
                first = self._tickets[0]
            if first.job.at_once > 1:
                time.sleep(_GATHERING)
            self._do(first.job, self._next_batch(first))

    def _next_batch(self, first: _Ticket) -> list[tuple[Row, Future[Record]]]:
        with self._changed:
            batch = list[tuple[Row, Future[Record]]]()
            while len(batch) < first.job.at_once and (
                ticket := next((t for t in self._tickets if t.settings == first.settings), None)
            ):
                self._tickets.remove(ticket)
                if ticket.rows and (entry := ticket.rows.popleft())[1].set_running_or_notify_cancel():
                    batch.append(entry)
                if ticket.rows:
                    self._tickets.append(ticket)
                if batch and _is_heavy(batch[-1][0]):  # so that others get a turn, and a hang-up counts
                    break
            return batch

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
