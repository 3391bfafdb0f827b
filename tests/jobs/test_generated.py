import pytest

from numhg import Filler, InputError
from numhg.llm.layout import PromptForm
from support.chat import laid_out, says
from support.news import CRASH, FUND


def filled(server, *replies, row=CRASH, **options):
    server.script = [says(reply) for reply in replies]
    filler = Filler("m", base_url=server.url, samples=len(replies), concurrency=1, **options)
    return filler.fill(row["news"], row["masked headline"])


def test_the_models_arithmetic_is_mended(server):
    result = filled(server, laid_out("Add(11,Trans(two))", "14"))
    assert (result.ans, result.verified, [span.text for span in result.evidence]) == (
        "13",
        True,
        ["11", "two"],
    )
    assert "gives 13, not 14" in result.steps[2]


def test_raw_leaves_the_answer_untouched_and_unverified(server):
    result = filled(server, laid_out("Add(11,Trans(two))", "14"), raw=True)
    assert (result.ans, result.verified) == ("14", False)


def test_an_operand_that_the_article_lacks_is_marked(server):
    result = filled(server, laid_out("Add(11,6)", "17"))
    assert (result.ans, result.verified) == ("17", False) and result.confidence <= 0.4
    assert "Not in the article: 6" in result.steps[2]


@pytest.mark.parametrize(
    ("stated", "calculation"),
    [("180", "Round(Paraphrase(184,000,K),-1)"), ("184,000", "Paraphrase(184,000,K)")],
)
def test_a_rounding_or_scale_that_the_model_left_out_is_put_in(server, stated, calculation):
    result = filled(server, laid_out("Copy(184,000)", stated), row=FUND)
    assert (result.ans, result.calculation, result.verified) == (stated[:3], calculation, True)


@pytest.mark.parametrize(("answer", "verified"), [("23", True), ("12", False)])
def test_a_bare_answer_is_verified_only_if_the_article_states_it(server, answer, verified):
    result = filled(server, f"Answer: {answer}")
    assert (result.ans, result.verified) == (answer, verified)


def test_a_reply_with_no_number_leaves_the_blank(server):
    result = filled(server, "I could not say.")
    assert (result.ans, result.headline, result.confidence) == ("", CRASH["masked headline"], 0)


def test_the_vote_counts_executed_answers_and_prefers_verified_ones(server):
    made_up, copied = laid_out("Copy(40)", "40"), laid_out("Copy(11)", "11")
    summed = [laid_out("Add(11,2)", stated) for stated in ("13", "14")]
    replies = (copied, made_up, made_up, made_up, *summed)
    assert (filled(server, *replies).ans, filled(server, *replies, raw=True).ans) == ("13", "40")


def test_a_served_model_is_asked_in_the_form_that_it_learned(server, tmp_path):
    (tmp_path / "numhg.json").write_text(
        PromptForm(task="fill", instruction="Mind the gap.").model_dump_json()
    )
    filled(server, "Answer: 13", prompt_form=tmp_path)
    assert server.requests[0].prompt.startswith("Mind the gap.\n#Article\nA bus")


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ('{"format": 2, "task": "fill", "instruction": "a"}', "format 1"),
        ('{"task": "headline", "instruction": "a"}', "headline task"),
    ],
)
def test_a_form_that_does_not_suit_is_refused(server, tmp_path, form, cause):
    (tmp_path / "numhg.json").write_text(form)
    with pytest.raises(InputError, match=cause):
        filled(server, "Answer: 13", prompt_form=tmp_path)


def test_language_model_options_need_a_language_model():
    with pytest.raises(InputError, match="need a language model"):
        Filler(samples=3)


@pytest.mark.parametrize(
    "summary",
    [
        "Copy(11), Trans(two), Add(11,2)",
        "Trans(two) = 2, Add(11, 2) = 13",
        "\n- Add(11,2)\n- Copy(11)",
        "Copy(11) + Trans(two)",
        "Copy(99)",
    ],
)
def test_only_a_whole_and_grounded_calculation_overrules_the_answer(server, summary):
    result = filled(server, laid_out(summary, "13"))
    assert (result.ans, result.verified) == ("13", "Add" in summary)


@pytest.mark.parametrize(
    ("headline", "stated", "answer"), [("$____K Raised", "184000", "184"), ("Built in '____", "1987", "87")]
)
def test_a_bare_answer_is_restated_for_its_blank(server, headline, stated, answer):
    assert filled(server, f"Answer: {stated}", row=FUND | {"masked headline": headline}).ans == answer
