"""Check each claim of a headline against its article."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from numhg.derive.invited import is_invited
from numhg.errors import InputError, NumhgError
from numhg.io.columns import Columns
from numhg.jobs.base import Date, Job, dated_article
from numhg.jobs.results import Check
from numhg.jobs.shortlist import shortlisted
from numhg.nn.store import fingerprint
from numhg.quantities import Article, Span
from numhg.quantities.claims import Claim, read_claims
from numhg.ranker import RANKER
from numhg.ranker.question import Option, Question
from numhg.verdicts import rules
from numhg.verdicts.belief import Belief, Traced
from numhg.verdicts.candidates import exact_form
from numhg.verdicts.finding import Finding
from numhg.verdicts.joint import together
from numhg.verdicts.judgement import Judged, Judgement
from numhg.verdicts.names import as_name, is_idiom
from numhg.verdicts.sentences import sentences_of
from numhg.verdicts.weigh import SHARES, Strictness, Weighing
from numhg.verifier import VERIFIER

MAX_CLAIMS, MAX_SUMMARY_CLAIMS = 20, 100  # in a sentence, and in all


@dataclass(frozen=True, slots=True)
class Sentence:
    """`span` is its place in the headline or summary. The spans of its `claims` count from its own start."""

    article: Article
    span: Span
    claims: list[Claim]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A headline, or a summary, for an article."""

    article: Article
    headline: str
    sentences: list[Sentence]

    @classmethod
    def of(cls, article: Article, headline: str) -> Self:
        sentences = [Sentence(article, span, read_claims(span.text)) for span in sentences_of(headline)]
        counts = [len(sentence.claims) for sentence in sentences]
        if max(counts) > MAX_CLAIMS or sum(counts) > MAX_SUMMARY_CLAIMS:
            limit = (
                MAX_CLAIMS
                if len(counts) == 1
                else f"{MAX_CLAIMS} a sentence, and {MAX_SUMMARY_CLAIMS} in all"
            )
            raise InputError(f"the headline has {sum(counts)} numbers: the limit is {limit}")
        return cls(article, headline, sentences)

    @property
    def has_numbers(self) -> bool:
        return not all(is_idiom(claim) for sentence in self.sentences for claim in sentence.claims)


@dataclass(frozen=True, slots=True)
class Checked:
    """A result, what was found for each of its numbers, and the chance that its weakest sentence is right."""

    result: Check
    findings: list[tuple[Claim, Finding]]
    chance: float


class Checker(Job[Proposal, Check]):
    """Checks any number of headlines or summaries. Its models are loaded on first use.

    `model` is a folder with a ranker or a verifier that `numhg train` made, or both, for the built-in one.
    `strictness` trades false alarms ("lenient" has fewest) against misses ("strict" has fewest).
    """

    _name, _fields = "check", ("ok", "findings", "suggestion", "numbers")
    _columns = Columns(
        ("news", "headline"), ("date",), every_sheet=True
    )  # one left out would look like a pass

    def __init__(self, model: str | Path | None = None, *, strictness: Strictness = "normal") -> None:
        if strictness not in SHARES:
            raise InputError(f"the strictness must be one of {', '.join(SHARES)}")
        if model and not (RANKER.is_in(model) or VERIFIER.is_in(model)):
            raise InputError(f"{model}: not the folder of a ranker or a verifier, the only models that check")
        self._ranker, self._verifier = RANKER.chosen(model), VERIFIER.chosen(model)
        self._strictness = strictness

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
        return {"model": [*map(fingerprint, (self._ranker, self._verifier))], "strictness": self._strictness}

    def _read(self, *item: Any) -> Proposal:
        news, headline, *date = item
        return Proposal.of(dated_article(news, *date, headline=str(headline)), headline)

    def _solve(self, requests: Sequence[Proposal]) -> list[Check]:
        return [self.examine(request).result for request in requests]

    def examine(self, request: Proposal, needed: float = 0) -> Checked:
        """A caller that has no use for a chance under `needed` is spared some work on it."""
        judged, chances = list[tuple[int, Judged]](), []
        for sentence in request.sentences:
            numbers, count = self.test_digits(sentence), len(request.sentences)
            judgement = Judgement(sentence.span.text, sentence.article, numbers, self._believe, count, needed)
            found, chance = judgement.findings(self._strictness)
            judged += [(sentence.span.start, item) for item in found]
            chances.append(chance)
        result = Check.of(request.headline, request.article, [item.moved(start) for start, item in judged])
        return Checked(result, [(item.claim, item.finding) for _, item in judged if item.claim], min(chances))

    def strangers(self, article: Article, headline: str) -> list[str]:
        """The headline's names that the article lacks. An editor may know them, so they do not fail it."""
        return VERIFIER.load(self._verifier).strangers(article, headline)

    def _believe(self, article: Article, sentence: str, traced: Traced, *, wide: bool = False) -> Belief:
        return VERIFIER.load(self._verifier).believe(article, sentence, traced, wide=wide)

    def test_digits(self, sentence: Sentence) -> list[tuple[Claim, Finding]]:
        """The first test, by the rules and the ranker: does the article give the sentence's values?"""
        text, article = sentence.span.text, sentence.article
        found = [(c, as_name(c, text, article) or self._weigh(c, text, article)) for c in sentence.claims]
        return together(text, article, found)

    def _weigh(self, claim: Claim, text: str, article: Article) -> Finding:
        question = _question(article, claim)
        agreeing = [i for i, option in enumerate(question.options) if _agrees(option, claim)]
        chances = RANKER.load(self._ranker).rank(question, agreeing)
        options = [(o.derivation, p) for o, p in zip(question.options, chances, strict=True) if o.derivation]
        return Weighing(claim, text, article, options).finding(self._strictness)


def check(news: str, headline: str, *, date: Date = None, strictness: Strictness = "normal") -> Check:
    """Check the claims of a headline or a summary against its article, with the built-in models."""
    return Checker(strictness=strictness).check(news, headline, date=date)


def _question(article: Article, claim: Claim) -> Question:
    # The ranker avoids a value that the headline has already, but that other number may be the wrong one.
    others = tuple(q for q in claim.blank.others if q.value != claim.quantity.value)
    weighed = shortlisted(article, claim.blank, claim.quantity)
    question = Question.of(weighed, replace(claim.blank, others=others))
    if weighed is article:
        return question
    # Most options of a long table are sums that nothing invites. One matters only if it is what is claimed.
    kept = (
        o
        for o in question.options
        if not (o.derivation and o.is_worked_out) or _agrees(o, claim) or is_invited(o.derivation, article)
    )
    return replace(question, options=tuple(kept))


def _agrees(option: Option, claim: Claim) -> bool:
    return bool(option.derivation and rules.agrees(claim, exact_form(option.derivation, claim)))
