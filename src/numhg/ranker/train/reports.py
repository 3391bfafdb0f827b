"""Made-up reports from the business, health, local and sport desks, whose arithmetic real rows seldom show.

One report is asked for any of its figures, stated or worked out, so that only the headline's wording
tells which: the level or the step, per cent or points, a part or the whole.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from numhg.dataset.example import Example
from numhg.ranker.train import vocabulary as words
from numhg.ranker.train.restyle import written

Asked = tuple[str, object]  # a masked headline and its answer


def report(rng: random.Random) -> Example:
    sentences, asked = rng.choices([_changes, _match, _accident, _survey], [6, 1.3, 1.3, 1.4])[0](rng)
    for aside in rng.sample(words.ASIDES, rng.randint(1, 4)):
        filled = aside.format(
            n=rng.randint(11, 95), big=f"{rng.randint(12, 900) * 10:,}", year=rng.randint(1950, 2030)
        )
        sentences.insert(rng.randint(1, len(sentences)), filled)
    headline, answer = rng.choice(asked)
    return Example(" ".join(s[0].upper() + s[1:] for s in sentences), headline, _shown(answer))


def _shown(number: object) -> str:
    return f"{Decimal(str(number)).normalize():,f}"


def _percent(part: Decimal | int, whole: Decimal | int) -> Decimal:
    return (Decimal(part) * 100 / whole).to_integral_value(ROUND_HALF_UP)


def _name(rng: random.Random) -> str:
    return rng.choice(words.NAME_STARTS) + rng.choice(words.NAME_ENDS)


@dataclass(frozen=True, slots=True)
class _Move:
    """A measure at two times."""

    measure: words.Measure
    then: Decimal
    now: Decimal

    @classmethod
    def of(cls, measure: words.Measure, rng: random.Random) -> "_Move":
        then = rng.randint(measure.low, measure.high)
        factor = (
            rng.choice([2, 3, 4]) if rng.random() < 0.1 and not measure.is_share else rng.uniform(0.55, 1.45)
        )
        now = round(then * factor)
        return cls(measure, then * measure.step, (now + (now == then)) * measure.step)

    def told(self, rng: random.Random) -> str:
        up, gap, form = self.now > self.then, abs(self.now - self.then), self.measure.form
        forms = words.LEVELS + (words.POINTS if self.measure.is_share else words.STEPS)
        if self.now / self.then in words.MULTIPLIED:
            forms = [*forms, *words.MULTIPLES * 4]
        return rng.choice(forms).format(
            noun=self.measure.noun,
            moved=rng.choice(words.ROSE if up else words.FELL),
            way="up" if up else "down",
            multiplied=words.MULTIPLIED.get(self.now / self.then),
            earlier=rng.choice(words.EARLIER),
            percent=f"{_percent(gap, self.then)}{rng.choice(['%', '%', ' percent', ' per cent'])}",
            points=_shown(gap),
            **{
                name: form.format(_shown(n))
                for name, n in (("then", self.then), ("now", self.now), ("gap", gap))
            },
        )

    def asked(self, who: str, rng: random.Random) -> Iterator[Asked]:
        up, gap, blank = self.now > self.then, abs(self.now - self.then), self.measure.blank
        noun, percent = self.measure.noun.removeprefix("the ").title(), _percent(gap, self.then)
        moves = rng.choice(words.RISES if up else words.FALLS)
        opening = rng.choice([f"{who} {noun} {moves}", f"{noun} {moves}", f"{who}: {noun} {moves}"])
        change, level = (
            rng.choice(words.A_RISE if up else words.A_FALL),
            blank.replace("____", _shown(self.now)),
        )
        yield f"{opening} to {blank}", self.now
        yield rng.choice([f"{who} {noun} Now {blank}", f"{who} {noun} at {blank} After {change}"]), self.now
        yield from [(f"{opening} From {blank}", self.then)] * (rng.random() < 0.4)
        if self.measure.is_share:
            points = rng.choice(["Points", "Percentage Points"])
            yield f"{opening} {rng.choice(['', 'by '])}____ {points}", gap
            yield f"{who} {noun} in ____-Point {change}", gap
            yield from [(f"{opening} ____ Basis Points", gap * 100)] * (gap < 2)
            return
        yield f"{opening} {rng.choice(['', '', 'by '])}____%", percent
        yield rng.choice([f"{who} Sees ____% {change} in {noun}", f"{opening} ____% to {level}"]), percent
        yield f"{opening} {percent}% to {blank}", self.now
        yield f"{opening} by {blank}", gap
        if blank == "____":
            yield f"____ {'More' if up else 'Fewer'} {noun} at {who}", gap
        else:
            yield f"{who} Sees {blank} {change} in {noun}", gap
        if self.now / self.then in words.MULTIPLIED:
            yield from [
                (f"{who} {noun} {rng.choice(['Up ____-Fold', '____ Times as High'])}", self.now / self.then)
            ] * 3


def _changes(rng: random.Random) -> tuple[list[str], list[Asked]]:
    who = _name(rng)
    moves = [_Move.of(measure, rng) for measure in rng.sample(rng.choice(words.DESKS), rng.randint(2, 4))]
    sentences = [f"{moves[0].told(rng)}, {who} {rng.choice(words.SAID)}."]
    for move in moves[1:]:
        if len(sentences) > 1 and rng.random() < 0.3:
            sentences[-1] = f"{sentences[-1][:-1]}, {rng.choice(['while', 'and', 'but'])} {move.told(rng)}."
        else:
            sentences.append(f"{move.told(rng)}.")
    ending = rng.choice(words.ENDINGS)
    return sentences, [(h + ending, answer) for h, answer in rng.choice([moves[0], *moves]).asked(who, rng)]


def _match(rng: random.Random) -> tuple[list[str], list[Asked]]:
    winner, loser = rng.sample(words.TEAMS, 2)
    lost = rng.choice([rng.randint(6, 35), rng.randint(60, 120)])
    won, star, rival = lost + rng.randint(2, 24), _name(rng), _name(rng)
    own, other, half = (rng.randint(3, lost // 2 + 3) for _ in range(3))
    wins, losses, run = rng.randint(8, 40), rng.randint(1, 20), rng.randint(3, 8)
    result = rng.choice(words.RESULTS).format(winner=winner, loser=loser, won=won, lost=lost)
    sentences = [
        rng.choice([f"{star} scored {own} points as {result}.", f"{result}, with {own} points from {star}."]),
        f"The {winner} led {half + run}-{half} at the break.",
        f"They improved to {wins}-{losses} and have won {written(run, rng)} in a row.",
        f"{rival} had {other} points for the {loser}.",
    ]
    beat = f"{winner} {rng.choice(words.BEATS)} {loser}"
    return sentences, [
        (f"{beat} by ____{rng.choice(['', ' Points'])}", won - lost),
        (rng.choice([f"{loser} Lose by ____", f"{winner} Ease to ____-Point Win"]), won - lost),
        (f"{beat} ____-{lost}", won),
        (f"{beat} {won}-____", lost),
        (f"{star} Scores ____ as {beat}", own),
        (f"{rival}'s ____ Not Enough for {loser}", other),
        rng.choice([(f"{winner} Move to ____-{losses}", wins), (f"{winner} Move to {wins}-____", losses)]),
        (f"{winner} Win ____ Straight", run),
    ]


def _accident(rng: random.Random) -> tuple[list[str], list[Asked]]:
    event, place = rng.choice(words.ACCIDENTS), _name(rng)
    (first, _, second), hurt = rng.choice(words.KINDS_OF_PEOPLE), rng.randint(3, 60)
    some, more = rng.randint(3, 30), rng.randint(2, 9)
    parts = f"{written(some, rng)} {first} and {written(more, rng)} {second}"
    dead = rng.choice(
        [parts, parts, f"{some + more} people", f"{some + more} people, including {more} {second}"]
    )
    told = rng.choice(words.TOLLS).format(event=event, place=place, dead=dead, hurt=written(hurt, rng))
    what = f"{place} {event.title()}"
    return [told], [
        (rng.choice([f"{what} Kills ____", f"____ Dead in {what}", f"____ Killed in {what}"]), some + more),
        (rng.choice([f"{what} Kills ____, Injures {hurt}", f"____ Die in {what}"]), some + more),
        (rng.choice([f"____ Hurt in {what}", f"{what} Kills {some + more}, Injures ____"]), hurt),
        (rng.choice(words.CASUALTIES).format(what), some + more + hurt),
        *[(f"{what} Kills ____ {first.title()}", some), (f"____ {second.title()} Die in {what}", more)]
        * (dead == parts),
    ]


def _survey(rng: random.Random) -> tuple[list[str], list[Asked]]:
    things, state, other_state = rng.choice(words.SURVEYS)
    who, whole = _name(rng), rng.randint(4, 90) * rng.choice([5, 10, 100])
    odds = rng.randint(3, 10)
    part, other = max(2, round(whole / odds * rng.uniform(0.98, 1.02))), rng.randint(2, whole // 2)
    each = rng.randint(2, 90) * 50
    sentences = [
        rng.choice(words.PARTS).format(
            part=f"{part:,}", whole=f"{whole:,}", things=things, state=state, who=who
        ),
        f"Another {other:,} {other_state}.",
        f"A plan for all {whole:,} would cost ${each * whole:,}.",
    ]
    tail = f"{who} {things.title()} {state.title()}"
    return sentences, [
        *[(f"____% of {tail}", _percent(part, whole))] * 2,
        (f"1 in ____ {tail}", round(whole / part)),
        (f"____ {tail}", part),
        (f"{part:,} of ____ {tail}", whole),
        (f"____ {who} {things.title()} {other_state.title()}", other),
        (f"Plan for {who} {things.title()} Costs $____ {rng.choice(['Each', 'Apiece', 'on Average'])}", each),
        (f"Plan for {who} {things.title()} Would Cost $____", each * whole),
    ]
