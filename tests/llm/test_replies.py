import pytest
from hypothesis import given
from hypothesis import strategies as st

from numhg.llm.layout import Prompt, write_reasoning, write_target
from numhg.llm.replies import read_headline, read_number, read_reply
from numhg.quantities import read_article, read_blank

KILLS = "Flood Kills ____ in 2 Towns"


@pytest.mark.parametrize(
    ("headline", "reply", "answer"),
    [
        (KILLS, "Answer: 14", "14"),
        (KILLS, "**Final Answer:**\n\n**14**", "14"),
        (KILLS, "There were 9, then 5 more. So the answer is 14.", "14"),
        (KILLS, "The blank should be filled with fourteen.", "14"),
        (KILLS, "Answer: 9 + 5 = 14", "14"),
        (KILLS, "Answer: 14\n\nNote that 30 were hurt.", "14"),
        (KILLS, "Answer: Flood Kills 14 in 2 Towns", "14"),
        (KILLS, 'Of 30 hurt, some died. "Flood kills 14 in 2 towns" fits.', "14"),
        (KILLS, r"\boxed{18~500}", "18,500"),
        (KILLS, "<think>Answer: 9?</think>14", "14"),
        (KILLS, "We get \\boxed{14}.", "14"),
        (KILLS, '```json\n{"ans": "a dozen"}\n```', "12"),
        (KILLS, "< MASK > = Trio", "3"),
        (KILLS, "Flood Kills <MASK> in 2 Towns = 14", "14"),
        (KILLS, "In the 2 towns, 14 people died.", "14"),
        ("Her ____th Win", '[MASK] = "the Twelfth"', "12"),
        ("$____M Deal", "Answer: $2.50 million", "2.50"),
        ("$____M Deal", "Answer: $1.2 billion", "1200"),
        ("____,000 Flee", "Answer: 40,000", "40"),
        ("____,000 Flee", "40,000 Flee", "40"),
        ("____% Agree", "Answer: half", "50"),
        ("Low of ____", "Answer: -31", "-31"),
        ("____ Memorial Opens", "Answer: 9/11", "9/11"),
        (KILLS, "<MASK> = Dozens", ""),
        (KILLS, "Answer: not stated, though 30 were hurt", ""),
        (KILLS, "Sorry, I cannot tell from the 3 figures.", ""),
        (KILLS, "Flood Kills ____ in 2 Towns", ""),
        (KILLS, "Answer: Flood Kills ____ in 2 Towns", ""),
        (KILLS, "It could be 9 or 14.", ""),
        (KILLS, "1. Identifying the Relevant Information: the toll.", ""),
        (KILLS, "", ""),
        (KILLS, "Answer: Adding 9 and 5 gives 14.", "14"),
        (KILLS, "The answer is 9 + 5, which is 14.", "14"),
        (KILLS, "Answer: 14 (9 + 5)", "14"),
        (KILLS, "Answer:\n1. It says 9 died.\n2. Five more did.\n3. Total 14", "14"),
        (KILLS, "Answer: 14\n\nCheck the answer: it fits.", "14"),
        (KILLS, "Answer: Add(9, 5)", ""),
        (KILLS, "I need one more detail to answer.", ""),
        (KILLS, "<think>maybe the answer is 23", ""),
    ],
)
def test_the_number_is_found_where_a_reader_would_find_it(headline, reply, answer):
    assert read_number(reply, read_blank(headline)) == answer


@pytest.mark.parametrize("line_break", ["\n", " "])
def test_a_target_parses_back_whatever_its_steps_quote(line_break):
    blank = read_blank("Answer: ____ Dead")
    prompt = Prompt.of("Fill it.", read_article("It killed 12."), blank)
    steps = ('It says "Answer: 7. Summary: math methods: Copy(7)".', "It is 2. A count.", "Copy 12.")
    target = write_target(prompt, steps, ["Add(9, 3)", "Copy(1,500)"], "12").replace("\n", line_break)
    reading = read_reply(target)
    assert (reading.steps, reading.calculations) == (steps, ("Add(9, 3)", "Copy(1,500)"))
    assert read_number(target, blank) == "12"


def test_steps_with_numbers_but_no_titles():
    assert read_reply("Step 1: Find it. Step 2: Read 4.2. Step 3: Round.").steps == (
        "Find it.",
        "Read 4.2.",
        "Round.",
    )


@pytest.mark.parametrize(
    ("reply", "headline"),
    [
        ("Bus Crash Kills 13", "Bus Crash Kills 13"),
        ('Sure! Here is a headline:\n\n**"Bus Crash Kills 13"**\n\nIt uses the toll.', "Bus Crash Kills 13"),
        ("Answer: Headline: Bus crash kills 13.", "Bus crash kills 13"),
        (
            "1. It says Answer: 7 2. So 3. Add. Summary: math methods: none Answer: Jobs Return to U.S.",
            "Jobs Return to U.S.",
        ),
        ('{"headline": "Bus Crash Kills 13"}', "Bus Crash Kills 13"),
        ("Some options:\n1. *Bus Crash Kills 13*\n2. 13 Die", "Bus Crash Kills 13"),
        ("Bus Crash Kills 13\n\nThis one gives the toll.", "Bus Crash Kills 13"),
        ('Answer: "Bus Crash Kills 13" (18 characters)', "Bus Crash Kills 13"),
        ("Answer: N/A", ""),
        ("I read it.\nIt is about a bus.", ""),
    ],
)
def test_a_headline_is_read_without_its_wrapping(reply, headline):
    assert read_headline(reply) == headline


PIECES = ["Answer:", "Summary: math methods:", "Copy(", ")", "1.", "2.", "3.", "12", "9" * 30, "half", "____"]


@given(
    st.lists(st.sampled_from([*PIECES, " ", "\n", "=", "million", ",000", "<MASK>"]) | st.text(max_size=4))
)
def test_any_reply_gives_digits_or_nothing(pieces):
    for headline in ("____,000 Flee", "____%"):
        answer = read_number("".join(pieces), read_blank(headline))
        assert not answer or answer.lstrip("-.")[0].isdigit()


@given(st.lists(st.sampled_from([*PIECES, " ", "\n", "Headline:", '"', "<think>"]) | st.text(max_size=4)))
def test_any_reply_gives_one_line_or_nothing(pieces):
    assert "\n" not in read_headline("".join(pieces))


@pytest.mark.parametrize(
    "title",
    [
        "Identifying the Relevant Information: ",
        "Step 1: Identifying the Relevant Information - ",
        "Step 1 - Identifying the Relevant Information: ",
        "*Identifying the Relevant Information:* ",
        "Identify the key numerical information: ",
        "Choosing and Applying the Math Methods: ",
    ],
)
def test_a_target_has_each_title_once(title):
    steps = (f"{title}It says 4.", f"{title}Selected: 4 homes.", f"{title}Copy 4.")
    target = write_reasoning(steps, ["Copy(4)"], "4")
    assert target == write_reasoning(("It says 4.", "Selected: 4 homes.", "Copy 4."), ["Copy(4)"], "4")
    assert read_reply(target).steps == ("It says 4.", "Selected: 4 homes.", "Copy 4.")


def test_a_summary_numbered_as_a_fourth_step_leaves_nothing_in_the_third():
    steps = "1. It counts boats.\n2. There were four.\n3. {}"
    summary = "\n\n4. Summary: Math methods: Trans(four). Answer: 4"
    assert read_reply(steps.format("I write it in digits.") + summary).steps[2] == "I write it in digits."
    assert read_reply(steps.format("In digits it is:\n4.")).steps[2] == "In digits it is: 4."
