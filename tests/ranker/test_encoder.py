import pytest
import torch
from transformers import RobertaForMaskedLM

from numhg.nn.chances import softmax
from numhg.nn.linear import plain_linear
from numhg.nn.store import part
from numhg.quantities import read_article, read_blank
from numhg.ranker import RANKER
from numhg.ranker.arrays import Case, encode
from numhg.ranker.encoder import Encoder
from numhg.ranker.excerpt import Excerpter, Tokens
from numhg.ranker.features import describe
from numhg.ranker.judge import Head, Judge
from numhg.ranker.model import screen_scores
from numhg.ranker.question import Question
from numhg.ranker.screen import Screen
from support.merged import merging, weights_of


def test_the_encoder_computes_what_transformers_does(tiny_roberta):
    texts = [[0, 40, 4, 77, 2], [0, 300, 301, 302, 4, 9, 2]]
    ours = Encoder(tiny_roberta, 1, lambda _, weight, bias: plain_linear(weight, bias))
    theirs = RobertaForMaskedLM.from_pretrained(tiny_roberta).eval()
    for ids, states in zip(texts, ours([Tokens(ids, range(len(ids))) for ids in texts]), strict=True):
        logits = ours.word_scores(ours.predict(states), torch.arange(theirs.config.vocab_size))
        torch.testing.assert_close(logits, theirs(torch.tensor([ids])).logits[0], atol=1e-4, rtol=1e-4)


def test_the_built_in_graphs_compute_what_pytorch_does():
    """If not, a network's code has changed: run scripts/export_graphs.py."""
    weights, ranker = weights_of(RANKER), RANKER.load(RANKER.built_in)
    settings = ranker.settings
    screen = Screen(len(settings.labels) + 1, settings.format).eval()
    screen.load_state_dict(part(weights, "screen.0."))
    encoder = Encoder(ranker.judge.graph.base, settings.narrow_at, merging(weights))
    head = Head(encoder.width, len(settings.labels) + 1, settings.format)
    head.load_state_dict(part(weights, "head."))
    news = read_article("A blast killed 11 workers and two guards, and injured 23 at a mill built in 1964.")
    encoded, cases = [], []
    for headline in ("Blast Kills ____", "Mill That Blew Up Was ____ Years Old, Officials Say"):
        question = Question.of(news, read_blank(headline))
        encoded.append(encode(describe(question, settings.format), ranker.vocabulary))
        prior = screen_scores(ranker.screens, encoded[-1])
        cases.append(Case.of(ranker.excerpter(question, prior.tolist()), encoded[-1], prior))
    with torch.no_grad():
        screened, (judged, _) = screen(encoded), Judge(encoder, head, ranker.excerpter.numerals).eval()(cases)
    for i, case in enumerate(cases):
        (scores,) = ranker.screens[0](*encoded[i])
        assert scores == pytest.approx(screened[i, : len(scores)].numpy(), abs=1e-3)
        scores, _ = ranker.judge(*case.inputs(ranker.numerals))
        assert softmax(scores) == pytest.approx(judged[i].softmax(0)[: len(scores)].numpy(), abs=0.06)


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
