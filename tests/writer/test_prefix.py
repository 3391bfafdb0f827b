import pytest

from numhg.derive.figures import named
from numhg.quantities import read_article
from numhg.writer.prefix import in_articles_case, in_title_case, prefix


def test_a_cue_tells_two_equal_numbers_apart():
    article = read_article("Two men were jailed for two years.")
    assert [prefix(figure, article) for figure in named("2", article)] == ["2 men:", "2 years:"]


@pytest.mark.parametrize(
    ("headline", "lowered"),
    [
        ("Valdora's Mayor Gives $5M to NASA", "Valdora's mayor gives $5M to NASA"),
        ("iPhone Thief, 16, Says 'Sorry' in 2nd Letter", "iPhone thief, 16, says 'sorry' in 2nd letter"),
        ("10-Year-Old Won't Go: A Win for Valdora", "10-year-old won't go: a win for Valdora"),
    ],
)
def test_title_case_is_taken_off_and_put_back(headline, lowered):
    assert in_articles_case(headline, read_article("The mayor of Valdora spoke."), len) == lowered
    assert in_title_case(lowered) == headline
