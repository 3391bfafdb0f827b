"""The writer's training rows: each headline, with the figure that the teacher's calculation gives."""

import random
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from numhg.derive import CalculationError, parse, resolve, same_answer
from numhg.derive.figures import Figure, as_claimed
from numhg.llm.demonstrations import Demonstration
from numhg.llm.replies import read_reply
from numhg.quantities import Article, read_article
from numhg.quantities.claims import read_claims
from numhg.writer.opening import Opening, OpeningCutter
from numhg.writer.train.targets import Target

_TIME = r"(?:Years|Months|Weeks|Days|Hours|Minutes)"
# Numbers without which a headline still reads well. NumHG has no headline that lacks one.
_SPARE = re.compile(
    rf", \d\d?,|(?<=Dead) at \d+$|(?<=Dies) at \d+$|\b\d+(?= {_TIME} (?:Later|After|Ago))"
    r"|(?<![Aa] )(?<![Aa]n )\b\d+-(?:Year-Old|Year|Day|Hour|Foot|Pound|Mile)"
    r"(?= (?!High|Low)[A-Z][a-z]+$| (?:Girl|Boy|Man|Woman))"
    rf"| (?:After|for) \d+ {_TIME}$|(?<![\w.,$])\d+(?= (?:[A-Z]\w+ )?[A-Z][a-z]+s [A-Z]\w+ed\b)"
    r"|[$£€][\d.,]+[KMB]?"
    r"(?= (?:Deal|Fine|Settlement|Lawsuit|Suit|Loan|Plan|Bill|Bailout|Reward|Bid|Gift|Scam|Heist)\b)"
    r"|(?<=[a-z]s) \d+(?:\.\d)?%$| in (?:19|20)\d\d$|[,;] (?:Killing|Injuring) \d+$"
    r"|(?<=[a-z]s) \d+(?= (?!Years|Months|Weeks|Days|Hours|Minutes|Points|Miles|Times|Pounds)[A-Z][a-z]+s\b)"
)


@dataclass(frozen=True, slots=True)
class Headlined:
    """`figures` are those of the opening. `figure` is the headline's, and None for one without a number."""

    article: Article
    opening: Opening
    figures: list[Figure]
    figure: Figure | None
    headline: str

    @classmethod
    def of(cls, row: Demonstration, cutter: OpeningCutter) -> Self | None:
        """None where the headline has several numerals, or the opening lacks what its number comes from."""
        article, encoding = read_article(row.prompt.article), read_reply(row.target)
        opening = cutter(article)
        figures = opening.figures(article)
        claims = [claim for claim in read_claims(encoding.stated) if not claim.quantity.spelled]
        if not claims:
            return (
                None
                if re.search(r"\d", encoding.stated)
                else cls(article, opening, figures, None, encoding.stated)
            )
        for calculation in encoding.calculations if len(claims) == 1 else ():
            with suppress(CalculationError):
                taught = resolve(parse(calculation, article.text), article, claims[0].blank)
                if not (taught.verified and same_answer(taught.answer, claims[0].answer)):
                    continue
                same = [f for f in figures if same_answer(f.answer, taught.answer)]
                figure = next((f for f in same if f.derivation.sources == taught.sources), None)
                figure = figure or as_claimed(claims[0], taught)
                if not opening.tokens_of(figure.source.span):
                    figure = next(iter(same), None)
                return cls(article, opening, figures, figure, encoding.stated) if figure else None
        return None

    def targets(self, cutter: OpeningCutter, numberless: float, rng: random.Random) -> list[Target]:
        """Its prefix and headline; and now and then a second one, with the number taken out."""
        target = partial(Target.of, self.article, self.opening, cutter=cutter, rng=rng)
        targets = [target(self.figure, self.headline, chosen=True)]
        bare = " ".join(_SPARE.sub("", self.headline).split())
        if self.figure and not re.search(r"\d", bare) and rng.random() < numberless:
            targets.append(target(None, bare, chosen=False))
        return targets
