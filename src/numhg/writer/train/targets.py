"""What the writer's decoder learns to write, from headlines that come with no teacher's calculation."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from numhg.derive.figures import Figure, as_claimed
from numhg.derive.trace import trace
from numhg.derive.tree import is_arithmetic
from numhg.errors import InputError
from numhg.io.tables import Row
from numhg.quantities import Article, read_article
from numhg.quantities.claims import read_claims
from numhg.quantities.lexicon import flat, stems
from numhg.training.headlines import RealHeadlines, read_headlines, read_written
from numhg.verdicts.names import as_name, is_idiom
from numhg.verdicts.strangers import WORD, Names
from numhg.writer.opening import Opening, OpeningCutter
from numhg.writer.prefix import BREVITIES, in_articles_case, prefix
from numhg.writer.train.recipe import WriterData

_LONGEST = 76  # characters
_COVERED = 0.5  # a headline with less of its words in what the model reads would teach it to invent
_MAIN_KINDS = ("main", "short")  # of written headlines, those that tell the main story


@dataclass(frozen=True, slots=True)
class Target:
    """Token ids to write. The first `given` are not learned: they name a figure that no editor chose."""

    opening: Opening
    ids: list[int]
    given: int
    is_read: bool  # whether the opening has the headline's names, and enough of its words
    rejected: tuple[int, ...] = ()  # a wrong headline on the same figure, after the same prefix

    @classmethod
    def of(
        cls,
        article: Article,
        opening: Opening,
        figure: Figure | None,
        headline: str,
        cutter: OpeningCutter,
        rng: random.Random,
        *,
        chosen: bool,
        wrong: str = "",
    ) -> Self:
        brevity = next((word for word, most in BREVITIES.items() if len(headline) <= most), "")
        cue = cutter.ids(prefix(figure, article, brevity * (rng.random() < 0.7)))
        ids, other = (
            cutter.ids(in_articles_case(text, article, lambda word: len(cutter.ids(word))))
            for text in (headline, wrong if figure and figure.answer in wrong else "")
        )
        text, names = cutter.tokenizer.decode(ids), Names(opening.text)
        is_read = len(stems(text) & stems(opening.text)) >= _COVERED * len(stems(text)) and all(
            word.islower() or word in names for word in WORD.findall(text)
        )
        return cls(opening, cue + ids, 0 if chosen else len(cue), is_read, (*cue, *other) if other else ())


def more_targets(
    data: WriterData, folder: Path, beside: Path, cutter: OpeningCutter, seed: int
) -> list[Target]:
    """From the recipe's real headlines and its pairs."""
    rng = random.Random(seed)
    real = [read_headlines(folder / source.file) for source in data.real]
    targets = [
        target
        for pair in read_written(data, folder, beside, (row for rows in real for row in rows))
        if (target := _target(pair.article, pair.right, pair.kind, cutter, rng, pair.wrong))
    ]
    for source, rows in zip(data.real, real, strict=True):
        targets += _real(source, rows, cutter, rng)
    return targets


def _real(
    source: RealHeadlines, rows: list[Row], cutter: OpeningCutter, rng: random.Random
) -> Iterator[Target]:
    left = {True: source.numbered, False: source.numberless}
    for row in rng.sample(rows, len(rows)):
        if left[numbered := any(map(str.isdigit, headline := row.text("headline")))]:
            with suppress(InputError):
                article = read_article(row.text("news"), row.published())
                if target := _target(article, headline, "main", cutter, rng):
                    left[numbered] -= 1
                    yield target


def _target(
    article: Article, headline: str, kind: str, cutter: OpeningCutter, rng: random.Random, wrong: str = ""
) -> Target | None:
    """None for a headline unlike those that the writer is to write, or whose number has no derivation."""
    headline = flat(headline)
    if len(headline) > _LONGEST or headline.isupper() or headline[-1:] in ".?" or "|" in headline:
        return None
    claims = [c for c in read_claims(headline) if c.quantity.value == 1 or not is_idiom(c)]
    if len(claims) > 2 or any(claim.quantity.spelled for claim in claims):
        return None
    figure, openings = None, [cutter(article)]
    if claims:
        claim = min(claims, key=lambda c: (bool(as_name(c, headline, article)), c.quantity.kind == "year"))
        if not (found := trace(claim.answer, article, claim.blank, newsroom=True)) or not found.sources:
            return None
        figure = as_claimed(claim, found)
        if is_arithmetic(found.calculation) or not openings[0].tokens_of(figure.source.span):
            openings.clear()
        openings.insert(kind in _MAIN_KINDS, cutter.focused(article, figure))
    targets = (
        Target.of(article, opening, figure, headline, cutter, rng, chosen=kind == "main", wrong=wrong)
        for opening in openings
    )
    return next((target for target in targets if target.is_read), None)
