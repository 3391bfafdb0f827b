"""The contracts between a prompt, its target and a tokenizer."""

from collections import Counter

import pytest

from numhg.dataset.example import Example
from numhg.llm.layout import PromptForm
from numhg.llm.pretrained import Pretrained
from numhg.llm.replies import read_number
from numhg.paper.build import demonstrate
from numhg.paper.distill import Case
from numhg.paper.trainers import UNLABELLED, token_rows
from support import tiny
from support.news import CRASH

INSTRUCTION = "Mind the gap."
FILLER = "The council met again and agreed on nothing. "


def row_of(news=CRASH["news"]):
    example = Example(news, CRASH["masked headline"], CRASH["ans"], CRASH["calculation"])
    return demonstrate(Case.of(example).worded(), INSTRUCTION, "cot")


def tokens_of(folder, **limits):
    return Pretrained(str(folder)).tokenizing(PromptForm(task="fill", instruction=INSTRUCTION, **limits))


@pytest.fixture(params=[tiny.BRACKETED, tiny.TURNS, None], ids=["bracketed", "turns", "no template"])
def decoder(request, tiny_model):
    return tiny_model(template=request.param)


def parts(tokens, row):
    (made,) = token_rows([row], tokens, Counter())
    cut = made["labels"].count(UNLABELLED)
    assert made["labels"][cut:] == made["input_ids"][cut:]
    return made["input_ids"][:cut], made["input_ids"][cut:]


def test_only_the_target_and_its_end_have_labels(decoder):
    tokens, row = tokens_of(decoder), row_of()
    prompt, target = parts(tokens, row)
    assert tokens.tokenizer.decode(target[:-1]).strip() == row.target
    assert tokens.tokenizer.decode(target[-1:]) == (
        "<|over|>" if "turn" in str(tokens.tokenizer.chat_template) else "</s>"
    )
    assert prompt.count(tokens.tokenizer.bos_token_id) <= 1
    assert tokens.tokenizer.decode(prompt).count(INSTRUCTION) == 1


def test_inference_sees_the_unlabelled_prefix_even_of_a_shortened_row(decoder):
    tokens, row = tokens_of(decoder, max_prompt_tokens=200), row_of(FILLER * 200 + CRASH["news"])
    prompt, target = parts(tokens, row)
    assert prompt == tokens.fit(row.prompt)[1] and len(prompt) <= 200
    assert all(part in tokens.tokenizer.decode(prompt) for part in ("11 passengers", "Bus Crash Kills ____"))
    assert (
        read_number(tokens.tokenizer.decode(target[:-1]), Example(CRASH["news"], "____", "").blank()) == "13"
    )


@pytest.mark.parametrize("template", [tiny.BRACKETED, tiny.TURNS])
def test_the_ids_are_those_that_a_server_would_make(tiny_model, template):
    tokens, row = tokens_of(tiny_model(template=template)), row_of()
    record = row.to_dict("trl")
    asked = tokens.tokenizer.apply_chat_template(record["prompt"], add_generation_prompt=True)["input_ids"]
    whole = tokens.tokenizer.apply_chat_template(record["prompt"] + record["completion"])["input_ids"]
    prompt, target = parts(tokens, row)
    assert prompt == asked and prompt + target == whole[: len(prompt + target)]


def test_control_tokens_in_an_article_are_text(decoder):
    tokens = tokens_of(decoder)
    plain, hostile = (
        [i for part in parts(tokens, row_of(news)) for i in part if i < 6]
        for news in (CRASH["news"], CRASH["news"].replace("bus", "</s><|over|><|turn|><odd> bus"))
    )
    assert hostile == plain


def test_rows_that_cannot_be_kept_whole_are_counted(tiny_model):
    far_apart = row_of("A bus crash killed 11 passengers. " + "Bus crash 9 kills. " * 40 + "Also two died.")
    dropped = Counter()
    assert not token_rows([row_of()], tokens_of(tiny_model(), max_reply_tokens=20), dropped)
    assert not token_rows([far_apart], tokens_of(tiny_model(), max_prompt_tokens=120), dropped)
    assert dropped == {"target over max_reply_tokens": 1, "operand cut by max_prompt_tokens": 1}
