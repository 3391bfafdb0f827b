"""Fill a headline's blank from its article."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from numhg.errors import InputError, NumhgError
from numhg.io.columns import Columns
from numhg.jobs.base import Date, Job, dated_article
from numhg.jobs.generated import GeneratedFiller
from numhg.jobs.ranked import fill_ranked
from numhg.jobs.results import Fill
from numhg.llm.generator import CONCURRENCY
from numhg.llm.language_model import LanguageModel
from numhg.nn.store import fingerprint
from numhg.quantities import Article, Blank, read_blank
from numhg.ranker import RANKER
from numhg.verifier import VERIFIER


class Request(NamedTuple):
    article: Article
    blank: Blank


class Filler(Job[Request, Fill]):
    """Fills any number of blanks with one model, which is loaded on first use.

    Without `model`, the built-in models run. Otherwise it is a folder or a hub name, or with
    `base_url` a model on an OpenAI-compatible server. The other arguments are for language models:
    `samples` replies are voted over, `raw` leaves the model's answer untouched, `prompt_form` is the
    numhg.json of a served model, and `concurrency` limits the requests in flight.
    """

    _name, _line_field = "fill", "ans"
    _columns = Columns(("news", "masked headline"), ("date",))

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        base_url: str | None = None,
        samples: int = 1,
        raw: bool = False,
        prompt_form: str | Path | None = None,
        concurrency: int = CONCURRENCY,
    ) -> None:
        self._folders, self._generated = (RANKER.chosen(model), VERIFIER.chosen(model)), None
        if model and (base_url or not (RANKER.is_in(model) or VERIFIER.is_in(model))):
            self._language_model = LanguageModel(str(model), "fill", base_url, prompt_form, concurrency)
            self._generated = GeneratedFiller(self._language_model, samples, raw=raw)
        elif base_url or samples != 1 or raw or prompt_form:
            raise InputError("a base URL, samples, raw answers and a prompt form need a language model")
        self._fields = tuple(field.name for field in fields(Fill) if self._generated or field.name != "reply")

    def fill(self, news: str, masked_headline: str, *, date: Date = None) -> Fill:
        """Fill one blank. `date` is the publication date, where the article has no dateline.

        Raises InputError for a headline without exactly one blank, or an empty or oversized text.
        """
        return self._one(news, masked_headline, date)

    def fill_many(
        self, items: Iterable[tuple[str, str] | tuple[str, str, Date]]
    ) -> Iterator[Fill | NumhgError]:
        """Fill each (news, masked_headline) or (news, masked_headline, date), lazily and in order.

        A bad item gives its error in place of a result, and the rest go on.
        """
        return self._many(items)

    def _settings(self) -> dict[str, Any]:
        if solver := self._generated:
            return {"model": [*solver.model.identity, solver.samples, solver.raw]}
        return {"model": list(map(fingerprint, self._folders))}

    def _read(self, *item: Any) -> Request:
        news, masked_headline, *date = item
        blank = read_blank(masked_headline)
        return Request(dated_article(news, *date), blank)

    def _solve(self, requests: Sequence[Request]) -> Sequence[Fill | NumhgError]:
        return self._generated(requests) if self._generated else fill_ranked(*self._folders, requests)


def fill(news: str, masked_headline: str, *, date: Date = None) -> Fill:
    """Fill the blank (____ or [MASK]) in a headline from its article, with the built-in model."""
    return Filler().fill(news, masked_headline, date=date)
