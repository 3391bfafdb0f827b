import pytest

import numhg
from numhg.jobs.shortlist import MAX_WEIGHED, shortlisted
from numhg.quantities import read_article, read_blank
from numhg.quantities.claims import read_claims

WARDS = [f"Ward {i} counted {3000 + 7 * i} votes." for i in range(1, 900)]
NEWS = "\n".join(["The count ended on Monday.", *WARDS[:700], "Kestrel Bay counted 412 votes.", *WARDS[700:]])


@pytest.mark.parametrize(
    ("headline", "value"),
    [("Kestrel Bay Casts 9 Votes", 412), ("Turnout Is 8,950", 8950), ("In Ward 801, Turnout Is 5", 8607)],
)
def test_a_number_far_down_is_kept_for_its_words_or_its_value(headline, value):
    claim = read_claims(headline)[-1]
    kept = shortlisted(read_article(NEWS), claim.blank, claim.quantity).quantities
    assert len(kept) <= MAX_WEIGHED and value in [q.value for q in kept]


def test_an_article_with_few_numbers_keeps_them_all():
    article = read_article(" ".join(WARDS[: MAX_WEIGHED // 2]))
    assert shortlisted(article, read_blank("____ Votes")) is article


def test_the_jobs_find_a_row_deep_in_a_table():
    assert numhg.fill(NEWS, "Kestrel Bay Counts ____ Votes").ans == "412"
    assert numhg.check(NEWS, "Kestrel Bay Counts 412 Votes").ok
    assert not numhg.check(NEWS, "Kestrel Bay Counts 8,950 Votes").ok


def test_a_sum_is_still_found_in_a_long_table():
    news = f"Floods closed 120 stations in the north. In the south they closed 45 stations. {NEWS}"
    (number,) = numhg.check(news, "Floods Close 165 Stations").numbers
    assert (number.verdict, number.calculation) == ("supported", "Add(120, 45)")
