"""What the jobs share: reading a dated article, keeping bad items apart from sound ones, doing files."""

import datetime
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import fields, is_dataclass, replace
from functools import cache
from importlib.metadata import version
from itertools import chain
from typing import Any, Generic, Protocol, TypeVar

from numhg.errors import InputError, NumhgError, unforeseen
from numhg.io.columns import Columns, Named
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.iteration import chunks
from numhg.jobs.batch import Batch, failure, in_chunks
from numhg.jobs.results import Check, Fill, Write
from numhg.llm.language_model import LanguageModel
from numhg.nn.cores import in_parallel
from numhg.quantities import Article, Span, read_article
from numhg.quantities.dates import read_publication_date
from numhg.quantities.prose import Traced
from numhg.quantities.prose.language import check_english


class _OfAnArticle(Protocol):
    @property
    def article(self) -> Article: ...


Date = datetime.date | str | None
Item = TypeVar("Item")
Asked = TypeVar("Asked")
Request = TypeVar("Request", bound=_OfAnArticle)
Solved = TypeVar("Solved")
Result = TypeVar("Result", Fill, Check, Write)

_ASKED_AT_ONCE = 16  # of a language model
_version = cache(lambda: version("cot-numhg"))


def dated_article(news: str, date: Date = None, *, headline: str = "") -> Article:
    """An article that a job can work on. `headline` is the one being checked."""
    published = None if date is None else read_publication_date(str(date))
    article = read_article(news, published, headline=headline)
    if not re.search(r"\w", article.text[article.body_start :]):
        raise InputError("the article has no text, but for a link, a heading, a date or markup")
    check_english(article.text)
    return article


def solve_each(
    items: Sequence[Item],
    read: Callable[[Item], Asked],
    solve: Callable[[list[Asked]], Sequence[Solved | NumhgError]],
) -> list[Solved | NumhgError]:
    """Solve the items that can be read, together. The others, and any that raises, give their errors.

    What would stop every item, such as a model that cannot be loaded, is raised.
    """

    def solved(some: list[Asked]) -> Sequence[Solved | NumhgError]:
        try:
            return solve(some)
        except (NumhgError, OSError):
            raise
        except Exception as error:
            return [solved([one])[0] for one in some] if len(some) > 1 else [unforeseen(error)]

    requests: list[Asked | NumhgError] = []
    for item in items:
        try:
            requests.append(read(item))
        except Exception as error:
            requests.append(error if isinstance(error, InputError) else unforeseen(error))
    sound = [request for request in requests if not isinstance(request, NumhgError)]
    results = iter(solved(sound) if sound else ())
    return [request if isinstance(request, NumhgError) else next(results) for request in requests]


def _as_given(result: Any, source: Traced) -> Any:
    """A result whose spans, however deep they lie, are offsets into the article as it was given."""
    if isinstance(result, Span):
        return source.as_given(result)
    if type(result) is tuple:
        return tuple(_as_given(part, source) for part in result)
    if is_dataclass(result) and not isinstance(result, type):
        return replace(result, **{f.name: _as_given(getattr(result, f.name), source) for f in fields(result)})
    return result


class Job(ABC, Generic[Request, Result]):
    """One of the three jobs. An item is the texts that `_columns` needs, in order, and perhaps a date."""

    _name: str
    _columns: Columns
    _fields: tuple[str, ...]
    _line_field = ""
    _at_once = 1  # rows that the built-in models gain by taking together
    _language_model: LanguageModel | None = None

    def batch(self, named: Named, date: Date = None) -> Batch:
        """This job as work for the batch runner. `date` serves the rows that have no date column."""

        def do(rows: Sequence[Row]) -> list[Record]:
            return [
                failure(result) if isinstance(result, NumhgError) else result.to_dict()
                for result in solve_each(rows, lambda row: self._read_row(row, date), self._results)
            ]

        def work(rows: Iterable[Row]) -> Iterator[tuple[Row, Record]]:
            return in_parallel(lambda some: list(zip(some, do(some), strict=True)), rows, self._at_once)

        model = self._language_model
        return Batch(
            replace(self._columns, named=named),
            self._fields,
            {"job": self._name, "version": _version(), "date": date, **self._settings()},
            in_chunks(do, model.rows_at_once, model.workers) if model else work,
            self._line_field,
            costly=bool(model),
            at_once=self._at_once,
        )

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """All else that the results depend on."""

    @abstractmethod
    def _read(self, *item: Any) -> Request:
        """Raises InputError for an item that cannot be done."""

    @abstractmethod
    def _solve(self, requests: Sequence[Request]) -> Sequence[Result | NumhgError]: ...

    def _results(self, requests: Sequence[Request]) -> list[Result | NumhgError]:
        pairs = zip(requests, self._solve(requests), strict=True)
        return [_as_given(result, request.article.source) for request, result in pairs]

    def _read_row(self, row: Row, date: Date = None) -> Request:
        news, *more = map(row.text, self._columns.needed)
        return self._read_item((news, *more, row.published() or date))

    def _read_item(self, item: Any) -> Request:
        """A mapping is read by its keys, as a file's row is. Anything else must hold the texts in order."""
        needed = self._columns.needed
        if hasattr(item, "keys"):
            values = {str(key): value for key, value in dict(item).items()}
            return self._read_row(Row("", values, self._columns.find(list(values))))
        ordered = isinstance(item, Iterable) and not isinstance(item, str | bytes | Set)
        texts = list(item) if ordered else [item]
        if not len(needed) <= len(texts) <= len(needed) + 1:
            raise InputError(f"give ({', '.join(needed)}), perhaps with a date, or a dict with those keys")
        # A line break in a headline is a space. Its length is kept, for the spans.
        headlines = [
            re.sub(r"[\r\n\t\v]", " ", t) if isinstance(t, str) else t for t in texts[1 : len(needed)]
        ]
        return self._read(texts[0], *headlines, *texts[len(needed) :])

    def _one(self, *item: Any) -> Result:
        if isinstance(result := next(self._many([item])), NumhgError):
            raise result
        return result

    def _many(self, items: Iterable[Any]) -> Iterator[Result | NumhgError]:
        def do(chunk: list[Any]) -> list[Result | NumhgError]:
            return solve_each(chunk, self._read_item, self._results)

        if self._language_model:
            return chain.from_iterable(map(do, chunks(items, _ASKED_AT_ONCE)))
        return in_parallel(do, items, self._at_once)
