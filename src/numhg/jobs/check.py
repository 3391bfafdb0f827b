"""Check each number of a headline against its article."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

from numhg.errors import InputError, NumhgError
from numhg.io.columns import Columns
from numhg.jobs.base import Date, Job, dated_article
from numhg.jobs.ranked import by_size, rank
from numhg.jobs.results import Check
from numhg.nn.store import fingerprint
from numhg.quantities import Article
from numhg.quantities.claims import Claim, read_claims
from numhg.ranker import RANKER
from numhg.ranker.question import Question
from numhg.verdicts import rules
from numhg.verdicts.candidates import exact_form
from numhg.verdicts.finding import FLAGGED, Finding
from numhg.verdicts.joint import together
from numhg.verdicts.names import as_name, is_idiom
from numhg.verdicts.weigh import SHARES, Strictness, Weighing

MAX_CLAIMS = 20


@dataclass(frozen=True, slots=True)
class Proposal:
    """A headline for an article."""

    article: Article
    headline: str
    claims: list[Claim]

    @classmethod
    def of(cls, article: Article, headline: str) -> Self:
        claims = read_claims(headline)
        if len(claims) > MAX_CLAIMS:
            raise InputError(f"the headline has {len(claims)} numbers: the limit is {MAX_CLAIMS}")
        return cls(article, headline, claims)

    @property
    def has_numbers(self) -> bool:
        return not all(map(is_idiom, self.claims))


@dataclass(frozen=True, slots=True)
class Checked:
    """A result, and what was found for each of its numbers."""

    result: Check
    findings: list[tuple[Claim, Finding]]


class Checker(Job[Proposal, Check]):
    """Checks any number of headlines with one model, which is loaded when a number first needs it.

    `model` is the folder of a ranker that `numhg train` made. Without it, the built-in one runs.
    `strictness` trades false alarms ("lenient" has fewest) against misses ("strict" has fewest).
    """

    _name, _fields = "check", ("ok", "findings", "suggestion", "numbers")
    _columns = Columns(
        ("news", "headline"), ("date",), every_sheet=True
    )  # one left out would look like a pass

    def __init__(self, model: str | Path | None = None, *, strictness: Strictness = "normal") -> None:
        if strictness not in SHARES:
            raise InputError(f"the strictness must be one of {', '.join(SHARES)}")
        if model and not RANKER.is_in(model):
            raise InputError(f"{model}: not the folder of a ranker, which is the only model that can check")
        self._model, self._strictness = Path(model or RANKER.built_in), strictness

    def check(self, news: str, headline: str, *, date: Date = None) -> Check:
        """`date` is the publication date, where the article has no dateline.

        Raises InputError for an empty or oversized text.
        """
        return self._one(news, headline, date)

    def check_many(
        self, items: Iterable[tuple[str, str] | tuple[str, str, Date]]
    ) -> Iterator[Check | NumhgError]:
        """Check each (news, headline) or (news, headline, date), lazily and in order.

        A bad item gives its error in place of a result, and the rest go on.
        """
        return self._many(items)

    def _settings(self) -> dict[str, Any]:
        return {"model": fingerprint(self._model), "strictness": self._strictness}

    def _read(self, *item: Any) -> Proposal:
        news, headline, *date = item
        return Proposal.of(dated_article(news, *date, headline=str(headline)), headline)

    def _solve(self, requests: Sequence[Proposal]) -> list[Check]:
        return [checked.result for checked in self.examine(requests)]

    def examine(self, requests: Sequence[Proposal]) -> list[Checked]:
        pairs = [(request, claim) for request in requests for claim in request.claims]
        names = [as_name(claim, request.headline, request.article) for request, claim in pairs]
        unnamed = [pair for pair, name in zip(pairs, names, strict=True) if not name]
        weighed = chain.from_iterable(map(self._weigh, by_size(unnamed, lambda pair: pair[0].article)))
        findings = iter([name or next(weighed) for name in names])
        return [
            _result(request, [(claim, next(findings)) for claim in request.claims]) for request in requests
        ]

    def _weigh(self, pairs: Sequence[tuple[Proposal, Claim]]) -> list[Finding]:
        questions = [_question(request.article, claim) for request, claim in pairs]
        claimed = [_agreeing(question, claim) for question, (_, claim) in zip(questions, pairs, strict=True)]
        findings = []
        ranked = rank(self._model, questions, claimed)
        for (request, claim), question, chances in zip(pairs, questions, ranked, strict=True):
            options = [
                (o.derivation, p) for o, p in zip(question.options, chances, strict=True) if o.derivation
            ]
            weighing = Weighing(claim, request.headline, request.article, options)
            findings.append(weighing.finding(self._strictness))
        return findings


def check(news: str, headline: str, *, date: Date = None, strictness: Strictness = "normal") -> Check:
    """Check the numbers in a headline against its article, with the built-in model."""
    return Checker(strictness=strictness).check(news, headline, date=date)


def _question(article: Article, claim: Claim) -> Question:
    # The ranker avoids a value that the headline has already, but that other number may be the wrong one.
    others = tuple(q for q in claim.blank.others if q.value != claim.quantity.value)
    return Question.of(article, replace(claim.blank, others=others))


def _agreeing(question: Question, claim: Claim) -> list[int]:
    return [
        i
        for i, option in enumerate(question.options)
        if option.derivation and rules.agrees(claim, exact_form(option.derivation, claim))
    ]


def _result(request: Proposal, findings: list[tuple[Claim, Finding]]) -> Checked:
    findings = together(request.headline, request.article, findings)
    counted = [(c, f) for c, f in findings if f.verdict not in FLAGGED or not is_idiom(c)]
    result = Check.of(request.headline, request.article, [(c.quantity.span, f) for c, f in counted])
    return Checked(result, counted)
