"""What the jobs make of the items that a program gives them. No headline here needs a model."""

import numhg
from numhg.jobs.base import solve_each

NEWS = "It rained on Friday."


def test_a_dict_is_read_by_its_keys_or_refused():
    items = [
        {"Title": "Rain Falls", "id": 7, "body": NEWS},
        {"a": NEWS, "b": "Rain Falls"},
        "ab",
        {NEWS, "x"},
    ]
    good, *bad = numhg.Checker().check_many(items)
    assert good.ok and [isinstance(error, numhg.InputError) for error in bad] == [True] * 3
    assert "no 'news' column" in str(bad[0])


def test_an_item_that_raises_fails_alone():
    results = solve_each(["4", "x", "0", "2"], int, lambda numbers: [8 // number for number in numbers])
    assert [isinstance(r, numhg.NumhgError) or r for r in results] == [2, True, True, 4]
