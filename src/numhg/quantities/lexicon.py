"""The English words and signs that stand in and around numbers."""

import re
from collections.abc import Iterable
from decimal import Decimal

from numhg.quantities.records import Bound


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first."""
    return "(?:" + "|".join(re.escape(w) for w in sorted(words, key=len, reverse=True)) + ")"


def flat(text: str) -> str:
    return " ".join(text.split())


def stems(text: str) -> set[str]:
    """A text's longer words, cut short so that their endings do not matter."""
    return {word[:5] for word in re.findall(r"[^\W\d_]{4,}", text.lower())}


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * i for i, word in enumerate(words.split())}


def _aliases(table: dict[str, str]) -> dict[str, str]:
    return {alias: name for name, aliases in table.items() for alias in aliases.split()}


JOIN = r"(?:\r\n|[^\S\t]|[-‐‑])"  # a space of any width, a wrapped line, or a hyphen

ODDS = re.compile(r"[ -](?:in|out of|of)(?: every)?[ -]", re.I)  # between the numbers of "4 in 5"

DIGITS = _numbered("one two three four five six seven eight nine", 1)
ZEROS = dict.fromkeys(("zero", "nought", "naught"), 0)
TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
CARDINALS = ZEROS | DIGITS | TEENS | TENS
DIGIT_ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth", 1)
ORDINALS = (
    DIGIT_ORDINALS
    | {word + "th": n for word, n in TEENS.items() if n != 12}
    | {word[:-1] + "ieth": n for word, n in TENS.items()}
    | {"twelfth": 12}
)
DENOMINATORS = {"half": 2, "quarter": 4} | {w: n for w, n in ORDINALS.items() if 3 <= n <= 10}
_VERB_ENDINGS = ("e", "es", "ed", "ing")
MULTIPLES = {"twice": 2, "thrice": 3} | {
    stem + ending: times
    for stem, times in {"doubl": 2, "tripl": 3, "trebl": 3, "quadrupl": 4, "quintupl": 5}.items()
    for ending in _VERB_ENDINGS
}
HALVINGS = tuple("halv" + ending for ending in _VERB_ENDINGS)
IMPLIED = MULTIPLES | {
    **dict.fromkeys(("single", "lone", "sole"), 1),
    **dict.fromkeys(("both", "pair", "couple", "duo", "twin", "twins"), 2),
    **dict.fromkeys(("trio", "triplets"), 3),
    **dict.fromkeys(("quartet", "quadruplets"), 4),
}
RISES = (
    r"r[io]s(?:es?|en|ing)|up|gr[eo]w(?:s|n|ing|th)?|(?:increas|rais|surg|hik|advanc)(?:e[sd]?|ing)"
    r"|(?:jump|climb|gain|soar|lift|boost|expand|widen|swell|leap)(?:s|ed|ing|t)?"
)
FALLS = (
    r"f[ae]ll(?:s|en|ing)?|down|cut(?:s|ting)?|sli(?:d|des?|ding)|s[aiu]nks?|shr[aiu]nk(?:s|ing)?|los[est]s?"
    r"|(?:declin|decreas|reduc|plung|tumbl|eas)(?:e[sd]?|ing)|(?:drop|dip|slip|trim)(?:s|[pm]ed|[pm]ing)?"
    r"|(?:slump|lower|slash|plummet|narrow|contract)(?:e?s|ed|ing)|slump|slash|plummet"
)

THOUSAND, MILLION, BILLION, TRILLION = (Decimal(1000**n) for n in range(1, 5))
MAGNITUDES = {
    "hundred": Decimal(100),
    "thousand": THOUSAND,
    "lakh": Decimal(100_000),
    "million": MILLION,
    "crore": Decimal(10_000_000),
    "billion": BILLION,
    "trillion": TRILLION,
}
YEAR_GROUPS = {"decade": Decimal(10), "century": Decimal(100), "millennium": THOUSAND}
SCALE_WORDS = MAGNITUDES | {"dozen": Decimal(12), "score": Decimal(20)}
SCALE_LETTERS = {"K": THOUSAND, "M": MILLION, "B": BILLION, "T": TRILLION}
LETTER_OF_SCALE = {size: letter for letter, size in SCALE_LETTERS.items()}
WORD_OF_SCALE = {size: word for word, size in MAGNITUDES.items()}
SCALE_ABBREVIATIONS = {
    **dict.fromkeys(("mn", "mln", "mil"), MILLION),
    **dict.fromkeys(("bn", "bln", "bil"), BILLION),
    **dict.fromkeys(("tn", "trn"), TRILLION),
    "lakhs": MAGNITUDES["lakh"],
    "crores": MAGNITUDES["crore"],
    "cr": MAGNITUDES["crore"],
}

CURRENCY_MARKS = _aliases(
    {
        "USD": "$ US$ USD",
        "GBP": "£ GBP",
        "EUR": "€ EUR",
        "JPY": "¥ JPY",
        "INR": "₹ Rs Rs. INR",
        "CAD": "C$ CA$ CAD",
        "AUD": "A$ AU$ AUD",
        "NZD": "NZ$ NZD",
        "HKD": "HK$ HKD",
        "SGD": "S$ SGD",
        "BRL": "R$ BRL",
        "CNY": "CNY RMB",
        "KRW": "₩ KRW",
        "NGN": "₦ NGN",
        "RUB": "₽ RUB",
        **{code: code for code in ("CHF", "SEK", "NOK", "DKK", "ZAR", "MXN", "PLN")},
    }
)
CURRENCY_MARKS |= {code + "$": code for code in ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "MXN")}
CURRENCY_MARKS |= {"MX$": "MXN", "Mex$": "MXN", "NT$": "TWD"}
MARK_OF_CURRENCY = {code: mark for mark, code in reversed(CURRENCY_MARKS.items())}
DOLLARS = frozenset({"USD", "CAD", "AUD", "NZD", "HKD", "SGD"})
# "pounds" is left out: it is a weight as often as it is money, so it stays a unit.
CURRENCY_WORDS = _aliases(
    {
        "USD": "dollar dollars bucks usd dlr dlrs",
        "EUR": "euro euros eur",
        "GBP": "sterling stg gbp",
        "JPY": "yen",
        "INR": "rupee rupees",
        "CNY": "yuan renminbi",
        "RUB": "ruble rubles rouble roubles",
        "CHF": "francs",
    }
)

UNITS = _aliases(
    {
        "second": "second seconds sec secs",
        "minute": "minute minutes min mins",
        "hour": "hour hours hr hrs",
        "day": "day days",
        "week": "week weeks",
        "month": "month months",
        "year": "year years yr yrs",
        "decade": "decade decades",
        "century": "century centuries",
        "millennium": "millennium millennia",
        "millimetre": "mm millimetre millimetres millimeter millimeters",
        "centimetre": "cm centimetre centimetres centimeter centimeters",
        "inch": "inch inches",
        "foot": "foot feet ft",
        "yard": "yard yards",
        "mile": "mile miles",
        "metre": "m metre metres meter meters",
        "kilometre": "km kilometre kilometres kilometer kilometers",
        "ounce": "ounce ounces oz",
        "pound": "pound pounds lb lbs",
        "ton": "ton tons",
        "tonne": "tonne tonnes",
        "kilogram": "kg kilo kilos kilogram kilograms",
        "gram": "gram grams",
        "litre": "litre litres liter liters",
        "gallon": "gallon gallons",
        "acre": "acre acres",
        "hectare": "hectare hectares",
        "degree": "° degree degrees",
        "cent": "¢ cent cents pence",
        "point": "point points",
        "time": "x times fold",
        "mph": "mph",
    }
)

BOUND_VERBS = "tops topped exceed exceeds exceeded exceeding surpass surpasses surpassed".split()
BOUNDS: dict[str, Bound] = {
    **dict.fromkeys(("over", "more than", "above", "upwards of", "in excess of"), "over"),
    **dict.fromkeys(BOUND_VERBS, "over"),
    **dict.fromkeys(("at least", "no fewer than", "no less than"), "at least"),
    **dict.fromkeys(("under", "less than", "fewer than", "below"), "under"),
    **dict.fromkeys(("up to", "at most", "as many as", "as much as", "no more than"), "at most"),
    **dict.fromkeys(("nearly", "almost", "close to", "just shy of", "nears"), "nearly"),
    **dict.fromkeys(("about", "around", "roughly", "some", "approximately", "estimated"), "about"),
}
