"""Tables in a text. Under "$ millions", a cell of 150 is read as $150 million."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from numhg.quantities import lexicon as lex
from numhg.quantities.prose.traced import Piece, Traced
from numhg.quantities.records import Span

_MARK = rf"(?:(?<![A-Za-z]){lex.any_of(lex.CURRENCY_MARKS)}(?![A-Z]{{2}})|[$£€¥₹])"
_WORD = r"(?i:(?:thousand|million|billion|trillion|crore|lakh)s?\b)"
_SHORT = r"(?i:(?:mn|mm|mln|mill?|bn|bln|bill?|tn|[kmb])\b)"
_ZEROS = r"['’]?000['’]?s?\b"
_SCALE = re.compile(
    rf"{_MARK},? ?(?P<marked>{_WORD}|{_SHORT}|{_ZEROS})|(?<!\d)(?<!\d )\b(?P<first>{_SHORT}) ?{_MARK}(?! ?\d)"
    rf"|(?:^|\(|, |(?i:\bin ))(?P<bare>{_WORD}|(?<!\d)(?:['’]000s?|000s)|bn\b)"
    rf"(?= ?(?:[),.:;]|$|except|unless|(?:of )?(?:U\.?S\.? )?(?:{_MARK}|(?i:dollars|euros|pounds))))"
)
_SCALES = {"k": "thousand", "0": "thousand", "m": "million", "b": "billion", "tn": "trillion"}
_CURRENCY = re.compile(rf"{_MARK}(?! ?[1-9])|(?i:\b(?P<word>dollars|euros|sterling|yen|rupees)\b)")
_PERCENT = re.compile(r"(?<!\d)%|\bper ?cent", re.I)
# What a table of money lists without its scale.
_UNSCALED = re.compile(
    r"\b(?:per|eps|margin|ratio|rate|growth|number|no\.|count|rank|years?$|price|employees|staff$|headcount"
    r"|workers|jobs|stores|branches|customers|users|subscribers)(?!\w)|\((?:units|tonnes|tons|days|x)\)",
    re.I,
)
_FIGURE = re.compile(rf"\(?[-−+]?(?P<mark>{_MARK} ?)?(?P<digits>\d[\d,]*(?:\.\d+)?)\)?[*†‡⁰¹²³⁴-⁹]*")
_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d,.])")
_PERIOD = re.compile(r"(?i)\b(?:year|period|quarter|ended|fy|item|metric|measure)")
_TAB = re.compile(r"\t+")
_RULE = re.compile(r"(?m)^(?=[^\n]*--)(?=[^\n]*(?:[|+]|- +-))[ |:+=-]+(?:\n|$)")


@dataclass(frozen=True, slots=True)
class _Unit:
    mark: str = ""
    ending: str = ""


def with_tables_read(text: Traced) -> Traced:
    """Each row ends in a tab, and no other line has one. A row with a unit becomes a sentence."""
    text = text.sub(_RULE, "")
    lines = [Span.matched(found) for found in re.finditer(r"(?m)^.*$", text.text)]
    rows = [_cells(line) for line in lines]
    pieces, at = list[Piece](), 0
    for in_table, run in groupby(range(len(lines)), lambda i: bool(rows[i])):
        first, *rest = run
        figures = (re.match(r"\W{0,3}\d", cell.text) for i in rest for cell in rows[i])
        if not (in_table and any(figures)):
            for tab in _TAB.finditer(text.text, lines[first].start, lines[first + len(rest)].end):
                pieces += [range(at, tab.start()), (" ", range(*tab.span()))]
                at = tab.end()
            continue
        above = [line.text for line in lines[max(0, first - 4) : first] if line.text.strip()][::-1]
        below = [line.text for line in lines[rest[-1] + 1 : rest[-1] + 3] if 0 < len(line.text) < 100]
        pieces += [range(at, lines[first].start), *_table(rows[first : rest[-1] + 1], [*above, *below])]
        at = lines[rest[-1]].end
    return text.rebuilt([*pieces, range(at, len(text.text))]) if pieces else text


def _cells(line: Span) -> list[Span]:
    """A line's cells, between tabs, bars or runs of spaces. None, if it is prose."""
    divider = "\t" if "\t" in line.text else "|" if "|" in line.text else ""
    if not divider and "  " not in line.text.strip():
        return []
    pattern = rf"(?:^|(?<=[{divider}]))[^{divider}]*" if divider else r"\S+(?: \S+)*"
    cells = []
    for found in re.finditer(pattern, line.text):
        start = line.start + found.end() - len(found[0].lstrip())
        cells.append(Span(start, start + len(found[0].strip()), found[0].strip()))
    if divider == "|" and not cells[0].text:
        del cells[0]
    while cells and not cells[-1].text:
        cells.pop()
    words = [len(cell.text.split()) for cell in cells]
    if not divider and (max(words[1:]) > 3 or re.search(r"[a-z][.!?]$", cells[0].text)):
        return []
    if not divider and sum(bool(re.match(r"[a-z]{2}", cell.text)) for cell in cells[1:]) > 1:  # justified
        return []
    indented = divider == "\t" and sum(map(bool, words)) == 1 and max(words) > 5
    return [] if indented or (len(cells) < 2 and not line.text.rstrip(" ").endswith(divider)) else cells


def _table(rows: Sequence[list[Span]], captions: Sequence[str]) -> Iterator[Piece]:
    def is_header(row: list[Span]) -> bool:
        figures = [cell.text for cell in row[1:] if _FIGURE.fullmatch(cell.text) and not _unit(cell.text)]
        years = [int(found[0]) for text in figures if (found := _YEAR.match(text))]
        # Under a header, "Revenue 1950 2010" gives amounts.
        dated = row is rows[0] or not row[0].text or _PERIOD.search(row[0].text) or _SCALE.search(row[0].text)
        running = len(years) > 1 and all(abs(a - b) <= 1 for a, b in pairwise(years))
        return len(years) == len(figures) and bool(not years or dated or running)

    head, width = list(takewhile(is_header, rows)), max(map(len, rows))
    filled = [[cell.text for cell in row if cell.text] for row in head]
    spanning = [row[0] for row in filled if len(row) == 1] + [row[0].text for row in head]
    overall = next((unit for text in (*spanning, *captions) if (unit := _unit(text)) and unit.ending), None)
    # A header that is a cell short has left its corner out.
    labels = [
        [Span(0, 0, "")] * (len(row) == width - 1 and bool(row[0].text) and not _unit(row[0].text)) + row
        for row, texts in zip(head, filled, strict=True)
        if len(texts) > 1 or len(row) == width
    ]
    columns = [[row[i] for row in labels if i < len(row) and row[i].text] for i in range(width)]
    for number, row in enumerate(rows):
        units = [
            _cell_unit(cell, row[0], columns[i], overall) if i and number >= len(head) else None
            for i, cell in enumerate(row)
        ]
        yield "\n" * bool(number), range(row[0].start, row[0].start)
        yield from _sentence(row, units, columns) if any(units) else _plain_row(row)


def _unit(label: str) -> _Unit | None:
    """What a heading says of the figures under it."""
    label, mark = label.removeprefix("# ").strip(), ""
    if found := _CURRENCY.search(label):
        mark = lex.MARK_OF_CURRENCY[lex.CURRENCY_WORDS[found["word"].lower()]] if found["word"] else found[0]
    if found := _SCALE.search(label):
        word = (found["marked"] or found["first"] or found["bare"]).lower().strip("'’").removesuffix("s")
        return _Unit(mark, f" {word if word in lex.MAGNITUDES else _SCALES.get(word) or _SCALES[word[0]]}")
    if len(label) > 60:
        return None
    return _Unit("", "%") if _PERCENT.search(label) else _Unit(mark) if mark else None


def _cell_unit(cell: Span, row: Span, column: Sequence[Span], overall: _Unit | None) -> _Unit | None:
    if not _FIGURE.fullmatch(cell.text):
        return None
    labels = [row.text, *(label.text for label in column)]
    if units := [unit for label in labels if (unit := _unit(label))]:
        return next((unit for unit in units if unit.ending == "%"), units[0])
    counted_in_scale = (
        overall and not overall.mark and not re.search(r"(?i)\b(?:per|eps|year)\b", str(labels))
    )
    return overall if counted_in_scale or not any(map(_UNSCALED.search, labels)) else None


def _plain_row(row: Sequence[Span]) -> Iterator[Piece]:
    for cell in row:
        yield range(cell.start, cell.end)
        yield "\t", range(cell.end, cell.end)


def _sentence(row: list[Span], units: list[_Unit | None], columns: list[list[Span]]) -> Iterator[Piece]:
    """Such as "Revenue: $120 million in 2023, $150 million in 2024."."""
    yield range(row[0].start, row[0].end)
    joint = ": " * bool(row[0].text)
    for cell, unit, labels in list(zip(row, units, columns, strict=False))[1:]:
        if not cell.text:
            continue
        here, label = range(cell.start, cell.start), labels[-1] if labels else Span(0, 0, "")
        dated, named = _YEAR.search(label.text), range(label.start, min(label.end, label.start + 40))
        yield joint, here
        if named and not dated:
            yield from (named, (" ", here))
        if unit and (figure := _FIGURE.fullmatch(cell.text)):
            start, end = (cell.start + place for place in figure.span("digits"))
            yield from (range(cell.start, start), ("" if figure["mark"] else unit.mark, here))
            yield from (range(start, end), (unit.ending, range(end, end)), range(end, cell.end))
        else:
            yield range(cell.start, cell.end)
        if dated:
            yield from ((" in ", range(cell.end, cell.end)), named)
        joint = ", "
    yield ".\t", range(row[-1].end, row[-1].end)
