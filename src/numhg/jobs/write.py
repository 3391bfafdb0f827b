"""Write a headline: draft several, check every number, mend or drop the wrong ones, and rank the rest."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, get_args

from numhg.derive.figures import named, read_number
from numhg.errors import InputError, NumhgError
from numhg.io.columns import Columns
from numhg.jobs.base import Date, Job, dated_article
from numhg.jobs.check import Checker
from numhg.jobs.prompted import from_language_model
from numhg.jobs.results import Write
from numhg.jobs.vetting import Vetting
from numhg.llm.generator import CONCURRENCY, checked_samples
from numhg.llm.language_model import LanguageModel
from numhg.nn.store import fingerprint
from numhg.quantities import Span
from numhg.quantities.blank import MAX_HEADLINE_CHARS
from numhg.ranker import RANKER
from numhg.writer import WRITER
from numhg.writer.casing import Case, Casing
from numhg.writer.drafts import MAX_CHARS, Attempt, Brief, Draft

ALTERNATIVES, MAX_ALTERNATIVES = 2, 10
LEAST_MAX_CHARS = 20
SAMPLES = 5


class Writer(Job[Brief, Write]):
    """Writes any number of headlines with one model, which is loaded on first use.

    Without `model`, the built-in writer runs. Otherwise it is a folder or a hub name, or with `base_url`
    a model on an OpenAI-compatible server, which drafts `samples` headlines for each article.
    `number` is the figure to build on: a text such as "$2.5M", or the span of one in the article.
    `case` is "title" or "sentence"; in both, names and acronyms are as the article writes them.
    """

    _name, _line_field, _at_once = "write", "headline", 8
    _columns = Columns(("news",), ("date",))
    _fields = ("headline", "note", "steps", "numbers", "alternatives")

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        number: str | float | Span | None = None,
        alternatives: int = ALTERNATIVES,
        max_chars: int = MAX_CHARS,
        case: Case = "title",
        base_url: str | None = None,
        samples: int = SAMPLES,
        prompt_form: str | Path | None = None,
        concurrency: int = CONCURRENCY,
    ) -> None:
        if not isinstance(alternatives, int) or not 0 <= alternatives <= MAX_ALTERNATIVES:
            raise InputError(f"the number of alternatives must be from 0 to {MAX_ALTERNATIVES}")
        if not isinstance(max_chars, int) or not LEAST_MAX_CHARS <= max_chars <= MAX_HEADLINE_CHARS:
            raise InputError(f"the most characters must be from {LEAST_MAX_CHARS} to {MAX_HEADLINE_CHARS}")
        if case not in get_args(Case):
            raise InputError(f"the case must be {' or '.join(get_args(Case))}")
        if isinstance(number, bool):
            raise InputError("the number to build on must be a number, a text or a span")
        self._case = case
        self._number = (
            number if isinstance(number, str | Span | None) else f"{Decimal(str(number)).normalize():f}"
        )
        if isinstance(self._number, str):
            read_number(self._number)
        self._model, self._alternatives, self._max_chars = model or WRITER.built_in, alternatives, max_chars
        self._checker = Checker()
        self._samples = checked_samples(samples)
        if model and (base_url or not WRITER.is_in(model)):
            self._language_model = LanguageModel(str(model), "headline", base_url, prompt_form, concurrency)
        elif base_url or samples != SAMPLES or prompt_form:
            raise InputError("a base URL, samples and a prompt form need a language model")

    def write(self, news: str, *, date: Date = None) -> Write:
        """`date` is the publication date, where the article has no dateline.

        Raises InputError for an empty or oversized article, or one that does not give `number`;
        and NumhgError where no draft passes.
        """
        return self._one(news, date)

    def write_many(self, items: Iterable[str | tuple[str, Date]]) -> Iterator[Write | NumhgError]:
        """Write for each news or (news, date), lazily and in order.

        A bad item gives its error in place of a result, and the rest go on.
        """
        return self._many(items)

    def _settings(self) -> dict[str, Any]:
        model = self._language_model
        return {
            "model": [*model.identity, self._samples] if model else fingerprint(self._model),
            "wishes": [self._number, self._alternatives, self._max_chars, self._case],
        }

    def _read(self, *item: Any) -> Brief:
        article = dated_article(*item)
        if not any(re.search(r"[^\W\d_]", sentence.text) for sentence in article.sentences):
            raise InputError("the article has no words to write a headline from")
        number = self._number
        if isinstance(number, Span) and not (number := article.source.as_read(number)):
            raise InputError("the span to build on is not in this article")
        figures = named(number, article) if number is not None else []
        return Brief(article, tuple(figures), self._alternatives, self._max_chars)

    def _solve(self, requests: Sequence[Brief]) -> list[Write | NumhgError]:
        vettings, drafter = [Vetting(brief, self._checker.strangers) for brief in requests], self._drafter()
        for attempt in get_args(Attempt):
            if attempt == "numberless" and self._number is not None:
                break
            if attempt == "numberless":  # drafts that came without a number of their own accord
                self._vet(vettings, attempt)
            if idle := [vetting for vetting in vettings if vetting.wants(attempt) and not vetting.error]:
                for vetting, drafts in zip(idle, drafter([v.brief for v in idle], attempt), strict=True):
                    vetting.receive(self._cased(drafts, vetting.brief))
                self._vet(idle, attempt)
        return [vetting.result() for vetting in vettings]

    def _vet(self, vettings: Sequence[Vetting], attempt: Attempt) -> None:
        for vetting in vettings:
            while entry := vetting.pick(attempt):
                draft, proposal = entry
                vetting.judge(draft, self._checker.examine(proposal, draft.bar))

    def _cased(self, drafts: list[Draft] | NumhgError, brief: Brief) -> list[Draft] | NumhgError:
        """Case comes after the drafting, and before the check, which so reads what the user will."""
        if isinstance(drafts, NumhgError):
            return drafts
        casing = Casing(brief.article, _rarity)
        return [replace(draft, headline=casing(draft.headline, self._case)) for draft in drafts]

    def _drafter(self) -> Callable[[Sequence[Brief], Attempt], Sequence[list[Draft] | NumhgError]]:
        if self._language_model:
            return partial(from_language_model, self._language_model, self._samples)
        from numhg.writer.drafting import Drafter

        return Drafter(WRITER.load(Path(self._model)))


def _rarity(word: str) -> float:
    """RoBERTa, which the check needs anyway, numbers its tokens from the commonest."""
    token: int | None = RANKER.load(RANKER.built_in).excerpter.tokenizer.token_to_id(f"Ġ{word}")
    return math.inf if token is None else token


def write(
    news: str,
    *,
    number: str | float | Span | None = None,
    alternatives: int = ALTERNATIVES,
    max_chars: int = MAX_CHARS,
    case: Case = "title",
    date: Date = None,
) -> Write:
    """Write a headline whose numbers pass `check`, with the built-in model."""
    writer = Writer(number=number, alternatives=alternatives, max_chars=max_chars, case=case)
    return writer.write(news, date=date)
