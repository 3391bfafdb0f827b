"""The writer's first step: how likely an editor is to build the headline on each figure."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, get_args

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from numhg.derive.figures import Figure
from numhg.derive.tree import calls
from numhg.nn import IMPOSSIBLE
from numhg.quantities import Article
from numhg.quantities.records import Form, Kind
from numhg.writer.opening import Opening

_WIDTH = 128
_ENDINGS = ("K", "M", "B", "T", "%", "s")
_UNITS = ("year", "month", "week", "day", "hour", "minute")
_VALUES = 35 + sum(map(len, (get_args(Kind), get_args(Form), _ENDINGS, _UNITS)))


@dataclass(frozen=True, slots=True)
class Choice:
    """For each figure, facts about it, and the encoder's states at its first, last and following token."""

    values: Tensor
    states: Tensor

    @classmethod
    def of(cls, figures: Sequence[Figure], article: Article, opening: Opening, states: Tensor) -> Self:
        tokens = [opening.tokens_of(figure.source.span) for figure in figures]
        places = torch.tensor([(t.start, t.stop - 1, t.stop) for t in tokens])
        return cls(torch.tensor(_values(figures, article, tokens)), states.cpu()[places].half())


def _values(figures: Sequence[Figure], article: Article, tokens: Sequence[range]) -> list[list[float]]:
    sources = list(dict.fromkeys(f.source for f in figures))
    stated = [q for q in sources if q.form != "implied"]
    repeats = Counter((q.value, q.kind) for q in article.quantities)
    sentences = Counter(article.sentence_at(q.span.start) for q in stated)
    rows = []
    for figure, place in zip(figures, tokens, strict=True):
        q, answer = figure.source, figure.answer
        operators = {call.operator for call in calls(figure.derivation.calculation)}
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


class Chooser(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.read = nn.Sequential(
            nn.LayerNorm(3 * width, elementwise_affine=False),
            nn.Dropout(0.4),
            nn.Linear(3 * width, _WIDTH // 2),
        )
        self.know = nn.Sequential(nn.Linear(_VALUES, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH // 2))
        self.compare = nn.TransformerEncoderLayer(
            _WIDTH, 4, _WIDTH, 0.1, "gelu", batch_first=True, norm_first=True
        )
        self.score = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 1))

    def forward(self, choices: Sequence[Choice]) -> Tensor:
        """Log-probabilities, one row a choice, padded with about IMPOSSIBLE."""
        counts = torch.tensor([len(choice.values) for choice in choices])
        read = self.read(torch.cat([choice.states for choice in choices]).flatten(1).float())
        known = self.know(torch.cat([choice.values for choice in choices]))
        figures = pad_sequence(list(torch.split(torch.cat([read, known], 1), counts.tolist())), True)
        padding = torch.arange(figures.shape[1]) >= counts[:, None]
        scores: Tensor = self.score(self.compare(figures, src_key_padding_mask=padding))[..., 0]
        return scores.masked_fill(padding, IMPOSSIBLE).log_softmax(1)
