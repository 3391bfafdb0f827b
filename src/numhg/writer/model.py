"""The writer's network: it reads an article's opening, ranks its figures, and writes on those it is told."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from numhg.derive.figures import Figure
from numhg.nn import Array, Network
from numhg.nn.chances import softmax
from numhg.quantities import Article
from numhg.quantities.lexicon import flat
from numhg.writer import search
from numhg.writer.choice import Choice
from numhg.writer.opening import Opening, OpeningCutter
from numhg.writer.order import Order
from numhg.writer.prefix import BREVITIES, NO_FIGURE, in_title_case, prefix

_SPARE_CHARS = 4  # a limit this far above a brevity's still asks for it

Known = dict[tuple[int, ...], tuple[Array, search.Memory]]  # by an opening's tokens


class WriterModel:
    def __init__(
        self, cutter: OpeningCutter, encoder: Network, decoder: Network, choosers: list[Network]
    ) -> None:
        self.cutter, self.encoder, self.decoder, self.choosers = cutter, encoder, decoder, choosers
        self.pieces = cutter.pieces()

    def read(self, openings: Iterable[Opening], known: Known) -> None:
        """Encode those that are not `known` yet."""
        for ids in (opening.ids for opening in openings if opening.ids not in known):
            states, *memory = self.encoder(np.array(ids))
            known[ids] = states, memory

    def numberless(self, openings: Sequence[Opening], known: Known) -> list[float]:
        """The chance that each opening's editor would put no number in its headline."""
        memories = [known[opening.ids][1] for opening in openings]
        return search.chances_of_first(self.decoder, memories, self.cutter.ids(NO_FIGURE)[0])

    def rank(
        self, article: Article, opening: Opening, figures: Sequence[Figure], known: Known
    ) -> list[tuple[Figure, float]]:
        """The likeliest figures first: one for each numeral, with its chance."""
        if not figures:
            return []
        choice = Choice.of(figures, article, opening, known[opening.ids][0])
        chances = softmax(np.mean([chooser(choice.values, choice.states)[0] for chooser in self.choosers], 0))
        alike = defaultdict(list)
        for i in np.argsort(-chances, kind="stable").tolist():
            alike[figures[i].answer].append(i)
        ranked = [(figures[group[0]], float(chances[group].sum())) for group in alike.values()]
        return sorted(ranked, key=lambda pair: -pair[1])

    def write(self, orders: Sequence[Order], known: Known) -> list[list[tuple[str, float]]]:
        """For each order, drafts with their log-probabilities."""
        self.read((order.opening for order in orders), known)
        searches = [
            search.Search(
                known[order.opening.ids][1],
                self.cutter.ids(prefix(order.figure, order.article, self._brevity(order.max_chars))),
                order.beams,
                order.allows,
                self.cutter.ids(order.figure.text) if order.figure and order.opens else (),
            )
            for order in orders
        ]
        search.run(self.decoder, searches, self.pieces)
        respell = cache(self.cutter.respeller)
        return [
            [(in_title_case(respell(order.article.text)(flat(d.text))), d.score) for d in done.finished]
            for order, done in zip(orders, searches, strict=True)
        ]

    def _brevity(self, max_chars: int) -> str:
        learned = list(BREVITIES)[0 if self.cutter.background else -1 :]  # format 1 knows only the last
        return next((word for word in learned if max_chars <= BREVITIES[word] + _SPARE_CHARS), "")
