import pytest

from numhg.quantities import read_quantities
from numhg.quantities.claims import read_claims


@pytest.mark.parametrize(
    ("headline", "masked", "answer"),
    [
        ("Rents Double in Leeds", "Rents ____ Times in Leeds", "2"),
        ("Toll Nearly Triples", "Toll Nearly ____ Times", "3"),
        ("Men Twice as Likely to Snore", "Men ____ Times as Likely to Snore", "2"),
        ("Bank to Halve Fees", "Bank to ____% Lower Fees", "50"),
        ("Fees Cut by a Fifth in May", "Fees Cut by ____% in May", "20"),
        ("Third of Men Snore", "____% of Men Snore", "33"),
        ("Bus Leaves at Half Past Six", "Bus Leaves at ____", "6:30"),
        ("Tomb of Henry VIII Opens", "Tomb of Henry ____ Opens", "8"),
        ("Budget for 2024-25 Passes", "Budget for ____ Passes", "2024-25"),
    ],
)
def test_a_number_in_words_is_a_claim(headline, masked, answer):
    claims = [(claim.blank.masked, claim.answer) for claim in read_claims(headline)]
    assert claims == [(masked, answer)]


@pytest.mark.parametrize(
    "headline",
    [
        "Mayor Doubles Down on Tax",
        "Barn Doubles as a Clinic",
        "Critics See Double Standard",
        "Double-Digit Lead for Mayor",
        "Sisters Win Mixed Doubles",
        "Striker Scores Twice",
        "Watch LIVE as Mayor Speaks",
        "Twins Born on Bus",
    ],
)
def test_a_word_that_claims_no_multiple(headline):
    assert read_claims(headline) == []


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("MXN$40 million", [(40_000_000, "MXN", "")]),
        ("AUD$5", [(5, "AUD", "")]),
        ("up 25bp", [(25, "", "basis point")]),
        ("he is 6'2\"", [(6, "", "foot"), (2, "", "inch")]),
        ("he is 6ft 2 and thin", [(6, "", "foot"), (2, "", "inch")]),
    ],
)
def test_currencies_and_units(text, read):
    assert [(q.value, q.currency, q.unit) for q in read_quantities(text)] == read
