import pytest

from numhg.derive.figures import named
from numhg.quantities import read_article
from numhg.writer.quoting import quoted


@pytest.mark.parametrize(
    ("sentence", "number", "clauses"),
    [
        ("A fire killed 3 people.", "3", ["A fire killed 3 people"]),
        ("Bus fares rose 4%, while tram fares fell 2%.", "2%", ["Tram fares fell 2%"]),
        (
            "But the ferry lost $2 million, the port said.",
            "$2M",
            ["The ferry lost $2 million, the port said", "The ferry lost $2 million"],
        ),
        (
            "If 30 homes flood, and the dam holds, rates rise.",
            "30",
            ["If 30 homes flood, and the dam holds, rates rise"],
        ),
        ("It has 40 staff on the site.", "40", []),
        ("The owner said he had 40 staff.", "40", []),
        ("Ward totals for 40 seats", "40", []),
    ],
)
def test_only_a_whole_clause_that_stands_alone_is_quoted(sentence, number, clauses):
    article = read_article(f"The port opened on Monday.\n\n{sentence}")
    assert quoted(article, named(number, article)[0]) == clauses


def test_with_no_figure_the_first_sentence_is_quoted():
    assert quoted(read_article("The mayor resigned. He had served since May."), None) == [
        "The mayor resigned"
    ]
