import pytest

from numhg import InputError
from numhg.jobs.base import dated_article
from numhg.quantities import read_article
from numhg.quantities.prose import headline_of, prose_of

BODY = "A ferry sank on Friday, killing 17 people. Another 40 swam ashore."


@pytest.mark.parametrize(
    ("opening", "headline"),
    [
        ("Ferry sinks, killing 19\n\n", "Ferry sinks, killing 19"),
        ("Ferry sinks, killing 19\n", "Ferry sinks, killing 19"),
        ("Ferry Sinking Kills 19 in U.K.\r\n", "Ferry Sinking Kills 19 in U.K."),
        ("Ferry Sinking Kills 19.\n\n", "Ferry Sinking Kills 19."),
        ("Captain: “19 are lost”\n\n", "Captain: “19 are lost”"),
        ("Why did 19 die?\n\n", "Why did 19 die?"),
        ("FERRY SINKING KILLS 19\nBy Ida Brume\n\n", "FERRY SINKING KILLS 19"),
        ("### 19 were lost at sea. ###\n", "19 were lost at sea."),
        ("19 were lost at sea\n=====\n", "19 were lost at sea"),
        ("**19 were lost at sea**\n\n", "19 were lost at sea"),
        ("<h3 class='x'>19 were<br>lost.</h3>", "19 were lost."),
        ("Headline: 19 were lost\n", "19 were lost"),
        ("From: Ida\nTo: desk\nSubject: Re: 19 were lost\n\n", "19 were lost"),
        (
            "PRESS RELEASE\nTel: 555 0119\n\nFerry Sinking Kills 19\nToll of 19 may rise\n\n",
            "Ferry Sinking Kills 19",
        ),
        ("Captain: ‘We lost 19.’\n\n", "Captain: ‘We lost 19.’"),
        ("FERRY SINKING KILLS 19.\n\n", "FERRY SINKING KILLS 19."),
        ("#Ferry sank and 19 died\n", "Ferry sank and 19 died"),
        ("Ansel Ferries Ltd\n\n4 Quay Road, Port Ansel\n\nFerry Kills 19\n\n", "Ferry Kills 19"),
        ("Hi all,\n\nFerry Sinking Kills 19\n\n", "Ferry Sinking Kills 19"),
        ("On 3 March 2024, Ida wrote:\n> Ferry Sinking Kills 19\n>\n> ", "Ferry Sinking Kills 19"),
        ("The port says that 19 have died\n\nBy Ida Brume\n\n", "The port says that 19 have died"),
        ("Local\n\nFerry sinking kills 19\n\n", "Ferry sinking kills 19"),
    ],
)
def test_a_storys_own_headline_is_found_and_is_no_evidence(opening, headline):
    assert prose_of(opening + BODY).text == BODY
    assert headline_of(opening + BODY).text == headline


@pytest.mark.parametrize(
    "first",
    [
        "A ferry sank with 19 aboard on Friday",
        "Police arrested 19 people",
        "Nineteen sailors died off Port Ansel",
        "The port will hire 19 pilots",
        "Nineteen are missing.",
    ],
)
def test_a_first_sentence_is_evidence_with_or_without_its_stop(first):
    assert prose_of(f"{first}\n\n{BODY}").text == f"{first}\n{BODY}"


@pytest.mark.parametrize(
    ("first", "rest", "is_headline"),
    [
        ("Acme cuts 400 jobs", "It blamed the price of steel.", False),
        ("Acme cuts 400 jobs", "Acme is cutting 300 jobs at its mill.", True),
        ("Four people are dead", "Police have closed the road.", False),
        ("The port has lost a third of its trade", "PORT ANSEL (AP) -- Ships are scarce here.", True),
    ],
)
def test_what_follows_tells_a_headline_from_a_first_sentence(first, rest, is_headline):
    assert prose_of(f"{first}\n\n{rest}").text == (rest if is_headline else f"{first}\n{rest}")


def test_a_covering_note_hides_no_headline():
    text = f"Please see below.\n\nFerry Sinking Kills 19\n\n{BODY}"
    assert headline_of(text).text == "Ferry Sinking Kills 19" and "19" not in prose_of(text).text


def test_the_checked_headline_is_no_evidence_however_it_looks():
    headline = "The ferry was carrying 19"
    assert prose_of(f"{headline}\n{BODY}", headline).text == BODY
    assert prose_of(f"Ferry Sinking Kills 19. {BODY}", "Ferry Sinking Kills 19").text == BODY
    assert prose_of(f"{headline}.", headline).text == f"{headline}."


def test_a_date_between_the_headline_and_the_story_is_its_dateline():
    article = read_article(f"Ferry Sinking Kills 19\nMarch 3, 2024\n{BODY}")
    assert (str(article.published), [q.value for q in article.quantities]) == ("2024-03-03", [17, 40])


@pytest.mark.parametrize(
    ("saved", "plain"),
    [
        ("It killed thirty-\nfour men.", "It killed thirty-four men."),
        ("It cost $4 mil-\nlion.", "It cost $4 million."),
        ("It hurt nine-\nteen.", "It hurt nineteen."),
        ("There is ten-\nsion over a 10-\nyear deal.", "There is tension over a 10-year deal."),
        ("It cost $4 mil\xad\nlion.", "It cost $4 million."),
        (">> It will cost $4.2\r\n>> million.", "It will cost $4.2 million."),
        (">50% of them left.", ">50% of them left."),
        (
            "It killed 17 people, said the\n\nPort Ansel police.",
            "It killed 17 people, said the Port Ansel police.",
        ),
        (
            "Repairs to 17 boats in Port\n\nAnsel will be dear.",
            "Repairs to 17 boats in Port Ansel will be dear.",
        ),
        (
            "A  ferry  sank  with  17\npeople  and  also  4\ndogs.",
            "A ferry sank with 17 people and also 4 dogs.",
        ),
        ("It sank.\n\n## More stories\n\nA storm killed 31.\n\nA fire killed 5.", "It sank."),
        ("It sank.\n\nRead also Storm kills 31.\n\nAll swam.", "It sank.\nAll swam."),
        ("The toll was 12\n300 were hurt.", "The toll was 12\n300 were hurt."),
        (
            "Votes came in.\nAnsel: 120 votes\nBrume: 340 votes",
            "Votes came in.\nAnsel: 120 votes\nBrume: 340 votes",
        ),
        ("It costs ~~$95~~ $70.", "It costs $70."),
        ("It costs <del><b>$95</b></del>$70<!-- or $80 -->.", "It costs $70."),
        ("It costs <span style='display: none'><span>$95</span> or</span>$70.", "It costs $70."),
        ("It costs 9\u03365\u033670 euros.", "It costs 70 euros."),
        ("It [cost $4](https://a.example/77) million.", "It cost $4 million."),
        ("It sank.\n\nREAD MORE: Storm kills 31\n\nAll swam.", "It sank.\nAll swam."),
        (
            "It sank.\n\nRelated stories\n- Storm kills 31.\n- Fire kills 5\n\nAll were safe.",
            "It sank.\nAll were safe.",
        ),
        ("It sank.\n\n## 31 still missing\n\nAll swam.", "It sank.\nAll swam."),
    ],
)
def test_a_text_as_it_was_saved_gives_its_plain_prose(saved, plain):
    assert prose_of(saved).text == plain


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("$ millions\t2023\t2024\nSales\t80\t1,250", "Sales: $80 million in 2023, $1,250 million in 2024."),
        (
            "| Unit | Sales (£bn) | Staff |\n|--|--|--|\n| Rail | 1.5 | 90 |",
            "Rail: Sales (£bn) £1.5 billion, Staff 90.",
        ),
        (
            "(in thousands of euros)\n\n\t2024\nSales\t80\nEmployees\t7",
            "Sales: €80 thousand in 2024.\nEmployees\t7",
        ),
        (
            "£m        2024\nLoss      (12)\nMargin %   4",
            "Loss: (£12 million) in 2024.\nMargin %: 4% in 2024.",
        ),
        (
            "$'000\tFY2024\nSales\t80\nEPS ($)\t1.2",
            "Sales: $80 thousand in FY2024.\nEPS ($): $1.2 in FY2024.",
        ),
        (
            "<table><tr><th>US$ m</th><th>2024</th></tr>\n<tr>\n<td>Sales</td>\n<td>80</td></tr>",
            "US$80 million in 2024.",
        ),
        ("It raised $5 million.\nTown\tDonors\nAnsel\t80", "Ansel\t80"),
        ("$ mil.\t2023\t2024\nSales\t1950\t2010", "Sales: $1950 million in 2023, $2010 million in 2024."),
        ("$bn\t2024\nSales\t1.5*", "Sales: $1.5 billion* in 2024."),
        ("Peak\tHeight (m)\nAnsel\t800", "Ansel\t800"),
    ],
)
def test_a_tables_figures_take_the_scale_that_it_states(table, rows):
    assert prose_of(f"The firm reported.\n{table}").text.endswith(rows)


def test_a_scaled_cell_points_at_its_own_figure():
    article = read_article("The firm reported.\n$m\t2024\nSales\t80")
    (span,) = (article.source.as_given(q.span) for q in article.quantities if q.value == 80_000_000)
    assert (span.text, article.source.as_read(span).text) == ("80", "80")


@pytest.mark.parametrize(
    ("news", "cause"),
    [
        ("Der Hafen kostet 3,5 Millionen Euro, teilte die Behörde mit.", "not in English"),
        ("El puerto costará 3,5 millones de euros, según el alcalde.", "not in English"),
        ("港の建設費は35億円になると市長は述べた。", "not in English"),
        ("https://a.example/story/17", "no text"),
        ("<p><img src='a.png'></p>", "no text"),
    ],
)
def test_an_article_that_cannot_be_read_says_why(news, cause):
    with pytest.raises(InputError, match=cause):
        dated_article(news)


@pytest.mark.parametrize(
    "news", ["Borussia Dortmund beat Schalke 3-1 in Gelsenkirchen.", "Ansel: 120 votes", "12"]
)
def test_foreign_names_and_few_words_are_no_foreign_language(news):
    assert dated_article(news).text == news
