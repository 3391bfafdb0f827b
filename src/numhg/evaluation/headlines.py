"""Score whole headlines as the shared task does, and by the values of their numbers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Self

from numhg.dataset.example import Example
from numhg.errors import InputError, needs_extra
from numhg.evaluation.files import check_count, is_lines, read_lines
from numhg.evaluation.scores import Mean, Measure, Score, Scored, share
from numhg.io.columns import Columns
from numhg.io.tables import Row, each_row
from numhg.jobs.check import Checker
from numhg.jobs.results import Check
from numhg.quantities.claims import Claim, read_claims
from numhg.verdicts.finding import FLAGGED
from numhg.verdicts.names import is_idiom

# What the shared task counts as a numeral, first match first: 1,500, then 2.5 or 9/11, then 7.
NUMERAL = re.compile(r"\d{1,3}(?:,\d{3})+|\d+[/.]?\d+|\d+")
METHODS = {
    "numeral": "the shared task's: exactly one numeral, written as the gold one",
    "value": "the gold headline's numbers and no other, by value: $5B is not $5M, and Five is 5",
    "passing": "of the headlines' numbers, those that `numhg check` does not flag",
}
_GOLD = Columns(("headline",), ("ans", "calculation", "news", "date"))
_PREDICTED = Columns((), ("headline", "error", "news"), at_least_one=True)


@dataclass(frozen=True, slots=True)
class Gold:
    """`numeral` is "" where a headline has no one numeral. `is_copy` is None where that is not labelled."""

    headline: str
    numeral: str
    is_copy: bool | None = None
    news: str = ""
    published: date | None = None

    @classmethod
    def of(cls, row: Row) -> Self:
        example = Example.of(row)
        if "____" in example.answer:
            raise InputError("the gold headline has a blank in it")
        numeral = row.text("ans").strip() or _only_numeral(example.answer)
        is_copy = example.is_copy if example.calculation else None
        return cls(example.answer, numeral, is_copy, example.news, example.published)


@dataclass(frozen=True, slots=True)
class Report:
    """A score that the files give no rows for is None. `means` has ROUGE, and the semantic scores."""

    rows: int
    empty: int
    numeral: Score | None
    copy: Score | None
    reasoning: Score | None
    value: Score | None
    passing: Score | None
    means: dict[str, Mean]
    methods: dict[str, str]


def read_gold(path: Path, numerals: Path | None = None, types: Path | None = None) -> list[Gold]:
    """The official number_gt.txt and number_type.txt are found by themselves beside a target.txt."""
    if not is_lines(path):
        if numerals or types:
            raise InputError(
                "files of numerals and types go with a .txt file of gold headlines",
                settings=["number_gt", "number_type"],
            )
        return list(each_row(path, _GOLD, Gold.of))
    if not (headlines := read_lines(path)):
        raise InputError(f"{path}: no rows")

    def beside(given: Path | None, name: str) -> list[str]:
        found = given or path.with_name(name)
        if not (given or (path.name.lower() == "target.txt" and found.exists())):
            return []
        check_count(found, len(lines := read_lines(found, len(headlines))), path, len(headlines), "lines")
        if name == "number_type.txt" and (odd := set(lines) - {"0", "1"}):
            raise InputError(f"{found}: a line must be 0 for copy or 1 for reasoning, not {odd.pop()[:30]!r}")
        return lines

    answers, kinds = beside(numerals, "number_gt.txt"), beside(types, "number_type.txt")
    return [
        Gold(headline, answers[i] if answers else _only_numeral(headline), kinds[i] == "0" if kinds else None)
        for i, headline in enumerate(headlines)
    ]


def read_headlines(path: Path, gold: Sequence[Gold], source: Path) -> list[str]:
    """Rows are paired by their order. One that failed is an empty headline."""

    def read(row: Row) -> tuple[str, str]:
        if not row.columns.keys() & {"headline", "error"}:
            raise InputError("no 'headline' column")
        return "" if row.text("error") else " ".join(row.text("headline").split()), row.text("news")

    if is_lines(path):
        rows = [(line, "") for line in read_lines(path, len(gold))]
    else:
        rows = list(each_row(path, _PREDICTED, read))
    check_count(path, len(rows), source, len(gold))
    for i, (row, (_, news)) in enumerate(zip(gold, rows, strict=True), 1):
        if row.news and news and re.findall(r"\w+", row.news)[:40] != re.findall(r"\w+", news)[:40]:
            raise InputError(f"{path} is not in the order of {source}: the articles differ at row {i}")
    return [headline for headline, _ in rows]


def evaluate(gold: Sequence[Gold], headlines: Sequence[str], more: dict[str, Measure]) -> Scored[Report]:
    """An empty headline counts as wrong. `more` are further scores to report."""
    pairs = list(zip(gold, headlines, strict=True))
    hits = [(row, NUMERAL.findall(headline) == [row.numeral]) for row, headline in pairs if row.numeral]
    values = (_same_values(row.headline, headline) for row, headline in pairs)
    shares = {
        "numeral": [hit for _, hit in hits],
        "copy": [hit for row, hit in hits if row.is_copy],
        "reasoning": [hit for row, hit in hits if row.is_copy is False],
        "value": [hit for hit in values if hit is not None],
    }
    measures = _rouge(pairs) | more
    report = Report(
        len(pairs),
        sum(not headline for headline in headlines),
        **{name: share(rows) for name, rows in shares.items()},
        passing=share(_passes(pairs)),
        means={name: Mean.of(*measure) for name, measure in measures.items()},
        methods=METHODS,
    )
    return Scored(report, {**shares, **{name: measure.scores for name, measure in measures.items()}})


def _only_numeral(headline: str) -> str:
    return found[0] if len(found := NUMERAL.findall(headline)) == 1 else ""


def _claims(headline: str) -> list[Claim]:
    with suppress(InputError):
        return read_claims(headline)
    return []


def _same_values(gold: str, headline: str) -> bool | None:
    """None where the gold headline has no numeral. A word such as the First of First Lady is let pass."""

    def value(claim: Claim) -> tuple[Decimal | str, str]:
        q = claim.quantity
        if q.kind in ("name", "time") and claim.figure is None:
            return claim.answer, ""
        amount = claim.figure if q.form == "fraction" and claim.figure else q.value
        return amount, claim.blank.currency or "%" * claim.blank.percent or "th" * (q.form == "ordinal")

    labelled, given = _claims(gold), _claims(headline)
    if not (needed := {value(claim) for claim in labelled if not claim.quantity.spelled}):
        return None
    firm = {value(claim) for claim in given if not is_idiom(claim)}
    return needed <= set(map(value, given)) and firm <= set(map(value, labelled))


def _passes(pairs: Sequence[tuple[Gold, str]]) -> Iterator[bool]:
    """A headline that cannot be checked counts as one number that fails."""
    items = ((row.news, headline, row.published) for row, headline in pairs if row.news and headline)
    for result in Checker().check_many(items):
        yield from (
            (n.verdict not in FLAGGED for n in result.numbers) if isinstance(result, Check) else [False]
        )


def _rouge(pairs: Sequence[tuple[Gold, str]]) -> dict[str, Measure]:
    with needs_extra("score"):
        from rouge_score.rouge_scorer import RougeScorer

    def as_the_task_splits(text: str) -> str:
        """The task's NLTK makes two words of "won't", and ROUGE-L goes sentence by sentence."""
        return re.sub(r"(?:(?<=[?!])|(?<=[a-z]{4}\.)) ", "\n", re.sub(r"(?<=\w)n't\b", " n't", text))

    names = {"ROUGE-1": "rouge1", "ROUGE-2": "rouge2", "ROUGE-L": "rougeLsum"}
    scorer = RougeScorer(list(names.values()), use_stemmer=True)
    scores = [scorer.score(*map(as_the_task_splits, (row.headline, headline))) for row, headline in pairs]
    return {
        name: Measure([s[key].fmeasure for s in scores], "F1, Porter stemmer; L is rougeLsum")
        for name, key in names.items()
    }
