"""The exact rules, under a stand-in ranker that favours whatever is worked out from one given number."""

import pytest

import numhg
from numhg.quantities import read_article
from numhg.quantities.claims import read_claims
from numhg.verdicts.finding import Finding, edited
from numhg.verdicts.joint import together


@pytest.mark.parametrize(
    ("news", "headline", "calculation"),
    [
        ("It raised $*3,468,000.", "$3.5M Raised", "Round(Paraphrase(3,468,000,M),1)"),
        ("It raised $*3,468,000.", "$3.4M Raised", "SRound(Paraphrase(3,468,000,M),1)"),
        ("It raised $*3,340.", "$3.3K/Month Raised", "Round(Paraphrase(3,340,K),1)"),
        ("They found *288 cats.", "300 Cats Found", "Round(288,-2)"),
        ("They found *288 cats.", "Nearly 300 Cats Found", "Round(288,-2)"),
        ("They found *288 cats.", "Over 250 Cats Found", "Copy(288)"),
        ("They found *seven cats.", "Seven Cats Found", "Trans(seven)"),
        ("He took a $*4.9 million loan.", "Mayor Sued Over $5M Loan", "Round(4.9,0)"),
        ("*Half of them snore.", "50% Snore", "Multiply(Trans(Half), 100)"),
        ("Some *51% of them snore.", "Half of Men Snore", "Round(51,-1)"),
        ("It fell *7 percentage points.", "Support Down 7 Percentage Points", "Copy(7)"),
        ("It went from *40% to 50%.", "Support Up 10 Percentage Points", "Subtract(50, 40)"),
        ("She walked *100 km.", "A 62-Mile Walk", "Round(Divide(100, 1.609),0)"),
        (
            "It pays a total of $*40 million over 8 years.",
            "Deal Pays $5M a Year",
            "Paraphrase(Divide(40 million, 8),M)",
        ),
        ("It pays $*5 million a year for 8 years.", "A $40M Deal", "Paraphrase(Multiply(5 million, 8),M)"),
        ("It cut *120 jobs in Leeds and 45 in Hull.", "165 Jobs Cut", "Add(120, 45)"),
        ("Profits fell *12% to £30m.", "Profits fall 12%", "Copy(12)"),
        ("It killed *11 people.", "Crash kills 10+", "Copy(11)"),
        ("It killed *11 people.", "Toll passes 10", "Copy(11)"),
        ("The bill costs $*1.86 trillion.", "Senate Passes $1.9T Bill", "Round(1.86,1)"),
        ("The index fell *3%.", "Index -3%", "Copy(3)"),
        ("As rates rose, the index shed *2%.", "Index -2%", "Copy(2)"),
        ("It hit *40C.", "London hits 104F", "Add(Multiply(40, 1.8), 32)"),
        ("Shares closed at *245p.", "Shares close at £2.45", "Divide(245, 100)"),
        ("It killed *11 riders and two crew.", "Crash Kills 11 Riders", "Copy(11)"),
        ("In all *11 people were killed and two others were missing.", "Crash Kills 11", "Copy(11)"),
        ("Rents rose from *400 to 820.", "Rents Double", "Round(Ratio(820, 400),0)"),
        ("Two men said that rents had *doubled.", "Rents Double", "Trans(doubled)"),
        ("Fees will fall by *31%.", "Fees to Fall by a Third", "Copy(31)"),
        ("It killed *11 people and injured 23.", "34 Dead or Hurt", "Add(11, 23)"),
        ("It took an hour and *20 minutes.", "Done in 80 Minutes", "Add(Multiply(Trans(an hour), 60), 20)"),
        ("It goes at *a quarter to nine at night.", "It Goes at 8:45pm", "Trans(a quarter to nine)"),
        ("It sold *2000 homes.", "2,000 Homes Sold", "Copy(2000)"),
        ("It was built in *1964.", "1960s Tower Razed", "SRound(1964,-1)"),
        ("They were done in *1964.", "Arrest in '64 Murders", "Subtract(1964, 1900)"),
        ("He was adrift for *60 hours.", "Adrift for 2 Days", "SRound(Divide(60, 24),0)"),
    ],
)
def test_supported(checked, news, headline, calculation):
    result = checked(news, headline)
    assert result.ok and [(n.verdict, n.calculation) for n in result.numbers] == [("supported", calculation)]


@pytest.mark.parametrize(
    ("news", "headline", "suggestion"),
    [
        ("It killed *19 people.", "Flood Kills 20", "Flood Kills 19"),
        ("It killed *five people.", "Four Dead in Flood", "Five Dead in Flood"),
        ("It is the *fourth case.", "3rd Case Found", "4th Case Found"),
        ("It is the *fourth case.", "Third case found", "Fourth case found"),
        ("They found *1,800 cats.", "2,400 Cats Found", "1,800 Cats Found"),
        ("It cost $*6.1 million.", "$6.1B Repair", "$6.1M Repair"),
        ("It cost £*6.1bn.", "Repair costs £6.1 million", "Repair costs £6.1 billion"),
        ("It cost $*2.4 billion.", "A $2.4million repair", "A $2.4billion repair"),
        ("Growth was *-2.4%.", "Singapore Growth Hits 2.4%", "Singapore Growth Hits -2.4%"),
        ("It cost £*61m.", "Repair costs £61", "Repair costs £61m"),
        ("It cost €*61 million.", "Repair Costs $61M", "Repair Costs €61M"),
        ("She walked *100 km.", "A 100-Mile Walk", "A 62-Mile Walk"),
        ("They found *288 cats.", "Over 300 Cats Found", "Nearly 300 Cats Found"),
        ("More than *400 homes burned.", "Fewer than 400 homes burned", "More than 400 homes burned"),
        ("It hit *40C.", "London hits 40F", "London hits 104F"),
        ("It fell to *-5C.", "Scotland falls to 5C", "Scotland falls to -5C"),
        ("He got *18 months.", "Man jailed for 18 weeks", "Man jailed for 78 weeks"),
        ("He got *18 months.", "Man jailed for a decade", "Man jailed for 1.5 years"),
        ("Winds reached *70 mph.", "Winds hit 70 km/h", "Winds hit 113 km/h"),
        ("It costs £*78 a year.", "Pass costs £78 a month", "Pass costs £6.50 a month"),
        ("The man, *47, fell.", "Man in his 50s falls", "Man in his 40s falls"),
        ("Inflation fell to *2.8%.", "Inflation is below 2.8%", "Inflation is 2.8%"),
        ("Fire kills 43\n\nA fire killed *34 people.", "Fire Kills 43", "Fire Kills 34"),
        ("Rents have *tripled.", "Rents Double", "Rents Triple"),
        ("Fees will fall by *20%.", "Fees to Fall by a Third", "Fees to Fall by a Fifth"),
        ("Fees will fall by *14%.", "Fees to fall by a third", "Fees to fall by 14%"),
        ("It took an hour and *20 minutes.", "Done in 20 Minutes", "Done in 80 Minutes"),
        ("It hurt *one man.", "Crash Hurts 4 People", None),
        ("It hurt *one man.", "4 Hurt in Crash", "1 Hurt in Crash"),
        ("It drew *9,000 fans.", "12 Fans Arrested", None),
        ("It hit *minus 12 overnight.", "Low of 12 Overnight", "Low of -12 Overnight"),
        ("It pays a total of $*40 million over 8 years.", "Deal Pays $40M a Year", "Deal Pays $5M a Year"),
        ("It pays $*5 million a year for 8 years.", "Deal Pays $5M in Total", "Deal Pays $40M in Total"),
    ],
)
def test_contradicted_and_mended(checked, news, headline, suggestion):
    result = checked(news, headline)
    assert [(n.verdict, n.suggestion) for n in result.numbers] == [("contradicted", suggestion)]
    assert not result.ok and result.suggestion == suggestion


@pytest.mark.parametrize(
    ("news", "headline", "reason"),
    [
        ("It fell *7 percentage points.", "Support Down 7%", "percentage points, not percent"),
        ("It fell *7%.", "Support Down 7 Percentage Points", "not in percentage points"),
        ("The blast left *30 people injured.", "Blast Kills 30", "counts the injured"),
        ("It killed *4 people and injured 30.", "Blast Kills 34", '"4 people"'),
        ("They sold *12 goats. Later they had 7 cats.", "19 Goats Sold", '"12 goats"'),
        ("Profits fell *12% to £30m.", "Profits fall £12m", 'the article has "£30m"'),
        ("Revenue was $*94.8 billion.", "Revenue exceeds $100 billion", "not over 100"),
        ("It cut *4,800 jobs.", "5,000+ jobs cut", "not at least 5,000"),
        ("It killed at least *34 people.", "Quake kills 35", "nothing in the article gives this number"),
        ("It killed at least *34 people.", "Quake kills up to 34", "not at most 34"),
        ("In *2023 it shrank.", "Town Shrinks by 50,000", "nothing in the article"),
        ("It has *1,200 staff.", "A Fifth of Staff to Go", "nothing in the article"),
        ("*Two men spoke of rents.", "Rents Double", "nothing in the article"),
        ("It burned on May *5.", "Fire Kills 5", "that is a date"),
        ("It fell in *1994, and reopened in 2001.", "30 Years Later, Town Mourns", "publication date"),
        ("*Six people were held.", "Blaze burned for six days", "nothing in the article"),
        ("It hit *40C.", "London hits -40C", "above zero"),
        ("Growth was *3%.", "Growth Hits -3%", "above zero"),
        ("Profit fell to $*612 million from $680 million.", "Profit Falls About 90%", "the article has"),
        ("Rates fell *25 basis points.", "Rates cut by 25%", "25 / 100 = 0.25"),
        ("It will spend £*6m on roads over the next three years.", "£6m a year for roads", "the total"),
        ("The area has *12 schools.", "In the area 21 schools shut", '"12 schools"'),
        ("(May 16, 2020 4:45 PM) A fire broke out.", "Fire Injures 16", "nothing in the article"),
    ],
)
def test_flagged_with_its_reason(checked, news, headline, reason):
    result = checked(news, headline)
    assert not result.ok and reason in result.numbers[0].reason


@pytest.mark.parametrize(
    ("news", "headline", "verdict", "suggestion"),
    [
        ("The G7 met.", "G7 Meets", "name", None),
        ("Leaders met.", "G7 Meets as COVID-19 Spreads", "name", None),
        ("The G20 met.", "G7 Meets", "contradicted", "G20 Meets"),
        ("A Boeing jet landed.", "Boeing 737 Lands", "name", None),
        ("A Boeing 747 landed.", "Boeing 737 Lands", "contradicted", "Boeing 747 Lands"),
        ("They sent up Voyager 2 then.", "Voyager 2 Calls Home", "name", None),
        ("He sang with the Four Tops.", "Four Tops Singer Dies", "name", None),
        ("King Edmund II lay there.", "Tomb of Edmund III Found", "contradicted", "Tomb of Edmund II Found"),
        ("He fought in World War II.", "World War 2 Pilot Dies", "name", None),
        ("Sales in 2024-25 rose. It won 3-1.", "FY25 Sales Rise", "name", None),
        ("Sales in fiscal 2025 rose. It won 3-1.", "Sales Rise in 2024-25", "name", None),
        ("Sales in 2024-25 rose.", "FY23 Sales Rise", "contradicted", None),
        ("Second-quarter profit rose.", "Q3 profit rises", "contradicted", "Q2 profit rises"),
        ("A magnitude 6.4 quake hit.", "M7.4 quake hits", "contradicted", "M6.4 quake hits"),
        ("A quake hit 6 towns.", "UPDATE 2-Quake hits", "name", None),
        ("A memorial opened.", "9/11 Memorial Opens in 3D", "name", None),
    ],
)
def test_a_name_is_flagged_only_if_the_article_names_another(checked, news, headline, verdict, suggestion):
    result = checked(news, headline)
    assert ({n.verdict for n in result.numbers}, result.suggestion) == ({verdict}, suggestion)


@pytest.mark.parametrize(
    "headline", ["Mayor Resigns", "First Lady Has One Wish", "Half-Brother Gets Second Chance"]
)
def test_a_headline_with_no_number_is_ok(checked, headline):
    assert checked("The mayor, *61, resigned.", headline) == numhg.Check(True, None, ())


@pytest.mark.parametrize(
    ("news", "headline", "ok"),
    [
        ("Ohio and *16 other states sued.", "17 States Sue", True),
        ("It hurt *16 people.", "Mayor, 15 Others Hurt", True),
        ("It was shut for almost *16 years.", "Open After 15 Years", True),
        ("In all *16 states sued.", "17 States Sue", False),
        ("A man died and *16 others were hurt.", "17 Hurt", False),
        ("Five cooks and *16 other staff were hurt.", "17 Hurt", False),
        ("It hurt almost *100 people.", "99 Hurt", False),
    ],
)
def test_one_more_or_fewer_stands_only_where_the_words_have_that_one(checked, news, headline, ok):
    assert checked(news, headline, worked=0.1).ok == ok


def test_a_sentence_of_18_months_is_not_cut_to_a_year(checked):
    assert not checked("He got *18 months.", "Man Jailed for 1 Year").ok


def test_both_numbers_of_odds_rest_on_one_share(checked):
    assert [n.verdict for n in checked("About *80% agree.", "4 in 5 Agree").numbers] == ["supported"] * 2


@pytest.mark.parametrize(
    ("news", "headline"),
    [
        ("About *20% agree.", "1 in 5 Agree"),
        ("Before *900 fans, Leeds beat Hull 24-18.", "Leeds Beat Hull 24-18"),
        ("Before *900 fans, Leeds beat Hull 24-18.", "Hull Lose 18-24"),
        ("It has $*9 million, and will spend $5 million to $7 million.", "It Will Spend $5-7M"),
    ],
)
def test_joined_numbers_are_supported_together(checked, news, headline):
    assert [n.verdict for n in checked(news, headline).numbers] == ["supported"] * 2


def test_a_score_is_not_made_from_two_scores():
    article, headline = read_article("Leeds won 24-18, having led 12-6."), "Leeds Win 24-6"
    own = [Finding("supported", "", None, (article.quantities[i].span,)) for i in (0, 3)]
    findings = together(headline, article, list(zip(read_claims(headline), own, strict=True)))
    assert edited(headline, findings[1][1].edits) == "Leeds Win 24-18"


def test_a_hedged_count_of_the_injured_is_no_part_of_the_dead(checked):
    assert checked("The blast claimed *40 lives and wounded more than 90.", "Blast Kills 40").ok


def test_the_dead_alone_are_not_the_dead_or_hurt(checked):
    news = "A fire killed *4 people and injured 17 others."
    assert "only the dead" in checked(news, "4 Dead or Hurt in Fire").numbers[0].reason
