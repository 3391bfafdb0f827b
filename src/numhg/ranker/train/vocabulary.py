"""The words from which training rows are made up and rewritten."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Measure:
    """Something that a desk reports. Its values run from `low` to `high` times `step`."""

    noun: str
    form: str
    blank: str
    low: int
    high: int
    step: Decimal

    @property
    def is_share(self) -> bool:
        return self.blank == "____%"


def _split(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split("|")]


_SORTS = {
    "millions": ("${} million", "$____M", 20, 650, Decimal(1)),
    "billions": ("${} billion", "$____B", 110, 900, Decimal("0.01")),
    "price": ("${}", "$____", 20, 600, Decimal(5)),
    "count": ("{}", "____", 20, 900, Decimal(1)),
    "crowd": ("{}", "____", 20, 900, Decimal(100)),
    "rate": ("{}%", "____%", 20, 90, Decimal("0.1")),
    "share": ("{}%", "____%", 12, 66, Decimal(1)),
}


def _desk(**nouns: str) -> list[Measure]:
    return [Measure(noun, *_SORTS[sort]) for sort, listed in nouns.items() for noun in _split(listed)]


DESKS = [
    _desk(
        millions="profit | net income | spending | the loss | exports",
        billions="revenue | sales | debt",
        crowd="orders | deliveries | the workforce",
        rate="the margin",
        share="market share",
        price="the share price",
    ),
    _desk(
        count="deaths | admissions | overdoses | cancelled operations",
        crowd="cases | emergency visits | the waiting list",
        share="the vaccination rate | survival | obesity",
        rate="the infection rate",
        millions="the drug bill",
    ),
    _desk(
        count="arrests | crashes | complaints | evictions | robberies",
        crowd="the population | enrollment | ridership | visitors",
        price="the average rent | the permit fee",
        millions="the budget | the deficit",
        share="turnout | the recycling rate | support",
    ),
    _desk(
        rate="inflation | unemployment | the key rate | the mortgage rate",
        crowd="jobless claims | vacancies | home sales",
        billions="imports | borrowing",
        price="weekly pay | the price of a ton",
    ),
]
LEVELS = _split(
    """{noun} {moved} to {now} from {then} | {noun} {moved} to {now} from {then} {earlier}
    | {noun} {moved} from {then} to {now} | {noun} came to {now}, {way} from {then} {earlier}
    | {noun} reached {now}, compared with {then} {earlier} | {noun} stood at {now}, against {then} {earlier}
    | {noun} stood at {then} {earlier} and is now {now} | {noun}, {then} {earlier}, {moved} to {now}"""
)
STEPS = _split(
    """{noun} {moved} {percent} to {now} | {noun} {moved} by {gap} to {now}
    | {noun} {moved} {percent} to {now} from {then} | {noun} came to {now}, {way} {percent}"""
)
POINTS = _split("{noun} {moved} {points} percentage points to {now} | {noun} {moved} to {now} from {then}")
MULTIPLES = _split("{noun} {multiplied} to {now} | {noun} {multiplied}, from {then} to {now}")
MULTIPLIED = {Decimal(2): "doubled", Decimal(3): "tripled", Decimal(4): "quadrupled"}
EARLIER = _split(
    "a year earlier | last year | a month ago | the year before | in the previous quarter | in 2019"
)
ROSE, FELL = _split("rose | climbed | grew | increased | jumped"), _split("fell | dropped | slid | declined")
RISES = _split("Rises | Rise | Up | Climbs | Jumps | Grows | Soars")
FALLS = _split("Falls | Fall | Down | Drops | Slides | Shrinks | Cut")
A_RISE, A_FALL = _split("Rise | Jump | Increase | Gain"), _split("Fall | Drop | Decline | Cut")
SAID = _split("said Tuesday | reported | figures show | said in its annual report | officials said")
ENDINGS = ["", "", "", " in a Year", ", Report Says", " as Pressure Builds", ", Figures Show"]
ASIDES = _split(
    """It was founded in {year}. | About {big} people are affected. | A review will take {n} days.
    | Officials did not answer questions. | In a poll, {n}% said that they were worried.
    | A fund of ${big} has been set up. | The chairman, {n}, would not comment.
    | The last such case was in {year}. | More details are due on March 12. | It has {n} sites in all."""
)
NAME_STARTS = "Al Bren Cor Dun El Far Gled Har Kil Lor Mar Nor Pen Ros Tal Wex".split()
NAME_ENDS = "ton wick by ford mere dale ley more sen vik".split()

TEAMS = "Hawks Miners Rangers Otters Comets Pilots Bears Royals Giants Storm".split()
BEATS = _split("Beat | Top | Down | Edge | Rout | Hold Off")
RESULTS = _split(
    """the {winner} beat the {loser} {won}-{lost} on Sunday | the {loser} lost {won}-{lost} to the {winner}
    | the {winner} took a {won}-{lost} win over the {loser}
    | the {winner} defeated the {loser} {won} to {lost}"""
)

KINDS_OF_PEOPLE = [
    ("men", "woman", "women"),
    ("adults", "child", "children"),
    ("passengers", "crew member", "crew members"),
    ("civilians", "soldier", "soldiers"),
    ("students", "teacher", "teachers"),
    ("residents", "firefighter", "firefighters"),
    ("workers", "police officer", "police officers"),
    ("locals", "tourist", "tourists"),
]
PLACES = [
    ("in Ohio", "in Indiana"),
    ("in the capital", "in a nearby town"),
    ("on Monday", "on Tuesday"),
    ("at one site", "at another"),
    ("in the north", "elsewhere"),
    ("in the morning", "later in the day"),
]
OTHER_THINGS = "dogs vehicles buildings companies horses boats".split()
ACCIDENTS = _split("blast | crash | fire | landslide | flood | collapse | bombing")
TOLLS = _split(
    """A {event} in {place} killed {dead} and injured {hurt}, police said.
    | {dead} died in a {event} in {place} on Friday. Another {hurt} were wounded.
    | A {event} struck {place} overnight, killing {dead}. Hospitals treated {hurt} injured people.
    | {hurt} people were hurt and {dead} were killed in a {event} near {place}."""
)
CASUALTIES = _split(
    "____ Dead or Hurt in {} | ____ Killed or Injured in {} | {} Leaves ____ Casualties"
    " | {} Kills or Wounds ____"
)

SURVEYS = [
    ("schools", "need repairs", "are overcrowded"),
    ("patients", "wait too long", "go private"),
    ("bridges", "failed inspection", "were not checked"),
    ("shops", "stand empty", "changed hands"),
    ("homes", "have damp", "lack heating"),
    ("nurses", "plan to quit", "work part time"),
]
PARTS = _split(
    """Some {part} of the {whole} {things} in {who} {state}, a report says.
    | A report on {whole} {things} in {who} found that {part} {state}.
    | In {who}, {part} {things} {state}, out of {whole}. | {part} of {who}'s {whole} {things} {state}."""
)
