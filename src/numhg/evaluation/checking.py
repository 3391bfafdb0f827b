"""Score `numhg check`, or any checker, against headlines that are labelled right or wrong."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from unicodedata import normalize

from numhg.errors import InputError
from numhg.evaluation.files import check_count, is_lines, read_lines, truth
from numhg.evaluation.scores import Score, Scored, share
from numhg.io.columns import Columns
from numhg.io.tables import Row, each_row
from numhg.quantities.lexicon import flat

METHOD = "a row that was not checked counts as a miss or a false alarm; 95% Wilson interval"
# The output of `numhg check` keeps its input's labels as input_ok, so it can be its own gold file.
_GOLD = Columns((), ("ok", "input ok", "kind", "right", "headline"), at_least_one=True)
_PREDICTED = Columns((), ("ok", "error", "suggestion", "headline"), at_least_one=True)


@dataclass(frozen=True, slots=True)
class Label:
    """`right` is the corrected headline, or "" where the file has none."""

    place: str
    headline: str
    ok: bool
    kind: str
    right: str

    @classmethod
    def of(cls, row: Row) -> Self:
        ok = _truth_in(row, "input ok" if "input ok" in row.columns else "ok")
        headline, kind, right = (_words(row, name) for name in ("headline", "kind", "right"))
        return cls(row.place, headline, ok, kind.casefold(), right)


@dataclass(frozen=True, slots=True)
class Prediction:
    """`ok` is None for a row that was not checked."""

    ok: bool | None
    suggestion: str = ""
    headline: str = ""

    @classmethod
    def of(cls, row: Row) -> Self:
        ok = None if row.text("error") else _truth_in(row, "ok")
        return cls(ok, _words(row, "suggestion"), _words(row, "headline"))


@dataclass(frozen=True, slots=True)
class Miss:
    place: str
    headline: str
    ok: bool
    suggestion: str


@dataclass(frozen=True, slots=True)
class Report:
    """`overall` is the share of right verdicts. A score that the files give no rows for is None.

    `caught`, `kinds` and `mended` are shares of the wrong headlines, and the other two of the right ones.
    """

    method: str
    overall: Score
    caught: Score | None
    false_alarms: Score | None
    harmful_fixes: Score | None
    mended: Score | None
    kinds: dict[str, Score]
    unchecked: int
    worst_misses: list[Miss]


def evaluate(gold: Path, predicted: Path, misses: int = 10) -> Scored[Report]:
    """Rows are paired by their order. Of the misses, harmful fixes come first."""
    labels = list(each_row(gold, _GOLD, Label.of))
    predictions = _read_predictions(predicted, len(labels))
    check_count(predicted, len(predictions), gold, len(labels))
    pairs = list(zip(labels, predictions, strict=True))
    for label, said in pairs:
        if label.headline and said.headline not in ("", label.headline):
            raise InputError(
                f"{predicted} is not in the order of {gold}: the headlines differ at its {label.place}"
            )
    right, wrong = ([(label, said) for label, said in pairs if label.ok is ok] for ok in (True, False))
    rows = {
        "overall": [said.ok is label.ok for label, said in pairs],
        "caught": [said.ok is False for _, said in wrong],
        "false_alarms": [said.ok is not True for _, said in right],
        "harmful_fixes": [bool(said.suggestion) for _, said in right],
        "mended": [said.suggestion == label.right for label, said in wrong if label.right],
    }
    kinds = defaultdict(list)
    for label, said in wrong:
        kinds[label.kind].append(said.ok is False)
    missed = [
        Miss(label.place, label.headline, label.ok, said.suggestion)
        for label, said in pairs
        if said.ok is not label.ok
    ]
    report = Report(
        METHOD,
        Score.of(rows["overall"]),
        share(rows["caught"]),
        share(rows["false_alarms"]),
        share(rows["harmful_fixes"]),
        share(rows["mended"]),
        {kind: Score.of(hits) for kind, hits in sorted(kinds.items()) if kind},
        sum(said.ok is None for said in predictions),
        sorted(missed, key=lambda miss: (not miss.suggestion, miss.ok))[:misses],
    )
    return Scored(report, rows)


def _read_predictions(path: Path, expected: int) -> list[Prediction]:
    if not is_lines(path):
        return list(each_row(path, _PREDICTED, Prediction.of))
    lines = read_lines(path, expected)
    for number, line in enumerate(lines, 1):
        if line and truth(line) is None:
            raise InputError(f"{path}: line {number}: {line[:30]!r} is neither true nor false")
    return [Prediction(truth(line)) for line in lines]


def _words(row: Row, name: str) -> str:
    return normalize("NFC", flat(row.text(name)))


def _truth_in(row: Row, name: str) -> bool:
    value = row.raw(name)
    if name not in row.columns:
        raise InputError("no 'ok' column")
    text = str(value) if isinstance(value, bool) else row.text(name).strip()
    if (found := truth(text)) is None:
        raise InputError(f"'ok' must be true or false, not {repr(text[:30]) if text else 'empty'}")
    return found
