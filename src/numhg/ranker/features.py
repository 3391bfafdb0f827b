"""What the screen sees of a question: word overlap, shapes and operators.

A trained model depends on these features. A change to them needs a new model.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from numhg.derive import Call, execute
from numhg.derive.execute import in_nine_operators
from numhg.derive.tree import calls, is_arithmetic, operands
from numhg.quantities import Blank, Quantity
from numhg.quantities.claims import ordinal_ending
from numhg.ranker import wording
from numhg.ranker.question import Option, Question

# The first format's rankers were trained without the features of `wording`.
Format = Literal[1, 2]
MENTION_VALUES = {1: 44, 2: 44 + wording.MENTION_VALUES}
OPTION_VALUES = {1: 16, 2: 16 + wording.OPTION_VALUES}
_MENTION_LABELS = {1: 17, 2: 17 + wording.MENTION_LABELS}
# Training articles are short. Past these places, a number counts as no later than their last ones.
_LATE_SENTENCE, _LATE_WORD = 12, 300

_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*|[,.:;%$£€(?]")
_COMMON = frozenset(
    "a an the of in on at to for and or but by with from as is are was were be been it its s "
    "that this he she his her they their has have had will not who after , . : ; ( ? 0".split()
)
# Headlines and articles say these things in different words.
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "kill dead die died dies death fatal slain toll murder perish bodi",
            "injur hurt wound hospit",
            "arres bust nab detai held",
            "job worke emplo staff posit layof",
            "kid child teen stude",
            "cop polic offic",
        ),
    )
    for word in (w[:5] for w in group)
}


@dataclass(frozen=True, slots=True)
class Described:
    """Real values, and labels that the screen looks up in its vocabulary."""

    values: list[float]
    labels: list[str]

    def extend(self, values: list[float], labels: list[str]) -> None:
        self.values.extend(values)
        self.labels.extend(labels)


@dataclass(frozen=True, slots=True)
class Features:
    """`links` gives each option's first and last operand as an index of `mentions`, whose first is empty."""

    blank: list[str]
    mentions: list[Described]
    options: list[Described]
    links: list[tuple[int, int]]


def describe(question: Question, version: Format = 2) -> Features:
    sources = [o.derivation.sources if o.derivation else () for o in question.options]
    index = {q: i for i, q in enumerate(dict.fromkeys(q for s in sources if s for q in (s[0], s[-1])), 1)}
    words = _WordIndex(question)
    mentions, options = [*map(words.mention, index)], [*map(words.option, question.options)]
    if version > 1:
        joins = wording.Wording(question)
        for q, mention in zip(index, mentions, strict=True):
            mention.extend(*joins.mention(q))
        for option, described in zip(question.options, options, strict=True):
            described.extend(*joins.option(option, method=described.labels[0]))
    absent = Described(
        [0.0] * MENTION_VALUES[version], ["no mention"] + [""] * (_MENTION_LABELS[version] - 1)
    )
    return Features(
        words.blank_labels(),
        [absent, *mentions],
        options,
        [(index[s[0]], index[s[-1]] if len(s) > 1 else 0) if s else (0, 0) for s in sources],
    )


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    if word[0].isdigit():
        return "0"
    word = word.lower()
    if word not in _COMMON and len(word) > 3:
        word = re.sub(r"(?<=...)(?:ing|ed|s)$", "", word)[:5]
    return _SYNONYMS.get(word, word)


def _stems(text: str) -> list[str]:
    return [_stem(word) for word in _TOKEN.findall(text)]


def _content(words: list[str]) -> list[str]:
    return [word for word in words if word not in _COMMON]


def _shape(blank: Blank) -> str:
    sort = "$" if blank.currency else "%" if blank.percent else "th" if blank.ordinal else blank.unit
    named = not blank.currency and re.search(r"[A-Za-z]-?$", blank.before)
    glued = "'" if blank.short_year else "G" if named else ""
    plural = re.match(r"(?! ).?s", blank.after) and not blank.ordinal
    return f"{glued}{sort}/{blank.scale:.0E}{'s' if plural else ''}"


class _WordIndex:
    """The words of one article and headline, indexed once for all their options."""

    def __init__(self, question: Question) -> None:
        self.article, self.blank = article, blank = question.article, question.blank
        tokens = list(_TOKEN.finditer(article.text, article.body_start))
        self.starts = [token.start() for token in tokens]
        self.words = [_stem(token[0]) for token in tokens]
        after = (
            re.sub(r"^(?:[A-Za-z]{1,2}\b|(?:,000)+|[ -]\w{1,2}illion)", "", blank.after)
            if blank.scale > 1 or blank.ordinal
            else blank.after
        )
        self.left = [*_stems(blank.before.rstrip("$£€"))[::-1], "^", "^", "^"]
        self.right = [*_stems(after), "^", "^", "^"]
        self.shape = _shape(blank)
        headline = set(_content(self.left + self.right))
        frequency = Counter(word for word in self.words if word in headline)
        self.weights = [frequency[w] ** -0.5 if w in headline else 0.0 for w in self.words]
        self.found = len(frequency) / max(1, len(headline) - 1)
        places = zip(self.starts, self.words, strict=True)
        shared = {(article.sentence_at(start), word) for start, word in places if word in headline}
        self.in_sentence = Counter(sentence for sentence, _ in shared)
        self.best_sentence = max(self.in_sentence.values(), default=0)
        self.repeats = Counter(q.value for q in article.quantities)
        self.order: dict[int, tuple[int, int, int]] = {}
        self.largest: dict[tuple[str, str], float] = {}
        self.alike = Counter[tuple[str, str]]()
        seen = Counter[object]()
        for i, q in enumerate(article.quantities):
            sort = (q.kind, q.unit)
            self.order[q.span.start] = (i, self.alike[sort], seen[q.value])
            self.alike[sort] += 1
            seen[q.value] += 1
            self.largest[sort] = max(self.largest.get(sort, 0), float(q.value))
        self.ways = Counter(o.key for o in question.options)
        self.stated = Counter(
            o.key for o in question.options if o.derivation and not is_arithmetic(o.derivation.calculation)
        )
        self.others = {
            v for q in blank.others if q.form != "implied" for v in (float(q.value), float(q.unscaled))
        }

    def blank_labels(self) -> list[str]:
        blank, left, right = self.blank, self.left, self.right
        return [
            f"shape {self.shape}",
            f"bound {blank.bound}",
            f"found {int(self.found * 5)}",
            f"<{left[0]}",
            f"<<{left[1]}",
            f">{right[0]}",
            f">>{right[1]}",
            f"<>{left[0]} {right[0]}",
            f">>>{right[0]} {right[1]}",
        ]

    def mention(self, q: Quantity) -> Described:
        blank, left, right = self.blank, self.left, self.right
        first, last = bisect_left(self.starts, q.span.start), bisect_left(self.starts, q.span.end)
        before = [w for w in self.words[max(0, first - 12) : first][::-1] if w not in "$£€"] + ["^"] * 3
        after = self.words[last : last + 12] + ["^"] * 3
        sentence = self.article.sentence_at(q.span.start) if q.span.text else -1
        place, place_alike, place_equal = (
            self.order.get(q.span.start, (9, 9, 9)) if sentence >= 0 else (9, 9, 9)
        )
        sort = (q.kind, q.unit)
        glued = re.search(r"[A-Za-z]+-?$", blank.before)
        lead = self.article.text[max(0, q.span.start - 12) : q.span.start].lower().rstrip("- ")
        values = [
            sentence < 0,
            sentence == 0,
            sentence == 1,
            math.log1p(min(max(sentence, 0), _LATE_SENTENCE)) / 2,
            math.log1p(min(first, _LATE_WORD)) / 5,
            1 / (1 + place),
            1 / (1 + place_alike),
            place_equal == 0,
            math.log1p(self.repeats[q.value]),
            1 / (1 + self.alike[sort]),
            float(q.value) == self.largest.get(sort),
            min(math.log1p(abs(float(q.value))), 30) / 10,
            *(min(sum(self.weights[max(0, first - n) : first]), 4) / 2 for n in (2, 5, 12)),
            *(min(sum(self.weights[last : last + n]), 4) / 2 for n in (1, 3, 6, 12)),
            min(self.in_sentence[sentence], 6) / 4,
            self.in_sentence[sentence] / max(1, self.best_sentence),
            before[0] == left[0],
            before[:2] == left[:2],
            after[0] == right[0],
            after[:2] == right[:2],
            *(
                _nearness(word, side)
                for word in (_content(left)[0], *_content(right)[:2])
                for side in (before, after)
            ),
            _nearness(_content(left)[1], before + after),
            bool(blank.currency) and q.currency == blank.currency,
            bool(blank.currency) != bool(q.currency),
            blank.percent and q.kind == "percent",
            blank.percent != (q.kind == "percent"),
            bool(blank.unit) and q.unit == blank.unit,
            bool(q.unit) and q.unit != blank.unit,
            q.scale == blank.scale,
            bool(blank.bound) and q.bound == blank.bound,
            bool(blank.ordinal) == (q.form == "ordinal"),
            glued is not None and lead.endswith(glued[0].lower().rstrip("-")),
            float(q.value) in self.others,
            q.in_range,
        ]
        kind = f"{q.kind} {q.form} {q.spelled}"
        labels = [
            kind,
            f"{kind} {self.shape}",
            f"{q.kind} {q.unit} for {blank.unit}",
            f"{q.kind} {q.form} <{left[0]}",
            f"{q.kind} {q.form} >{right[0]}",
            f"bound {q.bound} for {blank.bound}",
            f"period {q.period} for {blank.period}",
            f"word {q.span.text.lower() if q.spelled else ''}",
            f"({before[0]}",
            f"(({before[1]}",
            f"){after[0]}",
            f")){after[1]}",
            f"(){before[0]} {after[0]} <>{left[0] == ','} {right[0] == ','}",
            f"){after[0]} >{right[0]}",
            f"){after[0]} <{left[0]}",
            f"({before[0]} <{left[0]}",
            f"({before[0]} >{right[0]}",
        ]
        return Described([float(v) for v in values], labels)

    def option(self, option: Option) -> Described:
        blank, derivation = self.blank, option.derivation
        number = float(option.key) if re.fullmatch(r"-?\d+(?:\.\d+)?", option.key) else 0.0
        sources = derivation.sources if derivation else ()
        gap = abs(sources[0].span.start - sources[-1].span.start) if sources else 0
        method = (
            _method(in_nine_operators(derivation.calculation))
            if derivation
            else "guess"
            if option.answer
            else "nothing"
        )
        drift = _drift(derivation.calculation) if derivation else 0.0
        # 7.25 has the shape 9.99 and 1,200 the shape 9900.
        digits = re.sub(r"[1-9]|0(?=.*[1-9])", "9", option.key)[:9]
        values = [
            min(math.log1p(abs(number)), 20) / 5,
            number < 0,
            math.log(self.ways[option.key]),
            math.log1p(self.stated[option.key]),
            number in self.others or number * float(blank.scale) in self.others,
            bool(blank.ordinal) and ordinal_ending(option.key) == blank.ordinal,
            bool(blank.ordinal) and ordinal_ending(option.key) != blank.ordinal,
            min(abs(drift), 0.5) * 5,
            min(abs(drift), 0.05) * 20,
            drift > 0,
            drift < 0,
            math.log1p(gap) / 5,
            len(sources) > 1 and len({self.article.sentence_at(q.span.start) for q in sources}) == 1,
            min(len(sources), 5) / 3,
            self.found,
            math.log1p(len(self.article.quantities)) / 3,
        ]
        small = option.key if len(option.key) < 3 or "/" in option.key else digits
        labels = [
            f"={method}",
            f"={method} {self.shape}",
            f"={method} {digits}",
            f"={method} >{self.right[0]}",
            f"={method} <{self.left[0]}",
            f"#{digits} {self.shape}",
            f"#{digits} >{self.right[0]}",
            f"#{digits} <{self.left[0]}",
            f"#{digits} drift {(drift > 0) - (drift < 0)} {blank.scale > 1}",
            f"drift {(drift > 0) - (drift < 0)} {blank.bound} {sources[0].bound if sources else ''}",
            f"##{small}",
            f"##{small} <{self.left[0]}",
            f"##{small} >{self.right[0]}",
        ]
        return Described([float(v) for v in values], labels)


def _nearness(word: str, words: list[str]) -> float:
    return 1 / (1 + words.index(word)) ** 0.5 if word != "^" and word in words else 0.0


def _method(call: Call) -> str:
    """The operators and constants of a calculation. A number in words counts as one in digits."""
    steps = [
        c.operator + (c.setting if c.operator != "Paraphrase" else "")
        for c in calls(call)
        if c.operator not in ("Copy", "Trans", "Span")
    ]
    constants = [o.text for o in operands(call) if not o.source]
    years = ["year" for o in operands(call) if o.source and o.source.kind == "year" and steps]
    names = ["names"] * (isinstance(call.args[0], Call) and call.args[0].operator == "Span")
    return " ".join(steps + constants + years + names)


def _drift(call: Call) -> float:
    """How far a final rounding moves the value, as a share of it."""
    if call.operator not in ("Round", "SRound") or not (exact := execute(call.args[0])):
        return 0.0
    return float((execute(call) - exact) / abs(exact))
