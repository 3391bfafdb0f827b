"""Write a headline: draft several, check every number, mend or drop the wrong ones, and rank the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

from numhg.data.columns import Columns
from numhg.derive.figures import named, read_number
from numhg.errors import InputError, NumhgError
from numhg.jobs.check import Checker
from numhg.jobs.common import Date, Solver, dated_article
from numhg.jobs.desk import Desk
from numhg.jobs.drafts import MAX_CHARS, Attempt, Brief, Draft, from_language_model, from_writer
from numhg.jobs.results import Write
from numhg.models.generator import CONCURRENCY, LanguageModel, checked_samples
from numhg.models.store import BUILT_IN, WRITER, fingerprint
from numhg.quantities import Span
from numhg.quantities.blank import MAX_HEADLINE_CHARS

ALTERNATIVES, MAX_ALTERNATIVES = 2, 10
LEAST_MAX_CHARS = 20
SAMPLES = 5


class Writer(Solver[Brief, Write]):
    """Writes any number of headlines with one model, which is loaded on first use.

    Without `model`, the built-in writer runs. Otherwise it is a folder or a hub name, or with `base_url`
    a model on an OpenAI-compatible server, which drafts `samples` headlines for each article.
    `number` is the figure to build on: a text such as "$2.5M", or the span of one in the article.
    """

    _name, _line_field = "write", "headline"
    _columns = Columns(("news",), ("date",))
    _fields = ("headline", "note", "steps", "numbers", "alternatives")

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        number: str | float | Span | None = None,
        alternatives: int = ALTERNATIVES,
        max_chars: int = MAX_CHARS,
        base_url: str | None = None,
        samples: int = SAMPLES,
        prompt_form: str | Path | None = None,
        concurrency: int = CONCURRENCY,
    ) -> None:
        if not isinstance(alternatives, int) or not 0 <= alternatives <= MAX_ALTERNATIVES:
            raise InputError(f"the number of alternatives must be from 0 to {MAX_ALTERNATIVES}")
        if not LEAST_MAX_CHARS <= max_chars <= MAX_HEADLINE_CHARS:
            raise InputError(f"the most characters must be from {LEAST_MAX_CHARS} to {MAX_HEADLINE_CHARS}")
        self._number = (
            number if isinstance(number, str | Span | None) else f"{Decimal(str(number)).normalize():f}"
        )
        if isinstance(self._number, str):
            read_number(self._number)
        self._model, self._alternatives, self._max_chars = model or BUILT_IN, alternatives, max_chars
        # A figure that the model did not choose is the likeliest to be said of the wrong thing.
        self._checker = Checker(strictness="normal" if number is None else "strict")
        self._samples = checked_samples(samples)
        if model and (base_url or not WRITER.is_in(model)):
            self._language_model = LanguageModel(str(model), "headline", base_url, prompt_form, concurrency)
        elif base_url or samples != SAMPLES or prompt_form:
            raise InputError("a base URL, samples and a prompt form need a language model")

    def write(self, news: str, *, date: Date = None) -> Write:
        """`date` is the publication date, where the article has no dateline.

        Raises InputError for an empty or oversized article, or one that does not give `number`.
        """
        return self._one(news, date)

    def write_many(self, items: Iterable[str | tuple[str, Date]]) -> Iterator[Write | NumhgError]:
        """Write for each news or (news, date), lazily and in order.

        A bad item gives its error in place of a result, and the rest go on.
        """
        return self._many(item if isinstance(item, tuple) else (item,) for item in items)

    def _settings(self) -> dict[str, Any]:
        model = self._language_model
        return {
            "model": [*model.identity, self._samples] if model else fingerprint(self._model),
            "wishes": [self._number, self._alternatives, self._max_chars],
        }

    def _read(self, *item: Any) -> Brief:
        article = dated_article(*item)
        if not any(re.search(r"[^\W\d_]", sentence.text) for sentence in article.sentences):
            raise InputError("the article has no words to write a headline from")
        figures = named(self._number, article) if self._number is not None else []
        return Brief(article, tuple(figures), self._alternatives, self._max_chars)

    def _solve(self, requests: Sequence[Brief]) -> list[Write | NumhgError]:
        desks = [Desk(brief) for brief in requests]
        for attempt in get_args(Attempt):
            for desk in desks if attempt == "numberless" else ():
                desk.fall_back()
            waiting = [desk for desk in desks if desk.needs_drafts]
            for desk, drafts in zip(waiting, self._draft([d.brief for d in waiting], attempt), strict=True):
                desk.receive(drafts, attempt)
            while picked := [(desk, pick) for desk in desks if (pick := desk.pick())]:
                verdicts = self._checker.examine([proposal for _, (_, proposal) in picked])
                for (desk, (draft, _)), checked in zip(picked, verdicts, strict=True):
                    desk.judge(draft, checked)
        return [desk.result() for desk in desks]

    def _draft(self, briefs: Sequence[Brief], attempt: Attempt) -> Sequence[list[Draft] | NumhgError]:
        if not briefs:
            return []
        if self._language_model:
            return from_language_model(self._language_model, self._samples, briefs, attempt)
        return from_writer(Path(self._model), briefs, attempt)


def write(
    news: str,
    *,
    number: str | float | Span | None = None,
    alternatives: int = ALTERNATIVES,
    max_chars: int = MAX_CHARS,
    date: Date = None,
) -> Write:
    """Write a headline whose numbers pass `check`, with the built-in model."""
    return Writer(number=number, alternatives=alternatives, max_chars=max_chars).write(news, date=date)
