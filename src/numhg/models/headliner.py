"""The built-in writer. It reads an article's lead once, ranks its figures, and writes on those it is told."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Self

import torch
from pydantic import BaseModel
from torch import Tensor

from numhg.batch import chunks
from numhg.derive.figures import Figure
from numhg.models import search
from numhg.models.chooser import Choice, Chooser
from numhg.models.lead import Lead, LeadCutter
from numhg.models.linear import merging, part
from numhg.models.store import WRITER, base_folder
from numhg.models.t5 import Memory, TextDecoder, TextEncoder
from numhg.prompts.cues import SHORT_CHARS, cue, in_title_case
from numhg.quantities import Article, Span, read_quantities
from numhg.quantities.lexicon import flat

_ENCODED_AT_ONCE = 2
_BARE_SIGN = re.compile(r"[$£€]\D|(?<!\d)%")
_DOUBLE_NAME = re.compile(r"\b([A-Z]\w+) (?=\1\b)")  # Walla Walla
_UNPRINTABLE = re.compile(r"__|\[MASK\]|\(update|https?:", re.I)
_NUMERAL = re.compile(r"[0-9](?:[0-9,./:]*[0-9])?")


class Settings(BaseModel, frozen=True):
    """What writer.json holds."""

    format: Literal[1] = 1
    base: str
    revision: str
    max_tokens: int
    choosers: int


@dataclass(frozen=True, slots=True)
class Reading:
    article: Article
    lead: Lead
    states: Tensor
    memory: Memory


@dataclass(frozen=True, slots=True)
class Order:
    """A headline to write: with no `figure`, one that has no number. With `opens`, the figure comes first."""

    reading: Reading
    figure: Figure | None
    beams: int
    max_chars: int
    opens: bool = False


class Headliner:
    def __init__(
        self, cutter: LeadCutter, encoder: TextEncoder, decoder: TextDecoder, choosers: list[Chooser]
    ) -> None:
        self.cutter, self.encoder, self.decoder, self.choosers = cutter, encoder, decoder, choosers
        self.pieces = cutter.pieces()

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Load a writer onto a GPU if there is one. Its base model is downloaded on first use."""
        settings, weights = WRITER.read(folder, Settings)
        base, device = (
            base_folder(settings.base, settings.revision),
            "cuda" if torch.cuda.is_available() else "cpu",
        )
        encoder = TextEncoder(base, settings.max_tokens, merging(weights)).to(device)
        decoder = TextDecoder(base, merging(weights)).to(device)
        decoder.words = encoder.words
        choosers = [Chooser(encoder.width).eval() for _ in range(settings.choosers)]
        for i, chooser in enumerate(choosers):
            chooser.load_state_dict(part(weights, f"chooser.{i}."))
        return cls(LeadCutter(base, settings.max_tokens), encoder, decoder, choosers)

    @torch.inference_mode()
    def read(self, articles: Sequence[tuple[Article, Span | None, bool]]) -> list[Reading]:
        """Each article comes with a span that its lead must hold, or None, and whether to read that alone."""
        readings: list[Reading] = []
        for some in chunks(articles, _ENCODED_AT_ONCE):
            leads = [self.cutter(article, span, alone=alone) for article, span, alone in some]
            states = self.encoder([lead.ids for lead in leads])
            readings += map(
                Reading, (article for article, *_ in some), leads, states, self.decoder.remember(states)
            )
        return readings

    @torch.inference_mode()
    def rank(self, reading: Reading, figures: Sequence[Figure]) -> list[tuple[Figure, float]]:
        """Some figures of the lead, the likeliest first: one for each numeral, with that numeral's chance."""
        if not figures:
            return []
        choice = Choice.of(figures, reading.article, reading.lead, reading.states)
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
                order.reading.memory,
                self.cutter.ids(
                    cue(order.figure, order.reading.article, short=order.max_chars <= SHORT_CHARS + 4)
                ),
                order.beams,
                partial(_allows, order),
                self.cutter.ids(order.figure.text) if order.figure and order.opens else (),
            )
            for order in orders
        ]
        search.run(self.decoder, searches, self.pieces)
        return [
            [
                (in_title_case(self.cutter.respelled(flat(d.text), order.reading.article)), d.score)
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
