from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numhg.quantities import read_quantities


def only(text):
    (quantity,) = read_quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "span", "value"),
    [
        ("some 1,234,567 votes", "1,234,567", "1234567"),
        ("some 48 000 votes", "48 000", "48000"),
        ("some 3\u00a0100\u00a0000 votes", "3\u00a0100\u00a0000", "3100000"),
        ("some 12,50,000 votes", "12,50,000", "1250000"),
        ("some 1.250.000 votes", "1.250.000", "1250000"),
        ("up 3,5 percent", "3,5", "3.5"),
        ("a .22 rifle", ".22", "0.22"),
        ("worth $4.2M today", "4.2M", "4200000"),
        ("worth £0.7bn today", "0.7bn", "700000000"),
        ("has 35K fans", "35K", "35000"),
        ("cost Rs 5 lakh", "5 lakh", "500000"),
        ("cost 2 crore", "2 crore", "20000000"),
        ("saw seventy-eight geese", "seventy-eight", "78"),
        ("saw three hundred and six geese", "three hundred and six", "306"),
        ("saw twenty-one hundred geese", "twenty-one hundred", "2100"),
        ("saw five million forty thousand geese", "five million forty thousand", "5040000"),
        ("saw a thousand geese", "a thousand", "1000"),
        ("saw two dozen geese", "two dozen", "24"),
        ("saw half a billion geese", "half a billion", "500000000"),
        ("saw six and a half million geese", "six and a half million", "6500000"),
        ("rose one point eight percent", "one point eight", "1.8"),
        ("ran 2½ laps", "2½", "2.5"),
        ("ran 3 1/4 laps", "3 1/4", "3.25"),
        ("fell to minus eleven", "minus eleven", "-11"),
        ("fell to −7 today", "−7", "-7"),
        ("hit 20 below zero", "20 below zero", "-20"),
        ("for a day and a half", "a day and a half", "1.5"),
        ("for three decades", "three decades", "30"),
    ],
)
def test_value_and_span(text, span, value):
    assert (only(text).span.text, only(text).value) == (span, Decimal(value))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("her thirty-second win", {"form": "ordinal", "value": 32}),
        ("the 101st time", {"form": "ordinal", "value": 101}),
        ("three-fifths of them", {"form": "fraction", "value": Decimal("0.6")}),
        ("it happened twice", {"form": "implied", "value": 2}),
        ("paid EUR90 million", {"kind": "money", "currency": "EUR", "value": 90_000_000}),
        ("paid 40 euros", {"kind": "money", "currency": "EUR"}),
        ("paid C$40", {"currency": "CAD"}),
        ("up 6 per cent", {"kind": "percent"}),
        ("up 6 percentage points", {"kind": "count", "unit": "percentage point"}),
        ("a 90m tower", {"value": 90, "unit": "metre"}),
        ("about 3m visitors", {"value": 3_000_000, "bound": "about"}),
        ("more than $50", {"bound": "over"}),
        ("nearly 50 miles", {"bound": "nearly", "unit": "mile"}),
        ("built in 1962", {"kind": "year"}),
        ("nearly 2000 people", {"kind": "count"}),
        ("on May 14", {"kind": "day"}),
        ("at 7.45am", {"kind": "time"}),
        ("since 9/11", {"kind": "name"}),
        ("the G7 met", {"kind": "name"}),
        ("COVID-19 spread", {"kind": "name"}),
    ],
)
def test_what_the_context_says(text, expected):
    assert {name: getattr(only(text), name) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("cost $20-35 million", [20_000_000, 35_000_000]),
        ("between two and five thousand jobs", [2000, 5000]),
        ("aged fifty and six", [50, 6]),
        ("fell by $3 to $9 million", [3, 9_000_000]),
        ("rose 8% to $94 billion", [8, 94_000_000_000]),
        ("OUTPUT SEEN AT 7 TO 9 MLN TONS", [7_000_000, 9_000_000]),
        ("won 3-1 on aggregate", [3, 1]),
        ("on June 5 200 people came", [5, 200]),
        ("No one saw the one that got away", []),
        ("often, someone is stoned", []),
    ],
)
def test_neighbours_are_kept_apart(text, values):
    assert [q.value for q in read_quantities(text)] == values


def test_odds_in_title_case_are_no_name():
    assert [q.kind for q in read_quantities("A 2-In-7 Chance")] == ["count", "count"]


def test_spans_count_code_points():
    assert only("🔥🔥 kills 12").span.start == 9


PIECES = "1 0 25 , . - / : % $ £ ½ k m bn th a and half point one twenty hundred million third minus".split()


@given(
    st.lists(st.sampled_from([*PIECES, " ", " ", "\n", "İ", "٣", "²"]), max_size=30).map("".join) | st.text()
)
def test_any_text_gives_ordered_exact_spans(text):
    found = read_quantities(text)
    assert all(text[q.span.start : q.span.end] == q.span.text != "" for q in found)
    assert all(a.span.end <= b.span.start for a, b in pairwise(found))
