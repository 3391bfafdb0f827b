"""numhg evaluate"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from rich.table import Table
from typer import Argument, Option

from numhg.cli import options
from numhg.cli.terminal import safe, say, show
from numhg.errors import InputError, needs_extra
from numhg.evaluation import checking, filling, headlines
from numhg.evaluation.files import Job, task_of_files
from numhg.evaluation.scores import PAIRED_TEST, Mean, Score, Scored, shown_p
from numhg.io.output import json_line

Report = filling.Report | headlines.Report | checking.Report


def evaluate(
    gold: Annotated[Path, Argument(help="The labelled rows, or a .txt file with one gold headline a line.")],
    predictions: Annotated[
        list[Path],
        Argument(
            help="Each system's output of `numhg fill`, `check` or `write`, or .txt with a result a line."
        ),
    ],
    as_json: options.AsJson = False,
    task: Annotated[
        Job | None, Option(help="What was predicted. The default is what the files look like.")
    ] = None,
    misses: Annotated[int, Option(min=0, help="How many of the worst misses to list.")] = 10,
    semantic: Annotated[
        bool, Option("--semantic", help="Add BERTScore and MoverScore, whose models are a 1.7 GB download.")
    ] = False,
    number_gt: Annotated[Path | None, Option(help="The gold numerals, one a line.")] = None,
    number_type: Annotated[Path | None, Option(help="0 for copy or 1 for reasoning, one a line.")] = None,
    device: options.Device = None,
) -> None:
    """Score filled blanks, headlines or checks. Several systems are each tested against the first."""
    tasks = {task or task_of_files(gold, path): path for path in predictions}
    if len(tasks) > 1:
        raise InputError(" but ".join(f"{path} is for the {name} task" for name, path in tasks.items()))
    systems: Sequence[Scored[Any]]
    if "headline" in tasks:
        rows = headlines.read_gold(gold, number_gt, number_type)
        written = [headlines.read_headlines(path, rows, gold) for path in predictions]
        say(
            f"Scoring {len(rows):,} headlines" + "; --semantic adds BERTScore and MoverScore" * (not semantic)
        )
        systems = [_headlines(rows, *system, semantic) for system in zip(written, predictions, strict=True)]
    elif semantic or number_gt or number_type:
        raise InputError("--semantic, --number-gt and --number-type are for whole headlines")
    else:
        scorer = filling.evaluate if "fill" in tasks else checking.evaluate
        systems = [scorer(gold, path, misses) for path in predictions]
    if len(systems) > 1:
        _compare(list(map(str, predictions)), systems, as_json)
    elif as_json:
        print(json_line(asdict(systems[0].report)))
    else:
        _show(systems[0].report)


def _headlines(
    rows: list[headlines.Gold], written: list[str], path: Path, semantic: bool
) -> Scored[headlines.Report]:
    expected, more = [row.headline for row in rows], {}
    if written == expected:
        say(f"Every headline in {path} is the gold one; its 'headline' column is what is scored")
    if semantic:
        with needs_extra("metrics"):
            from numhg.evaluation.semantic import semantic_scores
        more = semantic_scores(expected, written)
    return headlines.evaluate(rows, written, more)


def _scores(report: Report) -> dict[str, Score | Mean]:
    """Those that the files give rows for, under the names that the paired tests have."""
    scores: dict[str, Score | Mean] = {
        name: score for name in report.__slots__ if isinstance(score := getattr(report, name), Score)
    }
    if isinstance(report, filling.Report):
        return scores | {f"uses {name}": score for name, score in report.operators.items()}
    if isinstance(report, checking.Report):
        return scores | {f"caught: {kind}": score for kind, score in report.kinds.items()}
    return scores | report.means


def _cells(report: Report, score: Score | Mean) -> tuple[str, str, str]:
    if isinstance(score, Score):
        rows, figure = score.rows, 100 * score.right / score.rows
    else:
        rows, figure = getattr(report, "rows", 0), score.mean
    return f"{rows:,}", f"{figure:.1f}", f"{score.low:.1f} to {score.high:.1f}"


def _label(name: str) -> str:
    return safe(name.replace("_", " "))


def _table(labels: Sequence[str], *more: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for name in labels:
        table.add_column(name, overflow="fold")
    for name in ("of", "score", "95% interval", *more):
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _compare(names: list[str], systems: Sequence[Scored[Any]], as_json: bool) -> None:
    tests = [{}, *(system.p_values(systems[0]) for system in systems[1:])]
    if as_json:
        records = [
            {"system": name, "p_value": next(iter(test.values()), None), "p_values": test}
            | asdict(system.report)
            for name, system, test in zip(names, systems, tests, strict=True)
        ]
        print(json_line({"test": PAIRED_TEST, "systems": records}))
        return
    table, scores = _table(["", "system"], "p"), [_scores(system.report) for system in systems]
    for measure in dict.fromkeys(measure for own in scores for measure in own):
        label = _label(measure)
        for name, system, own, test in zip(names, systems, scores, tests, strict=True):
            if measure in own:
                table.add_row(
                    label, safe(name), *_cells(system.report, own[measure]), shown_p(test.get(measure))
                )
                label = ""
    show(table, "")
    print(*_methods(systems[0].report), safe(f"p: against {names[0]}, {PAIRED_TEST}"), sep="\n")


def _methods(report: Report) -> list[str]:
    if not isinstance(report, headlines.Report):
        return [report.method]
    methods = {name: method for name, method in report.methods.items() if getattr(report, name)}
    methods |= {name.partition("-")[0]: mean.method for name, mean in report.means.items()}
    return [f"{name}: {method}" for name, method in methods.items()]


def _show(report: Report) -> None:
    table = _table([""])
    for name, score in _scores(report).items():
        table.add_row(_label(name), *_cells(report, score))
    show(table, "")
    print(*_methods(report), sep="\n")
    if isinstance(report, headlines.Report):
        print(f"{report.empty:,} empty")
        return
    print(
        f"{report.unanswered:,} unanswered"
        if isinstance(report, filling.Report)
        else f"{report.unchecked:,} unchecked"
    )
    if report.worst_misses:
        print("\nWorst misses")
    for miss in report.worst_misses:
        print(*(safe(line).rstrip() for line in _described(miss)), sep="\n")


def _described(miss: filling.Miss | checking.Miss) -> tuple[str, str]:
    if isinstance(miss, checking.Miss):
        fix = f", with the fix: {miss.suggestion}" * bool(miss.suggestion)
        return f"  {miss.place}: {miss.headline}", f"    {'false alarm' if miss.ok else 'not caught'}{fix}"
    sure = "" if miss.confidence is None else f" ({miss.confidence:.0%} confident)"
    return (
        f"  {miss.place}: {miss.masked_headline}",
        f"    gave {miss.predicted[:60] or 'nothing'}{sure}, not {miss.expected}  {miss.calculation}",
    )
