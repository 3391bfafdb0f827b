"""Fill blanks with the ranker: enumerate the derivations, and take the likeliest that is believed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from numhg.derive.explain import explain, explain_absence, explain_undated, in_words, passages
from numhg.derive.families.elapsed import needs_date
from numhg.derive.pairs import directions
from numhg.jobs.results import Fill, RunnerUp
from numhg.jobs.second_opinion import reconsidered
from numhg.jobs.shortlist import shortlisted
from numhg.quantities import Article, Blank
from numhg.ranker import RANKER
from numhg.ranker.question import Question
from numhg.verdicts.weigh import NOTHING_WEIGHT
from numhg.verifier import VERIFIER

_SURE = 0.95  # above this chance, the verifier gained nothing on the validation rows
_RUNNERS_UP, _RUNNER_UP_CHANCE = 3, 0.01  # at most, and at least


def fill_ranked(folder: Path, verifier: Path, requests: Sequence[tuple[Article, Blank]]) -> list[Fill]:
    fills = []
    for article, blank in requests:
        question = Question.of(shortlisted(article, blank), blank)
        chances = RANKER.load(folder).rank(question)
        if _is_in_doubt(question, chances):
            chances = reconsidered(question, chances, VERIFIER.load(verifier).believe)
        fills.append(choose(question, chances))
    return fills


def _is_in_doubt(question: Question, chances: Sequence[float]) -> bool:
    """The ranker does not mind which way a number moves, so a rise for a fall is in doubt too."""
    if max((total for key, total in question.by_answer(chances).items() if key), default=0) < _SURE:
        return True
    derivation, article = question.options[chances.index(max(chances))].derivation, question.article
    read = " ".join(span.text for span in passages(article, derivation.evidence)) if derivation else ""
    return any(one != other for one in directions(question.blank.masked) for other in directions(read))


def choose(question: Question, chances: Sequence[float]) -> Fill:
    """The answer whose options weigh most together, shown by the likeliest of them."""
    article, blank = question.article, question.blank
    if needs_date(article, blank):
        return Fill.of("", blank, None, explain_undated(blank), 0)
    totals = question.by_answer(chances)
    key = max(totals, key=lambda answer: totals[answer] * (1 if answer else NOTHING_WEIGHT))
    agreeing = [(chance, o) for o, chance in zip(question.options, chances, strict=True) if o.key == key]
    _, option = max(agreeing, key=lambda pair: pair[0])
    derivation = option.derivation
    steps = explain(derivation, article, blank) if derivation else explain_absence(option.answer, blank)
    fill = Fill.of(option.answer, blank, derivation, steps, totals[key])
    return replace(fill, runners_up=_runners_up(question, chances, key))


def _runners_up(question: Question, chances: Sequence[float], chosen: str) -> tuple[RunnerUp, ...]:
    """The likeliest other answers that have a derivation. A guess is no runner-up."""
    totals, others = question.by_answer(chances), dict[str, RunnerUp]()
    for _, option in sorted(zip(chances, question.options, strict=True), key=lambda pair: -pair[0]):
        key, found = option.key, option.derivation
        if found and key != chosen and key not in others and totals[key] >= _RUNNER_UP_CHANCE:
            headline, chance = question.blank.fill(option.answer), round(totals[key], 4)
            worked = str(found.calculation), in_words(found.calculation)
            others[key] = RunnerUp(option.answer, headline, *worked, found.evidence, chance)
    return tuple(sorted(others.values(), key=lambda other: -other.confidence)[:_RUNNERS_UP])
