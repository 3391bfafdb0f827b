"""Rewrite labelled rows into kinds that the training files lack.

NumHG is one publisher's style, with short articles, one numeral a headline, always an answer,
and little arithmetic.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from numhg.dataset.example import Example
from numhg.derive import enumerate_derivations, same_answer
from numhg.derive.units import UNIT_SIZES
from numhg.quantities import Quantity
from numhg.quantities.lexicon import DIGITS, FALLS, RISES
from numhg.ranker.train.vocabulary import KINDS_OF_PEOPLE, OTHER_THINGS, PLACES

_COUNTED = re.compile(r"%? ((?!(?:and|the|for|was|were|from|with|that|million|billion)\b)[a-z]{3,})\b")
_GROUP = re.compile(r" (people|children|men|women|(?!was|has|times|others)[a-z]{3,}[^\Ws]s)\b(?!')")
_MOVED = re.compile(rf"\b(?:(?P<up>{RISES})|{FALLS})(?P<by> by)? $", re.I)
_PERCENT = re.compile(r"(?:%| per ?cent)(?P<of> of (?:the |all )?)?(?P<to>,? (?:to|from) )?")
_SMALLER = {
    "day": ("hour", "hours"),
    "hour": ("minute", "minutes"),
    "week": ("day", "days"),
    "mile": ("kilometre", "kilometers"),
    "foot": ("inch", "inches"),
}


def in_other_style(example: Example, rng: random.Random) -> Example:
    """Sentence case, perhaps in pounds or euros with m and bn, perhaps with no dateline."""
    article, _ = example.read()
    news, headline = example.news, example.masked_headline
    if rng.random() < 0.7 and not re.search("Subtract|Add", example.calculation):
        news = news[article.body_start :].lstrip()
    names = set(re.findall(r"(?<=[a-z,] )[A-Z]\w+", news))
    headline = re.sub(r"(?<=[ -])[A-Z][a-z]+", lambda m: m[0] if m[0] in names else m[0].lower(), headline)
    if rng.random() < 0.5:
        sign = rng.choice("£€")
        news = re.sub(r"(\$[\d.]+) (m|b)illion", lambda m: m[1] + {"m": "m", "b": "bn"}[m[2]], news)
        headline = headline.replace("$____M", "$____m").replace("$____B", "$____bn")
        news, headline = news.replace("$", sign), headline.replace("$", sign)
    if rng.random() < 0.5 and example.answer.isdigit():
        headline = headline.replace("____K", "____,000")
    return replace(example, news=news, masked_headline=headline)


def with_second_number(example: Example, rng: random.Random) -> Example | None:
    """The headline with another of the article's numbers in it, which is then not the answer."""
    article, blank = example.read()
    used = {
        q
        for d in enumerate_derivations(article, blank)
        if same_answer(d.answer, example.answer) and len(d.sources) == 1
        for q in d.sources
    }
    phrases = []
    for q in article.quantities[:8]:
        if q.form != "cardinal" or q.scale > 1 or any(q.value == other.value for other in used):
            continue
        if q.kind == "year":
            phrases.append(f"in {q.value}")
        elif q.kind in ("count", "percent") and (noun := _COUNTED.match(article.text, q.span.end)):
            phrases.append(f"{q.value:,f}{'%' * (q.kind == 'percent')} {noun[1].title()}")
    if blank.others or not phrases:
        return None
    phrase = rng.choice(phrases[:3])
    forms = ["{h} {p}"] if phrase.startswith("in ") else ["{h}, {p}", "{p}, {h}", "{h} After {p}", "{p}: {h}"]
    return replace(example, masked_headline=rng.choice(forms).format(h=example.masked_headline, p=phrase))


def without_answer(example: Example, other: Example, rng: random.Random) -> Example:
    """The headline over an unrelated article, or over its own less the sentences that answer it."""
    if rng.random() < 0.4:
        return replace(example, news=other.news, answer="", calculation="")
    article, blank = example.read()
    telling = {
        article.sentence_at(span.start)
        for d in enumerate_derivations(article, blank)
        if same_answer(d.answer, example.answer) and len(d.sources) == 1
        for span in d.evidence
    }
    kept = [s.text for i, s in enumerate(article.sentences) if i not in telling]
    news = " ".join([example.news[: article.body_start], *kept]) if telling and kept else other.news
    return replace(example, news=news, answer="", calculation="")


def buried(example: Example, others: Sequence[Example]) -> Example:
    """The article after a long stretch of other articles' sentences that have no numbers."""
    filler = [
        sentence.text
        for other in map(Example.article, others)
        for i, sentence in enumerate(other.sentences)
        if i not in {other.sentence_at(q.span.start) for q in other.quantities}
    ]
    start = example.article().body_start
    return replace(example, news=" ".join([example.news[:start], *filler, example.news[start:]]).strip())


def _only_mention(example: Example) -> Quantity | None:
    """The article's one mention of the answer, if that is a plain count or a whole percentage."""
    article, blank = example.read()
    if not example.answer.isdigit() or blank.scale > 1 or blank.ordinal or blank.currency:
        return None
    mentions = [q for q in article.quantities if q.value == int(example.answer)]
    if len(mentions) != 1 or (q := mentions[0]).value < 3 or q.in_range or q.scale > 1:
        return None
    plain = (q.kind, q.form) == ("percent" if blank.percent else "count", "cardinal")
    return q if plain and not example.news[: q.span.start].endswith("-") else None


def with_decoy(example: Example, rng: random.Random) -> Example | None:
    """The article with a sum that is not the answer: of unlike things, or where a part is asked for."""
    q = _only_mention(example)
    if not q or q.measure or not (noun := _GROUP.match(example.news, q.span.end)):
        return None
    before, after, extra = example.news[: q.span.end], example.news[noun.end() :], rng.randint(2, 9)
    first, _, second = rng.choice(KINDS_OF_PEOPLE)
    headline, asks_part = re.subn(
        r"____ (?:People |(?=Dead|Killed|Die|Hurt|Missing))",
        f"____ {first.title()} ",
        example.masked_headline,
    )
    if noun[1] == "people" and asks_part:
        news = f"{before} {first} and {written(extra, rng)} {second}{after}"
        return replace(example, news=news, masked_headline=headline)
    if noun[1] == "people" and extra < q.value and rng.random() < 0.5:
        return replace(example, news=f"{before} people, {written(extra, rng)} of them {second},{after}")
    other = f" and {written(extra, rng)} {rng.choice(OTHER_THINGS)}"
    return replace(example, news=before + noun[0] + other + after) if noun[1] not in OTHER_THINGS else None


def _with_worked_percent(
    example: Example, value: int, before: str, after: str, rng: random.Random
) -> Example | None:
    """ "Fell 20%" becomes "fell to 400 from 500", and "20% of" becomes "100 of the 500"."""
    sign, moved, whole = _PERCENT.match(after), _MOVED.search(before), rng.randint(12, 400) * 10
    part = round(whole * value / 100)
    if not sign or sign["to"] or value >= 100:
        return None
    if sign["of"]:
        news = f"{before}{part:,} of the {whole:,} {after[sign.end() :]}"
        return replace(example, news=news, calculation=f"Share({part}, {whole})")
    if not moved:
        return None
    now = whole + (part if moved["up"] else -part)
    phrase = rng.choice([f"to {now:,} from {whole:,}", f"from {whole:,} to {now:,}"])
    news = before.removesuffix("by ") + phrase + after[sign.end() :]
    return replace(example, news=news, calculation=f"Change({whole}, {now})")


def with_arithmetic(example: Example, rng: random.Random) -> Example | None:
    """The article with its one mention of the answer turned into what the answer can be worked out from."""
    article, blank = example.read()
    if not (q := _only_mention(example)):
        return None
    value, before, after = int(q.value), example.news[: q.span.start], example.news[q.span.end :]
    if blank.percent:
        return _with_worked_percent(example, value, before, after, rng)
    if q.unit == "year" and article.published and not q.bound:
        then = article.published.year - value
        calculation = f"Subtract({article.published.year}, {then})"
        if after.startswith(" years ago"):
            news = f"{before}in {then}{after.removeprefix(' years ago')}"
        elif before.endswith(" for ") and re.match(r" years\b", after):
            news = f"{before.removesuffix('for ')}since {then}{after.removeprefix(' years')}"
        else:
            return None
    elif q.unit == blank.unit and (small := _SMALLER.get(q.unit)) and (unit := re.match(r" [a-z]+", after)):
        size = UNIT_SIZES[q.unit, small[0]]
        amount = round(value * size)
        if amount > 1000 or q.bound or rng.random() < 0.5:
            return None
        news, calculation = f"{before}{amount} {small[1]}{after[unit.end() :]}", f"Divide({amount}, {size})"
    elif not q.unit and (noun := _GROUP.match(after)):
        part = rng.randint(1, value // 2)
        terms = [written(n, rng) for n in (value - part, part)]
        if noun[1] == "people" and rng.random() < 0.7:
            first, one, many = rng.choice(KINDS_OF_PEOPLE)
            phrase = f"{terms[0]} {first} and {terms[1]} {one if part == 1 else many}"
        else:
            here, there = rng.choice(PLACES)
            more = rng.choice(["", " more", " others" if part > 1 else " other"])
            phrase = f"{terms[0]} {noun[1]} {here} and {terms[1]}{more} {there}"
        phrase = phrase.capitalize() if q.span.text.istitle() else phrase
        news, calculation = before + phrase + after[noun.end() :], f"Add({value - part}, {part})"
    else:
        return None
    return replace(example, news=news, calculation=calculation)


def written(number: int, rng: random.Random) -> str:
    words = [word for word, value in DIGITS.items() if value == number]
    return words[0] if words and rng.random() < 0.9 else f"{number:,}"
