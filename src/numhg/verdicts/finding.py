"""What is found about a number."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from numhg.derive import Call
from numhg.quantities import Span

Verdict = Literal["supported", "contradicted", "unverified", "name"]
FLAGGED = ("contradicted", "unverified")


@dataclass(frozen=True, slots=True)
class Edit:
    """Put `text` in place of a stretch of the headline."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """For a supported number, `share` is its chance as a share of its strongest rival's, up to 1; and
    `otherwise` is what would be found if that were too little. `confidence` is that the verdict is right."""

    verdict: Verdict
    reason: str
    calculation: Call | None = None
    evidence: tuple[Span, ...] = ()
    edits: tuple[Edit, ...] = ()
    share: float = 1.0
    otherwise: "Finding | None" = None
    confidence: float | None = None


def edited(headline: str, edits: Iterable[Edit]) -> str:
    """An edit that overlaps a later one is left out."""
    limit = len(headline)
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        if edit.end <= limit:
            headline, limit = headline[: edit.start] + edit.text + headline[edit.end :], edit.start
    return headline
