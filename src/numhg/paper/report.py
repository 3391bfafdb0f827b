"""Score the arms, and write the table, the chart and the record."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from numhg.dataset.example import Example
from numhg.derive.tree import OPERATORS
from numhg.evaluation import filling
from numhg.evaluation.scores import Score
from numhg.io.atomic import write_text
from numhg.io.output import Record, write_rows
from numhg.io.tables import Row
from numhg.jobs.generated import decide
from numhg.jobs.results import as_record
from numhg.llm.replies import read_number, read_reply
from numhg.paper.recipe import Arm
from numhg.paper.sampling import replies_in
from numhg.training.runs import Run

ARM_NAMES: dict[Arm, str] = {
    "prompt": "prompt only",
    "answer": "answer-only SFT",
    "cot": "CoT SFT",
    "executed": "CoT SFT, executed",
    "voted": "CoT SFT, executed, voted",
    "dpo": "CoT SFT and DPO, executed",
}
_AS_STATED = ("prompt", "answer", "cot")  # scored as the paper scored them


@dataclass(frozen=True, slots=True)
class Outcome:
    """`parsed` is the per cent of greedy replies that have an answer and, in a CoT arm, the whole layout.

    `failed` counts the rows that a server did not answer, which are scored as wrong.
    """

    model: str
    arm: Arm
    parsed: float
    failed: int
    report: filling.Report


def score(model: str, arm: Arm, results: Sequence[tuple[Row, Record]], gold: Path, output: Path) -> Outcome:
    """Write an arm's predictions, as `numhg fill` would, and evaluate them."""
    records, parsed = [], 0
    for row, result in results:
        (article, blank), replies = Example.of(row).read(), replies_in(result)
        fill = decide(replies if arm == "voted" else replies[:1], article, blank, raw=arm in _AS_STATED)
        records.append({"masked headline": row.text("masked headline")} | as_record(fill))
        laid_out = arm in ("prompt", "answer") or read_reply(replies[0].text).is_whole
        parsed += laid_out and bool(read_number(replies[0].text, blank))
    write_rows(output, lambda: records)
    failed = sum("error" in result for _, result in results)
    return Outcome(
        model, arm, round(100 * parsed / len(records), 2), failed, filling.evaluate(gold, output, 0).report
    )


def tables(outcomes: Sequence[Outcome]) -> str:
    """In Markdown: the arms, then their accuracy by the labelled calculation's operators."""

    def cell(found: Score | None) -> str:
        return f"{100 * found.right / found.rows:.1f}" if found else ""

    first = outcomes[0].report
    operators = [name for name in OPERATORS if name in first.operators]
    arms = [["Model", "Arm", "Accuracy", "95% interval", "Copy", "Reasoning", "Parsed"]]
    by_operator = [["Model", "Arm", *(f"{name} ({first.operators[name].rows})" for name in operators)]]
    for outcome in outcomes:
        report, label = outcome.report, [outcome.model, ARM_NAMES[outcome.arm]]
        interval = f"{report.overall.low:.1f} to {report.overall.high:.1f}"
        arms.append(
            [
                *label,
                cell(report.overall),
                interval,
                cell(report.copy),
                cell(report.reasoning),
                f"{outcome.parsed:.1f}",
            ]
        )
        by_operator.append([*label, *(cell(report.operators[name]) for name in operators)])
    method = f"{first.overall.rows:,} rows; {first.method}.\n"
    return "\n".join([_markdown(arms), *([_markdown(by_operator)] if operators else []), method])


def _markdown(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def write_report(outcomes: Sequence[Outcome], run: Run, folder: Path) -> None:
    from matplotlib.figure import Figure

    record = run.model_dump() | {"results": list(map(asdict, outcomes))}
    write_text(folder / "results.json", json.dumps(record, indent=1) + "\n")
    write_text(folder / "results.md", tables(outcomes))

    scores, models = [o.report.overall for o in outcomes], list(dict.fromkeys(o.model for o in outcomes))
    figure = Figure(figsize=(8, 1 + 0.4 * len(outcomes)), layout="constrained")
    axes = figure.subplots()
    axes.barh(
        range(len(outcomes)),
        [s.accuracy for s in scores],
        xerr=[[s.accuracy - s.low for s in scores], [s.high - s.accuracy for s in scores]],
        color=[f"C{models.index(o.model)}" for o in outcomes],
        tick_label=[f"{o.model.rpartition('/')[2]}: {ARM_NAMES[o.arm]}" for o in outcomes],
        capsize=3,
    )
    axes.set(xlim=(0, 100), xlabel="accuracy, with its 95% interval")
    axes.invert_yaxis()
    figure.savefig(folder / "results.png", dpi=120)
