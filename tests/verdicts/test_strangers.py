import pytest

from numhg.verdicts.strangers import Names

TEXT = "Chinese and U.S. envoys met the Bank of England in Austria, and two MPs from Iran, "
TEXT += "India and Niger, who bide their time at a market."


@pytest.mark.parametrize("name", ["China", "US", "U.S.", "BE", "England", "MP", "MPs", "Iranian"])
def test_a_name_is_found_in_another_form(name):
    assert name in Names(TEXT)


@pytest.mark.parametrize(
    "name", ["Australia", "Iraq", "UN", "Chile", "Engels", "Nigeria", "Indiana", "Mark", "Biden"]
)
def test_a_like_name_is_not_the_same(name):
    assert name not in Names(TEXT)
