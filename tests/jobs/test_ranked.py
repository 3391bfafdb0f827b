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
