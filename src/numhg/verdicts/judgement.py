"""The two tests together: does the article give each value, and does it say this of it?"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from numhg.derive import Derivation
from numhg.derive.tree import is_arithmetic
from numhg.quantities import Article, Span
from numhg.quantities.blank import MAX_HEADLINE_CHARS
from numhg.quantities.claims import Claim, read_claims
from numhg.verdicts import rules
from numhg.verdicts.amounts import worded_amounts
from numhg.verdicts.belief import FAULTS, Belief, Believe, Traced
from numhg.verdicts.candidates import exact_form
from numhg.verdicts.finding import FLAGGED, Finding, edited
from numhg.verdicts.names import is_idiom
from numhg.verdicts.weigh import Strictness

# The least chance of being right at which a sentence passes.
BARS: dict[Strictness, float] = {"lenient": 0.15, "normal": 0.3, "strict": 0.67}
# These turn the verifier's odds and the ranker's share into that chance. benchmarks/calibrate.py fits them.
_BELIEF, _SHARE, _PLAIN, _OFFSET = 0.9, 0.5, -1.4, 1.7
# A loose but fair headline can seem to have one of these faults. It seldom seems to have another.
_LOOSE = ("", "thing", "party", "invented")
_MOST_SHARING = 3  # sentences share a text's chance of being wrong, but a long one must not hide a false one
_IN_PROSE = 0.74  # a whole sentence needs less of the allowance that a headline gets for leaving words out
_UNKNOWN_NAME = 0.05  # the share of a name such as G7 that the article lacks
_FIX_BAR = 0.6
_CLOSE_CALL = 0.13, 0.8  # between these chances a sentence is read again, with more of the article
_DOUBTFUL = 0.3  # under this share, a number may be what is wrong with a sentence that fails
# The confidence in a number that the rules stop: with a fix, with a rival but no fix, and with neither.
_STOPPED = {"fixed": 0.98, "contradicted": 0.9, "unverified": 0.8}
_NO_OTHER_NUMBER = ("direction", "status", "to-by")  # faults that another number does not mend


@dataclass(frozen=True, slots=True)
class Judged:
    """A claim, by its span in the sentence. `claim` is None for one that has no figure."""

    span: Span
    finding: Finding
    claim: Claim | None = None

    @property
    def is_flagged(self) -> bool:
        return self.finding.verdict in FLAGGED

    @property
    def share(self) -> float:
        return (
            _UNKNOWN_NAME
            if self.finding.verdict == "name" and not self.finding.evidence
            else self.finding.share
        )

    def moved(self, by: int) -> tuple[Span, Finding]:
        """Its span and finding in a text where its sentence starts so far in."""
        edits = tuple(replace(edit, start=edit.start + by, end=edit.end + by) for edit in self.finding.edits)
        return Span(self.span.start + by, self.span.end + by, self.span.text), replace(
            self.finding, edits=edits
        )

    def with_finding(self, finding: Finding, confidence: float) -> "Judged":
        return replace(self, finding=replace(finding, confidence=round(confidence, 3)))


def chance(belief: Belief | None, share: float, leeway: float = 1) -> float:
    """That a sentence is right, where right and wrong texts are equally common. `leeway` scales its odds."""
    believed = _BELIEF * belief.odds + _PLAIN * has_plain_fault(belief) if belief else 0
    return 1 / (1 + math.exp(-(believed + _SHARE * math.log(share) + _OFFSET)) / leeway)


def has_plain_fault(belief: Belief) -> bool:
    return belief.fault not in _LOOSE


class Judgement:
    """Of one of a text's `sentences`. `numbers` has what the first test found for its `read_claims`.

    `needed` is the chance that the caller wants of it. Above the close calls, none is worth a second reading.
    """

    def __init__(
        self,
        sentence: str,
        article: Article,
        numbers: Sequence[tuple[Claim, Finding]],
        believe: Believe,
        sentences: int = 1,
        needed: float = 0,
    ) -> None:
        self.sentence, self.article, self.believe, self.needed = sentence, article, believe, needed
        self.leeway = min(sentences, _MOST_SHARING) * (_IN_PROSE if sentence.endswith(".") else 1)
        self.numbers = [Judged(claim.quantity.span, found, claim) for claim, found in numbers]
        # An idiom such as "First Lady" is listed if the article has it, and counts against nothing.
        figures = [
            replace(item, finding=replace(item.finding, share=1)) if is_idiom(claim) else item
            for item, (claim, _) in zip(self.numbers, numbers, strict=True)
            if not (is_idiom(claim) and item.is_flagged)
        ]
        worded = [Judged(*pair) for pair in worded_amounts(sentence, article)]
        self.claims = _in_order([*figures, *(w for w in worded if not _overlapping(w.span, figures))])

    @property
    def is_stopped(self) -> bool:
        """Whether it fails the first test."""
        return any(item.is_flagged for item in self.claims)

    @property
    def share(self) -> float:
        return min((item.share for item in self.claims), default=1)

    def belief(self) -> Belief:
        return self._read(self.sentence, _traced(self.claims), self.share)

    def _read(self, text: str, traced: Traced, share: float) -> Belief:
        belief = self.believe(self.article, text, traced)
        least, most = _CLOSE_CALL
        if self.needed > most or not least < chance(belief, share, self.leeway) < most:
            return belief
        again = self.believe(self.article, text, traced, wide=True)
        return replace(again, odds=(belief.odds + again.odds) / 2)

    def findings(self, strictness: Strictness) -> tuple[list[Judged], float]:
        """With them comes the chance that the sentence is right.

        A finding keeps its edits only if, with them all, the sentence passes both tests.
        """
        bar = BARS[strictness]
        if self.is_stopped:
            return self._fixed(bar) or self._by_rules(), 0
        belief = self.belief()
        sound = chance(belief, self.share, self.leeway)
        if sound >= bar:
            return [_passed(item, belief, sound) for item in self.claims], sound
        if belief.fault not in _NO_OTHER_NUMBER and (fixed := self._fixed(bar, belief.odds)):
            return fixed, sound
        blamed = self._blamed(belief)
        others = self._by_rules(but=blamed.span)
        return _in_order([*others, blamed.with_finding(self._objection(blamed, belief), 1 - sound)]), sound

    def _fixed(self, bar: float, odds: float = -math.inf) -> list[Judged]:
        """The findings if other numbers make the sentence right, and likelier than `odds`; or else none."""
        changes = {item.span: found for item in self.claims if (found := _change(item))}
        if not changes or not all(found.edits for found in changes.values()):
            return []
        text = edited(self.sentence, [edit for found in changes.values() for edit in found.edits])
        if len(text) > MAX_HEADLINE_CHARS or len(claims := read_claims(text)) != len(self.numbers):
            return []
        mended = [
            Judged(old.span, changes.get(old.span, old.finding), claim)
            for old, claim in zip(self.numbers, claims, strict=True)
            if old.span in changes or not old.is_flagged
        ]
        changed = _traced([item for item in mended if item.span in changes])
        if not all(
            rules.agrees(claim, found) or rules.agrees(claim, exact_form(found, claim))
            for claim, found in changed
        ):
            return []
        share = min((item.share for item in self.claims if item.span not in changes), default=1)
        belief = self._read(text, _traced(mended), share)
        sound = chance(belief, share)
        if sound < max(_FIX_BAR, bar) or belief.odds <= odds:
            return []
        return [
            item.with_finding(changes[item.span], _STOPPED["fixed"])
            if item.span in changes
            else _passed(item, belief, sound)
            for item in self.claims
        ]

    def _by_rules(self, but: Span | None = None) -> list[Judged]:
        """In a sentence that fails, the verifier speaks for no claim. One with no figure is left out."""
        return [
            item.with_finding(
                replace(item.finding, edits=()),
                _STOPPED[item.finding.verdict] if item.is_flagged else chance(None, item.share),
            )
            for item in self.claims
            if item.span != but and (item.claim or item.is_flagged)
        ]

    def _blamed(self, belief: Belief) -> Judged:
        """The claim at fault, or that the faulty word is said of; or else that word, or the sentence."""
        word = self._place(belief.word)
        if word and (holding := _overlapping(word, self.claims)):
            return holding[0]
        weakest = min(self.claims, key=lambda item: item.share, default=None)
        if not weakest or (word and belief.fault == "invented"):
            return Judged(word or Span(0, len(self.sentence), self.sentence), Finding("unverified", ""))
        if weakest.share < _DOUBTFUL or not word:
            return weakest
        return min(
            self.claims, key=lambda item: (item.finding.verdict == "name", abs(item.span.start - word.start))
        )

    def _objection(self, item: Judged, belief: Belief) -> Finding:
        """The digits are the article's, so no other number is offered."""
        found, fault = item.finding, FAULTS.get(belief.fault)
        if found.verdict == "name" and not found.evidence:
            return Finding("unverified", f"{found.reason} that the article does not have")
        if (
            found.otherwise
            and item.share < _DOUBTFUL
            and found.calculation
            and is_arithmetic(found.calculation)
        ):
            return replace(found.otherwise, edits=())  # the sum was an accident, and is no evidence
        if found.calculation:
            reason = f"{found.reason}, but {fault or 'does not say this of it'}"
        else:
            reason = f"the article {fault or 'does not say this'}"
        if (word := self._place(belief.word)) and word.text.isalpha() and not _overlapping(word, [item]):
            reason += f' (see "{word.text}")'
        contradicts = belief.fault not in ("", "invented", "rank")
        return Finding(
            "contradicted" if contradicts else "unverified",
            reason,
            found.calculation,
            found.evidence or (belief.passage,),
        )

    def _place(self, word: str) -> Span | None:
        found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", self.sentence, re.I) if word else None
        return Span.matched(found) if found else None


def _passed(item: Judged, belief: Belief, sound: float) -> Judged:
    found = item.finding
    return item.with_finding(found if item.claim else replace(found, evidence=(belief.passage,)), sound)


def _change(item: Judged) -> Finding | None:
    """What is found against a claim that is stopped or doubtful."""
    if item.is_flagged:
        return item.finding
    other = item.finding.otherwise
    return other if other and other.edits and item.share < _DOUBTFUL else None


def _traced(items: Sequence[Judged]) -> list[tuple[Claim, Derivation]]:
    return [
        (item.claim, Derivation(item.finding.calculation, item.claim.answer))
        for item in items
        if item.claim and item.finding.calculation and not is_idiom(item.claim)
    ]


def _overlapping(span: Span, items: Sequence[Judged]) -> list[Judged]:
    return [item for item in items if item.span.start < span.end and span.start < item.span.end]


def _in_order(items: list[Judged]) -> list[Judged]:
    return sorted(items, key=lambda item: item.span.start)
