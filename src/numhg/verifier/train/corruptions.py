"""Wrong headlines made from real ones, each differing in one fact.

The word lists here only make training rows. No verdict rests on them.
"""

import random
import re
from collections.abc import Callable, Iterator
from itertools import chain

from numhg.quantities import Article
from numhg.quantities.claims import read_claims
from numhg.quantities.lexicon import any_of
from numhg.verdicts.finding import Edit, edited
from numhg.verifier.inputs import shared_words


def _verbs(text: str) -> list[list[str]]:
    return [verb.split() for verb in text.split(",")]


_RISES = _verbs("""rise rises rose rising, jump jumps jumped jumping, climb climbs climbed climbing,
    soar soars soared soaring, surge surges surged surging, grow grows grew growing,
    gain gains gained gaining, increase increases increased increasing, spike spikes spiked spiking""")
_FALLS = _verbs("""fall falls fell falling, drop drops dropped dropping, slide slides slid sliding,
    plunge plunges plunged plunging, slump slumps slumped slumping, shrink shrinks shrank shrinking,
    decrease decreases decreased decreasing, decline declines declined declining, dip dips dipped dipping,
    tumble tumbles tumbled tumbling, sink sinks sank sinking, slip slips slipped slipping""")
_RAISES = _verbs("raise raises raised raising, hike hikes hiked hiking, boost boosts boosted boosting")
_CUTS = _verbs("""cut cuts cut cutting, lower lowers lowered lowering, slash slashes slashed slashing,
    reduce reduces reduced reducing""")
_OPPOSITES = {
    one: other
    for pair in _verbs("""highest lowest, high low, higher lower, profit loss, surplus deficit, wins loses,
        won lost, best worst, adds sheds, hires fires, buys sells, approves rejects, approve disapprove,
        support oppose, leads trails, imports exports, ahead behind, strongest weakest, fastest slowest,
        oldest youngest, widens narrows""")
    for one, other in (pair, pair[::-1])
}
_MOVES, _CHANGES = (any_of(chain(*verbs)) for verbs in (_RISES + _FALLS, _RISES + _FALLS + _RAISES + _CUTS))
_PERIODS = ("day", "week", "month", "year")
_VAGUE = ("dozens", "hundreds", "thousands", "millions", "billions")
_UNITS = (("hours", "days", "weeks", "months", "years"), ("feet", "miles", "inches"), ("pounds", "tons"))
_AMOUNT, _SHARE = r"[$£€]?\d", r"\d[\d.,]* ?(?:%|pct|per ?cent|points)"
# A verb of change counts only near an amount: "Plane Falls on House" has no opposite.
_MOVED = re.compile(
    rf"\b{_CHANGES}\b(?=(?: \w+){{0,2}} (?:(?:by|to) {_AMOUNT}|{_SHARE}))|\b(?:up|down)(?= (?:by )?{_SHARE})"
    rf"|\b{_MOVES}(?= {_AMOUNT}[\d.,]*[KMB]?(?:$|,| (?:as|on|after|in|amid)\b))",
    re.I,
)


def corrupted(
    headline: str, article: Article, names: list[str], stories: list[str], rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Wrong headlines with their kinds of fault, the rarer kinds likelier to come first.

    `names` are from other articles, and `stories` are their headlines.
    """
    ways: list[tuple[str, int, Callable[[], str | None]]] = [
        ("direction", 30, lambda: _reversed(headline, rng)),
        ("to-by", 6, lambda: _level_for_change(headline)),
        ("period", 6, lambda: _other(headline, _PERIODS, r"(?:(?<=\ba )|(?<=\bper )|(?<=/))", rng)),
        ("vague", 8, lambda: _other(headline, _VAGUE, "", rng)),
        ("status", 3, lambda: _as_done(headline)),
        ("thing", 8, lambda: _like_number(headline, article, rng)),
        ("invented", 4, lambda: _another_story(article, stories, rng)),
        ("party", 1, lambda: _renamed(headline, article, names_in(article), rng)),
        (
            "invented",
            1,
            lambda: _renamed(headline, article, [n for n in names if n not in article.text], rng),
        ),
        (
            "unit",
            1,
            lambda: next(filter(None, (_other(headline, u, r"(?<=\d )", rng) for u in _UNITS)), None),
        ),
    ]
    for kind, _, make in sorted(ways, key=lambda way: rng.expovariate(way[1])):
        if (wrong := make()) and wrong != headline:
            yield wrong, kind


def names_in(article: Article) -> list[str]:
    """Names of one word, and surnames."""
    found = re.findall(r"(?<=[a-z,] )(?:[A-Z][a-z]+ )?([A-Z][a-z]{3,})\b(?! [A-Z])", article.text)
    return [name for name in dict.fromkeys(found) if name.lower() not in article.text and "day" not in name]


def _replaced(headline: str, found: re.Match[str], word: str) -> str:
    word = word.upper() if found[0].isupper() else word.title() if found[0].istitle() else word
    return edited(headline, [Edit(found.start(), found.end(), word)])


def tells_of_change(headline: str) -> bool:
    return bool(_MOVED.search(headline))


def _reversed(headline: str, rng: random.Random) -> str | None:
    if found := _MOVED.search(headline):
        word = found[0].lower()
        opposites = [
            other[verb.index(word)]
            for one, another in ((_RISES, _FALLS), (_RAISES, _CUTS))
            for verbs, others in ((one, another), (another, one))
            for verb in verbs
            for other in others
            if word in verb
        ]
        return _replaced(headline, found, rng.choice(opposites or ["down" if word == "up" else "up"]))
    found = re.search(rf"\b{any_of(_OPPOSITES)}\b(?! school| court)", headline, re.I)
    return _replaced(headline, found, _OPPOSITES[found[0].lower()]) if found and rng.random() < 0.4 else None


def _level_for_change(headline: str) -> str | None:
    if not (found := re.search(rf"\b{_MOVES}( to| by|) (?={_AMOUNT})", headline, re.I)):
        return None
    return edited(headline, [Edit(*found.span(1), " by" if found[1].lower() == " to" else " to")])


def _other(headline: str, words: tuple[str, ...], before: str, rng: random.Random) -> str | None:
    found = re.search(rf"{before}\b(?:{'|'.join(words)})\b", headline, re.I)
    return found and _replaced(headline, found, rng.choice([w for w in words if w != found[0].lower()]))


def _as_done(headline: str) -> str | None:
    """ "May Cut 500 Jobs" as "Cuts 500 Jobs", and "Seeks $5M" as "Gets $5M"."""
    if found := re.search(
        r"\b(?:could|may|might|wants? to|plans? to) (?!be\b|have\b|not\b)([a-z]{3,})\b", headline, re.I
    ):
        return _replaced(
            headline, found, found[1].lower() + ("es" if found[1].endswith(("s", "h", "x")) else "s")
        )
    found = re.search(r"\b(?:seeks|wants|demands|faces|asks for|sues for|proposes)(?= \W?\d)", headline, re.I)
    return found and _replaced(headline, found, "approves" if found[0].lower() == "proposes" else "gets")


def _like_number(headline: str, article: Article, rng: random.Random) -> str | None:
    """Another of the article's numbers, of the same kind and not far in size, in the headline's form."""
    claims = [c for c in read_claims(headline) if not c.quantity.spelled and c.quantity.value > 0]
    if not claims or (claim := rng.choice(claims)).bound or claim.quantity.form != "cardinal":
        return None
    own, taken = claim.quantity, {c.quantity.value for c in claims}
    figures = [
        f"{round(q.value / own.scale, 1).normalize():{',' * (own.kind != 'year')}f}"
        for q in article.quantities
        if q.kind == own.kind and q.kind in ("count", "money", "percent", "year") and q.form == "cardinal"
        if q.value not in taken and q.value >= own.scale
        if q.kind == "year" or (0.1 <= q.value / own.value <= 10 and not 0.85 < q.value / own.value < 1.15)
    ]
    return (
        edited(headline, [Edit(own.figure.start, own.figure.end, rng.choice(figures))]) if figures else None
    )


def _another_story(article: Article, stories: list[str], rng: random.Random) -> str | None:
    """The likest of a few, short of one that may well be on the same story."""
    shares = {text: shared_words(article, text) for text in rng.sample(stories, min(12, len(stories)))}
    return max((text for text in shares if shares[text] < 0.5), key=shares.__getitem__, default=None)


def _renamed(headline: str, article: Article, names: list[str], rng: random.Random) -> str | None:
    found = next(filter(None, (re.search(rf"\b{name}\b", headline) for name in names_in(article))), None)
    others = [name for name in names if name[:4] not in headline]
    return _replaced(headline, found, rng.choice(others)) if found and others else None
