"""Draft headlines with the built-in writer, the most promising first."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from numhg.derive.figures import Figure, newsworthy
from numhg.quantities import Span
from numhg.writer.drafts import Attempt, Brief, Draft, by_agreement
from numhg.writer.model import Encoding, Known, Order, WriterModel

_BEAMS, _OTHER_BEAMS = 4, 2
_LIKELY = 0.05  # on a figure with less chance than this, an alternative is mostly nonsense
_EVENING = 3  # how far the drafts' chances are evened out before they vote


class Drafter:
    """Serves the attempts at one batch of briefs, and encodes each opening once."""

    def __init__(self, model: WriterModel) -> None:
        self.model, self.known = model, Known()

    def __call__(self, briefs: Sequence[Brief], attempt: Attempt) -> list[list[Draft]]:
        needed = [None if attempt == "numberless" else _needed(brief) for brief in briefs]
        asked = [(b.article, span, bool(b.figures)) for b, span in zip(briefs, needed, strict=True)]
        orders = []
        for i, encoding in enumerate(self.model.read(asked, self.known)):
            if attempt == "numberless":
                orders.append((i, Order(encoding, None, _BEAMS, briefs[i].max_chars)))
            elif needed[i]:
                plan = self._on_editors_figure if briefs[i].figures else self._on_likely_figures
                orders += [(i, order) for order in plan(briefs[i], encoding, attempt)]
        drafts: list[list[Draft]] = [[] for _ in briefs]
        for (i, _), written in zip(orders, self.model.write([order for _, order in orders]), strict=True):
            weights = [math.exp(score / _EVENING) for _, score in written]
            drafts[i] += by_agreement([Draft(headline) for headline, _ in written], weights)
        return drafts

    def _on_editors_figure(self, brief: Brief, encoding: Encoding, attempt: Attempt) -> list[Order]:
        """The model can leave out a figure far from the article's point, unless it opens the headline."""
        read = [figure for figure in brief.figures if encoding.opening.tokens_of(figure.source.span)]
        beams = 2 * _BEAMS if attempt == "second" else _BEAMS + brief.alternatives // 2
        return [
            Order(encoding, figure, beams, brief.max_chars, opens)
            for figure, _ in self.model.rank(encoding, read)[:1]
            for opens in ((True,) if attempt == "second" else (False, True))
        ]

    def _on_likely_figures(self, brief: Brief, encoding: Encoding, attempt: Attempt) -> list[Order]:
        """The first attempt takes the likeliest. The second takes the next two, and opens with the first."""
        distinct: dict[Decimal, tuple[Figure, float]] = {}
        for figure, chance in self.model.rank(encoding, encoding.opening.figures(brief.article)):
            distinct.setdefault(figure.source.value, (figure, chance))  # $184,000 is no alternative to $184K
        figures, order = (
            [f for f, _ in distinct.values()],
            partial(Order, encoding, max_chars=brief.max_chars),
        )
        count = max(
            1, min(sum(p >= _LIKELY for _, p in distinct.values()), 1 + (brief.alternatives + 1) // 2)
        )
        if attempt == "second":
            later = [*figures[count : count + 2], *figures[:1]]
            return [order(figure, _OTHER_BEAMS, opens=figure is figures[0]) for figure in later]
        return [order(figure, _OTHER_BEAMS if i else _BEAMS) for i, figure in enumerate(figures[:count])]


def _needed(brief: Brief) -> Span | None:
    """The editor's number, or failing that the article's first."""
    sources = [figure.source for figure in brief.figures] or newsworthy(brief.article)
    return sources[0].span if sources else None
