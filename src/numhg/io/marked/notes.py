"""What is written beside a checked row: plain words, and a colour."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from numhg.io.output import Record
from numhg.io.tables import Row
from numhg.verdicts.finding import FLAGGED

Decision = Literal["accepted", "edited", "dismissed"]

COLOURS = {"red": "FFFBD9D6", "amber": "FFFEEDC0", "grey": "FFE6E5E3", "green": "FFDAF0DE"}  # gravest first
FINDINGS = {"Verdict": 15, "Reason": 48, "Suggestion": 40, "Article's sentence": 64}  # with their widths
DECISIONS = {"Decision": 20, "Final headline": 44}
_STOPPED = "the check was stopped before this row"


@dataclass(frozen=True, slots=True)
class Mark:
    """`cells` go by their columns' names. `colour` is a key of COLOURS, or ""."""

    cells: dict[str, str]
    colour: str

    @classmethod
    def joined(cls, marks: Mapping[str, Self]) -> Self:
        """`marks` go by their headlines' columns."""
        if len(marks) == 1:
            return next(iter(marks.values()))
        cells = {f"{column}: {name}": text for column, m in marks.items() for name, text in m.cells.items()}
        return cls(cells, next((c for c in COLOURS if any(m.colour == c for m in marks.values())), ""))


@dataclass(frozen=True, slots=True)
class Marks:
    """A sheet's marks by row number, under the header in row `header`."""

    header: int
    rows: dict[int, Mark]


def mark(row: Row, result: Record | None, decided: bool) -> Mark:
    """`result` is a check's record. Where the file is `decided`, it may have a `decision` and its `final`
    headline, and then `final_ok` says whether that passed too.
    """
    result = result or {"error": _STOPPED}
    own, numbers = str(row.values.get(row.columns.get("headline", "")) or ""), result.get("numbers") or []
    flagged = [number for number in numbers if number["verdict"] in FLAGGED]
    if result.get("error"):
        verdict, colour = "Not checked", "grey"
    elif any(number["verdict"] == "contradicted" for number in flagged):
        verdict, colour = "Contradicted", "red"
    elif flagged:
        verdict, colour = "Unverified", "amber"
    else:
        supported = any(number["verdict"] == "supported" for number in numbers)
        verdict, colour = "Supported" if supported else "Nothing to check", ""
    reason = result.get("error") or "\n".join(f"{_signed(n, own)}: {n['reason']}" for n in flagged)
    if verdict == "Supported" and any(_is_close_call(number) for number in numbers):
        reason = "a close call: it passes, but only just"
    sentences = dict.fromkeys(" ".join(n["sentence"].split()) for n in flagged or numbers if n["sentence"])
    texts = (verdict, reason, result.get("suggestion") or "", "\n".join(sentences))
    cells = dict(zip(FINDINGS, texts, strict=True))
    if not decided:
        return Mark(cells, colour)

    decision = result.get("decision")
    if decision == "dismissed" or not (decision or colour):
        settled, colour = ("Dismissed" if decision else "", own), ""
    elif not decision:
        settled = "Undecided", ""
    else:
        doubt = {True: "", False: ", still flagged", None: ", not checked"}[result.get("final_ok")]
        settled, colour = (decision.title() + doubt, result["final"]), "amber" if doubt else "green"
    return Mark(cells | dict(zip(DECISIONS, settled, strict=True)), colour)


def _is_close_call(number: Record) -> bool:
    return number["verdict"] == "supported" and bool((number.get("confidence") or 1) < 0.5)


def _signed(number: Record, headline: str) -> str:
    """A claim's text with the currency or percent sign that its span leaves out."""
    before, after = headline[: number["start"]][-1:], headline[number["end"] :][:1]
    return f"{before * (before in '$£€¥')}{number['text']}{after * (after == '%')}"


def beside(header: Iterable[str], marks: Iterable[Mark]) -> dict[str, str]:
    """The heading for each of the marks' columns: its name, unless that is taken.

    A file that has all the findings' columns has been checked before, and they are written over.
    """
    taken = {name.casefold() for name in header}
    names = list(dict.fromkeys(name for made in marks for name in made.cells))
    findings = {name.casefold() for name in names if kind(name) in FINDINGS}
    if findings <= taken:
        taken -= findings
    headings = {}
    for name in names:
        spellings = (name, *(f"{name} ({i})" for i in range(2, len(taken) + 2)))
        headings[name] = next(spelling for spelling in spellings if spelling.casefold() not in taken)
    return headings


def kind(name: str) -> str:
    """The key of FINDINGS or DECISIONS that a column's name ends in."""
    return name.split(": ")[-1]
