"""Read a model's reply: one in the paper's layout, or whatever an untuned model makes of it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate

from numhg.derive.explain import STEP_TITLES, Steps
from numhg.derive.parse import MAX_CALCULATION_CHARS
from numhg.derive.tree import OPERATORS
from numhg.llm.layout import untitled
from numhg.quantities import Blank, Quantity, read_quantities
from numhg.quantities.lexicon import any_of, flat

MAX_REPLY_CHARS = 20_000  # of a longer reply, the end is read
_SHORT_REPLY_WORDS = 15

_THOUGHT = "think|thinking|thought|reasoning"
THOUGHT_OPENS = re.compile(rf"\s*(?:<(?:{_THOUGHT})>|\[THINK\]|<\|channel\|>analysis)", re.I)
_THOUGHT_CLOSES = re.compile(rf"</(?:{_THOUGHT})>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.I)
_LATEX = (
    (re.compile(r"(?<=\d)(?:\{,\}|,\\!|\\[,; ]|~)(?=\d{3}(?!\d))"), ","),
    (re.compile(r"(?<=\d)\{\.\}(?=\d)"), "."),
    (re.compile(r"\\(?:text|math)(?:bf|rm|it)?\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\\(?=[$%])|\\!"), ""),
)

# T5's tokenizer has no line break, so nothing here may depend on one.
_SUMMARY = re.compile(r"\b(?:Summary ?: ?)?(?<!the )math methods? ?:", re.I)
_LABEL = re.compile(r"\b(?:Final )?Answer ?:", re.I)
_HEADLINE_LABEL = re.compile(r"""^ ?Title ?:|\bheadline(?:"| is| could be| would be)? ?:""", re.I | re.M)
_NO_HEADLINE = re.compile(
    r"I(?:['’]m| am) (?:sorry|unable)|I (?:can(?:not|['’]t)|apolog)|As an AI|Sorry, I|<.*>$|[{\[]"
)
_HOLE = r"[<\[] ?MASK ?[>\]]|_{2,}"
_ANNOUNCED = re.compile(
    r"""\bans(?:wer)?["']? ?[:=]|\\boxed ?\{|"""
    r"""\b(?:answer|blank|missing (?:number|value|figure))\b[^.:\n]{0,40}?"""
    rf"\b(?:is|be)\b(?: filled(?: in)? with)?:?|(?:{_HOLE})[^=\n]{{0,120}}=",
    re.I,
)
_CALL = re.compile(rf"\b{any_of(OPERATORS)}[a-z]{{0,4}} ?\(|\b{any_of(map(str.lower, OPERATORS))}\(")
_NO_ANSWER = re.compile(r"\b(?:no|not|none|cannot|unable|unknown|unclear|sorry)\b|n['’]t\b|\bn/a\b", re.I)
_LIST_MARK = re.compile(r"^\d\. (?=[A-Z])", re.M)
_RESULT = re.compile(r"=|\b(?:gives|makes|equals|which is|so|totals?|totall?ing)\b", re.I)
_WORKING = re.compile(r"\d ?[+×*] ?\d|\d\b.{0,30} (?:plus|minus) \d")
_SENTENCE_END = re.compile(r"\n|[.!?]\s")
_TITLES = [
    re.compile(rf"(?:(?:step )?{n}[.:)] ?)?{title}s?\b ?[:.-]?", re.I)
    for n, title in enumerate(STEP_TITLES, 1)
]
_NUMBERED = [re.compile(rf"(?:^|(?<=\s))(?:step {n}\b[.:)]?|{n}[.)](?=\s))", re.I) for n in (1, 2, 3)]
_FOURTH = re.compile(r"(?<=[.!?\"]) *\n+4[.)]\s*$")  # the number of a summary that goes on with the list


@dataclass(frozen=True, slots=True)
class ParsedReply:
    """A part that the reply lacks is None or empty. `stated` is all that follows its "Answer:"."""

    steps: Steps | None
    calculations: tuple[str, ...]
    stated: str

    @property
    def is_whole(self) -> bool:
        return bool(self.steps and self.calculations and self.stated)


def read_reply(reply: str) -> ParsedReply:
    """The steps may quote an article that says anything, so the last summary is the real one."""
    text = _cleaned(reply)
    summary = _last(_SUMMARY, text)
    labels = list(_LABEL.finditer(text, summary.end() if summary else 0))
    label = next(iter(labels if summary else reversed(labels)), None)
    end = label.start() if label else len(text)
    calculations = _calculations(text[summary.end() : end]) if summary else ()
    stated = text[label.end() :].strip() if label else ""
    return ParsedReply(_steps(text[: summary.start() if summary else end]), calculations, stated)


def read_number(reply: str, blank: Blank) -> str:
    """What a reader would take a reply to put in the blank, in digits; "" where it gives nothing."""
    text = _cleaned(reply)
    if _SUMMARY.search(text) and (stated := read_reply(reply).stated):
        return _announced(stated, blank)
    announcements = list(_LABEL.finditer(text)) or list(_ANNOUNCED.finditer(text))
    for announcement in reversed(announcements[-5:]):
        if found := _announced(text[announcement.end() :], blank):
            return found
    if found := _echoed(text, blank):
        return found
    if len(text.split()) > _SHORT_REPLY_WORDS or _NO_ANSWER.search(text) or re.search(_HOLE, text):
        return ""
    numbers = _new_numbers(_LIST_MARK.sub("", text), blank)
    answers = {_in_digits(q, blank) for q in numbers if len(text.split()) < 4 or q.span.text.lower() != "one"}
    return answers.pop() if len(answers) == 1 else ""


def read_headline(reply: str) -> str:
    """The headline that a reply gives, without label, list mark or quotation marks; "" if it gives none."""
    text = _cleaned(reply).strip()
    if not (stated := read_reply(reply).stated):
        label = _last(_HEADLINE_LABEL, text)
        stated = (
            text[label.end() :]
            if label
            else ""
            if read_reply(reply).steps or _TITLES[0].search(text)
            else text
        )
    lines = [
        line for line in map(flat, _HEADLINE_LABEL.sub("", stated, 1).split("\n")) if line and line[-1] != ":"
    ]
    line = re.sub(r"^(?:\d[.)]|[-•*]) | \(\d+ (?:char|word)\w*\)$", "", lines[0] if lines else "")
    if wrapped := re.fullmatch(r'["“]([^"“”]+)["”][.,} ]*|\*(.+)\*', line):
        line = wrapped[1] or wrapped[2]
    elif len(lines) > 1 and line.endswith(".") and stated is text:  # prose
        return ""
    return "" if " " not in line or _NO_HEADLINE.match(line) else re.sub(r"(?<=[a-z\d]{2})\.$", "", line)


def _calculations(methods: str) -> tuple[str, ...]:
    """The outermost calls, however they are listed. Calls joined by signs, as in Copy(11) + 2, are none."""
    found, methods = [], methods[:MAX_CALCULATION_CHARS]
    while opening := _CALL.search(methods):
        depths = accumulate((char == "(") - (char == ")") for char in methods[opening.end() :])
        length = next((i for i, depth in enumerate(depths, 1) if depth < 0), len(methods))
        found.append(methods[opening.start() : opening.end() + length].partition("\n")[0].strip())
        methods = methods[opening.end() + length :]
        if re.match(r" ?[-+*/x×] ?(?:\d|[A-Z]\w+\()", methods):
            return ()
    return tuple(found)


def without_thought(reply: str) -> str:
    """A template may open the thought itself, and a thought that never closes has no reply after it."""
    said = _THOUGHT_CLOSES.split(reply)[-1]
    return "" if THOUGHT_OPENS.match(said) else said.partition("<think>")[0]


def _cleaned(reply: str) -> str:
    text = without_thought(reply)[-MAX_REPLY_CHARS:]
    for pattern, plain in _LATEX:
        text = pattern.sub(plain, text)
    return re.sub(r"\*\*|`|^#+ ", "", text, flags=re.M)


def _last(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return next(reversed(list(pattern.finditer(text))), None)


def _steps(text: str) -> Steps | None:
    for patterns in (_TITLES, _NUMBERED):
        marks = list[re.Match[str]]()
        for pattern in patterns:
            if mark := pattern.search(text, marks[-1].end() if marks else 0):
                marks.append(mark)
        if len(marks) == 3:
            a, b, c = marks
            parts = text[a.end() : b.start()], text[b.end() : c.start()], _FOURTH.sub("", text[c.end() :])
            first, second, third = map(untitled, parts)
            return (first, second, third) if first and second and third else None
    return None


def _announced(rest: str, blank: Blank) -> str:
    """The number in the words that follow "Answer:" or the like."""
    rest = rest.strip()[:600]
    if found := _echoed(rest.partition("\n")[0], blank):
        return found
    if _LIST_MARK.match(rest):  # reasoning, whose last item has the answer
        rest = _LIST_MARK.split(rest)[-1]
    sentence = _SENTENCE_END.split(rest, 1)[0]
    if len(read_quantities(sentence)) > 1:
        aside, *result = _RESULT.split(re.sub(r" \([^()]*\)", "", sentence))
        sentence = result[-1] if result and read_quantities(result[-1]) else aside
    if _CALL.search(sentence) or _WORKING.search(sentence):  # a sum that it never finished
        return ""
    numbers = read_quantities(sentence)
    if len(sentence.split()) > 3:
        numbers = _new_numbers(sentence, blank) or numbers[: not re.search(_HOLE, sentence)]
    if not numbers or _NO_ANSWER.search(sentence, 0, numbers[0].span.start):
        return ""
    return _in_digits(next((q for q in numbers if q.form != "implied"), numbers[0]), blank)


def _new_numbers(text: str, blank: Blank) -> list[Quantity]:
    known = {q.value for q in blank.others}
    return [q for q in read_quantities(text) if q.value not in known and q.form != "implied"]


def _echoed(text: str, blank: Blank) -> str:
    """The number that stands in the blank's place where the reply repeats the headline."""
    before, after = _letters(blank.before)[-12:], _letters(blank.after)[:12]
    for q in reversed(read_quantities(text)):
        left = _letters(text[max(0, q.figure.start - 40) : q.figure.start])
        right = text[q.figure.end : q.figure.end + 40]
        if blank.after.startswith(",000") and q.value % blank.scale == 0:
            right = f"{blank.scale:f}"[1:] + right
        if (before or after) and left.endswith(before) and _letters(right).startswith(after):
            return _in_digits(q, blank)
    return ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _in_digits(quantity: Quantity, blank: Blank) -> str:
    """A number as the blank takes it: "$2 million" is 2 in "$____M", and "half" is 50 in "____%"."""
    value, figure = quantity.value, quantity.figure.text
    if quantity.kind in ("name", "time"):
        return figure
    if quantity.form == "fraction" and blank.percent:
        value = (value * 100).quantize(Decimal(1))
    elif quantity.scale >= 1000 or (blank.after.startswith(",000") and value % blank.scale == 0):
        value /= blank.scale
    elif quantity.scale > 1 and (blank.scale == quantity.scale or blank.unit in ("decade", "century")):
        value = quantity.unscaled
    sign = "-" * (value < 0 and not blank.signed)
    as_written = re.fullmatch(r"\d[\d,]*(?:\.\d+)?", figure) and Decimal(figure.replace(",", "")) == abs(
        value
    )
    return sign + (figure if as_written else f"{abs(value).normalize():f}")
