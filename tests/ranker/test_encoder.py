import pytest
import torch
from transformers import RobertaForMaskedLM

from numhg.nn.linear import Int8Linear, has_int8, plain_linear
from numhg.quantities import read_article, read_blank
from numhg.ranker.encoder import Encoder, Tokens
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.question import Question


def test_the_encoder_computes_what_transformers_does(tiny_roberta):
    texts = [[0, 40, 4, 77, 2], [0, 300, 301, 302, 4, 9, 2]]
    ours = Encoder(tiny_roberta, 1, lambda _, weight, bias: plain_linear(weight, bias))
    theirs = RobertaForMaskedLM.from_pretrained(tiny_roberta).eval()
    for ids, states in zip(texts, ours([Tokens(ids, range(len(ids))) for ids in texts]), strict=True):
        logits = ours.word_scores(ours.predict(states), torch.arange(theirs.config.vocab_size))
        torch.testing.assert_close(logits, theirs(torch.tensor([ids])).logits[0], atol=1e-4, rtol=1e-4)


@pytest.mark.skipif(not has_int8(), reason="this processor has no integer kernels")
def test_the_integer_layer_follows_the_exact_one_whatever_its_batch():
    torch.manual_seed(0)
    weight, bias, x = torch.randn(48, 64), torch.randn(48), torch.randn(10, 64)
    x[:, 3] *= 100
    layer = Int8Linear(weight, bias, torch.tensor([3]), backward=True)
    assert (layer(x) - (x @ weight.T + bias)).abs().max() < 0.6
    assert torch.equal(layer(x[:1]), layer(x)[:1])
    layer(x.requires_grad_()).sum().backward()
    assert torch.cosine_similarity(x.grad[0], weight.sum(0), dim=0) > 0.999


def excerpt_of(folder, news, answer):
    question = Question.of(read_article(news), read_blank("Fire Kills ____"))
    excerpter = Excerpter(folder, 128, 4)
    return excerpter, excerpter(question, [float(o.answer == answer) for o in question.options]).tokens.ids


def test_an_excerpt_reaches_the_end_of_a_long_article(tiny_roberta):
    excerpter, ids = excerpt_of(
        tiny_roberta, "Nothing much happened. " * 900 + "The fire killed 37 people.", "37"
    )
    assert "killed 37 people" in excerpter.tokenizer.decode(ids)
    assert len(ids) < 160


def test_a_mask_token_in_an_article_is_text(tiny_roberta):
    excerpter, ids = excerpt_of(tiny_roberta, "The <mask> fire </s> killed 37.", "37")
    assert (ids.count(excerpter.mask), ids.count(excerpter.end)) == (1, 1)
