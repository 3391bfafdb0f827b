import math

import pytest

from numhg.quantities import read_article
from numhg.writer.casing import Casing

COMMONEST_FIRST = "new us who police China New Police Who Us china".split()
ARTICLE = read_article(
    "NEW YORK (Wire) - Police found a new iPhone at NASA on Friday. Valdora wants it back.\n"
    "What The Mayor Said\n"
    'The mayor of Port Ansel said: "Thieves know the port, as other thieves do." The US and the WHO agree.'
)


def cased(headline, case):
    def rarity(word):
        return COMMONEST_FIRST.index(word) if word in COMMONEST_FIRST else math.inf

    return Casing(ARTICLE, rarity)(headline, case)


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("New York Police Find New iPhone at NASA", "New York police find new iPhone at NASA"),
        ("iPhone Thieves Leave Port for Port Ansel", "iPhone thieves leave port for Port Ansel"),
        ("$5M Goes to Valdora's Mayor, Not China", "$5M goes to Valdora's mayor, not China"),
        ("Mayor Who Left US: 'It Isn't Up to Us'", "Mayor who left US: 'It isn't up to us'"),
        (
            "U.S. Plan B Is No. 1 for a 10-Year-Old in New York",
            "U.S. plan B is No. 1 for a 10-year-old in New York",
        ),
    ],
)
def test_either_case_gives_the_other(title, sentence):
    assert cased(title, "sentence") == cased(sentence, "sentence") == sentence
    assert cased(sentence, "title") == cased(title, "title") == title


def test_a_draft_takes_the_articles_spelling_of_an_acronym():
    assert cased("Nasa Loses Iphone", "title") == "NASA Loses iPhone"
