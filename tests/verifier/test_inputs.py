"""The built-in verifier's weights depend on these texts. If they must change, it must be trained again."""

import pytest

from numhg.quantities import read_article
from numhg.verdicts.belief import FAULTS
from numhg.verifier.train.rows import statement

LEAD = "Kestrel Foods reported its results on Monday."
FILLER = "The weather was mild and the meeting ran long. " * 40
PROFIT = "Profit fell to $612 million from $680 million."


@pytest.mark.parametrize(
    ("headline", "premise", "hypothesis"),
    [
        ("Kestrel Profit Falls To $612M", f"{LEAD} {PROFIT}", "Kestrel Profit Falls to $612 million"),
        ("KESTREL RESULTS SHOW LOWER PROFIT", f"{LEAD} {PROFIT}", "Kestrel results show lower profit"),
        (
            "Profit falls 10%",
            f"{PROFIT} $612 million is 10% less than $680 million, a fall of 10%.",
            "Profit falls 10%",
        ),
    ],
)
def test_it_reads_the_sentences_pointed_at_however_deep(headline, premise, hypothesis):
    found, reached = statement(read_article(f"{LEAD} {FILLER}{PROFIT} {FILLER}"), headline)
    assert (reached, found.premise, found.hypothesis) == (True, premise, hypothesis)


def test_a_sentence_that_runs_on_is_read_around_its_number():
    found, _ = statement(
        read_article("and so on " * 300 + "some 77 goats fled " + "and so on " * 300), "77 Goats Flee"
    )
    assert "77 goats" in found.premise and len(found.premise.split()) <= 70


def test_the_order_of_its_outputs():
    assert " ".join(FAULTS) == "thing party direction to-by period status multiple vague rank unit invented"
