"""Word a derivation as the paper's three reasoning steps."""

from collections.abc import Sequence
from decimal import Decimal

from numhg.derive.execute import execute, in_nine_operators, operand_date
from numhg.derive.ground import Derivation
from numhg.derive.tree import NEWSROOM, Call, Node, calls
from numhg.quantities import Article, Blank, Quantity, Span
from numhg.quantities import lexicon as lex
from numhg.quantities.spoken import clock_digits

Steps = tuple[str, str, str]

STEP_TITLES: Steps = (
    "Identifying the Relevant Information",
    "Interpreting the Numerical Information",
    "Choosing and Applying the Math Method",
)
_QUOTE_REACH = 160
_SCALE_NAMES = {size: f"{word}s" for word, size in lex.SCALE_WORDS.items()}
_SIGNS = {"Add": " + ", "Subtract": " - ", "Multiply": " x ", "Divide": " / "}
_NEWSROOM_STEPS = {
    "Change": "The change from {} to {} is {result}%.",
    "Share": "{} is {result}% of {}.",
    "Ratio": "{} is {result} times {}.",
    "Average": "The average of {all} is {result}.",
}
_KINDS = {
    "count": "a count",
    "money": "an amount of money",
    "percent": "a percentage",
    "year": "a year",
    "day": "a day of the month",
    "month": "a month",
    "date": "a date",
    "time": "a time of day",
    "name": "a name",
}


def explain(derivation: Derivation, article: Article, blank: Blank) -> Steps:
    """Identify the information, interpret the numbers, choose and apply the method."""
    found, meaning, working = _steps([derivation], article)
    return f"{_wanted(blank)} {found}", meaning, f"{working} So the blank is {derivation.answer}."


def explain_headline(derivations: Sequence[Derivation], article: Article) -> Steps:
    """The same steps for all the numbers of a whole headline."""
    if not derivations:
        return (
            "The article opens with its main news.",
            "That can be told without a number.",
            "The headline needs no number.",
        )
    found, meaning, working = _steps(derivations, article)
    return found, meaning, f"{working} So the headline uses {' and '.join(d.answer for d in derivations)}."


def _steps(derivations: Sequence[Derivation], article: Article) -> Steps:
    evidence = sorted({span for d in derivations for span in d.evidence}, key=lambda span: span.start)
    quotes = " ".join(f'"{lex.flat(s.text)}"' for s in passages(article, tuple(evidence)))
    readings = [_reading(q, article) for d in derivations for q in d.sources]
    readings += [f"{text} is not in the article" for d in derivations for text in d.missing]
    return (
        f"The article says: {quotes}" if quotes else "The article has none of the operands.",
        f"Here {'; '.join(dict.fromkeys(readings)) or 'no number comes from the article'}.",
        " ".join(in_words(d.calculation) for d in derivations),
    )


def explain_absence(answer: str, blank: Blank) -> Steps:
    """The steps where no derivation fits: the answer is empty, or a guess."""
    return (
        f"{_wanted(blank)} No sentence of the article states it.",
        "None of the article's numbers fits the blank.",
        f"{answer} is a guess from the wording, with no calculation behind it."
        if answer
        else "The blank is left empty.",
    )


def explain_undated(blank: Blank) -> Steps:
    return (
        f"{_wanted(blank)} It counts the time up to the day of publication.",
        "The article has no date, so that time cannot be known.",
        "The blank is left empty. Give the publication date, and it can be worked out.",
    )


def passages(article: Article, spans: tuple[Span, ...]) -> list[Span]:
    """The sentences that hold the spans, cut short where one runs on far from them."""
    held: dict[Span, list[Span]] = {}
    for span in spans:
        index = article.sentence_at(span.start)
        if sentence := article.sentences[index] if index >= 0 else article.dateline:
            held.setdefault(sentence, []).append(span)
    found = []
    for sentence, inside in held.items():
        start = (
            article.text.rfind(" ", sentence.start, max(sentence.start, inside[0].start - _QUOTE_REACH)) + 1
        )
        end = article.text.find(" ", inside[-1].end + _QUOTE_REACH, sentence.end)
        found.append(
            Span.of(
                article.text,
                max(start, sentence.start),
                max(end if end > 0 else sentence.end, inside[-1].end),
            )
        )
    return found


def _wanted(blank: Blank) -> str:
    if blank.currency or blank.percent:
        wanted = _KINDS["money" if blank.currency else "percent"]
    elif blank.ordinal:
        wanted = "a place in an order"
    else:
        wanted = f"a number of {plural(blank.unit)}" if blank.unit else "a number"
    scale = (
        f", in {_SCALE_NAMES[blank.scale]}"
        if blank.scale in _SCALE_NAMES and not blank.after.startswith("m")
        else ""
    )
    return f"The blank needs {wanted}{scale}."


def plural(unit: str) -> str:
    irregular = {
        "foot": "feet",
        "inch": "inches",
        "century": "centuries",
        "millennium": "millennia",
        **{name: name for name in ("mph", "kph")},
        **{name: f"degrees {name.title()}" for name in ("celsius", "fahrenheit")},
    }
    return irregular.get(unit, unit + "s")


def _reading(quantity: Quantity, article: Article) -> str:
    if quantity.span.end <= article.body_start:
        return f"the article was published on {article.published}"
    meaning = _KINDS[quantity.kind]
    if quantity.kind == "count" and quantity.form in ("ordinal", "fraction"):
        meaning = "a place in an order" if quantity.form == "ordinal" else "a fraction"
    elif quantity.kind == "count" and quantity.unit:
        meaning = f"a number of {plural(quantity.unit)}"
    elif quantity.currency:
        meaning += f" ({quantity.currency})"
    if quantity.is_amount and (quantity.spelled or quantity.scale != 1):
        meaning = f"{_shown(quantity.value)}, {meaning}"
    bound = f', with the bound "{quantity.bound}"' if quantity.bound else ""
    return f'"{lex.flat(quantity.span.text)}" is {meaning}{bound}'


def _shown(value: Decimal) -> str:
    """A value for reading. One that runs on is cut at four places, and marked."""
    text = f"{value.normalize():,f}" if abs(value) >= 10_000 else f"{value.normalize():f}"
    whole, _, decimals = text.partition(".")
    return f"{whole}.{decimals[:4]}..." if len(decimals) > 6 else text


def _term(node: Node) -> str:
    return _shown(execute(node)) if isinstance(node, Call) else node.text


def working(calculation: Call) -> str:
    """A calculation's arithmetic in signs: "11 + 2 = 13"."""
    return ", ".join(_sum(call) for call in calls(in_nine_operators(calculation)) if call.operator in _SIGNS)


def _sum(call: Call) -> str:
    days = " days" if operand_date(call.args[0]) else ""
    return f"{_SIGNS[call.operator].join(map(_term, call.args))} = {_shown(execute(call))}{days}"


def in_words(calculation: Call) -> str:
    """A sentence for each step of a calculation."""
    return " ".join(_in_words(call) for call in calls(calculation) if call.operator != "Span")


def _in_words(call: Call) -> str:
    first = _term(call.args[0])
    if call.operator == "Copy":
        return f"Copy {first} as it stands."
    result = _shown(execute(call))
    if call.operator in NEWSROOM:
        terms = [_term(arg) for arg in call.args]
        return _NEWSROOM_STEPS[call.operator].format(*terms, result=result, all=" and ".join(terms))
    if call.operator == "Trans":
        result = clock_digits(first) or result
        return f'Translate "{first}" into digits: {result}.'
    if call.operator == "Paraphrase":
        return f"Paraphrase {first} in {_SCALE_NAMES[lex.SCALE_LETTERS[call.setting]]}: {result}."
    if call.setting:
        places = int(call.setting)
        target = (
            f"{places} decimal place{'s' * (places > 1)}"
            if places > 0
            else f"a multiple of {10**-places:,}"
            if places
            else "a whole number"
        )
        return f"Round {first} {'down ' * (call.operator == 'SRound')}to {target}: {result}."
    return f"{call.operator}: {_sum(call)}."
