"""Check each claim of a headline against its article."""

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
from numhg.jobs.shortlist import shortlisted
from numhg.nn.store import fingerprint
from numhg.quantities import Article, Span
from numhg.quantities.claims import Claim, read_claims
from numhg.ranker import RANKER
from numhg.ranker.question import Question
from numhg.verdicts import rules
from numhg.verdicts.belief import Belief, Traced
from numhg.verdicts.candidates import exact_form
from numhg.verdicts.finding import Finding
from numhg.verdicts.joint import together
from numhg.verdicts.judgement import Judgement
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
        return [checked.result for checked in self.examine(requests)]

    def examine(self, requests: Sequence[Proposal]) -> list[Checked]:
        digits = iter(self.test_digits([sentence for request in requests for sentence in request.sentences]))
        results = []
        for request in requests:
            judgements = [
                Judgement(
                    sentence.span.text, sentence.article, next(digits), self._believe, len(request.sentences)
                )
                for sentence in request.sentences
            ]
            judged = [
                (sentence.span.start, item)
                for sentence, judgement in zip(request.sentences, judgements, strict=True)
                for item in judgement.findings(self._strictness)
            ]
            result = Check.of(
                request.headline, request.article, [item.moved(start) for start, item in judged]
            )
            numbers = [(item.claim, item.finding) for _, item in judged if item.claim]
            results.append(Checked(result, numbers, min(judgement.sound for judgement in judgements)))
        return results

    def strangers(self, article: Article, headline: str) -> list[str]:
        """The headline's names that the article lacks. An editor may know them, so they do not fail it."""
        return VERIFIER.load(self._verifier).strangers(article, headline)

    def _believe(self, article: Article, sentence: str, traced: Traced, *, wide: bool = False) -> Belief:
        return VERIFIER.load(self._verifier).believe(article, sentence, traced, wide=wide)

    def test_digits(self, sentences: Sequence[Sentence]) -> list[list[tuple[Claim, Finding]]]:
        """The first test, by the rules and the ranker: does the article give each sentence's values?"""
        pairs = [(sentence, claim) for sentence in sentences for claim in sentence.claims]
        names = [as_name(claim, sentence.span.text, sentence.article) for sentence, claim in pairs]
        unnamed = [pair for pair, name in zip(pairs, names, strict=True) if not name]
        weighed = chain.from_iterable(map(self._weigh, by_size(unnamed, lambda pair: pair[0].article)))
        findings = iter([name or next(weighed) for name in names])
        return [
            together(s.span.text, s.article, [(claim, next(findings)) for claim in s.claims])
            for s in sentences
        ]

    def _weigh(self, pairs: Sequence[tuple[Sentence, Claim]]) -> list[Finding]:
        questions = [_question(sentence.article, claim) for sentence, claim in pairs]
        claimed = [_agreeing(question, claim) for question, (_, claim) in zip(questions, pairs, strict=True)]
        findings = []
        ranked = rank(self._ranker, questions, claimed)
        for (sentence, claim), question, chances in zip(pairs, questions, ranked, strict=True):
            options = [
                (o.derivation, p) for o, p in zip(question.options, chances, strict=True) if o.derivation
            ]
            weighing = Weighing(claim, sentence.span.text, sentence.article, options)
            findings.append(weighing.finding(self._strictness))
        return findings


def check(news: str, headline: str, *, date: Date = None, strictness: Strictness = "normal") -> Check:
    """Check the claims of a headline or a summary against its article, with the built-in models."""
    return Checker(strictness=strictness).check(news, headline, date=date)


def _question(article: Article, claim: Claim) -> Question:
    # The ranker avoids a value that the headline has already, but that other number may be the wrong one.
    others = tuple(q for q in claim.blank.others if q.value != claim.quantity.value)
    return Question.of(shortlisted(article, claim.blank, claim.quantity), replace(claim.blank, others=others))


def _agreeing(question: Question, claim: Claim) -> list[int]:
    return [
        i
        for i, option in enumerate(question.options)
        if option.derivation and rules.agrees(claim, exact_form(option.derivation, claim))
    ]
