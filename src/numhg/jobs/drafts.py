"""Draft headlines, the most promising first, with the built-in writer or with any language model."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from numhg.derive.explain import Steps, passages
from numhg.derive.figures import Figure, newsworthy
from numhg.errors import NumhgError
from numhg.models.generator import LanguageModel
from numhg.models.store import WRITER
from numhg.prompts.layout import Prompt
from numhg.prompts.replies import read_headline, read_reply
from numhg.quantities import Article, Span
from numhg.quantities.lexicon import flat

if TYPE_CHECKING:
    from numhg.models.headliner import Order, Reading

Attempt = Literal["first", "second", "numberless"]

MAX_CHARS = 120
_BEAMS, _OTHER_BEAMS = 4, 2
_LIKELY = 0.05  # on a figure with less chance than this, an alternative is mostly nonsense
_EVENING = 3  # how far the drafts' chances are evened out before they vote


@dataclass(frozen=True, slots=True)
class Brief:
    """`figures` is what the editor's number may mean, and empty where the choice is the model's."""

    article: Article
    figures: tuple[Figure, ...]
    alternatives: int
    max_chars: int


@dataclass(frozen=True, slots=True)
class Draft:
    """`steps` are a language model's own. `note` says what was mended."""

    headline: str
    steps: Steps | None = None
    note: str | None = None


def from_writer(folder: Path, briefs: Sequence[Brief], attempt: Attempt) -> list[list[Draft]]:
    writer = WRITER.load(folder)
    needed = [None if attempt == "numberless" else _needed(brief) for brief in briefs]
    readings = writer.read(
        [(b.article, span, bool(b.figures)) for b, span in zip(briefs, needed, strict=True)]
    )
    orders = [
        (i, order)
        for i, (brief, reading) in enumerate(zip(briefs, readings, strict=True))
        for order in _orders(brief, reading, writer.rank(reading, _offered(brief, reading)), attempt)
    ]
    drafts: list[list[Draft]] = [[] for _ in briefs]
    for (i, _), written in zip(orders, writer.write([order for _, order in orders]), strict=True):
        weights = [math.exp(score / _EVENING) for _, score in written]
        drafts[i] += by_agreement([Draft(headline) for headline, _ in written], weights)
    return drafts


def _orders(
    brief: Brief, reading: "Reading", ranked: list[tuple[Figure, float]], attempt: Attempt
) -> list["Order"]:
    """The first attempt takes the likeliest figures, and the second the next two.

    Left to itself, the model can leave out a figure far from the article's point. One that opens the
    headline cannot be left out.
    """
    from numhg.models.headliner import Order

    order = partial(Order, reading, max_chars=brief.max_chars)
    if attempt == "numberless":
        return [order(None, _BEAMS)]
    distinct: dict[Decimal, tuple[Figure, float]] = {}
    for figure, chance in ranked:  # $184,000 is no alternative to $184K
        distinct.setdefault(figure.source.value, (figure, chance))
    figures, likely = (
        [figure for figure, _ in distinct.values()],
        sum(p >= _LIKELY for _, p in distinct.values()),
    )
    count = max(1, min(likely, 1 + (brief.alternatives + 1) // 2))
    if attempt == "second":
        later = figures[:1] if brief.figures else [*figures[count : count + 2], *figures[:1]]
        return [
            order(figure, 2 * _BEAMS if brief.figures else _OTHER_BEAMS, opens=figure is figures[0])
            for figure in later
        ]
    if brief.figures:
        return [
            order(figure, _BEAMS + brief.alternatives // 2, opens=opens)
            for figure in figures[:1]
            for opens in (False, True)
        ]
    return [order(figure, _OTHER_BEAMS if place else _BEAMS) for place, figure in enumerate(figures[:count])]


def _needed(brief: Brief) -> Span | None:
    """The editor's number, or failing that the article's first."""
    return (
        brief.figures[0].source.span
        if brief.figures
        else next((q.span for q in newsworthy(brief.article)), None)
    )


def _offered(brief: Brief, reading: "Reading") -> list[Figure]:
    if brief.figures:
        return [figure for figure in brief.figures if reading.lead.tokens_of(figure.source.span)]
    return reading.lead.figures(brief.article) if _needed(brief) else []


def from_language_model(
    model: LanguageModel, samples: int, briefs: Sequence[Brief], attempt: Attempt
) -> list[list[Draft] | NumhgError]:
    """An error stands for a brief to which the model gave no headline. It gets no second attempt."""
    if attempt == "second":
        return [[] for _ in briefs]
    prompts = [_prompt(model.form.instruction, brief, numberless=attempt == "numberless") for brief in briefs]
    results: list[list[Draft] | NumhgError] = []
    for replies in model.sample(prompts, samples):
        whole = [reply.text for reply in replies if not reply.fault]
        drafts = [
            Draft(headline, read_reply(text).steps) for text in whole if (headline := read_headline(text))
        ]
        fault = (
            f"no headline was found in the model's reply: {flat(whole[0])[:80]}"
            if whole
            else replies[0].fault
        )
        results.append(by_agreement(drafts, [1] * len(drafts)) if drafts else NumhgError(fault))
    return results


def _prompt(instruction: str, brief: Brief, *, numberless: bool) -> Prompt:
    wishes = [f"Keep it within {brief.max_chars} characters."] * (brief.max_chars < MAX_CHARS)
    if numberless:
        wishes.append("Put no number in it.")
    elif brief.figures:
        figure = brief.figures[0]
        quoted = " ".join(flat(s.text) for s in passages(brief.article, figure.derivation.evidence))
        wishes.append(f'Build it on {figure.text}, which comes from: "{quoted}"')
    return Prompt.of(instruction, brief.article, None, wishes)


def by_agreement(drafts: Sequence[Draft], weights: Sequence[float]) -> list[Draft]:
    """Those that have most in common with the others come first. A tie keeps their order."""

    def agreement(draft: Draft) -> float:
        return sum(
            w * likeness(draft.headline, other.headline) for other, w in zip(drafts, weights, strict=True)
        )

    return sorted(drafts, key=agreement, reverse=True)


def likeness(one: str, other: str) -> float:
    """The share of their words that two headlines have in common. A numeral counts double."""
    first, second = (
        {word[:5] for word in re.findall(r"\w+", text.lower())} | {f"#{n}" for n in re.findall(r"\d+", text)}
        for text in (one, other)
    )
    return 2 * len(first & second) / max(1, len(first) + len(second))
