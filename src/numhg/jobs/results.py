"""What the jobs return."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from numhg.derive import Derivation, same_answer
from numhg.derive.explain import Steps, in_words, passages
from numhg.quantities import Article, Blank, Span
from numhg.verdicts.finding import FLAGGED, Finding, Verdict, edited

UNVERIFIED_CONFIDENCE = 0.4  # the most that an answer can have with no evidence behind it


@dataclass(frozen=True, slots=True)
class RunnerUp:
    """Another answer that the article allows, with the fields of a `Fill` and its calculation in words."""

    ans: str
    headline: str
    calculation: str
    working: str
    evidence: tuple[Span, ...]
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"evidence": list(map(asdict, self.evidence))}


@dataclass(frozen=True, slots=True)
class Fill:
    """A filled blank.

    `ans` is what goes in the blank, or "" where nothing fits; `headline` then keeps its blank.
    `evidence` holds the operands' spans in the article. `verified` means that `calculation`
    gives `ans` from operands found there. `confidence` runs from 0 to 1. `reply` is a language
    model's whole reply, and None for a ranker. `runners_up` are a ranker's next best answers.
    """

    ans: str
    headline: str
    calculation: str | None
    evidence: tuple[Span, ...]
    steps: Steps
    confidence: float
    verified: bool
    reply: str | None = None
    runners_up: tuple[RunnerUp, ...] = ()

    @classmethod
    def of(
        cls, answer: str, blank: Blank, derivation: Derivation | None, steps: Steps, confidence: float
    ) -> Self:
        verified = derivation is not None and derivation.verified and same_answer(derivation.answer, answer)
        ceiling = 1.0 if verified else UNVERIFIED_CONFIDENCE if answer else 0.0
        return cls(
            answer,
            blank.fill(answer) if answer else blank.masked,
            str(derivation.calculation) if derivation else None,
            derivation.evidence if derivation else (),
            steps,
            round(min(confidence, ceiling), 4),
            verified,
        )

    def to_dict(self) -> dict[str, Any]:
        """The fields, as the command line writes them."""
        record = asdict(self) | {"evidence": list(map(asdict, self.evidence)), "steps": list(self.steps)}
        record["runners_up"] = [other.to_dict() for other in self.runners_up]
        if self.reply is None:
            del record["reply"]
        return record


@dataclass(frozen=True, slots=True)
class Number:
    """One claim of a headline, as a rule a number; `start`, `end` and `text` are its span there.

    `calculation`, `evidence` and `sentence` tell what the article has: the support, or for a
    contradicted number its rival. `suggestion` is the mended headline, where it changes this number.
    `working` is the calculation in words. `confidence` is the chance that the verdict is right.
    """

    start: int
    end: int
    text: str
    verdict: Verdict
    reason: str
    calculation: str | None
    evidence: tuple[Span, ...]
    sentence: str
    suggestion: str | None
    working: str | None = None
    confidence: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"evidence": list(map(asdict, self.evidence))}


@dataclass(frozen=True, slots=True)
class Check:
    """`ok` means that no claim is contradicted or unverified. `suggestion` mends them all, and passes."""

    ok: bool
    suggestion: str | None
    numbers: tuple[Number, ...]

    @classmethod
    def of(cls, headline: str, article: Article, findings: Sequence[tuple[Span, Finding]]) -> Self:
        flagged = [found for _, found in findings if found.verdict in FLAGGED]
        edits = [edit for found in flagged for edit in found.edits]
        fixed = edited(headline, edits) if flagged and all(found.edits for found in flagged) else None
        numbers = tuple(
            Number(
                span.start,
                span.end,
                span.text,
                found.verdict,
                found.reason,
                str(found.calculation) if found.calculation else None,
                found.evidence,
                " ".join(passage.text for passage in passages(article, found.evidence)),
                fixed if found.edits else None,
                in_words(found.calculation) if found.calculation else None,
                found.confidence,
            )
            for span, found in findings
        )
        return cls(not flagged, fixed, numbers)

    def to_dict(self) -> dict[str, Any]:
        """The fields, as the command line writes them, and the findings in one line for a spreadsheet."""
        findings = "; ".join(
            f"{n.text}: {n.verdict}: {n.reason}" for n in self.numbers if n.verdict in FLAGGED
        )
        numbers = [number.to_dict() for number in self.numbers]
        return {"ok": self.ok, "findings": findings, "suggestion": self.suggestion, "numbers": numbers}


@dataclass(frozen=True, slots=True)
class Alternative:
    headline: str
    numbers: tuple[Number, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"headline": self.headline, "numbers": [number.to_dict() for number in self.numbers]}


@dataclass(frozen=True, slots=True)
class Write:
    """A headline and its `alternatives`, best first. Every number in them has passed `check`.

    `note` says why the headline has no number, or what was mended in it. Otherwise it is None.
    """

    headline: str
    note: str | None
    steps: Steps
    numbers: tuple[Number, ...]
    alternatives: tuple[Alternative, ...]

    def to_dict(self) -> dict[str, Any]:
        """The fields, as the command line writes them."""
        return {
            "headline": self.headline,
            "note": self.note,
            "steps": list(self.steps),
            "numbers": [number.to_dict() for number in self.numbers],
            "alternatives": [alternative.to_dict() for alternative in self.alternatives],
        }
