"""Draft headlines with the built-in writer, the most promising first."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from numhg.derive.figures import Figure, is_of_the_story, newsworthy, worked_out
from numhg.quantities import Article
from numhg.writer.drafts import Attempt, Brief, Draft, by_agreement
from numhg.writer.model import Known, WriterModel
from numhg.writer.opening import Opening
from numhg.writer.order import Order
from numhg.writer.quoting import quoted

_BEAMS, _OTHER_BEAMS = 4, 2
_LIKELY = 0.02  # a figure with less chance than this is no news
_NUMBERLESS = 0.75  # the chance of a headline with no number at which that one comes first
# The log-odds that a draft needs from `check`: more on a side figure, and the less likely the model finds it.
# They were chosen on model-labelled drafts for validation articles.
_NEEDED, _ASIDE, _UNLIKELY = 2.1, 0.6, 0.27
_OUT_OF_REACH = 0.993  # `check` is never so sure
_EVENING = 3  # how far the drafts' chances are evened out before they vote


class Drafter:
    """Serves the attempts at one batch of briefs, and encodes each opening once."""

    def __init__(self, model: WriterModel) -> None:
        self.model, self.known = model, Known()

    def __call__(self, briefs: Sequence[Brief], attempt: Attempt) -> list[list[Draft]]:
        openings = [self._opening(brief, attempt) for brief in briefs]
        self.model.read(openings, self.known)
        if attempt == "quoted":
            return list(map(self._quoted, briefs, openings))
        plain = self.model.numberless(openings, self.known) if attempt == "first" else [0.0] * len(briefs)
        orders = []
        for i, (brief, opening) in enumerate(zip(briefs, openings, strict=True)):
            is_plain = attempt == "numberless" or (plain[i] >= _NUMBERLESS and not brief.figures)
            if is_plain:
                orders += [(i, order) for order in self._on_no_figure(brief, opening, attempt)]
            if brief.figures:
                orders += [(i, order) for order in self._on_editors_figure(brief, opening, attempt)]
            elif attempt != "numberless" and newsworthy(brief.article):
                orders += [(i, order) for order in self._on_likely_figures(brief, opening, attempt)]
        drafts: list[list[Draft]] = [[] for _ in briefs]
        all_written = self.model.write([order for _, order in orders], self.known)
        for (i, order), written in zip(orders, all_written, strict=True):
            chosen, aside = not order.figure and attempt == "first", attempt == "others"
            made = [Draft(headline, plain=chosen, bar=_bar(score, aside)) for headline, score in written]
            weights = [math.exp(score / _EVENING) for _, score in written]
            drafts[i] += [draft for draft in by_agreement(made, weights) if draft.bar < _OUT_OF_REACH]
        if attempt == "numberless":
            for made, brief in zip(drafts, briefs, strict=True):
                made += map(Draft, quoted(brief.article, None))
        return drafts

    def _opening(self, brief: Brief, attempt: Attempt) -> Opening:
        """It holds the editor's number, or failing that the article's first."""
        cutter, article = self.model.cutter, brief.article
        if brief.figures:
            return cutter.focused(article, brief.figures[0])
        numbers = [] if attempt == "numberless" else newsworthy(article)
        return cutter(article, numbers[0].span if numbers else None)

    def _quoted(self, brief: Brief, opening: Opening) -> list[Draft]:
        main = brief.figures[:1] or [figure for figure, _ in self._likely(brief.article, opening)[:1]]
        return [Draft(text) for figure in main for text in quoted(brief.article, figure)]

    def _likely(self, article: Article, opening: Opening) -> list[tuple[Figure, float]]:
        """The likeliest figures first, each in one form: $184,000 is no alternative to $184K."""
        distinct = dict[Decimal, tuple[Figure, float]]()
        for figure, chance in self.model.rank(article, opening, opening.figures(article), self.known):
            if is_of_the_story(figure.source, article) and figure.is_close:
                distinct.setdefault(figure.source.value, (figure, chance))
        return list(distinct.values())

    def _on_no_figure(self, brief: Brief, opening: Opening, attempt: Attempt) -> list[Order]:
        """As the last resort it also reads the first sentence alone, which gives a more literal headline."""
        openings = [opening, *[self.model.cutter.lead(brief.article)] * (attempt == "numberless")]
        return [Order(brief.article, read, None, 2 * _BEAMS, brief.max_chars) for read in openings]

    def _on_editors_figure(self, brief: Brief, opening: Opening, attempt: Attempt) -> list[Order]:
        """The second attempt also opens with the figure, and reads it in the article's opening."""
        if attempt == "others":
            return []
        read = [figure for figure in brief.figures if opening.tokens_of(figure.source.span)]
        ranked = self.model.rank(brief.article, opening, read, self.known)
        figure = ranked[0][0] if ranked else brief.figures[0]
        order = partial(Order, brief.article, figure=figure, max_chars=brief.max_chars)
        if attempt == "first":
            return [order(opening, beams=_BEAMS + brief.alternatives // 2)]
        whole = self.model.cutter(brief.article, figure.source.span)
        return [
            order(opening, beams=_BEAMS, opens=True),
            order(opening, beams=3 * _BEAMS),
            order(whole, beams=_OTHER_BEAMS),
        ]

    def _on_likely_figures(self, brief: Brief, opening: Opening, attempt: Attempt) -> list[Order]:
        """The likeliest figure tells the main story, and then, like the others, its own."""
        if not (likely := self._likely(article := brief.article, opening)):
            return []
        main = likely[0][0]
        order = partial(Order, article, max_chars=brief.max_chars, alone=attempt != "others")
        focused = partial(self.model.cutter.focused, article)
        if attempt == "first":
            return [order(opening, main, _BEAMS)]
        if attempt == "second":
            return [order(focused(main), main, 2 * _BEAMS), order(opening, main, _OTHER_BEAMS, opens=True)]
        others = [figure for figure, chance in likely if chance >= _LIKELY and figure != main]
        others = [*worked_out(article, main.source)[:1], *others][: max(2, brief.alternatives)]
        return [order(focused(figure), figure, _OTHER_BEAMS) for figure in others]


def _bar(score: float, aside: bool) -> float:
    return 1 / (1 + math.exp(_UNLIKELY * score - _NEEDED - _ASIDE * aside))
