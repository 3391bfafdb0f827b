"""One article's drafts on their way to a result: which to check next, which to mend, and which to drop."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from numhg.derive import Call, Derivation, Operand
from numhg.derive.explain import Steps, explain_headline
from numhg.derive.figures import newsworthy
from numhg.derive.trace import trace
from numhg.derive.tree import is_arithmetic
from numhg.errors import InputError, NumhgError
from numhg.jobs.check import Checked, Proposal
from numhg.jobs.results import Alternative, Write
from numhg.quantities import Article, Quantity, read_quantities
from numhg.quantities.records import ONE
from numhg.verdicts.finding import FLAGGED
from numhg.writer.drafts import MAX_CHARS, Attempt, Brief, Draft, likeness, numerals

_SAME = 0.9  # the likeness at which a draft is no alternative to another
_MENDS = 4
_CUT_SHORT = re.compile(r"(?:[,:;]| (?:[Aa]n|[Aa]nd|[Aa]s|[Aa]t|[Bb]ut|[Oo]f|or|[Tt]han|[Tt]he))$")

Entry = tuple[Draft, Proposal]


@dataclass
class Vetting:
    """Drafts wait in `queue`, mended ones last. `faults` says what was wrong with each that was dropped."""

    brief: Brief
    strangers: Callable[[Article, str], list[str]]
    queue: list[Entry] = field(default_factory=list)
    passed: list[tuple[Draft, Checked]] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    mends: int = 0
    error: NumhgError | None = None

    def wants(self, attempt: Attempt) -> bool:
        """Alternatives are sought among the other figures first, once the main one has had its attempts."""
        return len(self.passed) <= (self.brief.alternatives if attempt == "others" else 0)

    def _waiting(self, attempt: Attempt) -> list[Entry]:
        """A draft that only happens to have no number waits for the last attempt.

        One like a passed draft is no alternative.
        """
        return [
            (draft, proposal)
            for draft, proposal in self.queue
            if draft.plain or proposal.has_numbers != (attempt == "numberless")
            if all(likeness(draft.headline, other.headline) < _SAME for other, _ in self.passed)
        ]

    def receive(self, drafts: list[Draft] | NumhgError) -> None:
        if isinstance(drafts, NumhgError):
            self.error = drafts
            return
        for draft in drafts:
            if draft.headline not in self.seen:
                self.seen.add(draft.headline)
                try:
                    self.queue.append((draft, self._proposal(draft.headline)))
                except InputError as error:
                    self.faults.append(str(error))

    def pick(self, attempt: Attempt) -> Entry | None:
        """The next draft to check. As an alternative, one on another figure is worth most."""
        if not self.wants(attempt) or not (waiting := self._waiting(attempt)):
            return None
        used = [numerals(draft.headline) for draft, _ in self.passed]
        self.queue.remove(entry := min(waiting, key=lambda entry: numerals(entry[0].headline) in used))
        return entry

    def judge(self, draft: Draft, checked: Checked) -> None:
        result, article = checked.result, self.brief.article
        flagged = [n for n in result.numbers if n.verdict in FLAGGED]
        self.faults += [f"{n.text} failed the check, since {n.reason}" for n in flagged]
        # An editor may know that it is Route 66, though the article does not say. A model does not.
        if strange := [n for n in result.numbers if n.verdict == "name" and not n.evidence]:
            self.faults.append(f"{strange[0].reason} that the article does not have")
        elif result.ok and checked.chance < draft.bar:
            self.faults.append("it was not clear enough that the article says what the draft does")
        elif result.ok:
            self.passed.append((draft, checked))
        elif result.suggestion and self.mends < _MENDS and not _may_be_a_sum(checked, article):
            self.mends += 1
            mended = f"The model wrote {' and '.join(n.text for n in flagged)}, which was mended."
            self.receive([Draft(result.suggestion, note=mended, bar=draft.bar)])

    def result(self) -> Write | NumhgError:
        if not self.passed:
            short = f" within {self.brief.max_chars} characters" * (self.brief.max_chars < MAX_CHARS)
            cause = self.faults[0] if self.faults else "the model had no likely one" + short
            built = f" built on {self.brief.figures[0].text}" if self.brief.figures else ""
            return self.error or NumhgError(f"no draft{built} could be used: {cause}")
        (draft, checked), *others = self.passed
        return Write(
            draft.headline,
            draft.note if checked.findings else self._why_no_number(draft),
            _steps(draft, checked, self.brief.article),
            checked.result.numbers,
            tuple(Alternative(other.headline, found.result.numbers) for other, found in others),
        )

    def _proposal(self, headline: str) -> Proposal:
        brief, article = self.brief, self.brief.article
        if len(headline) > brief.max_chars:
            raise InputError(f"the headline is longer than {brief.max_chars} characters")
        if _CUT_SHORT.search(headline):
            raise InputError("the headline stops short")
        proposal = Proposal.of(article, headline)
        if brief.figures and not any(f.is_in(headline) for f in brief.figures):
            raise InputError(f"the headline is not built on {brief.figures[0].text}")
        if strangers := self.strangers(article, headline):
            raise InputError(f"it names {strangers[0]}, which the article does not")
        return proposal

    def _why_no_number(self, draft: Draft) -> str:
        if not newsworthy(self.brief.article):
            return "The article has no number to build on, so the headline has none."
        if draft.plain:
            return "No number in the article seems to be its news, so the headline has none."
        cause = f" In the first, {self.faults[0]}." if self.faults else ""
        return f"No draft with a number passed, so this headline has no number.{cause}"


def _may_be_a_sum(checked: Checked, article: Article) -> bool:
    """The check is weakest on worked-out numbers, and must not "mend" a right total to one of its parts."""
    traced = (
        trace(c.answer, article, c.blank) for c, finding in checked.findings if finding.verdict in FLAGGED
    )
    return any(d and is_arithmetic(d.calculation) and len(d.sources) > 1 for d in traced)


def _steps(draft: Draft, checked: Checked, article: Article) -> Steps:
    """A language model's own are kept where the last of them reaches the headline's numbers."""
    if draft.steps:
        reached = {abs(value) for q in read_quantities(draft.steps[2]) for value in (q.value, q.unscaled)}
        if all(
            abs(claim.quantity.unscaled) in reached for claim, found in checked.findings if found.calculation
        ):
            return draft.steps
    derivations = []
    for claim, finding in checked.findings:
        if finding.calculation:
            derivations.append(Derivation(finding.calculation, claim.answer))
        else:  # a name, shown as a copy of where the article has it
            name = Quantity(finding.evidence[0], finding.evidence[0], ONE, kind="name")
            derivations.append(Derivation(Call("Copy", (Operand(claim.answer, name),)), claim.answer))
    return explain_headline(derivations, article)
