"""Show a check's findings: in a terminal as a linter would, or as annotations of a GitHub workflow."""

from collections import Counter
from pathlib import Path
from typing import Literal

from rich.cells import cell_len
from rich.text import Text
from typer import Exit

from numhg.cli.evidence import highlighted_passages
from numhg.cli.terminal import safe, say, show
from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.verdicts.finding import FLAGGED

Form = Literal["text", "json", "github"]

_STYLES = {"supported": "green", "name": "blue", "unverified": "yellow", "contradicted": "red"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Report:
    """Counts the verdicts, and prints what the runner does not. `to_file` means that results go elsewhere."""

    def __init__(self, form: Form | None, fail_on: str, to_file: bool) -> None:
        self.form, self.failing, self.to_file = form, {"contradicted", fail_on}, to_file
        self.verdicts, self.flagged, self.failed = Counter[str](), 0, 0

    def count(self, path: Path, row: Row, result: Record) -> None:
        self.verdicts.update(number["verdict"] for number in result.get("numbers", ()))
        self.flagged += result.get("ok") is False
        self.failed += "error" in result
        if self.form == "github":
            self._annotate(path, row, result)

    def row(self, table: Path, row: Row, result: Record) -> None:
        if self.form != "github" and not result["ok"]:
            _show(f"{table}: {row.place}", row, result, every_number=False)

    def one(self, row: Row, result: Record) -> None:
        if self.form != "github":
            _show(_place(row), row, result, every_number=True)

    def story(self, row: Row, result: Record) -> None:
        self.count(Path(row.place), row, result)
        if "error" in result:
            say(f"{row.place}: {_cause(result)}")
        elif self.form in (None, "text") and not (self.to_file or result["ok"]):
            _show(_place(row), row, result, every_number=False)

    def summarise(self, stories: int) -> None:
        if self.form != "github" or self.flagged or self.failed:
            tally = ", ".join(f"{self.verdicts[verdict]:,} {verdict}" for verdict in _STYLES)
            read = f"{stories:,} stories{f', {self.failed:,} failed' * bool(self.failed)}. " * bool(stories)
            say(f"{read}{self.flagged:,} headlines flagged. Numbers: {tally}")

    def end(self) -> None:
        raise Exit(int(bool(self.failed or self.failing & self.verdicts.keys())))

    def _annotate(self, path: Path, row: Row, result: Record) -> None:
        is_story = row.place == str(path)
        line = row.values.get("line") if is_story else row.place.startswith("line ") and row.number
        where = [] if is_story else [row.place]

        def emit(level: str, title: str, *lines: str) -> None:
            properties = {"file": path.as_posix(), "line": line, "title": title}
            named = (f"{k}={safe(str(v)).translate(_IN_PROPERTY)}" for k, v in properties.items() if v)
            message = "\n".join(map(safe, [*where, *lines])).translate(_IN_MESSAGE)
            print(f"::{level} {','.join(named)}::{message}", flush=True)

        if "error" in result:
            emit("error", "Not checked", _cause(result))
        for number in result.get("numbers", ()):
            if (verdict := number["verdict"]) in FLAGGED:
                notes = (
                    f"{name.title()}: {number[name]}" for name in ("sentence", "suggestion") if number[name]
                )
                level, found = "error" if verdict in self.failing else "warning", _found(number)
                emit(
                    level,
                    verdict.title(),
                    f"{number['text']}: {found}",
                    f"Headline: {row.text('headline')}",
                    *notes,
                )


def _cause(result: Record) -> str:
    return str(result["error_parts"]["cause"])


def _place(row: Row) -> str:
    return f"{row.place}:{line}" if (line := row.values.get("line")) else row.place


def _found(number: Record) -> str:
    confidence = number.get("confidence")
    return f"{number['reason']}" + ("" if confidence is None else f" (confidence {int(confidence * 100)}%)")


def _show(place: str, row: Row, result: Record, *, every_number: bool) -> None:
    """Of a file's rows only the findings are shown, as a linter would."""
    headline = safe(row.text("headline"))
    if not result["numbers"]:
        show(Text(f"{safe(place)}: ok: the headline claims no quantity, and nothing was found against it"))
    for number in result["numbers"]:
        verdict, style = number["verdict"], _STYLES[number["verdict"]]
        if not every_number and verdict not in FLAGGED:
            continue
        marked = Text(headline)
        marked.stylize(f"bold {style}", number["start"], number["end"])
        carets = " " * cell_len(headline[: number["start"]]) + "^" * cell_len(number["text"])
        notes = [
            ("article", passage) for passage in highlighted_passages(row.text("news"), number["evidence"])
        ]
        notes += [(name, Text(safe(number[name]))) for name in ("calculation", "suggestion") if number[name]]
        show(
            Text.assemble(
                (f"{safe(place)}: ", "bold"), (verdict, f"bold {style}"), f": {safe(_found(number))}"
            ),
            Text.assemble(("  | ", "dim"), marked),
            Text.assemble(("  | ", "dim"), (carets, style)),
            *(Text.assemble((f"  = {name}: ", "dim"), text) for name, text in notes),
            "",
            wrap=False,
        )
