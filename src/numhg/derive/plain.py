"""A worked-out number as one plain sentence, so that a reader of it need do no arithmetic.

A trained model reads these sentences. A change to their wording needs a new model.
"""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from numhg.derive.execute import execute
from numhg.derive.explain import plural, working
from numhg.derive.ground import Derivation
from numhg.derive.pairs import earlier, is_compound
from numhg.derive.tree import ADJUSTERS, NEWSROOM, Call, Node, Operand, calls, is_arithmetic, operands
from numhg.derive.units import UNIT_SIZES
from numhg.quantities import Article, Quantity
from numhg.quantities import lexicon as lex

_INDIAN = (lex.MAGNITUDES["crore"], lex.MAGNITUDES["lakh"])
_TIMES = {2: "twice"} | {n: f"{word} times" for word, n in lex.DIGITS.items() if n > 2}


def in_plain_words(derivation: Derivation, article: Article) -> str:
    """Such as "118 is 6 more than 112."; "" for a number that the article states."""
    if not is_arithmetic(derivation.calculation):
        return ""
    if not derivation.sources:
        return f"{working(derivation.calculation)}."
    words = _Wording(derivation, article).sentence()
    return f"{words[0].upper()}{words[1:]}."


class _Wording:
    """`core` is the calculation without its last rounding and change of scale."""

    def __init__(self, derivation: Derivation, article: Article) -> None:
        self.calculation = core = derivation.calculation
        while core.operator in ADJUSTERS and isinstance(core.args[0], Call):
            core = core.args[0]
        self.core, self.sources, self.article = core, derivation.sources, article
        self.constants = [execute(o) for o in operands(core) if not o.source]
        self.steps = [call.operator for call in calls(core) if call.operator not in ("Trans", *ADJUSTERS)]

    def sentence(self) -> str:
        core, first = self.core, self.sources[0]
        if core.operator in NEWSROOM:
            return self._named()
        if any(q.kind in ("year", "month", "date") for q in self.sources):
            return self._dated()
        if "Span" in self.steps:
            return f"{_listed([q.span.text for q in self.sources])} make {len(self.sources)} in all"
        if len(self.sources) == 1:
            return self._restated(first)
        if is_compound(first, self.sources[1], self.article.text):
            unit = self.sources[1].unit if "Multiply" in self.steps else first.unit
            return f"{' and '.join(map(_quoted, self.sources))} is {self._result(replace(first, unit=unit))}"
        if self.steps == ["Add"]:
            total = sum(q.value for q in self.sources) + sum(self.constants, Decimal(0))
            return f"{_listed([*map(_quoted, self.sources)])} make {_amount(total, first)} in all"
        return self._difference() if self.steps[0] == "Subtract" else self._product()

    def _number(self) -> str:
        """The result, as the calculation rounds it or else to a few figures."""
        exact = execute(self.core)
        shown = execute(self.calculation) if self.calculation.args[0] is self.core else exact
        shown = _short(exact if self.calculation.operator == "Paraphrase" else shown)
        return "about " * (abs(shown - exact) > abs(exact) / 200) + _digits(shown)

    def _result(self, like: Quantity) -> str:
        exact = execute(self.core)
        return "about " * (_short(exact) != exact) + _amount(exact, like)

    def _term(self, node: Node) -> str:
        sources = [o.source for o in operands(node) if o.source]
        return _quoted(sources[0]) if len(sources) == 1 else _amount(execute(node), self.sources[0])

    def _named(self) -> str:
        core, number = self.core, self._number()
        terms = [self._term(arg) for arg in core.args]
        if core.operator == "Average":
            return f"the average of {_listed(terms)} is {self._result(self.sources[0])}"
        if core.operator == "Share":
            return f"{terms[0]} is {number}% of {terms[1]}"
        if core.operator == "Ratio":
            about, _, times = number.rpartition(" ")
            times = _TIMES.get(int(times), f"{times} times") if times.isdigit() else f"{times} times"
            return f"{terms[0]} is {about} {times} {terms[1]}".replace("  ", " ")
        known = len(self.sources) > 2 or self._earlier() == self.sources[0]
        return _compared(
            terms[1], terms[0], f"{number}%", execute(core.args[1]) > execute(core.args[0]), known
        )

    def _earlier(self) -> Quantity | None:
        return earlier(self.sources[0], self.sources[-1], self.article)

    def _difference(self) -> str:
        high, low = self.sources[0], self.sources[-1]
        if len(self.sources) > 2:
            return working(self.calculation)
        like, gap = high, high.value - low.value
        if "Multiply" in self.steps:
            like, gap = (
                _in_unit(high, "basis point" if high.kind == "percent" else "cent"),
                execute(self.core),
            )
        elif high.kind == "percent":
            like = _in_unit(high, "percentage point")
        if (then := self._earlier()) == high:
            return _compared(_quoted(low), _quoted(high), _amount(abs(gap), like), gap < 0, True)
        return _compared(_quoted(high), _quoted(low), _amount(abs(gap), like), gap > 0, then is not None)

    def _product(self) -> str:
        first, last = self.sources[0], self.sources[-1]
        if last.kind == "percent" or last.form == "fraction":
            return f"{_quoted(last)} of {_quoted(first)} is {self._result(first)}"
        if self.steps == ["Divide"]:
            each = f"a {last.unit}" if last.unit else "each"
            return f"{_quoted(first)} over {_quoted(last)} is {self._result(first)} {each}"
        if self.steps == ["Divide", "Multiply"] and self.constants:
            size = self.constants[0]
            rate = "%" if size == 100 else f" {'per' if size > 100 else 'in'} {_digits(size)}"
            return f"{_quoted(first)} out of {_quoted(last)} is {self._number()}{rate}"
        if self.steps == ["Multiply"] and first.period and first.period == last.unit:
            return f"{_quoted(first)} a {first.period} for {_quoted(last)} is {self._result(first)} in all"
        if self.steps == ["Multiply"]:
            like = last if last.kind == "money" else first
            return f"{_quoted(first)} times {_quoted(last)} is {self._result(like)} in all"
        return working(self.calculation)

    def _restated(self, q: Quantity) -> str:
        """One of the article's numbers, in another unit or form."""
        quoted, steps, number = _quoted(q), self.steps, self._number()
        if q.unit in ("celsius", "fahrenheit"):
            return f"{quoted} is {self._result(_in_unit(q, ({'celsius', 'fahrenheit'} - {q.unit}).pop()))}"
        if q.unit == "cent" and steps == ["Divide"]:
            pence = self.article.text[q.span.end : q.span.end + 2].strip().startswith("p")
            money = _amount(execute(self.core), replace(q, kind="money", currency="GBP" if pence else "USD"))
            return f"{_digits(q.value)} {'pence' if pence else 'cents'} is {money}"
        if steps == ["Subtract", "Multiply"]:
            return f"{_digits(q.value)} times as much is a rise of {number}%"
        if steps == ["Divide", "Add"]:
            return f"a rise of {quoted} makes {number} times as much"
        if steps in (["Add"], ["Subtract"]):
            if q.kind == "percent":
                return f"apart from {quoted}, the rest is {number}%"
            return f"one {'more' if steps == ['Add'] else 'fewer'} than {quoted} is {number}"
        is_share, size = q.kind == "percent" or q.form == "fraction", next(iter(self.constants), None)
        if is_share and isinstance(top := self.core.args[0], Operand) and not top.source:
            return f"{quoted} is 1 in {number.removeprefix('about ')}"
        if q.form == "fraction" and size == 100:
            return f"{quoted} is {number}%"
        for (larger, smaller), factor in reversed(UNIT_SIZES.items()):
            own, other = (larger, smaller) if steps == ["Multiply"] else (smaller, larger)
            if factor == size and len(steps) == 1 and own == q.measure:
                return f"{quoted} is {self._result(_in_unit(q, other))}"
            if factor == size and len(steps) == 1 and other == q.period:
                return f"{quoted} a {q.period} is {self._result(q)} a {own}"
        return f"{quoted} is {number} in {size}" if is_share else working(self.calculation)

    def _dated(self) -> str:
        first, last, number = self.sources[0], self.sources[-1], self._number()
        if last.unit == "year" or len(self.sources) == 1:
            return f"that is in {number.replace(',', '')}"
        ends = [o.text for o in operands(self.core) if o.source]
        unit = {"date": "day"}.get(first.kind, first.kind)
        if "Divide" in self.steps:
            sizes = {size: larger for (larger, smaller), size in UNIT_SIZES.items() if smaller == unit}
            unit = sizes.get(self.constants[-1], unit)
        return f"from {ends[-1]} to {ends[0]} is {number} {unit if number == '1' else plural(unit)}"


def _compared(now: str, then: str, gap: str, rose: bool, known: bool) -> str:
    direction = f", a {'rise' if rose else 'fall'} of {gap}" * known
    return f"{now} is {gap} {'more' if rose else 'less'} than {then}{direction}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _in_unit(q: Quantity, unit: str) -> Quantity:
    return replace(q, kind="percent" if unit == "percent" else "count", currency="", unit=unit)


def _quoted(q: Quantity) -> str:
    return lex.flat(q.span.text).lower() if q.form == "fraction" else _amount(q.value, q, exact=True)


def _amount(value: Decimal, like: Quantity, *, exact: bool = False) -> str:
    """A value with the sign, scale word and unit of another number."""
    sizes = _INDIAN if like.scale in _INDIAN else (lex.TRILLION, lex.BILLION, lex.MILLION)
    scale = next((size for size in sizes if abs(value) >= size and (like.scale > 1 or not exact)), Decimal(1))
    figure = abs(value) / scale if exact else _short(abs(value) / scale)
    text = _digits(figure) + f" {lex.WORD_OF_SCALE.get(scale)}" * (scale > 1)
    if like.kind == "money":
        mark = lex.MARK_OF_CURRENCY.get(like.currency, "")
        text = mark + " " * mark.isalpha() + (f"{figure:,.2f}" if scale == 1 and figure * 10 % 10 else text)
    elif like.kind == "percent":
        text += "%"
    elif like.unit:
        text += f" {like.unit if value == 1 else plural(like.unit)}"
    return "-" * (value < 0) + text


def _short(value: Decimal) -> Decimal:
    places = 2 if abs(value) < 10 else 1 if abs(value) < 1000 else 0
    return value.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)


def _digits(value: Decimal) -> str:
    return f"{value.normalize():,f}"
