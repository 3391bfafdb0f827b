"""An example with its three steps: the rows of a steps file, and the test that steps must pass."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from numhg.dataset.example import Example
from numhg.dataset.labels import plainest
from numhg.derive import CalculationError, Derivation, parse
from numhg.derive.execute import read_operand
from numhg.derive.explain import Steps
from numhg.derive.tree import Operand, operands
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.llm.replies import read_reply
from numhg.quantities import read_quantities
from numhg.quantities.lexicon import flat

FORMAT = 1
_REASONING = ("steps", "output", "rationale")
_ENDS_IN_A_RESULT = re.compile(
    r"(?:= ?|\b(?:(?:answer|blank|result) is|gives|resulting in) )(\S*\d[^\s.]*)\.?$"
)


def with_reasoning(columns: Columns) -> Columns:
    """The same columns, and those in which a file may bring reasoning of its own."""
    more = ("calculation", "task", "steps format", *_REASONING)
    return replace(columns, optional=tuple(dict.fromkeys((*columns.optional, *more))))


def has_reasoning(row: Row) -> bool:
    return any(name in row.columns for name in _REASONING)


@dataclass(frozen=True, slots=True)
class Explained:
    """`calculations` has one for a blank, and one for each number of a whole headline."""

    example: Example
    calculations: tuple[str, ...]
    steps: Steps

    @classmethod
    def given(cls, row: Row) -> Self | None:
        """A row of a steps file, or of a file with reasoning of its own; None if it has none."""
        example, steps = Example.of(row), given_steps(row)
        if not steps:
            return None
        if "steps format" in row.columns:
            if row.text("task") != example.task:
                raise InputError(
                    f"its steps are for the {row.text('task')} task, not the {example.task} task"
                )
            return cls(example, tuple(filter(None, example.calculation.split("; "))), steps)
        return cls(example, _calculations(example), steps)

    def to_dict(self) -> Record:
        return {"calculation": "; ".join(self.calculations), "steps": list(self.steps)}


def labelled_fields(example: Example) -> Record:
    """An example under the column names of a steps file."""
    if example.task == "fill":
        label = {"masked headline": example.masked_headline, "ans": example.answer}
    else:
        label = {"headline": example.answer}
    dated = {"date": str(example.published)} if example.published else {}
    return {"steps_format": FORMAT, "task": example.task, "news": example.news, **dated, **label}


def given_steps(row: Row) -> Steps | None:
    """A row's own reasoning. Free-form text is cut into three at its sentences."""
    if row.text("steps format") not in ("", str(FORMAT)):
        raise InputError(f"steps format {row.text('steps format')} is newer than this version reads")
    if steps := row.raw("steps"):
        try:
            first, second, third = json.loads(steps) if isinstance(steps, str) else steps
            return flat(first), flat(second), flat(third)
        except (ValueError, TypeError, AttributeError):
            raise InputError("'steps' is not a list of three texts") from None
    text = row.text("output") or row.text("rationale")
    if steps := read_reply(text).steps:
        return steps
    sentences = re.split(r"(?<=[^\d\s][.!?]) (?=[A-Z\d])|(?<=\d[.!?]) (?=[A-Z])", flat(text))
    if len(sentences) < 3:
        return None
    one, two = max(1, len(sentences) // 3), min(len(sentences) - 1, 2 * len(sentences) // 3)
    return " ".join(sentences[:one]), " ".join(sentences[one:two]), " ".join(sentences[two:])


def _calculations(example: Example) -> tuple[str, ...]:
    if example.task == "headline" or not example.calculation:
        return tuple(str(d.calculation) for d in plainest(example))
    try:
        return (str(parse(example.calculation, example.news)),)
    except CalculationError:
        return (example.calculation,)


def fault_in(steps: Steps | None, derivations: Sequence[Derivation]) -> str:
    """Why some steps do not explain these derivations; "" if they do."""
    if not steps:
        return "it does not have the three steps"
    whole = " ".join(steps)
    for derivation in derivations:
        for operand in operands(derivation.calculation):
            phrase = len(operand.text.split()) > 3  # which a teacher may put in its own words
            if operand.source and operand.source.span.text and not (phrase or _mentions(whole, operand)):
                return f"it does not use the article's {flat(operand.source.span.text)}"
        if not _mentions(steps[2], Operand(derivation.answer)):
            return f"its last step does not reach {derivation.answer}"
    ending = _ENDS_IN_A_RESULT.search(steps[2])
    if derivations and ending and not any(_mentions(ending[1], Operand(d.answer)) for d in derivations):
        return f"its last step ends at {ending[1]}"
    return ""


def _mentions(text: str, operand: Operand) -> bool:
    """Whether a text has an operand, in the article's words or as a number of the same value."""
    source, stated = operand.source, read_operand(operand.text)
    for words in (operand.text, *([source.span.text] if source else [])):
        if re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(flat(words))}(?![.,]?\d)", text, re.I):
            return True
    if not stated or stated.kind in ("name", "time"):
        return False
    wanted = {abs(stated.value), abs(source.value if source else stated.value)}
    return any({abs(q.value), abs(q.unscaled)} & wanted for q in read_quantities(text) if q.form != "implied")
