"""Score the arms, test each against its model's baseline, and write the table, the chart and the record."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from numhg.dataset.example import Example, Task
from numhg.errors import NumhgError
from numhg.evaluation import filling, headlines
from numhg.evaluation.scores import PAIRED_TEST, Score, Scored, shown_p
from numhg.io.atomic import write_text
from numhg.io.output import Record, write_rows
from numhg.io.tables import Row
from numhg.jobs.generated import decide
from numhg.llm.generator import Reply
from numhg.llm.replies import read_headline, read_number, read_reply
from numhg.paper.recipe import ARMS, Arm
from numhg.paper.sampling import replies_in
from numhg.training.runs import Run


@dataclass(frozen=True, slots=True)
class Outcome:
    """`parsed` is the per cent of greedy replies that have an answer and the arm's whole layout.

    `failed` counts the rows that a server did not answer, which are scored as wrong. An untrained arm has
    no `seed`.
    """

    model: str
    arm: Arm
    seed: int | None
    parsed: float
    failed: int
    scored: Scored[Any]

    @property
    def accuracy(self) -> Score:
        report = self.scored.report
        found: Score = report.overall if isinstance(report, filling.Report) else report.numeral
        return found


def score(
    system: tuple[str, Arm, int | None],
    task: Task,
    results: Sequence[tuple[Row, Record]],
    gold: Path,
    output: Path,
) -> Outcome:
    """Write the predictions of a model, arm and seed, and evaluate them. Headlines stand as they came."""
    arm, records, parsed = system[1], [], 0
    for row, result in results:
        replies = replies_in(result)
        record, answered = _filled(arm, row, replies) if task == "fill" else _written(replies[0])
        records.append(record)
        parsed += answered and _is_laid_out(arm, replies[0].text, task)
    write_rows(output, lambda: records)
    scored: Scored[Any] = (
        filling.evaluate(gold, output, 0)
        if task == "fill"
        else headlines.evaluate(headlines.read_gold(gold), [record["headline"] for record in records], {})
    )
    failed = sum("error" in result for _, result in results)
    return Outcome(*system, round(100 * parsed / len(records), 2), failed, scored)


def _filled(arm: Arm, row: Row, replies: list[Reply]) -> tuple[Record, bool]:
    article, blank = Example.of(row).read()
    fill = decide(replies if arm == "voted" else replies[:1], article, blank, raw=not ARMS[arm].executed)
    found = {"error": str(fill)} if isinstance(fill, NumhgError) else fill.to_dict()
    record = {"masked headline": row.text("masked headline")} | found
    return record, bool(read_number(replies[0].text, blank))


def _written(reply: Reply) -> tuple[Record, bool]:
    headline = read_headline(reply.text)
    return {"headline": headline, "reply": reply.text}, bool(headline)


def _is_laid_out(arm: Arm, reply: str, task: Task) -> bool:
    """A headline with no number has no calculation."""
    reading, layout = read_reply(reply), ARMS[arm].layout
    calculated = bool(reading.calculations) or task == "headline"
    return layout in (None, "answer") or bool(
        calculated and reading.stated and (reading.steps or layout != "cot")
    )


def _baseline(outcome: Outcome, outcomes: Sequence[Outcome]) -> Outcome:
    """Its model's answer-only arm of the same seed, or else first arm; for a lone arm, the first model's."""
    peers = [other for other in outcomes if other.model == outcome.model]
    if len(peers) == 1:
        peers = [other for other in outcomes if other.model == outcomes[0].model]
    peers = [other for other in peers if None in (other.seed, outcome.seed) or other.seed == outcome.seed]
    return next((other for other in peers if other.arm == "answer"), peers[0])


def _p_value(outcome: Outcome, outcomes: Sequence[Outcome]) -> float | None:
    base = _baseline(outcome, outcomes)
    return None if base is outcome else next(iter(outcome.scored.p_values(base.scored).values()))


def _spread(outcomes: Sequence[Outcome]) -> list[Record]:
    """Of each arm that was trained with several seeds. The deviation is the sample's."""
    runs = defaultdict(list)
    for outcome in outcomes:
        runs[outcome.model, outcome.arm].append(outcome.accuracy.accuracy)
    return [
        {"model": model, "arm": arm, "seeds": len(found)}
        | {name: round(of(found), 2) for name, of in _SUMMARIES.items()}
        for (model, arm), found in runs.items()
        if len(found) > 1
    ]


_SUMMARIES: dict[str, Any] = {"mean": fmean, "deviation": stdev, "lowest": min, "highest": max}


def tables(outcomes: Sequence[Outcome]) -> str:
    """In Markdown: the arms, their spread over seeds, and their accuracy by the label's operators."""

    def cell(found: Score | None) -> str:
        return f"{100 * found.right / found.rows:.1f}" if found else ""

    arms, by_operator, spread = [], [], _spread(outcomes)
    for outcome in outcomes:
        report, accuracy = outcome.scored.report, outcome.accuracy
        label = {"Model": outcome.model, "Arm": ARMS[outcome.arm].title}
        label |= {"Seed": "" if outcome.seed is None else str(outcome.seed)} if spread else {}
        figures = {
            "Accuracy": cell(accuracy),
            "95% interval": f"{accuracy.low:.1f} to {accuracy.high:.1f}",
            "p": shown_p(_p_value(outcome, outcomes)),
            "Copy": cell(report.copy),
            "Reasoning": cell(report.reasoning),
            "Parsed": f"{outcome.parsed:.1f}",
        }
        if isinstance(report, headlines.Report):
            figures |= {name: f"{mean.mean:.1f}" for name, mean in report.means.items()}
        elif operators := {f"{name} ({found.rows})": cell(found) for name, found in report.operators.items()}:
            by_operator.append(label | operators)
        arms.append(label | figures)
    over_seeds = [
        {"Model": row["model"], "Arm": ARMS[row["arm"]].title, "Seeds": str(row["seeds"])}
        | {name.capitalize(): f"{row[name]:.1f}" for name in _SUMMARIES}
        for row in spread
    ]
    first = outcomes[0]
    method = (
        filling.METHOD if isinstance(first.scored.report, filling.Report) else headlines.METHODS["numeral"]
    )
    note = (
        f"{first.accuracy.rows:,} rows; {method}. "
        f"p is against the answer-only arm, or else the first: {PAIRED_TEST}.\n"
    )
    return "\n".join([*map(_markdown, filter(None, (arms, over_seeds, by_operator))), note])


def _markdown(rows: list[dict[str, str]]) -> str:
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    widths = [max(3, len(name), *(len(row[name]) for row in rows)) for name in names]
    lines = [names, ["-" * width for width in widths], *([row[name] for name in names] for row in rows)]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def write_report(outcomes: Sequence[Outcome], run: Run, folder: Path) -> None:
    results = [
        {name: getattr(outcome, name) for name in ("model", "arm", "seed", "parsed", "failed")}
        | {"p_value": _p_value(outcome, outcomes), "report": asdict(outcome.scored.report)}
        for outcome in outcomes
    ]
    record = run.model_dump() | {"results": results, "spread": _spread(outcomes)}
    write_text(folder / "results.json", json.dumps(record, indent=1) + "\n")
    write_text(folder / "results.md", tables(outcomes))
    _chart(outcomes, folder / "results.png")


def _chart(outcomes: Sequence[Outcome], path: Path) -> None:
    from matplotlib.figure import Figure

    scores, models = [o.accuracy for o in outcomes], list(dict.fromkeys(o.model for o in outcomes))
    several = len({o.seed for o in outcomes} - {None}) > 1
    figure = Figure(figsize=(8, 1 + 0.4 * len(outcomes)), layout="constrained")
    axes = figure.subplots()
    axes.barh(
        range(len(outcomes)),
        [s.accuracy for s in scores],
        xerr=[[s.accuracy - s.low for s in scores], [s.high - s.accuracy for s in scores]],
        color=[f"C{models.index(o.model)}" for o in outcomes],
        tick_label=[
            f"{o.model.rpartition('/')[2]}: {ARMS[o.arm].title}"
            + f", seed {o.seed}" * (several and o.seed is not None)
            for o in outcomes
        ],
        capsize=3,
    )
    axes.set(xlim=(0, 100), xlabel="accuracy, with its 95% interval")
    axes.invert_yaxis()
    figure.savefig(path, dpi=120)
