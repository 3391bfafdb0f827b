"""What the choosers are given of each figure."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, get_args

import numpy as np

from numhg.derive.figures import Figure
from numhg.derive.tree import operators_of
from numhg.nn import Array
from numhg.quantities import Article
from numhg.quantities.records import Form, Kind
from numhg.writer.opening import Opening

_ENDINGS = ("K", "M", "B", "T", "%", "s")
_UNITS = ("year", "month", "week", "day", "hour", "minute")
VALUES = 35 + sum(map(len, (get_args(Kind), get_args(Form), _ENDINGS, _UNITS)))


@dataclass(frozen=True, slots=True)
class Choice:
    """For each figure, facts about it, and the encoder's states at its first, last and following token."""

    values: Array
    states: Array

    @classmethod
    def of(cls, figures: Sequence[Figure], article: Article, opening: Opening, states: Array) -> Self:
        tokens = [opening.tokens_of(figure.source.span) for figure in figures]
        places = np.array([(t.start, t.stop - 1, t.stop) for t in tokens])
        return cls(np.array(_values(figures, article, tokens), np.float32), states[places].astype(np.float16))


def _values(figures: Sequence[Figure], article: Article, tokens: Sequence[range]) -> list[list[float]]:
    sources = list(dict.fromkeys(f.source for f in figures))
    stated = [q for q in sources if q.form != "implied"]
    repeats = Counter((q.value, q.kind) for q in article.quantities)
    sentences = Counter(article.sentence_at(q.span.start) for q in stated)
    rows = []
    for figure, place in zip(figures, tokens, strict=True):
        q, answer = figure.source, figure.answer
        operators = operators_of(figure.derivation.calculation)
        sentence = article.sentence_at(q.span.start)
        before, after = (
            article.text[article.sentences[sentence].start : q.span.start],
            article.text[q.span.end :][:2],
        )
        earlier = [other for other in stated if other.span.start < q.span.start]
        years_ago = article.published.year - int(q.value) if article.published and q.kind == "year" else None
        rivals = [other.value for other in stated if (other.kind, other.unit) == (q.kind, q.unit)]
        exact = f"{abs(q.value).normalize():f}".replace(".", "").strip("0")
        kept = len(answer.replace(",", "").replace(".", "").strip("0"))
        facts = [
            place.start / 100,
            1 / (1 + sentence),
            sentence == 0,
            sentence == 1,
            1 / (1 + len(earlier)),
            not any(other.kind == q.kind for other in earlier),
            any(other.value == q.value for other in earlier),
            math.log(repeats[q.value, q.kind]),
            math.log1p(len(stated)) / 2,
            math.log1p(sentences[sentence]),
            math.log10(1 + abs(float(q.value))) / 4,
            q.value == 1,
            q.value == 2,
            q.value >= max(rivals, default=0) and len(rivals) > 1,
            q.spelled,
            bool(q.bound),
            q.bound in ("nearly", "about"),
            q.in_range,
            q.counts_things,
            bool(q.unit),
            q.scale > 1,
            before.count('"') % 2,
            before.count("(") > before.count(")"),
            before.endswith(", ") and after[:1] == ",",
            years_ago == 0,
            years_ago is not None and years_ago < 0,
            years_ago is not None and years_ago > 20,
            "Round" in operators,
            "SRound" in operators,
            "Subtract" in operators,
            min(len(answer), 12) / 4,
            min(len(answer.partition(".")[2]), 4) / 2,
            min(kept, 6) / 3,
            min(len(exact), 6) / 3,
            kept == 1 and len(exact) > 1,
            *(q.kind == kind for kind in get_args(Kind)),
            *(q.form == form for form in get_args(Form)),
            *(figure.text.endswith(ending) for ending in _ENDINGS),
            *(q.unit == unit for unit in _UNITS),
        ]
        rows.append([float(fact) for fact in facts])
    return rows
