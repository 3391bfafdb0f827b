import numhg
from numhg.jobs.ranked import choose
from numhg.quantities import read_article, read_blank
from numhg.ranker.question import Question


def test_runners_up_are_the_next_likeliest_answers_that_the_article_gives():
    article = read_article("The zoo has 14 lions, 27 zebras, 61 parrots and 95 snakes.")
    question = Question.of(article, read_blank("Zoo Moves ____ Animals"))
    wanted = {"Copy(14)": 0.15, "Copy(27)": 0.5, "Copy(61)": 0.25, "Copy(95)": 0.001}
    chances = [
        wanted.get(str(o.derivation.calculation), 0) if o.derivation else 0.099 * (o.answer == "3")
        for o in question.options
    ]
    fill = choose(question, chances)
    assert fill.ans == "27"
    assert [(other.headline, other.confidence) for other in fill.runners_up] == [
        ("Zoo Moves 61 Animals", 0.25),
        ("Zoo Moves 14 Animals", 0.15),
    ]
    assert fill.to_dict()["runners_up"][0]["evidence"][0]["text"] == "61"


def test_the_verifier_reads_a_sure_answer_only_if_it_may_go_the_wrong_way(believing):
    believing.doubts["Rise"] = [-4]
    news = "Sales at the Kestrel bakery chain fell 5% in the third quarter."
    right, wrong = (numhg.fill(news, f"Kestrel Sales {way} ____%") for way in ("Fall", "Rise"))
    assert believing.read == ["Kestrel Sales Rise 5%"] and wrong.confidence < 0.5 < right.confidence
