"""Fill blanks with a language model: it proposes a calculation, and we execute it."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from numhg.derive import CalculationError, Call, Derivation, Operand, parse, resolve, same_answer
from numhg.derive.explain import Steps, explain, explain_absence
from numhg.derive.trace import trace
from numhg.derive.tree import is_arithmetic
from numhg.errors import NumhgError
from numhg.jobs.results import Fill
from numhg.llm.generator import Reply, checked_samples
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Prompt
from numhg.llm.replies import read_number, read_reply
from numhg.quantities import Article, Blank


class GeneratedFiller:
    """The first sample is greedy. With `raw`, no calculation changes an answer or weighs in the vote."""

    def __init__(self, model: LanguageModel, samples: int, *, raw: bool) -> None:
        self.model, self.samples, self.raw = model, checked_samples(samples), raw

    def __call__(self, requests: Sequence[tuple[Article, Blank]]) -> list[Fill | NumhgError]:
        prompts = [Prompt.of(self.model.form.instruction, *request) for request in requests]
        sampled = zip(requests, self.model.sample(prompts, self.samples), strict=True)
        return [decide(replies, *request, raw=self.raw) for request, replies in sampled]


def decide(replies: Sequence[Reply], article: Article, blank: Blank, *, raw: bool) -> Fill | NumhgError:
    """Vote. A verified answer beats any that is not, and a tie goes to the earlier sample."""
    fills = [read_fill(reply.text, article, blank, raw=raw) for reply in replies if not reply.fault]
    if not fills:
        return NumhgError(replies[0].fault)
    votes = Counter(fill.ans.replace(",", "") for fill in fills)

    def support(fill: Fill) -> tuple[bool, bool, int, bool]:
        return bool(fill.ans), fill.verified and not raw, votes[fill.ans.replace(",", "")], fill.verified

    best = max(fills, key=support)
    # The rule of succession: one sample that agrees with itself is not certainty.
    agreement = (support(best)[2] + 1) / (len(replies) + 2)
    return replace(best, confidence=round(min(agreement, best.confidence), 4))


def read_fill(reply: str, article: Article, blank: Blank, *, raw: bool) -> Fill:
    """What one reply comes to."""
    reading, stated = read_reply(reply), read_number(reply, blank)
    derivations = []
    for calculation in reading.calculations:
        with suppress(CalculationError):
            derivations.append(_executed(parse(calculation, article.text), stated, article, blank))
    # Of several, the one that gives the stated answer; otherwise the one that the others lead up to.
    ranked = sorted(derivations, key=lambda d: (same_answer(d.answer, stated), len(d.sources)))
    derivation = ranked[-1] if ranked else _as_stated(stated, article, blank)
    overrules = derivation and not raw and (derivation.verified or not stated)
    answer = (
        derivation.answer
        if derivation and overrules and not same_answer(stated, derivation.answer)
        else stated
    )
    steps = reading.steps or (explain(derivation, article, blank) if derivation else None)
    steps = _with_findings(steps or explain_absence(answer, blank), derivation, stated)
    return replace(Fill.of(answer, blank, derivation, steps, 1), reply=reply)


def _as_stated(stated: str, article: Article, blank: Blank) -> Derivation | None:
    """With no calculation to go by, only a number that the article itself states counts as found.

    It may be in another form than the blank's: 2,000 for "____K", or 1986 for "'____".
    """
    if not stated:
        return None
    copy = Call("Copy", (Operand(stated),))
    if blank.short_year and re.fullmatch(r"(?:19|20)\d\d", stated):
        copy = Call("Subtract", (Operand(stated), Operand(f"{stated[:2]}00")))
    elif (found := trace(stated, article, blank)) and (
        blank.short_year or not is_arithmetic(found.calculation)
    ):
        return found
    with suppress(CalculationError):
        if (restated := resolve(copy, article, blank)).verified:
            return restated
    return None


def _executed(calculation: Call, stated: str, article: Article, blank: Blank) -> Derivation:
    """Models often leave out a last rounding. Where that explains the stated answer, it is put in."""
    exact = resolve(calculation, article, blank)
    whole, _, decimals = stated.replace(",", "").partition(".")
    zeros = len(whole) - len(whole.rstrip("0"))
    if same_answer(exact.answer, stated) or not whole.lstrip("-").isdecimal() or len(stated) > 18:
        return exact
    # To tens or more only where two figures are left: 13 is not "about 10", it is a slip.
    places = len(decimals) or -max(0, min(zeros, len(whole.lstrip("-")) - 2))
    for operator in ("Round", "SRound"):
        rounded = resolve(Call(operator, (calculation,), str(places)), article, blank)
        if same_answer(rounded.answer, stated):
            return rounded
    return exact


def _with_findings(steps: Steps, derivation: Derivation | None, stated: str) -> Steps:
    notes = []
    if derivation and stated and not same_answer(stated, derivation.answer):
        notes.append(f"[Executed, the calculation gives {derivation.answer}, not {stated}.]")
    if derivation and derivation.missing:
        notes.append(f"[Not in the article: {', '.join(derivation.missing)}.]")
    return steps[0], steps[1], " ".join([steps[2], *notes])
