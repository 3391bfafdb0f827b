"""What the jobs share: reading a dated article, keeping bad items apart from sound ones, doing files."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any, Generic, TypeVar

from numhg.errors import InputError, NumhgError
from numhg.io.columns import Columns
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.iteration import chunks
from numhg.jobs.batch import Batch, failure, in_chunks
from numhg.jobs.results import Check, Fill, Write, as_record
from numhg.llm.language_model import LanguageModel
from numhg.quantities import Article, read_article
from numhg.quantities.article import MAX_ARTICLE_CHARS, check_text
from numhg.quantities.dates import read_publication_date
from numhg.quantities.opening import without_headline

Date = datetime.date | str | None
Item = TypeVar("Item")
Request = TypeVar("Request")
Solved = TypeVar("Solved")
Result = TypeVar("Result", Fill, Check, Write)

CHUNK = 16
_version = cache(lambda: version("cot-numhg"))


def dated_article(news: str, date: Date = None, *, headline: str = "") -> Article:
    """The article less its own headline, which is no evidence. `headline` is the one being checked."""
    check_text(news, "article", MAX_ARTICLE_CHARS)
    published = None if date is None else read_publication_date(str(date))
    return read_article(without_headline(news, headline), published)


def solve_each(
    items: Sequence[Item],
    read: Callable[[Item], Request],
    solve: Callable[[list[Request]], Sequence[Solved | NumhgError]],
) -> list[Solved | NumhgError]:
    """Solve the items that can be read, together. Each of the others gives its error."""
    requests: list[Request | InputError] = []
    for item in items:
        try:
            requests.append(read(item))
        except InputError as error:
            requests.append(error)
    sound = [request for request in requests if not isinstance(request, InputError)]
    results = iter(solve(sound) if sound else ())
    return [request if isinstance(request, InputError) else next(results) for request in requests]


class Job(ABC, Generic[Request, Result]):
    """One of the three jobs. An item is the texts that `_columns` needs, in order, and perhaps a date."""

    _name: str
    _columns: Columns
    _fields: tuple[str, ...]
    _line_field = ""
    _language_model: LanguageModel | None = None

    def batch(self, named: Mapping[str, str | None], date: Date = None) -> Batch:
        """This job as work for the batch runner. `date` serves the rows that have no date column."""

        def read(row: Row) -> Request:
            return self._read(*map(row.text, self._columns.needed), row.published() or date)

        def do(rows: Sequence[Row]) -> list[Record]:
            return [
                failure(result) if isinstance(result, NumhgError) else as_record(result)
                for result in solve_each(rows, read, self._solve)
            ]

        model = self._language_model
        return Batch(
            replace(self._columns, named=named),
            self._fields,
            {"job": self._name, "version": _version(), "date": date, **self._settings()},
            in_chunks(do, model.rows_at_once, model.workers) if model else in_chunks(do, CHUNK),
            self._line_field,
            costly=bool(model),
        )

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """All else that the results depend on."""

    @abstractmethod
    def _read(self, *item: Any) -> Request:
        """Raises InputError for an item that cannot be done."""

    @abstractmethod
    def _solve(self, requests: Sequence[Request]) -> Sequence[Result | NumhgError]: ...

    def _one(self, *item: Any) -> Result:
        if isinstance(result := next(self._many([item])), NumhgError):
            raise result
        return result

    def _many(self, items: Iterable[Sequence[Any]]) -> Iterator[Result | NumhgError]:
        for chunk in chunks(items, CHUNK):
            yield from solve_each(chunk, lambda item: self._read(*item), self._solve)
