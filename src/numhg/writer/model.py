"""The writer's network: it reads an article's opening, ranks its figures, and writes on those it is told."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import torch
from torch import Tensor

from numhg.derive.figures import Figure
from numhg.iteration import chunks
from numhg.quantities import Article, Span, read_quantities
from numhg.quantities.lexicon import flat
from numhg.writer import search
from numhg.writer.chooser import Choice, Chooser
from numhg.writer.opening import Opening, OpeningCutter
from numhg.writer.prefix import SHORT_CHARS, in_title_case, prefix
from numhg.writer.t5 import Memory, TextDecoder, TextEncoder

_ENCODED_AT_ONCE = 2
_BARE_SIGN = re.compile(r"[$£€]\D|(?<!\d)%")
_DOUBLE_NAME = re.compile(r"\b([A-Z]\w+) (?=\1\b)")  # Walla Walla
_UNPRINTABLE = re.compile(r"__|\[MASK\]|\(update|https?:", re.I)
_NUMERAL = re.compile(r"[0-9](?:[0-9,./:]*[0-9])?")

Known = dict[tuple[int, ...], tuple[Tensor, Memory]]  # by an opening's tokens


@dataclass(frozen=True, slots=True)
class Encoding:
    article: Article
    opening: Opening
    states: Tensor
    memory: Memory


@dataclass(frozen=True, slots=True)
class Order:
    """A headline to write: with no `figure`, one that has no number. With `opens`, the figure comes first."""

    encoding: Encoding
    figure: Figure | None
    beams: int
    max_chars: int
    opens: bool = False


class WriterModel:
    def __init__(
        self, cutter: OpeningCutter, encoder: TextEncoder, decoder: TextDecoder, choosers: list[Chooser]
    ) -> None:
        self.cutter, self.encoder, self.decoder, self.choosers = cutter, encoder, decoder, choosers
        self.pieces = cutter.pieces()

    @torch.inference_mode()
    def read(self, articles: Sequence[tuple[Article, Span | None, bool]], known: Known) -> list[Encoding]:
        """Each article comes with any span that its opening must hold, and whether to read that alone."""
        openings = [self.cutter(article, span, alone=alone) for article, span, alone in articles]
        for some in chunks(dict.fromkeys(o.ids for o in openings if o.ids not in known), _ENCODED_AT_ONCE):
            states = self.encoder(some)
            known |= zip(some, zip(states, self.decoder.remember(states), strict=True), strict=True)
        return [Encoding(a, o, *known[o.ids]) for (a, *_), o in zip(articles, openings, strict=True)]

    @torch.inference_mode()
    def rank(self, encoding: Encoding, figures: Sequence[Figure]) -> list[tuple[Figure, float]]:
        """The likeliest figures first: one for each numeral, with its chance."""
        if not figures:
            return []
        choice = Choice.of(figures, encoding.article, encoding.opening, encoding.states)
        chances = torch.cat([chooser([choice]) for chooser in self.choosers]).mean(0).softmax(0)
        alike = defaultdict(list)
        for i in chances.argsort(descending=True, stable=True).tolist():
            alike[figures[i].answer].append(i)
        ranked = [(figures[group[0]], float(chances[group].sum())) for group in alike.values()]
        return sorted(ranked, key=lambda pair: -pair[1])

    @torch.inference_mode()
    def write(self, orders: Sequence[Order]) -> list[list[tuple[str, float]]]:
        """For each order, drafts with their log-probabilities. Each has just its figure's numeral."""
        searches = [
            search.Search(
                order.encoding.memory,
                self.cutter.ids(
                    prefix(order.figure, order.encoding.article, short=order.max_chars <= SHORT_CHARS + 4)
                ),
                order.beams,
                partial(_allows, order),
                self.cutter.ids(order.figure.text) if order.figure and order.opens else (),
            )
            for order in orders
        ]
        search.run(self.decoder, searches, self.pieces)
        respell = cache(self.cutter.respeller)
        return [
            [
                (in_title_case(respell(order.encoding.article.text)(flat(d.text))), d.score)
                for d in done.finished
            ]
            for order, done in zip(orders, searches, strict=True)
        ]


def _allows(order: Order, text: str, finished: bool) -> bool:
    """Whether a draft has, or can still come to have, just its order's figure, and says no word twice."""
    whole_words = text if finished else re.sub(r"\w+$", "", text)
    words = re.findall(r"[^\W\d_]{4,}", _DOUBLE_NAME.sub("", whole_words).lower())
    if (
        len(text) > order.max_chars
        or len(set(words)) < len(words)
        or _BARE_SIGN.search(text + " " * finished)
    ):
        return False
    if finished and (len(text.split()) < 2 or _UNPRINTABLE.search(text)):
        return False
    found = _NUMERAL.findall(text)
    if not order.figure:
        return not found and all(q.form == "implied" for q in read_quantities(whole_words))
    numeral = order.figure.answer.lstrip("-")
    if finished:
        return found == [numeral] and order.figure.is_in(text)
    return found in ([], [numeral]) or (len(found) == 1 and numeral.startswith(text[text.index(found[0]) :]))
