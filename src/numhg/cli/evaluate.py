"""numhg evaluate"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from rich.table import Table
from typer import Argument, Option

from numhg.cli import options
from numhg.cli.terminal import safe, say, show
from numhg.dataset.example import Task
from numhg.errors import InputError, needs_extra
from numhg.evaluation import filling, headlines
from numhg.evaluation.files import task_of_files
from numhg.evaluation.scores import Score
from numhg.io.output import json_line


def evaluate(
    gold: Annotated[Path, Argument(help="The labelled rows, or a .txt file with one gold headline a line.")],
    predictions: Annotated[
        Path, Argument(help="The output of `numhg fill` or `numhg write`, or a .txt file with one a line.")
    ],
    as_json: options.AsJson = False,
    task: Annotated[
        Task | None, Option(help="What was predicted. The default is what the files look like.")
    ] = None,
    misses: Annotated[int, Option(min=0, help="How many of the worst filled blanks to list.")] = 10,
    semantic: Annotated[
        bool, Option("--semantic", help="Add BERTScore and MoverScore, whose models are a 1.7 GB download.")
    ] = False,
    number_gt: Annotated[Path | None, Option(help="The gold numerals, one a line.")] = None,
    number_type: Annotated[Path | None, Option(help="0 for copy or 1 for reasoning, one a line.")] = None,
    device: options.Device = None,
) -> None:
    """Score filled blanks or whole headlines, as the shared task does."""
    if (task or task_of_files(gold, predictions)) == "fill":
        if semantic or number_gt or number_type:
            raise InputError("--semantic, --number-gt and --number-type are for whole headlines")
        filled = filling.evaluate(gold, predictions, misses)
        print(json_line(asdict(filled))) if as_json else _show_filling(filled)
        return
    rows, means = headlines.read_gold(gold, number_gt, number_type), {}
    written = headlines.read_headlines(predictions, rows, gold)
    say(f"Scoring {len(rows):,} headlines" + "; --semantic adds BERTScore and MoverScore" * (not semantic))
    if written == [row.headline for row in rows]:
        say(f"Every headline in {predictions} is the gold one; its 'headline' column is what is scored")
    if semantic:
        with needs_extra("metrics"):
            from numhg.evaluation.semantic import semantic_scores
        means = semantic_scores([row.headline for row in rows], written)
    report = headlines.evaluate(rows, written, means)
    print(json_line(asdict(report))) if as_json else _show_headlines(report)


def _table(scores: dict[str, Score | None], heading: str) -> Table:
    table = Table("", box=None, pad_edge=False)
    for name in ("of", heading, "95% interval"):
        table.add_column(name, justify="right")
    for name, score in scores.items():
        if score:
            shown = f"{100 * score.right / score.rows:.1f}", f"{score.low:.1f} to {score.high:.1f}"
            table.add_row(name, f"{score.rows:,}", *shown)
    return table


def _show_headlines(report: headlines.Report) -> None:
    scores = {
        "numeral": report.numeral,
        "  copy": report.copy,
        "  reasoning": report.reasoning,
        "value": report.value,
        "passing": report.passing,
    }
    table = _table(scores, "score")
    for name, mean in report.means.items():
        table.add_row(name, f"{report.rows:,}", f"{mean.mean:.1f}", f"{mean.low:.1f} to {mean.high:.1f}")
    show(table, "")
    methods = {name: method for name, method in report.methods.items() if scores[name]}
    for name, method in (
        methods | {name.partition("-")[0]: mean.method for name, mean in report.means.items()}
    ).items():
        print(f"{name}: {method}")
    print(f"{report.empty:,} empty")


def _show_filling(report: filling.Report) -> None:
    groups = {"overall": report.overall, "copy": report.copy, "reasoning": report.reasoning}
    show(_table(groups | {f"uses {name}": score for name, score in report.operators.items()}, "accuracy"))
    print(f"\n{report.method}; {report.unanswered:,} unanswered")
    if report.worst_misses:
        print("\nWorst misses")
    for miss in report.worst_misses:
        sure = "" if miss.confidence is None else f" ({miss.confidence:.0%} confident)"
        print(safe(f"  {miss.place}: {miss.masked_headline}"))
        print(
            safe(
                f"    gave {miss.predicted[:60] or 'nothing'}{sure}, not {miss.expected}  {miss.calculation}"
            ).rstrip()
        )
