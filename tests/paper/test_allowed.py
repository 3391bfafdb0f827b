from numhg.llm.replies import read_reply
from numhg.paper.allowed import allowed_replies
from numhg.quantities import read_article, read_blank


def test_the_articles_numbers_are_allowed_in_each_wording_and_no_others():
    article = read_article("A bus crash killed 11 passengers and two crew on Monday.")
    replies = map(read_reply, allowed_replies(article, read_blank("Bus Crash Kills ____")))
    allowed = {reply.calculations[0]: reply.stated for reply in replies}
    assert allowed["Add(11, Trans(two))"] == allowed["Add(Trans(two), 11)"] == "13"
    assert allowed["Trans(two)"] == allowed["Copy(2)"] == "2" and "Copy(13)" not in allowed
