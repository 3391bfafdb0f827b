"""Score filled blanks as the shared task does: an answer is right if it is the labelled text."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from numhg.dataset.example import Example, read_examples
from numhg.derive import same_answer
from numhg.derive.execute import read_operand
from numhg.derive.tree import OPERATORS
from numhg.errors import InputError
from numhg.evaluation.files import check_count, is_lines, read_lines
from numhg.evaluation.scores import Score, Scored, share
from numhg.io.columns import Columns
from numhg.io.tables import read_rows

METHOD = "exact match, thousands commas ignored; 95% Wilson interval"
_GOLD = Columns(("ans",), ("calculation", "masked headline"))
_PREDICTED = Columns((), ("ans", "error", "confidence", "masked headline"))


@dataclass(frozen=True, slots=True)
class Prediction:
    answer: str
    confidence: float | None = None
    masked_headline: str = ""


@dataclass(frozen=True, slots=True)
class Miss:
    place: str
    masked_headline: str
    expected: str
    predicted: str
    calculation: str
    confidence: float | None


@dataclass(frozen=True, slots=True)
class Report:
    """A row counts under each operator of its labelled calculation. A group with no rows is None."""

    method: str
    overall: Score
    copy: Score | None
    reasoning: Score | None
    operators: dict[str, Score]
    unanswered: int
    worst_misses: list[Miss]


def evaluate(gold: Path, predicted: Path, misses: int = 10) -> Scored[Report]:
    """Rows are paired by their order. An empty or failed prediction counts as wrong."""
    examples = list(read_examples(gold, _GOLD))
    if is_lines(predicted):
        predictions = list(map(Prediction, read_lines(predicted, len(examples))))
    else:
        predictions = _read_table(predicted)
    check_count(predicted, len(predictions), gold, len(examples))
    pairs = list(zip(examples, predictions, strict=True))
    for example, prediction in pairs:
        if example.masked_headline and prediction.masked_headline.split() not in (
            [],
            example.masked_headline.split(),
        ):
            raise InputError(
                f"{predicted} is not in the order of {gold}: the headlines differ at its {example.place}"
            )
    hits = [same_answer(e.answer, p.answer) for e, p in pairs]

    def among(chosen: Callable[[Example], bool]) -> list[bool]:
        return [hit for hit, example in zip(hits, examples, strict=True) if chosen(example)]

    rows = {
        "overall": hits,
        "copy": among(lambda e: e.is_copy),
        "reasoning": among(lambda e: bool(e.calculation) and not e.is_copy),
    }
    operators = defaultdict(list)
    for example, hit in zip(examples, hits, strict=True):
        for name in example.operators:
            operators[name].append(hit)
    wrong = sorted(
        (pair for pair, hit in zip(pairs, hits, strict=True) if not hit), key=_badness, reverse=True
    )
    report = Report(
        METHOD,
        Score.of(hits),
        share(rows["copy"]),
        share(rows["reasoning"]),
        {name: Score.of(operators[name]) for name in OPERATORS if name in operators},
        sum(not p.answer for p in predictions),
        [
            Miss(e.place, e.masked_headline, e.answer, p.answer, e.calculation, p.confidence)
            for e, p in wrong[:misses]
        ],
    )
    return Scored(report, rows)


def _badness(pair: tuple[Example, Prediction]) -> tuple[float, float]:
    """The most confident misses are the worst; then those furthest out, as a ratio."""
    example, prediction = pair
    expected, given = (
        abs(float(q.value)) if (q := read_operand(a[:40])) else 0 for a in (example.answer, prediction.answer)
    )
    return prediction.confidence or 0, abs(math.log(given / expected)) if given and expected else 0


def _read_table(path: Path) -> list[Prediction]:
    # A row that failed has no answer, and so, in JSON, no such key.
    columns = _PREDICTED if "json" in path.suffix.lower() else Columns(("ans",), _PREDICTED.optional[1:])
    predictions = []
    for row in read_rows(path, columns):
        try:
            if not row.columns.keys() & {"ans", "error"} and not row.fault:
                raise InputError("no 'ans' column")
            confidence = float(text) if (text := row.text("confidence")) else None
            own = row.columns.get("masked headline", "").casefold() == "headline"  # that is the filled one
            predictions.append(
                Prediction(row.text("ans").strip(), confidence, "" if own else row.text("masked headline"))
            )
        except ValueError as error:
            raise InputError(f"{path}: {row.place}: {error}") from None
    return predictions
